"""Benchmark inputs. Fashion-MNIST comes from Debian's `dataset-fashion-mnist`, or from $FASHION_MNIST."""

import gzip
import os
from functools import cache
from pathlib import Path

import numpy as np
from sklearn.decomposition import PCA

from dimwidgets.arrays import Array

FASHION = Path(os.environ.get("FASHION_MNIST", "/usr/share/datasets/fashion-mnist"))


def _read_idx(kind: str, header: int) -> Array:
    files = [FASHION / f"{part}-{kind}-ubyte.gz" for part in ("train", "t10k")]
    return np.concatenate(
        [np.frombuffer(gzip.decompress(f.read_bytes()), np.uint8, offset=header) for f in files]
    )


@cache
def fashion_pixels() -> tuple[Array, Array]:
    """All 70,000 images as uint8 rows, in no order of class, and their labels."""
    return _read_idx("images-idx3", 16).reshape(-1, 784), _read_idx("labels-idx1", 8)


@cache
def fashion_components() -> Array:
    """The same rows at 50 principal components."""
    return PCA(50, svd_solver="covariance_eigh").fit_transform(fashion_pixels()[0].astype(np.float32))
