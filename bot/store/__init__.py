"""Storage: the tables, the servers held in memory, and commits that are durable before anybody is told."""
