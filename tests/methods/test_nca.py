import pickle
from itertools import islice, pairwise

import numpy as np
import pytest
from scipy.spatial.distance import pdist
from scipy.special import logsumexp
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from dimwidgets import KNN, LDA, NCA, PCA, Frame, datasets
from dimwidgets.methods.nca.estimator import INITS
from dimwidgets.methods.nca_scores import (
    OBJECTIVES,
    expected_score,
    objective_and_gradient,
    p_correct,
    perplexities,
)
from tools.lessons import textbook

WINE = datasets.load("wine")


def plain_score(Y, y, objective):
    if objective == "expected":
        return textbook(12).expected_score(Y, y)
    logs, same = textbook(12).log_chances(Y), (y[:, None] == y) & ~np.eye(len(y), dtype=bool)
    if objective == "pairwise":
        return logs[same].mean()
    return logsumexp(np.where(same, logs, -np.inf), axis=1)[same.any(axis=1)].sum() / len(y)


def problem(n, rank):
    rng = np.random.default_rng(rank)
    y = np.append(rng.integers(0, 3, n - 1), 3)  # the last row is alone in its class
    return rng.normal(size=(rank, 12)) / rank**0.5 / 2, rng.normal(size=(n, 12)) + y[:, None] / 2, y


def held_out_error(method, data, train_size, seed):
    X, X_new, y, y_new = train_test_split(
        data.X, data.y, train_size=train_size, stratify=data.y, random_state=seed
    )
    return 1 - make_pipeline(method, KNN()).fit(X, y).score(X_new, y_new)


def movement(before, after):
    return np.linalg.norm(after - before) / np.linalg.norm(before)


@parametrize_with_checks([NCA()])
def test_is_a_scikit_learn_estimator(estimator, check):
    check(estimator)


@pytest.mark.parametrize("objective", OBJECTIVES)
@pytest.mark.parametrize(("n", "rank"), [(40, 1), (300, 2), (300, 12)])
def test_score_and_gradient_match_numpy_and_its_finite_differences(objective, n, rank):
    A, X, y = problem(n, rank)
    score, gradient = objective_and_gradient(A, X, y, objective)
    assert score == pytest.approx(plain_score(X @ A.T, y, objective), rel=1e-5)
    for step in 1e-6 * np.random.default_rng(0).normal(size=(4, *A.shape)):
        up, down = (plain_score(X @ B.T, y, objective) for B in (A + step, A - step))
        assert np.vdot(gradient, step) == pytest.approx((up - down) / 2, rel=1e-3, abs=1e-12)


def test_gradient_is_the_lessons_formula():
    A, X, y = problem(60, 2)
    np.testing.assert_allclose(objective_and_gradient(A, X, y)[1], textbook(12).gradient(A, X, y), atol=1e-6)


def test_gradient_sums_over_every_wave_of_blocks():
    A, X, y = problem(2200, 2)
    up, down = (plain_score(X @ (A * factor).T, y, "expected") for factor in (1.0001, 0.9999))
    assert np.vdot(objective_and_gradient(A, X, y)[1], A) == pytest.approx((up - down) / 2e-4, rel=1e-3)


@pytest.mark.parametrize("objective", OBJECTIVES)
@pytest.mark.parametrize("rank", [2, 12])
def test_softmax_survives_distances_that_underflow(objective, rank):
    A, X, y = problem(60, rank)
    score, gradient = objective_and_gradient(1000 * A, X, y, objective)
    assert score == pytest.approx(plain_score(1000 * X @ A.T, y, objective), rel=1e-4)
    assert np.isfinite(gradient).all()


def test_row_scores_and_perplexities_match_numpy():
    A, X, y = problem(150, 2)
    Y = X @ A.T
    p = np.exp(textbook(12).log_chances(Y))
    right = (p * (y[:, None] == y)).sum(axis=1)
    np.testing.assert_allclose(p_correct(Y, y), right, atol=1e-5)
    np.testing.assert_allclose(perplexities(Y), np.prod(p**-p, axis=1), rtol=1e-4)
    assert expected_score(Y, y) == pytest.approx(right.mean())
    np.testing.assert_allclose(
        expected_score([Y, 3 * Y], y), [right.mean(), plain_score(3 * Y, y, "expected")], rtol=1e-5
    )


