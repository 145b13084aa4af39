"""The REST routes. Each takes Discord, the request's draft and its pattern's groups, and gives JSON or None."""
