"""The exact neighbour search."""

from dimwidgets.methods.neighbours.search import Neighbours

__all__ = ["Neighbours"]
