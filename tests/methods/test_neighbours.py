import pickle
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn.datasets import load_digits, make_blobs
from sklearn.decomposition import PCA

from dimwidgets import datasets
from dimwidgets.methods.neighbours import Neighbours

DIGITS = load_digits().data


def by_sorting(X, k, new=None):
    squared = cdist(X if new is None else new, X, "sqeuclidean")
    if new is None:
        np.fill_diagonal(squared, np.inf)
    order = squared.argsort(axis=1, kind="stable")[:, :k]
    return order, np.take_along_axis(squared, order, 1)


def blobs(columns, n=1200):
    return make_blobs(n, columns, centers=7, random_state=columns)[0]


def awkward(kind, columns):
    X = blobs(columns)
    if kind == "outlier":
        X[5] += 1e9
    if kind == "far clusters":
        X += 1e7 * np.random.default_rng(0).normal(size=(40, columns))[np.arange(len(X)) % 40]
    if kind == "twins":
        X[200:900] = X[3]
    return X + 1e9 * (kind == "offset")


@pytest.mark.parametrize("k", [1, 15, 600, 1796])
def test_whole_numbers_give_exact_distances_and_ties_go_by_lot(k):
    search = Neighbours(DIGITS)
    indices, squared = search.nearest(k)
    assert (indices.dtype, squared.dtype) == (np.int32, np.float32)
    lots = search.copies.firsts
    expected, expected_squared = by_sorting(DIGITS[lots], k)
    assert_array_equal(indices[lots], lots[expected])
    assert_array_equal(squared[lots] * search.scale**2, expected_squared)


@pytest.mark.parametrize("columns", [1, 2, 6, 40])
@pytest.mark.parametrize("kind", ["plain", "offset", "outlier", "far clusters", "twins"])
def test_the_search_is_exact(kind, columns):
    X = awkward(kind, columns)
    search = Neighbours(X)
    indices, squared = search.nearest(12)
    assert (indices != np.arange(len(X))[:, None]).all()
    expected = np.sqrt(by_sorting(X, 12)[1])
    assert_allclose(np.sqrt(squared) * search.scale, expected, rtol=1e-4, atol=1e-6)
    assert_allclose(np.linalg.norm(X[indices] - X[:, None], axis=2), expected, rtol=1e-4, atol=1e-6)
    rows = np.arange(0, len(X), 50)
    distances = np.sqrt(search.squared_distances(rows)) * search.scale
    assert_allclose(distances, cdist(X[rows], X), rtol=1e-4, atol=1e-6)


@pytest.mark.parametrize("kind", ["pixels", "outlier", "flat", "noise"])
def test_sketches_of_wide_rows_change_no_bit(kind):
    X = datasets.load("mnist").X[:2200].astype(float)
    if kind == "outlier":
        X[5] += 1e9
    if kind == "flat":
        X = blobs(3, 2200) @ X[:3]
    if kind == "noise":
        X = np.random.default_rng(0).normal(size=(2200, 400))
    search, brute = Neighbours(X[:2100]), Neighbours(X[:2100], brute=True)
    assert_array_equal(search.nearest(10), brute.nearest(10))
    assert_array_equal(search.query(X[2100:], 10), brute.query(X[2100:], 10))
    assert (search.distinct.index.axes is None) == (kind == "noise")


@pytest.mark.parametrize("X", [blobs(2), blobs(3).round(), blobs(40)], ids=["plane", "grid", "wide"])
def test_index_threads_and_earlier_searches_change_no_bit(X):
    warm = Neighbours(X, tree=False, n_jobs=3)
    warm.nearest(100)
    for other in (warm, Neighbours(X, tree=False), pickle.loads(pickle.dumps(warm))):
        for ours, theirs in zip(Neighbours(X, tree=True, n_jobs=1).nearest(9), other.nearest(9), strict=True):
            assert_array_equal(ours, theirs)


@pytest.mark.parametrize("X", [DIGITS * 1e-12, DIGITS * 1e20, DIGITS + 1e9, DIGITS.astype(np.uint8)])
def test_units_do_not_matter(X):
    for ours, plain in zip(Neighbours(X).nearest(10), Neighbours(DIGITS).nearest(10), strict=True):
        assert_array_equal(ours, plain)


