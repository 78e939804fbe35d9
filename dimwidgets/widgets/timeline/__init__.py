"""Runs as records on a tape, and their playback."""
