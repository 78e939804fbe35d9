"""What the methods share: frames, input checks, starts and the optimiser."""