@pytest.mark.parametrize("columns", [2, 40])
def test_a_query_depends_on_its_row_alone(columns):
    X, new = np.split(blobs(columns), [900])
    new[0] = X[7]
    search = Neighbours(X)
    indices, squared = search.query(new, 8)
    assert_array_equal(indices, by_sorting(X, 8, new)[0])
    assert squared[0, 0] == 0
    for row in range(0, 300, 29):
        assert_array_equal(search.query(new[[row]], 8)[1][0], squared[row])
    assert_array_equal(np.sort(search.query(new[:1], 900)[0][0]), np.arange(900))


def test_cosine_distances_are_half_the_squared_ones():
    X = blobs(10, 300)
    search = Neighbours(X, "cosine")
    expected = np.sort(cdist(X, X, "cosine"))
    assert_allclose(search.nearest(5)[1] * search.scale**2 / 2, expected[:, 1:6], rtol=1e-4)
    assert_array_equal(search.query(3 * X[:9], 1)[0].ravel(), np.arange(9))


def test_a_matrix_gives_what_its_table_gives():
    X, new = np.split(blobs(5, 1250), [1200])
    table, matrix = Neighbours(X), Neighbours(cdist(X, X), "precomputed")
    assert matrix.points is None
    assert_array_equal(matrix.nearest(4)[0], table.nearest(4)[0])
    assert_array_equal(matrix.query(cdist(new, X), 4)[0], table.query(new, 4)[0])
    full = matrix.principal_scores(7) * matrix.scale
    assert_allclose(cdist(full[:50], full), cdist(X[:50], X), atol=1e-3)


def test_principal_scores():
    search = Neighbours(DIGITS)
    assert_allclose(search.principal_scores(2) * search.scale, PCA(2).fit_transform(DIGITS), atol=1e-4)
    line = Neighbours([[0.0], [1.0], [5.0]])
    assert_allclose(line.principal_scores(2) * line.scale, [[-2, 0], [-1, 0], [3, 0]])


def test_threads_share_one_search_and_cannot_spoil_it():
    search = Neighbours(DIGITS)
    assert Neighbours.of(search, "cosine") is search
    search.nearest(3)[0][:] = 0
    expected = Neighbours(DIGITS).nearest(40)[0]
    with ThreadPoolExecutor(4) as pool:
        for indices, _ in pool.map(search.nearest, [3, 30, 5, 40]):
            assert_array_equal(indices, expected[:, : indices.shape[1]])


def test_what_is_known_does_not_wait_for_a_wider_search(monkeypatch):
    search, started, released = Neighbours(DIGITS), threading.Event(), threading.Event()
    known, index = search.nearest(10)[0], search.distinct.index
    find = index.search

    def held_up(queries, selves, k):
        if k >= 40:
            started.set()
            released.wait()
        return find(queries, selves, k)

    monkeypatch.setattr(index, "search", held_up)
    with ThreadPoolExecutor(2) as pool:
        wider = pool.submit(search.nearest, 40)
        try:
            assert started.wait(30)
            assert_array_equal(pool.submit(search.nearest, 10).result(30)[0], known)
            pool.submit(search.principal_scores, 2).result(30)
            pool.submit(search.query, DIGITS[:3], 5).result(30)
        finally:
            released.set()
    assert_array_equal(wider.result()[0], Neighbours(DIGITS).nearest(40)[0])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Neighbours(DIGITS, "taxi"), "metric must be one of"),
        (lambda: Neighbours(DIGITS).nearest(1797), "from 1 to 1796"),
        (lambda: Neighbours([[1, 2], [0, 0], [2, 1]], "cosine"), "first row 1"),
        (lambda: Neighbours(DIGITS).query(DIGITS[:, :5], 1), "5 columns, not 64"),
        (lambda: Neighbours(np.eye(3)).query([[0, np.nan, 0]], 1), "row 0 has a missing"),
        (lambda: Neighbours(1 - np.eye(3), "precomputed").query([[1, -1, 1]], 1), "Negative"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_a_start_from_sketches_matches_the_principal_scores():
    pixels = datasets.load("mnist").X[:2000]
    search, expected = Neighbours(pixels), PCA(2, random_state=0).fit_transform(pixels)
    assert np.linalg.norm(search.principal_scores(2) * search.scale - expected) < 0.02 * np.linalg.norm(
        expected
    )
