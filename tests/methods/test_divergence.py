"""The losses and forces of SNE and t-SNE against their formulas."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.special import log_softmax

from dimwidgets import SNE, TSNE
from dimwidgets.methods.tsne.divergence import as_coordinates
from dimwidgets.methods.tsne.reuse import WEAK_REFRESH, ReusedForces
from tools.lessons import textbook

random = np.random.default_rng(0)
X = random.normal(size=(40, 5))
METHODS = [SNE(), SNE(symmetric=True), TSNE(), TSNE(dof=0.4), TSNE(dof=20), TSNE(affinities="exact")]


def p_and_log_q(method, Y):
    affinities = method.objective(X).affinities
    if isinstance(method, TSNE):
        with np.errstate(divide="ignore"):
            return affinities.joint.toarray(), np.log(textbook(8).student_q(Y, method.dof))
    log_w = -textbook(7).squared_distances(Y)
    if method.symmetric:
        return affinities.joint.toarray(), log_softmax(log_w)
    return affinities.conditional.toarray(), log_softmax(log_w, axis=1)


def kl(method, Y):
    return textbook(7).kl(*p_and_log_q(method, Y))


@pytest.mark.parametrize("spread", [0.3, 3, 40])  # at 40, every exp(-d²) of some rows underflows
@pytest.mark.parametrize("dims", [1, 2, 3])
@pytest.mark.parametrize("method", METHODS, ids=repr)
def test_loss_and_gradient_match_the_formula(method, dims, spread):
    Y, *directions = np.random.default_rng(dims).normal(size=(4, len(X), dims))
    Y *= spread
    objective = method.objective(X)
    assert objective.loss(Y) == pytest.approx(kl(method, Y), rel=1e-4)
    gradient = objective.gradient(Y)
    for direction in directions:
        slope = (kl(method, Y + 1e-5 * direction) - kl(method, Y - 1e-5 * direction)) / 2e-5
        assert np.vdot(gradient, direction) == pytest.approx(slope, abs=1e-3 * np.linalg.norm(gradient))


@pytest.mark.parametrize("dof", [0.4, 1, 20])
def test_the_lessons_loss_and_gradient_hold_for_any_tail(dof):
    Y, objective = np.random.default_rng(3).normal(size=(len(X), 2)), TSNE(dof=dof).objective(X)
    P = objective.affinities.joint.toarray()
    assert objective.loss(Y) == pytest.approx(textbook(8).tsne_loss(P, Y, dof), rel=1e-4)
    np.testing.assert_allclose(objective.gradient(Y), textbook(8).tsne_gradient(P, Y, dof), atol=1e-6)


@pytest.mark.parametrize("method", METHODS, ids=repr)
def test_a_frame_explains_a_row(method):
    frame = list(method.steps(X))[60]
    Y, row = frame.embedding.astype(float), 7
    told = frame.explain(row)
    P, log_Q = p_and_log_q(method, Y)
    assert frame.loss == pytest.approx(kl(method, Y), rel=1e-3)
    assert told.sigma == method.objective(X).affinities.sigmas[row]
    np.testing.assert_allclose(told.p, P[row] / P[row].sum(), atol=1e-6)
    np.testing.assert_allclose(told.q, np.exp(log_softmax(log_Q[row])), atol=1e-6)
    nudges = 1e-6 * np.eye(Y.size)[2 * row : 2 * row + 2].reshape(2, *Y.shape)
    slopes = [(kl(method, Y + nudge) - kl(method, Y - nudge)) / 2e-6 for nudge in nudges]
    tolerance = 1e-3 * np.linalg.norm(told.attraction)
    np.testing.assert_allclose(told.attraction + told.repulsion, np.negative(slopes), atol=tolerance)


def test_attraction_is_the_sum_of_the_springs():
    Y, objective = random.normal(size=(len(X), 2)), TSNE().objective(X)
    springs = objective.affinities.joint.toarray() / (1 + cdist(Y, Y, "sqeuclidean"))
    expected = 4 * (springs @ Y - springs.sum(1, keepdims=True) * Y)
    np.testing.assert_allclose(objective.forces(Y)[0], expected, atol=1e-6)


def clumps(dims, spread, n=1500):
    random = np.random.default_rng(1)
    return spread * (random.normal(size=(12, dims))[np.arange(n) % 12] + 0.2 * random.normal(size=(n, dims)))


def tree_and_exact(Y, dof=1.0):
    X = np.arange(len(Y))[:, None]  # the repulsion depends on the map alone
    return [TSNE(perplexity=3, dof=dof, method=method).objective(X) for method in ("barnes_hut", "exact")]


def assert_close_forces(found, expected):
    assert np.linalg.norm(found[0] - expected[0]) < 0.03 * np.linalg.norm(expected[0])
    assert found[1] == pytest.approx(expected[1], abs=0.015)


@pytest.mark.parametrize("dof", [0.3, 1, 100])
@pytest.mark.parametrize("spread", [0.01, 1, 30])
@pytest.mark.parametrize("dims", [1, 2, 3])
def test_the_tree_agrees_with_the_exact_sum(dims, spread, dof):
    Y = clumps(dims, spread)
    assert_close_forces(*(each.repulsion(as_coordinates(Y), dims) for each in tree_and_exact(Y, dof)))


def test_the_tree_copes_with_twins_and_an_outlier():
    Y = clumps(2, 10)
    Y[:700], Y[-1] = Y[0], 1e6
    assert_close_forces(*(each.repulsion(as_coordinates(Y), 2) for each in tree_and_exact(Y)))


def test_an_old_tree_is_still_accurate():
    Y = clumps(2, 10)
    tree, exact = tree_and_exact(Y)
    repulsion = tree.repulsion_for_run()
    repulsion(as_coordinates(Y), 2)
    moved = as_coordinates(np.random.default_rng(2).permutation(Y))
    assert_close_forces(repulsion(moved, 2), exact.repulsion(moved, 2))


@pytest.mark.parametrize("perplexity", [1, 30])
def test_a_run_renews_the_strong_edges_at_once_and_the_weak_ones_in_turn(perplexity):
    before = clumps(2, 10)
    objective = TSNE(perplexity=perplexity).objective(np.vstack([before[:-200], before[[0] * 200]]))
    Y, attraction = as_coordinates(before), ReusedForces(objective, 2).attraction
    np.testing.assert_allclose(attraction(0, Y)[0], objective.attraction(Y, 2)[:3], rtol=1e-3, atol=1e-8)
    exact = objective.attraction(0 * Y, 2)[3]  # at distance 0 a point's degree is the sum of its 4 p_ij
    degrees = [attraction(1 + step, 0 * Y)[1] for step in range(WEAK_REFRESH)]
    assert (degrees[0] > 0.799 * exact).all()
    np.testing.assert_allclose(degrees[-1], exact, rtol=1e-5)
