"""Readers of the files in `dimwidgets.data`. Each call gives fresh arrays, which the caller may change."""

from functools import cache
from importlib.resources import files

import numpy as np
import pandas as pd

from dimwidgets.arrays import Array
from dimwidgets.datasets.dataset import Dataset, to_grey

GARMENTS = (
    "T-shirt",
    "trousers",
    "pullover",
    "dress",
    "coat",
    "sandal",
    "shirt",
    "sneaker",
    "bag",
    "ankle boot",
)


def _table(name: str) -> pd.DataFrame:
    with files("dimwidgets.data").joinpath(f"{name}.csv").open("rb") as file:
        return pd.read_csv(file, index_col=0)


@cache
def _arrays(name: str) -> dict[str, Array]:
    with files("dimwidgets.data").joinpath(f"{name}.npz").open("rb") as file:
        return dict(np.load(file))


def _numbers(table: pd.DataFrame) -> Array:
    return np.array(table, dtype=float, order="C")


def pictures(pixels: Array, y: Array, label_name: str, black_and_white: tuple[float, float]) -> Dataset:
    """A data set whose rows are the flattened `pixels`."""
    return Dataset(
        pixels.reshape(len(pixels), -1).astype(float),
        y,
        images=to_grey(np.arange(256), black_and_white)[pixels],
        label_name=label_name,
        black_and_white=black_and_white,
    )


def digits() -> Dataset:
    return pictures(_arrays("digits")["pixels"], _arrays("digits")["y"].astype(int), "digit", (16, 0))


def mnist() -> Dataset:
    return pictures(_arrays("mnist")["pixels"], _arrays("mnist")["y"].astype(int), "digit", (255, 0))


def fashion() -> Dataset:
    return pictures(
        _arrays("fashion")["pixels"], np.array(GARMENTS)[_arrays("fashion")["y"]], "item", (255, 0)
    )


def faces() -> Dataset:
    return pictures(_arrays("faces")["pixels"], _arrays("faces")["y"].astype(int), "person", (0, 255))


def wine() -> Dataset:
    table = _table("wine")
    return Dataset(_numbers(table), np.array(table.index), tuple(table.columns), label_name="cultivar")


def usarrests() -> Dataset:
    table = _table("usarrests")
    return Dataset(_numbers(table), feature_names=tuple(table.columns), names=tuple(table.index))


def cities(name: str) -> Dataset:
    table = _table(name)
    return Dataset(_numbers(table), names=tuple(table.index))


def morse() -> Dataset:
    table = _table("morse")
    beeps = np.array([len(name.split()[1]) for name in table.index])
    return Dataset(_numbers(table), beeps, names=tuple(table.index), label_name="beeps")


def mouse_brain() -> Dataset:
    cells = _arrays("mouse_brain")
    extras = {"subtype": cells["subtype"].copy(), "genes detected": cells["genes"].astype(int)}
    return Dataset(cells["X"].astype(float), cells["y"].copy(), label_name="cell type", extras=extras)


def words() -> Dataset:
    stored = _arrays("words")
    names = tuple(stored["names"].tolist())
    return Dataset(stored["X"].astype(float), stored["y"].copy(), names=names, label_name="theme")


def films() -> Dataset:
    """One column a viewer, 0 if unrated. Rows have length 1, or distance would mostly measure popularity."""
    stored = _arrays("films")
    stars = stored["half_stars"] / 2
    count = np.count_nonzero(stars, axis=1)
    return Dataset(
        stars / np.linalg.norm(stars, axis=1, keepdims=True),
        stored["y"].copy(),
        names=tuple(stored["names"].tolist()),
        label_name="genre",
        extras={
            "year": stored["year"].astype(int),
            "ratings": count,
            "mean rating": stars.sum(axis=1) / count,
        },
    )
