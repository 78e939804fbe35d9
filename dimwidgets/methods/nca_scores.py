"""NCA's objectives, their gradient, and the perplexity of its random choice of a neighbour."""

from collections.abc import Callable
from typing import Any

import numpy as np

from dimwidgets.arrays import Array
from dimwidgets.kernels import nca as kernels
from dimwidgets.kernels.threads import over_blocks, serial_blas
from dimwidgets.labels import matched
from dimwidgets.methods.axes import column_means, project
from dimwidgets.methods.base.inputs import as_classes, as_features, check_choice, check_size

OBJECTIVES = ("expected", "log", "pairwise")  # in the order of the kernel's constants
MAX_ROWS = 50_000
BLOCK = 128
WAVE = 16 * BLOCK  # every block returns a whole gradient, so only so many are held at once
PRODUCT_CELLS = 2**18  # a smaller product is too quick to share between threads
FUSED_RANK = 8  # above it, matrix products are faster than the fused loop
PRODUCT_NORM = 1e5  # above this |y|², float32 products would blur the distances
LARGEST = 1e15  # a coordinate whose square still fits float32


def p_correct(embedding: Any, y: Any, *, n_jobs: int | None = None) -> Array:
    """p_i⁺ for each row of a map: the chance that its randomly chosen neighbour has its label."""
    points = _as_points(embedding)
    return _row_scores(points, as_classes(matched(y, embedding), len(points), "NCA")[1], "expected", n_jobs)[
        0
    ]


def expected_score(embedding: Any, y: Any, *, n_jobs: int | None = None) -> Any:
    """The mean of p_i⁺, from 0 to 1. A stack of maps, of shape (m, n, rank), gives m scores."""

    def score(points: Array, codes: Array) -> float:
        return float(_row_scores(points, codes, "expected", n_jobs)[0].mean())

    return score_maps(score, embedding, y)


def score_maps(score: Callable[[Array, Array], float], embedding: Any, y: Any) -> Any:
    """`score(points, class codes)` of one map or of each in a stack, with the input checked only once."""
    if np.ndim(embedding) != 3:
        points = _as_points(embedding)
        return score(points, as_classes(matched(y, embedding), len(points), "The score")[1])
    stack = np.asarray(embedding)
    check_size(stack[0], "The score", MAX_ROWS)
    codes = as_classes(y, stack.shape[1], "The score")[1]
    rows = as_features(stack.reshape(-1, stack.shape[2]), allow_equal=True)
    return np.array([score(points, codes) for points in rows.reshape(stack.shape)])


def perplexities(embedding: Any, *, n_jobs: int | None = None) -> Array:
    """exp(-Σ_j p_ij log p_ij) for each row of a map: how many neighbours it chooses among, its local K."""
    points = _as_points(embedding)
    entropies = np.empty(len(points))
    over_blocks(kernels.row_entropies, len(points), BLOCK, _coordinates(points), entropies, n_jobs=n_jobs)
    return np.asarray(np.exp(entropies))


def global_perplexities(local: Array) -> tuple[float, float]:
    """The two global estimates of K: exp of the mean entropy, and the mean of the rows' perplexities."""
    return float(np.exp(np.log(local).mean())), float(local.mean())


def objective_and_gradient(
    A: Any, X: Any, y: Any, objective: str = "expected", *, n_jobs: int | None = None
) -> tuple[float, Array]:
    """The score φ of the map x ↦ A x, without any penalty, and ∂φ/∂A. NCA minimises -φ plus its penalty.

    φ is the mean over rows of p_i⁺ ("expected") or of log p_i⁺ ("log"), or the mean of log p_ij over
    the pairs that share a class ("pairwise"). A row that is alone in its class adds 0.
    """
    check_choice("objective", objective, OBJECTIVES)
    table, matrix = _as_points(X), as_features(A, min_rows=1, allow_equal=True)
    if matrix.shape[1] != table.shape[1]:
        raise ValueError(f"A has {matrix.shape[1]} columns, but X has {table.shape[1]}.")
    _, codes = as_classes(matched(y, X), len(table), "NCA")
    return score_matrix(matrix, table - column_means(table), codes, objective, n_jobs)


