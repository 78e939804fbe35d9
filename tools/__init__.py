"""What maintainers, tests and benchmarks share. None of it ships."""
