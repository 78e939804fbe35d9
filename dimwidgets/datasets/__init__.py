"""Shipped data sets, generators, and the user's own table."""

from dimwidgets.datasets.dataset import Dataset

__all__ = ["Dataset"]
