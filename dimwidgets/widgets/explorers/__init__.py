"""The one explorer, and the description of each method that it plays."""
