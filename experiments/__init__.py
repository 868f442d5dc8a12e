"""Examples and benchmarks, written against the public API."""
