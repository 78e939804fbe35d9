import itertools
import multiprocessing

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn.datasets import load_digits, make_blobs
from sklearn.utils.estimator_checks import parametrize_with_checks

from dimwidgets import KNN, UMAP, quality
from dimwidgets.methods.fuzzy import FuzzyGraph, fit_curve
from dimwidgets.methods.neighbours import Neighbours
from dimwidgets.methods.umap import cross_entropy
from tools.lessons import textbook

DIGITS, LABELS = load_digits(return_X_y=True)
BLOBS, GROUPS = make_blobs(300, 6, centers=3, random_state=0)


def plain_loss(Y, objective, repulsion=1.0):
    W = objective.graph.weights.toarray().astype(float)
    return textbook(11).umap_loss(Y, W, objective.a, objective.b, repulsion)


@pytest.fixture(scope="module")
def digits_run():
    return list(UMAP(random_state=0).steps(DIGITS))


@pytest.fixture(scope="module")
def umap_learn():
    """Calls a function of umap-learn uncompiled, in another process: compiling it takes half a minute."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("NUMBA_DISABLE_JIT", "1")
        pool = multiprocessing.get_context("spawn").Pool(1)
    with pool:
        yield lambda call, **names: pool.apply(eval, (f"__import__('umap').umap_.{call}", names))


@pytest.mark.parametrize(
    ("X", "k", "metric"),
    [
        (BLOBS, 15, "euclidean"),
        (BLOBS, 3, "euclidean"),
        (BLOBS, 40, "cosine"),
    ],
    ids=["plain", "few", "cosine"],
)
def test_the_graph_is_umap_learns(umap_learn, X, k, metric):
    distances = cdist(X, X, metric).round(12).astype(np.float32)
    nearest = (distances - np.eye(len(X))).argsort(kind="stable")[:, :k]
    known = {"knn_indices": nearest, "knn_dists": np.take_along_axis(distances, nearest, 1)}
    weights, sigmas, rhos = umap_learn(
        "fuzzy_simplicial_set(*given, **known)", given=(X, k, None, metric), known=known
    )
    fitted = UMAP(k, metric=metric, max_iter=0).fit(X)
    assert_allclose(fitted.graph_.toarray(), weights.toarray(), atol=2e-4)
    assert_allclose(fitted.rhos_, rhos, rtol=1e-4)
    assert_allclose(fitted.sigmas_, sigmas, rtol=2e-3, atol=1e-5)


def test_in_the_graph_a_copy_is_tied_to_the_first_alone():
    plain, n = UMAP(max_iter=0).fit(BLOBS), len(BLOBS)
    copied = UMAP(max_iter=0).fit(np.vstack([BLOBS, BLOBS[:30]]))
    expected = np.block([[plain.graph_.toarray(), np.eye(n, 30)], [np.eye(30, n), np.zeros((30, 30))]])
    assert_allclose(copied.graph_.toarray(), expected)
    assert_allclose(copied.sigmas_, np.r_[plain.sigmas_, plain.sigmas_[:30]])


@pytest.mark.parametrize("min_dist", [0, 0.1, 0.5, 1])
def test_the_curve_is_umap_learns(umap_learn, min_dist):
    assert_allclose(fit_curve(min_dist), umap_learn(f"find_ab_params(1, {min_dist})"), rtol=1e-4)


def test_the_graph_is_the_textbooks():
    assert_allclose(FuzzyGraph(BLOBS, 8).weights.toarray(), textbook(11).fuzzy_graph(BLOBS, 8), atol=2e-4)


def test_directed_weights_sum_to_the_log_of_the_neighbourhood():
    assert_allclose(FuzzyGraph(BLOBS, 16).directed.sum(axis=1), 4, rtol=1e-4)


@pytest.mark.parametrize(("dims", "min_dist", "repulsion"), [(1, 0, 1), (2, 0.1, 1), (5, 0.8, 3)])
def test_loss_and_forces_follow_the_formula(dims, min_dist, repulsion):
    settings = {"n_components": dims, "repulsion_strength": repulsion, "max_iter": 30, "random_state": 0}
    frame = list(UMAP(8, min_dist, **settings).steps(BLOBS[:80]))[10]
    Y = frame.embedding.astype(float)
    assert frame.loss == pytest.approx(plain_loss(Y, frame.objective, repulsion), rel=1e-5)
    for row in (0, 41):
        nudges = 1e-5 * np.eye(Y.size).reshape(*Y.shape, *Y.shape)[row]
        ahead, behind = ([plain_loss(Y + s * h, frame.objective, repulsion) for h in nudges] for s in (1, -1))
        why = frame.explain(row)
        assert_allclose(why.attraction + why.repulsion, np.subtract(behind, ahead) / 2e-5, atol=1e-6)
        assert (why.p.sum(), why.q.sum(), why.p[row], why.q[row]) == pytest.approx((1, 1, 0, 0))


def test_a_sampled_loss_is_close(digits_run, monkeypatch):
    frame = digits_run[-1]
    exact = frame.loss
    monkeypatch.setattr(cross_entropy, "LOSS_PAIRS", 200 * len(DIGITS))
    assert frame.objective.loss(frame.embedding) == pytest.approx(exact, rel=0.02)


def test_digits_unfold_smoothly_and_keep_their_neighbours(digits_run):
    assert [frame.iteration for frame in digits_run] == list(range(501))
    losses = [frame.loss for frame in digits_run[::100]]
    assert losses == sorted(losses, reverse=True)
    path = np.array([frame.embedding for frame in digits_run])
    assert np.linalg.norm(np.diff(path, 2, axis=0), axis=2).mean(axis=1).max() < 0.02 * path[-1].std()
    assert quality.neighbour_recall(DIGITS, path[-1]) > 0.49  # umap-learn 0.6 keeps 0.49
    assert quality.knn_accuracy(path[-1], LABELS) > 0.97


def test_one_seed_gives_one_map(digits_run):
    for n_jobs in (1, 3):
        again = UMAP(random_state=0, n_jobs=n_jobs).fit_transform(Neighbours(DIGITS, n_jobs=n_jobs))
        assert_array_equal(again, digits_run[-1].embedding)
    assert not np.allclose(UMAP(random_state=1).fit_transform(DIGITS), again)


def test_a_new_parameter_reforms_the_map_from_where_it_is(digits_run):
    end = digits_run[-1]
    frames = list(UMAP(min_dist=0.8, max_iter=750, random_state=0).steps(DIGITS, start=end))
    assert (frames[0].iteration, frames[-1].iteration) == (500, 750)
    assert_array_equal(frames[0].embedding, end.embedding)
    assert np.abs(frames[1].embedding - end.embedding).max() < 0.05 * end.embedding.std()
    tight, loose = (Neighbours(frame.embedding) for frame in (end, frames[-1]))
    assert (
        np.median(loose.nearest(5)[1]) * loose.scale**2 > 4 * np.median(tight.nearest(5)[1]) * tight.scale**2
    )
    assert quality.distance_correlation(tight, loose, max_rows=300) > 0.8
    assert next(UMAP(n_components=3).steps(DIGITS, start=end)).embedding.shape == (1797, 3)


@pytest.mark.parametrize("init", ["spectral", "pca", "random", BLOBS[:, :2], 1e6 * BLOBS[:, :2]])
def test_every_start_separates_a_disconnected_graph(init):
    embedding = UMAP(init=init, random_state=0).fit_transform(BLOBS)
    assert quality.knn_accuracy(embedding, GROUPS) == 1
    assert quality.neighbour_recall(BLOBS, embedding) > 0.485  # umap-learn 0.6 keeps 0.485


@pytest.mark.parametrize("n", [100, 1500])
def test_the_spectral_start_unties_a_knot(n):
    t = np.linspace(0, 2 * np.pi, n, endpoint=False)
    knot = np.c_[np.sin(t) + 2 * np.sin(2 * t), np.cos(t) - 2 * np.cos(2 * t), np.sin(3 * t)]
    start = next(UMAP(5, random_state=0).steps(knot)).embedding
    assert quality.distance_correlation(np.c_[np.cos(t), np.sin(t)], start) > 0.98


def test_tiny_tables_and_tiny_neighbourhoods():
    for n, k, dims in itertools.product((2, 3, 5, 20), (2, 15), (1, 3)):
        embedding = UMAP(k, n_components=dims, random_state=0).fit_transform(BLOBS[:n])
        assert embedding.shape == (n, dims)
        assert np.abs(embedding).max() < 100
    assert quality.knn_accuracy(UMAP(random_state=0).fit_transform(BLOBS[:20]), GROUPS[:20], 1) == 1


@pytest.mark.parametrize("metric", ["euclidean", "cosine", "precomputed"])
def test_held_out_rows_land_among_their_class_each_by_itself(metric):
    X = cdist(DIGITS, DIGITS[::2]) if metric == "precomputed" else DIGITS
    fitted = UMAP(metric=metric, random_state=0).fit(X[::2])
    placed = fitted.transform(X[1::2])
    accuracy = KNN(10).fit(fitted.embedding_, LABELS[::2]).score(placed, LABELS[1::2])
    assert accuracy > quality.knn_accuracy(fitted.embedding_, LABELS[::2]) - 0.02
    for row in (0, 333, 897):
        assert_array_equal(fitted.transform(X[1::2][[row]])[0], placed[row])
    assert_array_equal(fitted.transform(X[::2]), fitted.embedding_)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"n_neighbors": 1}, "n_neighbors"),
        ({"min_dist": 1.5}, "min_dist"),
        ({"init": "tsne"}, "init must be one of"),
        ({"init": BLOBS[:, :3]}, "init has 3 columns"),
        ({"init": np.zeros((300, 2))}, "coincide"),
        ({"metric": "taxi"}, "metric"),
    ],
)
def test_steps_refuses_at_once(settings, message):
    with pytest.raises(ValueError, match=message):
        UMAP(**settings).steps(BLOBS)


@parametrize_with_checks([UMAP(max_iter=10)])
def test_scikit_learns_checks(estimator, check):
    check(estimator)
