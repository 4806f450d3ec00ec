"""The parts of benchmark_native.py."""
