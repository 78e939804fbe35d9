"""Shipped data sets, generators, and the user's own table."""

from dimwidgets.datasets.catalogue import CATALOGUE, load
from dimwidgets.datasets.convert import as_dataset
from dimwidgets.datasets.dataset import Dataset
from dimwidgets.datasets.entry import Entry, Slider
from dimwidgets.datasets.report import Report

__all__ = ["CATALOGUE", "Dataset", "Entry", "Report", "Slider", "as_dataset", "load"]
