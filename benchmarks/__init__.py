"""Measures qlint's speed and memory. `python -m benchmarks --help` says how."""
