"""Code that several tests, or tests and benchmarks, share. Nothing else in `tests/` is ever imported."""
