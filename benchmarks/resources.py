"""Our methods alone, each in a fresh process: growth with size, compiling, and without AVX-512."""

import re
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.data import fashion_components
from benchmarks.harness import best_time, in_fresh_process
from dimwidgets import KNN, MDS, NCA, SNE, TSNE, UMAP, datasets

METHODS = {
    "t-SNE": TSNE(),
    "SNE": SNE(),
    "UMAP": UMAP(),
    "Kruskal MDS": MDS(),
    "Non-metric MDS": MDS(stress="nonmetric"),
    "NCA, rank 2": NCA(2),
    "KNN": KNN(),
}
AVX2_ONLY = {"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": "", "OPENBLAS_CORETYPE": "Haswell"}


def growth() -> Iterator[dict[str, str]]:
    with tempfile.TemporaryDirectory() as scratch:
        for estimator in (TSNE(), UMAP()):
            for rows in (7000, 14_000, 35_000, 70_000):
                np.save(file := Path(scratch, "rows.npy"), fashion_components()[:rows])
                seconds, peak = in_fresh_process(_time_and_peak, estimator, file)
                name = type(estimator).__name__
                yield {
                    "Method": name,
                    "Rows": f"{rows:,}",
                    "Fit, s": f"{seconds:.2f}",
                    "Peak memory, MB": f"{peak}",
                }


def compiling() -> Iterator[dict[str, str]]:
    for name, estimator in METHODS.items():
        with tempfile.TemporaryDirectory() as cache:
            cold, warm = (in_fresh_process(_first_fit, estimator, NUMBA_CACHE_DIR=cache) for _ in range(2))
        yield {"Method": name, "First fit, cold cache, s": f"{cold:.1f}", "Warm cache, s": f"{warm:.1f}"}


def avx2() -> Iterator[dict[str, str]]:
    with tempfile.TemporaryDirectory() as cache:
        narrow = in_fresh_process(_best_fits, NUMBA_CACHE_DIR=cache, **AVX2_ONLY)
    for name, seconds in in_fresh_process(_best_fits).items():
        yield {"Method": name, "Native, s": f"{seconds:.3g}", "AVX2 only, s": f"{narrow[name]:.3g}"}


def peak_megabytes() -> int:
    """From Linux's own account: `getrusage` would report the parent's peak."""
    return int(re.findall(r"VmHWM:\s+(\d+)", Path("/proc/self/status").read_text())[0]) // 1000


def _time_and_peak(estimator: Any, file: Path) -> tuple[float, int]:
    X = np.load(file)
    estimator.fit(X[:1000])
    begin = time.perf_counter()
    estimator.fit(X)
    return time.perf_counter() - begin, peak_megabytes()


def _first_fit(estimator: Any) -> float:
    digits = datasets.load("digits")
    begin = time.perf_counter()
    estimator.fit(digits.X, digits.y)
    return time.perf_counter() - begin


def _best_fits() -> dict[str, float]:
    data = datasets.load("mouse_brain").sample(2000)
    fits = {
        name: lambda X, estimator=estimator: estimator.fit(X, data.y) for name, estimator in METHODS.items()
    }
    return {name: best_time(name, fit, data.X, lambda _: 0, data.X).seconds for name, fit in fits.items()}
