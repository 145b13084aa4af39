"""Orison: a referee for divine magic in play-by-post games."""
