"""Small sets whose truth is known, after Wattenberg, Viégas and Johnson, How to Use t-SNE Effectively, 2016.

`n` is always the number of rows, and `y` holds the truth: a group, or a position to colour by.
"""

import numpy as np
from numpy.random import Generator

from dimwidgets.arrays import Array
from dimwidgets.datasets.dataset import Dataset


def on_circle(angles: Array) -> Array:
    """Points of the unit circle, one row an angle."""
    return np.column_stack([np.cos(angles), np.sin(angles)])


def _full_turn(n: int) -> Array:
    return np.linspace(0, 2 * np.pi, n, endpoint=False)


def _groups(n: int, count: int) -> Array:
    return np.arange(n) * count // n


def _clusters(rng: Generator, n: int, dimensions: int, centres: list[float], spreads: list[float]) -> Dataset:
    """Gaussian clusters with their centres on the first axis."""
    group = _groups(n, len(centres))
    X = rng.normal(size=(n, dimensions)) * np.array(spreads)[group, None]
    X[:, 0] += np.array(centres)[group]
    return Dataset(X, group, label_name="cluster")


def grid(rng: Generator, side: int) -> Dataset:
    X = np.indices((side, side), dtype=float).reshape(2, -1).T
    return Dataset(X, X.mean(axis=1), label_name="position along the diagonal")


def two_clusters(rng: Generator, n: int, dimensions: int, distance: float) -> Dataset:
    return _clusters(rng, n, dimensions, [0, distance], [1, 1])


def three_clusters(rng: Generator, n: int, dimensions: int, ratio: float) -> Dataset:
    """The third cluster is `ratio` times as far from the first as the second is."""
    return _clusters(rng, n, dimensions, [0, 10, 10 * ratio], [1, 1, 1])


def unequal_clusters(rng: Generator, n: int, dimensions: int, ratio: float) -> Dataset:
    """The second cluster is `ratio` times as wide as the first."""
    return _clusters(rng, n, dimensions, [0, 10 * ratio], [1, ratio])


def nested_clusters(rng: Generator, n: int, dimensions: int, ratio: float) -> Dataset:
    """A tight cluster at the centre of one that is `ratio` times as wide."""
    return _clusters(rng, n, dimensions, [0, 0], [1, ratio])


def long_clusters(rng: Generator, n: int, length: float, distance: float) -> Dataset:
    group = _groups(n, 2)
    X = np.column_stack([rng.uniform(0, length, n), rng.normal(distance * group)])
    return Dataset(X, group, label_name="cluster")


def circle(rng: Generator, n: int) -> Dataset:
    return Dataset(on_circle(_full_turn(n)), _full_turn(n), label_name="angle")


def random_circle(rng: Generator, n: int) -> Dataset:
    angles = np.sort(rng.uniform(0, 2 * np.pi, n))
    return Dataset(on_circle(angles), angles, label_name="angle")


def _cloud(X: Array) -> Dataset:
    return Dataset(X, X[:, 0], label_name="first coordinate")


def gaussian_cloud(rng: Generator, n: int, dimensions: int) -> Dataset:
    return _cloud(rng.normal(size=(n, dimensions)))


def stretched_cloud(rng: Generator, n: int, dimensions: int) -> Dataset:
    """Column j has deviation 1 / j."""
    return _cloud(rng.normal(size=(n, dimensions)) / np.arange(1, dimensions + 1))


def even_gradient(rng: Generator, n: int, dimensions: int) -> Dataset:
    """Rows spread evenly at random along one oblique line, with a little noise."""
    along = rng.uniform(0, 10, n)
    X = np.outer(along, rng.normal(size=dimensions)) + rng.normal(0, 0.02, (n, dimensions))
    return Dataset(X, along, label_name="place on the line")


def uniform_cube(rng: Generator, n: int, dimensions: int) -> Dataset:
    return _cloud(rng.random((n, dimensions)))


def trefoil(rng: Generator, n: int) -> Dataset:
    t = _full_turn(n)
    X = np.column_stack([np.sin(t) + 2 * np.sin(2 * t), np.cos(t) - 2 * np.cos(2 * t), -np.sin(3 * t)])
    return Dataset(X, t, label_name="position along the knot")


def two_rings(rng: Generator, n: int, distance: float) -> Dataset:
    """Unit rings at right angles. They are linked while their centres are less than 2 apart."""
    ring = _groups(n, 2)
    cos, sin = on_circle(np.concatenate([_full_turn(count) for count in np.bincount(ring)])).T
    return Dataset(
        np.column_stack([cos + distance * ring, sin * (1 - ring), sin * ring]), ring, label_name="ring"
    )


def _path(X: Array) -> Dataset:
    return Dataset(X, np.linspace(0, 1, len(X)), label_name="position along the path")


def orthogonal_steps(rng: Generator, n: int) -> Dataset:
    """Each step goes along an axis that no earlier step used."""
    return _path(np.tri(n, k=-1)[:, :-1])


def random_walk(rng: Generator, n: int, dimensions: int) -> Dataset:
    return _path(rng.normal(size=(n, dimensions)).cumsum(axis=0))


def random_jumps(rng: Generator, n: int, dimensions: int, jump: float) -> Dataset:
    """A random walk seen through noise that is `jump` times as large as a step."""
    return _path(random_walk(rng, n, dimensions).X + rng.normal(0, jump, (n, dimensions)))


def equidistant(rng: Generator, n: int) -> Dataset:
    """The corners of a simplex: every pair is √2 apart, so any pattern in a map is invented."""
    return Dataset(np.eye(n), np.linspace(0, 1, n), label_name="position in the table")
