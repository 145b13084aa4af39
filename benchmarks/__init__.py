"""Benchmarks of a real `orison run`, over real sockets against the loopback Discord. See `python -m benchmarks -h`."""