def test_a_map_shrunk_to_a_point_chooses_among_all_rows():
    np.testing.assert_allclose(perplexities(np.zeros((9, 2))), 8, rtol=1e-5)


@pytest.mark.parametrize("objective", OBJECTIVES)
@pytest.mark.parametrize("shape", [{"n_components": 2}, {}, {"diagonal": True}])
def test_frames_hold_their_matrix_and_a_falling_loss(objective, shape):
    nca = NCA(objective=objective, penalty=0.01, **shape)
    frames = list(nca.steps(WINE.X, WINE.y))
    assert [frame.iteration for frame in frames] == list(range(len(frames)))
    assert all(after.loss < before.loss for before, after in pairwise(frames))
    assert len(frames) > 3
    for frame in frames[0], frames[-1]:
        size = ((frame.components * WINE.X.std(axis=0, ddof=1)) ** 2).sum()
        score = plain_score(frame.embedding, WINE.y, objective)
        assert frame.loss == pytest.approx(0.01 * size - score, abs=1e-5)
        np.testing.assert_allclose(frame.transform(WINE.X), frame.embedding, atol=1e-10)
        np.testing.assert_allclose(pdist(WINE.X @ frame.components.T), pdist(frame.embedding), atol=1e-9)
    np.testing.assert_array_equal(nca.fit(WINE.X, WINE.y).embedding_, frames[-1].embedding)


def test_diagonal_weights_favour_the_informative_column():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(200, 6))
    A = NCA(diagonal=True).fit(X, np.abs(X[:, 4]) > 0.7).components_
    np.testing.assert_array_equal(A, np.diag(A.diagonal()))
    assert abs(A[4, 4]) > 3 * np.abs(np.delete(A.diagonal(), 4)).max()


def test_estimates_of_k_come_from_the_last_map():
    nca = NCA(2).fit(WINE.X, WINE.y)
    np.testing.assert_array_equal(nca.perplexities_, perplexities(nca.embedding_))
    assert nca.perplexity_ == pytest.approx(np.exp(np.log(nca.perplexities_).mean()))
    assert nca.mean_perplexity_ == pytest.approx(nca.perplexities_.mean())


@pytest.mark.parametrize("init", INITS)
@pytest.mark.parametrize("diagonal", [False, True])
def test_every_start_learns_even_with_two_classes(init, diagonal):
    nca = NCA(None if diagonal else 2, diagonal=diagonal, init=init, random_state=0)
    labels = WINE.y == WINE.y[70]
    assert expected_score(nca.fit_transform(WINE.X, labels), labels) > 0.95


def test_a_given_matrix_applies_to_the_raw_columns():
    A = LDA().fit(WINE.X, WINE.y).components_
    np.testing.assert_allclose(next(NCA(init=A).steps(WINE.X, WINE.y)).components, A)


@pytest.mark.parametrize(
    "change", [{"objective": "log"}, {"standardize": False}, {"n_components": 3}, {"init": "wide"}]
)
def test_a_changed_run_goes_on_from_the_same_picture(change):
    start = list(NCA(2, init="pca", max_iter=4).steps(WINE.X, WINE.y))[-1]
    first, second = islice(NCA(2).set_params(**change).steps(WINE.X, WINE.y, start=start), 2)
    assert (first.iteration, second.iteration) == (4, 5)
    np.testing.assert_allclose(first.embedding[:, :2], start.embedding, atol=1e-9)
    assert first.embedding.std(axis=0).min() > 0
    assert movement(first.embedding, second.embedding) < 0.25


def test_a_lower_rank_keeps_the_most_of_the_map():
    start = list(NCA(5).steps(WINE.X, WINE.y))[-1]
    first = next(NCA(2).steps(WINE.X, WINE.y, start=start))
    np.testing.assert_allclose(pdist(first.embedding), pdist(PCA(2).fit_transform(start.embedding)))
    assert np.vdot(first.embedding, start.embedding[:, :2]) > 0


