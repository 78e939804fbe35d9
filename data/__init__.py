"""The shipped data sets; README.md gives the source and terms of each."""
