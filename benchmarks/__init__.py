"""Speed against the fastest CPU peers, as ratios within one run: `python -m benchmarks`."""
