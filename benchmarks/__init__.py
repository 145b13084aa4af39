"""Benchmarks, run over real sockets against the loopback Discord."""
