"""The four stresses against plain numpy, through the functions that measure any map."""

import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform

from dimwidgets.methods.mds.pairs import Pairs
from dimwidgets.methods.mds.shepard import measure, shepard, stress_of, stress_shares
from tools.lessons import textbook

RNG = np.random.default_rng(0)
X = RNG.normal(size=(700, 5))  # enough for several blocks of rows and chunks of pairs
Y = X[:, :3] + 0.2 * RNG.normal(size=(700, 3))
EXACT = pdist(X)
TABLES = {
    "exact": EXACT,
    "tied": np.ceil(4 * EXACT),
    "missing": np.where(RNG.random(len(EXACT)) < 0.3, np.nan, np.ceil(300 * EXACT) / 300),
}


def monotone_fit(deltas, distances):
    targets, known = np.full(len(deltas), np.nan), np.isfinite(deltas)
    targets[known] = textbook(6).targets(deltas[known], distances[known])
    return targets


def reference(stress, deltas, embedding):
    """The stress, and the matrix of each pair's squared error."""
    d, known = pdist(embedding), np.isfinite(deltas)
    if stress == "classical":
        B, centred = textbook(5).inner_products(squareform(deltas)), embedding - embedding.mean(axis=0)
        errors = (B - centred @ centred.T) ** 2
        return np.sqrt(errors.sum() / (B**2).sum()), errors
    targets = monotone_fit(deltas, d) if stress == "nonmetric" else deltas
    errors, norm, power = {
        "kruskal": ((d - deltas) ** 2, deltas**2, 0.5),
        "sammon": ((d - deltas) ** 2 / deltas, deltas, 1),
        "nonmetric": ((d - targets) ** 2, d**2, 0.5),
    }[stress]
    return (errors[known].sum() / norm[known].sum()) ** power, squareform(np.nan_to_num(errors))


@pytest.mark.parametrize(
    ("stress", "table"),
    [(stress, table) for stress in ("kruskal", "sammon", "nonmetric") for table in TABLES]
    + [("classical", "exact"), ("classical", "tied")],
)
def test_stress_and_shares_match_the_formula(stress, table):
    expected, errors = reference(stress, TABLES[table], Y)
    for pairs in [Pairs(squareform(TABLES[table]), "precomputed")] + [X] * (table == "exact"):
        assert stress_of(pairs, Y, stress) == pytest.approx(expected, rel=1e-5)
        np.testing.assert_allclose(stress_shares(pairs, Y, stress), errors.sum(1) / errors.sum(), rtol=1e-4)


@pytest.mark.parametrize("stress", ["kruskal", "sammon", "nonmetric"])
@pytest.mark.parametrize("two_sided", [False, True])
def test_gradient_by_finite_differences(stress, two_sided):
    table = squareform(TABLES["missing"])[:20, :20]
    if two_sided:
        table[:10, :10] = table[10:, 10:] = np.where(np.eye(10), 0, np.nan)
    pairs = Pairs(table, "precomputed")
    evaluate, axes, h = measure(pairs, stress).evaluate, Y[:20].T / pairs.unit, 3e-4
    nudges = h * np.eye(axes.size).reshape(-1, *axes.shape)
    slopes = [(evaluate(axes + nudge).value - evaluate(axes - nudge).value) / (2 * h) for nudge in nudges]
    np.testing.assert_allclose(evaluate(axes).gradient.ravel(), slopes, atol=0.005 * np.abs(slopes).max())


@pytest.mark.parametrize(("stress", "power"), [("kruskal", 0), ("sammon", 1)])
def test_stress_and_gradient_are_the_lessons(stress, power):
    D, Z = squareform(pdist(X[:40])), Y[:40]
    pairs, W = Pairs(D, "precomputed"), (D + np.eye(40)) ** -power
    here, norm = measure(pairs, stress).evaluate(Z.T / pairs.unit), (W * D**2).sum() / 2
    assert here.value == pytest.approx(textbook(5).stress(D, Z, W) / norm, rel=1e-5)
    np.testing.assert_allclose(here.gradient.T / pairs.unit, textbook(5).gradient(D, Z, W) / norm, atol=1e-7)


@pytest.mark.parametrize("stress", ["kruskal", "nonmetric"])
def test_diagram_samples_the_known_pairs(stress):
    deltas = TABLES["missing"]
    diagram = shepard(squareform(deltas), Y, stress, metric="precomputed", max_pairs=500)
    rows = tuple(diagram.rows.T)
    targets = monotone_fit(deltas, pdist(Y)) if stress == "nonmetric" else deltas
    assert len(np.unique(diagram.rows, axis=0)) == 500
    assert (np.diff([diagram.dissimilarities, diagram.targets]) >= 0).all()
    for found, expected in zip(diagram[:3], (deltas, pdist(Y), targets), strict=True):
        np.testing.assert_allclose(found, squareform(expected)[rows], rtol=1e-5)


def test_diagram_takes_every_pair_of_a_small_table_and_any_number_of_rows():
    np.testing.assert_allclose(shepard(X[:9], Y[:9]).dissimilarities, np.sort(pdist(X[:9])), rtol=1e-6)
    large = np.tile(X, (100, 1))
    diagram = shepard(large, large)
    np.testing.assert_allclose(diagram.distances, diagram.dissimilarities, rtol=1e-6)


def test_a_map_of_other_rows_is_refused():
    with pytest.raises(ValueError, match="map has 5 rows"):
        stress_of(X, Y[:5])