def score_matrix(
    A: Array, centred: Array, codes: Array, objective: str, n_jobs: int | None
) -> tuple[float, Array]:
    """`objective_and_gradient` without the checks. A vector stands for a diagonal matrix."""
    counts = np.bincount(codes)
    terms = max(1, counts @ (counts - 1)) if objective == "pairwise" else len(codes)
    scores, slopes = _row_scores(apply(A, centred, n_jobs), codes, objective, n_jobs)
    gradient = (slopes * centred).sum(axis=0) if A.ndim == 1 else _product(centred.T, slopes, n_jobs).T
    return float(scores.sum() / terms), gradient / terms


def apply(A: Array, centred: Array, n_jobs: int | None) -> Array:
    """A x for each row x. A vector stands for a diagonal matrix."""
    return centred * A if A.ndim == 1 else _product(centred, A.T, n_jobs)


def _product(left: Array, right: Array, n_jobs: int | None) -> Array:
    return project(left, None, right.T, n_jobs, max(BLOCK, PRODUCT_CELLS // len(right)))


def _as_points(embedding: Any) -> Array:
    check_size(embedding, "Comparing every pair", MAX_ROWS)
    return as_features(embedding, allow_equal=True)


def _coordinates(points: Array) -> Array:
    """The kernels' layout, centred on a typical row so that float32 serves the bulk despite an outlier."""
    sample = np.sort(points[:: 1 + len(points) // 16], axis=0)
    centred = points - sample[len(sample) // 2]
    return np.ascontiguousarray(centred.clip(-LARGEST, LARGEST, out=centred).T, dtype=np.float32)


def _row_scores(points: Array, codes: Array, objective: str, n_jobs: int | None) -> tuple[Array, Array]:
    """Each row's score, and the gradient of their sum with respect to the points."""
    order = np.argsort(points[:, 0], kind="stable")
    scores, gradient = np.empty(len(points)), np.empty(points.shape)
    scores[order], gradient[order] = _sorted_scores(points[order], codes[order], objective, n_jobs)
    return scores, gradient


def _sorted_scores(points: Array, codes: Array, objective: str, n_jobs: int | None) -> tuple[Array, Array]:
    Y, labels, kind = _coordinates(points), codes.astype(np.int32), OBJECTIVES.index(objective)
    norms = np.einsum("ij,ij->j", Y, Y)
    scores, half_gradient = np.empty(len(points)), np.zeros_like(Y)

    def fused(start: int, stop: int) -> Array:
        part = np.zeros_like(Y)
        kernels.score_rows(start, stop, Y, labels, kind, scores, part)
        return part

    def by_products(start: int, stop: int) -> Array:
        own = Y[:, start:stop]
        slopes = own.T @ Y
        kernels.slopes_from_products(start, slopes, norms, labels, kind, scores)
        part: Array = Y * slopes.sum(axis=0) - own @ slopes
        part[:, start:stop] -= Y @ slopes.T  # each row's slopes sum to 0, so y_i itself drops out
        return part

    rows = fused if len(Y) <= FUSED_RANK or norms.max() > PRODUCT_NORM else by_products
    if len(points) <= 2 * BLOCK and rows is fused:  # waking a thread would take longer
        return scores, 2.0 * rows(0, len(points)).T
    with serial_blas():
        for first in range(0, len(points), WAVE):
            count = min(WAVE, len(points) - first)
            for part in over_blocks(_shifted, count, BLOCK, rows, first, n_jobs=n_jobs):
                half_gradient += part
    return scores, 2.0 * half_gradient.T


def _shifted(start: int, stop: int, rows: Callable[[int, int], Array], first: int) -> Array:
    return rows(first + start, first + stop)
