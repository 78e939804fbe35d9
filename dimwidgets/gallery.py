"""Eight linear methods compete to recover a hidden signal, on the simulations of `datasets.contests`."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import sklearn  # its submodules load on first use, which spares every other lesson the wait
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import r2_score

from dimwidgets.arrays import Array
from dimwidgets.datasets.contests import CONTESTS, GROUPS, LABELS, SECOND_TABLE, Sample, contest
from dimwidgets.kernels.threads import serial_blas
from dimwidgets.methods.lda import LDA
from dimwidgets.methods.neighbours import Neighbours
from dimwidgets.methods.pca import PCA
from dimwidgets.methods.whitening import RCA, Whitening

__all__ = ["CONTESTS", "METHODS", "Result", "compete", "scores"]

NEIGHBOURS = 10
MOST_STEPS = 40  # ample for factor analysis and ICA where they have something to find
GAUSSIAN_LOG_COSH = 0.3746  # the mean of log cosh z for a standard normal z; FastICA moves away from it
RAW = "raw columns"


@dataclass(frozen=True)
class Method:
    chases: str
    fit: Callable[[Array, Any], Array]
    """From the rows and the aid that it needs, the matrix A of z = Ax."""
    needs: str = ""


@dataclass(frozen=True, eq=False)
class Result:
    weights: Array
    """The matrix A, signed so that the first coordinate rises with the signal."""
    embedding: Array
    """The held-out rows."""
    score: float


def _weights(estimator: Any, X: Array, aid: Any = None) -> Array:
    """Each library stores A in its own way, but all transform a step along a column into its weights."""
    with warnings.catch_warnings():
        # Away from its own data a method may have nothing to converge to, as ICA among Gaussians.
        warnings.simplefilter("ignore", ConvergenceWarning)
        estimator.fit(X, aid)
    moved = estimator.transform(np.eye(X.shape[1] + 1, X.shape[1]))
    return np.asarray(moved[:-1] - moved[-1]).T


def _common_factor(X: Array, _: None) -> Array:
    """Starting from the columns' own variances keeps their units out of the result."""
    start = X.var(axis=0)
    return _weights(
        sklearn.decomposition.FactorAnalysis(
            1, max_iter=MOST_STEPS, noise_variance_init=start, svd_method="lapack"
        ),
        X,
    )


def _least_gaussian(X: Array, _: None) -> Array:
    """ICA's components have no order, and asking scikit-learn for one would give PCA's first."""
    A = _weights(sklearn.decomposition.FastICA(max_iter=MOST_STEPS, whiten_solver="eigh", random_state=0), X)
    log_cosh = np.log(np.cosh((X - X.mean(axis=0)) @ A.T)).mean(axis=0)
    return np.asarray(A[[np.abs(log_cosh - GAUSSIAN_LOG_COSH).argmax()]])


METHODS = {
    "PCA": Method("variance", lambda X, _: _weights(PCA(1), X)),
    "factor analysis": Method("correlation between columns", _common_factor),
    "ICA": Method("heavy or light tails", _least_gaussian),
    "whitening": Method("equal variance in every direction", lambda X, _: _weights(Whitening(), X)),
    "CCA": Method(
        "correlation with a second table",
        lambda X, Y: _weights(sklearn.cross_decomposition.CCA(1), X, Y),
        SECOND_TABLE,
    ),
    "PLS": Method(
        "covariance with a second table",
        lambda X, Y: _weights(sklearn.cross_decomposition.PLSSVD(1, scale=False), X, Y),
        SECOND_TABLE,
    ),
    "LDA": Method("class means far apart for their spread", lambda X, y: _weights(LDA(1), X, y), LABELS),
    "RCA": Method("what stays the same within a group", lambda X, y: _weights(RCA(1), X, y), GROUPS),
    RAW: Method("nothing", lambda X, _: np.eye(X.shape[1])),
}


def compete(sample: Sample) -> dict[str, Result]:
    """Fit each method for which the sample has what it needs, and score it on the held-out rows.

    The score is the R² of guessing a held-out row's signal as the mean of its 10 nearest fitted rows'.
    """
    results = {}
    for name, method in METHODS.items():
        if not method.needs or method.needs in sample.aids:
            aid = sample.aids[method.needs][sample.fitted] if method.needs else None
            with serial_blas():  # on matrices this small, threads only wait for each other
                results[name] = _judge(method.fit(sample.X[sample.fitted], aid), sample)
    return results


def scores(data: str, setting: float | None = None, seeds: Sequence[int] = range(5)) -> pd.DataFrame:
    """On the data set made for the method `data`: a row for each seed, and a column for each entrant."""
    samples = [contest(data).sample(seed, setting) for seed in seeds]
    rows = [{name: result.score for name, result in compete(sample).items()} for sample in samples]
    return pd.DataFrame(rows, pd.Index(list(seeds), name="seed"))


def _judge(A: Array, sample: Sample) -> Result:
    Z, known = sample.X @ A.T, sample.signal[sample.fitted]
    nearest = Neighbours(Z[sample.fitted]).query(Z[sample.held_out], NEIGHBOURS)[0]
    score = r2_score(sample.signal[sample.held_out], known[nearest].mean(axis=1))
    sign = -1 if len(A) == 1 and np.cov(Z[sample.fitted, 0], known)[0, 1] < 0 else 1
    return Result(sign * A, sign * Z[sample.held_out], float(score))
