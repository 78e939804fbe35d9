"""Simulated classes in the plane, small enough to follow row by row."""

import numpy as np

from dimwidgets.arrays import Array
from dimwidgets.datasets.dataset import Dataset


def stripes(n: int = 30, seed: int = 0, outlier: float = 0) -> Dataset:
    """Three classes that lie along the direction at 30° and differ across it, their middles 1 apart.

    `outlier` moves the first row that far across the stripes, through the other classes and beyond.
    """
    random, codes = np.random.default_rng(seed), np.arange(n) % 3
    along, across = random.uniform(-3, 3, n), random.normal(codes - 1, 0.2)
    across[0] += outlier
    return _in_the_plane((along + 1j * across) * np.exp(1j * np.pi / 6), codes, "Stripes")


def spirals(n: int = 2200, seed: int = 0) -> Dataset:
    """Two classes that wind round each other, blurred until they overlap."""
    random, codes = np.random.default_rng(seed), np.arange(n) % 2
    turns, blur = random.uniform(0.2, 1.1, n), random.normal(0, 0.55, (n, 2)) @ [1, 1j]
    return _in_the_plane(3 * turns * np.exp(2j * np.pi * (turns + codes / 2)) + blur, codes, "Spirals")


def _in_the_plane(places: Array, codes: Array, title: str) -> Dataset:
    X, y = np.column_stack([places.real, places.imag]).round(6), np.array(list("abc"))[codes]
    return Dataset(X, y, ("column 1", "column 2"), title=f"{title} (simulated)", label_name="class")
