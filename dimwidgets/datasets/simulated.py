"""Simulations of the lectures' examples. None uses a matrix product, whose last digits depend on the CPU."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator
from scipy.ndimage import map_coordinates

from dimwidgets.arrays import Array
from dimwidgets.datasets import shipped
from dimwidgets.datasets.dataset import Dataset
from dimwidgets.datasets.toys import on_circle

XYZ = ("x", "y", "z")


def advertising(rng: Generator, n: int) -> Dataset:
    """Cities whose first loading is (0.839, 0.544), as in James et al., Statistical Learning, chapter 6."""
    along, across = (scores - scores.mean() for scores in rng.normal(size=(2, n)))
    across -= along * (along * across).sum() / (along * along).sum()  # uncorrelated in the sample too
    X = np.array([40, 22]) + np.outer(10 * along, [0.839, 0.544]) + np.outer(2.5 * across, [-0.544, 0.839])
    return Dataset(X, feature_names=("population", "ad spending"))


def rings(rng: Generator, n: int, noise: float, dimensions: int) -> Dataset:
    """Five rings in the first two columns; noise column j has deviation `noise` / j (after Roweis 2005)."""
    radius = np.arange(n) % 5 + 1
    plane = on_circle(rng.uniform(0, 2 * np.pi, n)) * rng.normal(radius, 0.1)[:, None]
    hiss = rng.normal(size=(n, dimensions - 2)) * noise / np.arange(1, dimensions - 1)
    names = ("ring x", "ring y", *(f"noise {j}" for j in range(1, dimensions - 1)))
    return Dataset(np.hstack([plane, hiss]), radius, names, label_name="ring")


def swiss_roll(rng: Generator, n: int, noise: float) -> Dataset:
    """A rolled-up sheet. `extras["position"]` is the sheet laid flat."""
    angle, height = rng.uniform(1.5 * np.pi, 4.5 * np.pi, n), rng.uniform(0, 21, n)
    length = (angle * np.hypot(1, angle) + np.arcsinh(angle)) / 2
    X = np.column_stack([angle * np.cos(angle), height, angle * np.sin(angle)])
    return _sheet(X + rng.normal(0, noise, X.shape), length, height)


def s_curve(rng: Generator, n: int, noise: float) -> Dataset:
    """A sheet bent into an S. `extras["position"]` is the sheet laid flat."""
    length, height = rng.uniform(-1.5 * np.pi, 1.5 * np.pi, n), rng.uniform(0, 2, n)
    X = np.column_stack([np.sin(length), height, np.sign(length) * (np.cos(length) - 1)])
    return _sheet(X + rng.normal(0, noise, X.shape), length, height)


def _sheet(X: Array, length: Array, height: Array) -> Dataset:
    flat = np.column_stack([length, height])
    return Dataset(X, length, XYZ, label_name="position along the sheet", extras={"position": flat})


def coil(rng: Generator, n: int, noise: float) -> Dataset:
    """A turn and a quarter of a spring. Its ends cross under PCA, and stay apart under Sammon mapping."""
    along = np.linspace(0, 1, n)
    X = np.column_stack([on_circle(2.5 * np.pi * along), along])
    return Dataset(X + rng.normal(0, noise, X.shape), along, XYZ, label_name="position along the curve")


def fishbowl(rng: Generator, n: int, noise: float) -> Dataset:
    """A sphere without its top. PCA lays the rim over the lower wall; Sammon mapping opens the bowl."""
    height = np.linspace(-1, 0.5, n)
    around = on_circle(np.arange(n) * np.pi * (3 - np.sqrt(5)))  # the golden angle spreads points evenly
    X = np.column_stack([around * np.sqrt(1 - height**2)[:, None], height])
    return Dataset(X + rng.normal(0, noise, X.shape), height, XYZ, label_name="height")


def antigenic(rng: Generator, noise: float) -> Dataset:
    """273 flu strains and 79 sera that drift through 11 eras in a plane (after Smith et al. 2004).

    A unit of distance is one twofold dilution of a serum, so measurements are whole numbers.
    Only a strain and a serum can be measured together, and seldom if their eras are far apart.
    """
    strains, sera, eras = 273, 79, 11
    heading = 0.9 * np.sin(1.1 * np.arange(eras)) + rng.normal(0, 0.15, eras)
    centres = np.cumsum(on_circle(heading) * rng.uniform(3.5, 5, (eras, 1)), axis=0)
    era = np.concatenate([np.arange(count) * eras // count for count in (strains, sera)])
    position = centres[era] + rng.normal(0, 0.8, (len(era), 2))

    distance = np.sqrt(((position[:strains, None] - position[strains:]) ** 2).sum(axis=2))
    dilutions = np.maximum(0, np.round(distance + rng.normal(0, noise, distance.shape)))
    eras_apart = np.abs(era[:strains, None] - era[strains:])
    measured = rng.random(distance.shape) < np.interp(eras_apart, range(5), [1, 0.45, 0.25, 0.1, 0])
    table = np.full((len(era), len(era)), np.nan)
    table[:strains, strains:] = np.where(measured, dilutions, np.nan)
    table[strains:, :strains] = table[:strains, strains:].T
    np.fill_diagonal(table, 0)

    names = (*(f"strain {i + 1}" for i in range(strains)), *(f"serum {i + 1}" for i in range(sera)))
    extras = {"position": position, "kind": np.repeat(["strain", "serum"], [strains, sera])}
    return Dataset(table, era + 1, names=names, label_name="era", extras=extras)


def turning_objects(rng: Generator, objects: int, angles: int) -> Dataset:
    """Fashion-MNIST items, each turned full circle, in place of COIL-20's objects on a turntable.

    Each turns on its own spot of the frame. Centred, items at one angle are too alike to get a loop each.
    """
    fashion = shipped.fashion()
    assert fashion.y is not None
    candidates = rng.choice(len(fashion.X), max(300, objects), replace=False)
    rows = candidates[_most_unlike(fashion.X[candidates], objects)]
    degrees = np.arange(angles) * 360 / angles
    spots = 3.5 * (np.column_stack(np.divmod(np.resize(rng.permutation(25), objects), 5)) - 2)
    views = [
        map_coordinates(fashion.X[row].reshape(28, 28), _turned_grids(np.radians(degrees), spot), order=1)
        for row, spot in zip(rows, spots, strict=True)
    ]
    labels = [f"{number:02} {item}" for number, item in enumerate(fashion.y[rows], start=1)]
    pixels = np.concatenate(views).round().astype(np.uint8)
    return replace(
        shipped.pictures(pixels, np.repeat(labels, angles), "object", fashion.black_and_white),
        names=tuple(f"{label}, {angle:.0f}°" for label in labels for angle in degrees),
        extras={"angle": np.tile(degrees, objects)},
    )


def _most_unlike(X: Array, count: int) -> list[int]:
    """Rows that are each farthest from those before. Two similar shirts would share one loop in a map."""
    chosen = [0]
    gap = np.full(len(X), np.inf)
    while len(chosen) < count:
        gap = np.minimum(gap, ((X - X[chosen[-1]]) ** 2).sum(axis=1))
        chosen.append(int(gap.argmax()))
    return chosen


def _turned_grids(radians: Array, spot: Array) -> Array:
    """For each angle, where each pixel of a 40×40 view lies in a 28×28 picture that turns about `spot`."""
    down, across = 1.4 * (np.indices((40, 40)) - 19.5 - spot[:, None, None])
    cos, sin = np.cos(radians)[:, None, None], np.sin(radians)[:, None, None]
    source = 13.5 + np.stack([cos * down + sin * across, cos * across - sin * down])
    return np.asarray(np.round(source * 256) / 256)  # interpolating at multiples of 1/256 is exact on any CPU
