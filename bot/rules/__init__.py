"""The game itself: pure and synchronous, with no Discord, database, clock or global randomness."""