def test_wide_frames_have_the_asked_rank_never_flip_and_can_be_resumed():
    rings = datasets.load("rings")
    nca = NCA(2, standardize=False, init="wide", random_state=0)
    frames = list(nca.steps(rings.X, rings.y))
    assert [frame.iteration for frame in frames] == list(range(len(frames)))
    for before, after in pairwise(frames):
        assert after.embedding.shape == (500, 2)
        turn = before.embedding.T @ after.embedding
        assert np.linalg.eigvalsh(turn + turn.T).min() > 0
    size = (frames[30].components ** 2).sum() * rings.X.var(axis=0, ddof=1).mean()
    score = plain_score(frames[30].embedding, rings.y, "expected")
    assert frames[30].loss == pytest.approx(0.03 * size - score, abs=1e-5)

    resumed = list(nca.steps(rings.X, rings.y, start=frames[3]))
    np.testing.assert_allclose(resumed[0].embedding, frames[3].embedding, atol=1e-9)
    assert resumed[-1].loss == pytest.approx(frames[-1].loss, abs=0.01)


@pytest.mark.parametrize("rank", [2, 20])
def test_threads_do_not_change_the_result(rank):
    digits = datasets.load("digits")
    one, two = (NCA(rank, max_iter=5, n_jobs=jobs).fit(digits.X[:600], digits.y[:600]) for jobs in (1, 2))
    np.testing.assert_array_equal(one.components_, pickle.loads(pickle.dumps(two)).components_)


@pytest.mark.parametrize("rank", [2, None])
def test_raw_wine_is_classified_within_four_percent(rank):
    assert np.mean([held_out_error(NCA(rank), WINE, 89, seed) for seed in range(1000, 1050)]) <= 0.04


def test_a_wide_start_finds_the_rings_that_pca_and_lda_miss():
    errors = []
    for seed in range(1000, 1010):
        rings = datasets.load("rings", seed=seed, n=1000)
        methods = NCA(2, standardize=False, init="wide", random_state=seed), PCA(2), LDA(2)
        errors.append([held_out_error(method, rings, 500, seed) for method in methods])
    nca, pca, lda = np.transpose(errors)
    assert (nca < 0.02).sum() >= 9
    assert min(pca.min(), lda.min()) > 0.7  # chance is 0.8


def test_three_faces_a_person_beat_the_unsupervised_metric():
    faces = datasets.load("faces")
    for rank in 10, None:
        nca, pca = (
            np.mean([held_out_error(method(rank), faces, 114, seed) for seed in range(3)])
            for method in (NCA, PCA)
        )
        assert nca < pca


def test_one_far_outlier_does_not_set_the_units():
    X = WINE.X.copy()
    X[0] += 1e6 * X.std(axis=0)
    assert p_correct(NCA(2).fit_transform(X, WINE.y), WINE.y)[1:].mean() > 0.98


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"n_components": 14}, "from 1 to 13"),
        ({"n_components": 2, "diagonal": True}, "diagonal A keeps all 13"),
        ({"objective": "hinge"}, "objective must be one of"),
        ({"init": "best"}, "init, unless a matrix"),
        ({"init": np.ones((2, 3))}, "init must have shape"),
        ({"init": np.zeros((2, 13))}, "all zero"),
        ({"penalty": -1}, "penalty"),
    ],
)
def test_steps_refuses_at_once(parameters, message):
    with pytest.raises(ValueError, match=message):
        NCA(**parameters).steps(WINE.X, WINE.y)


def test_refuses_a_foreign_start_and_an_oversized_matrix():
    with pytest.raises(ValueError, match="frame of an NCA run"):
        NCA(2).steps(WINE.X, WINE.y, start=Frame(3, WINE.X[:, :2]))
    with pytest.raises(ValueError, match="may have 5,000 columns"):
        NCA(diagonal=True).steps(np.eye(4, 6000), [0, 0, 1, 1])


@pytest.mark.parametrize("scale", [5, 50])
def test_rows_out_of_reach_are_skipped_without_changing_a_score(scale):
    A, X, y = problem(700, 2)
    Y = scale * X @ A.T
    chances = np.exp(textbook(12).log_chances(Y))
    np.testing.assert_allclose(p_correct(Y, y), (chances * (y[:, None] == y)).sum(axis=1), atol=1e-3)
