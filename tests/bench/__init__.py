"""Benchmarks of the built product, against endpoints on loopback. `make bench` runs them."""
