"""Awkward tables of dissimilarities, for every method that takes one."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist, squareform

from tests.inputs.cases import FAULTS, NEIGHBOURLY, STRESSES, D, X, agreement, each, edited, make

pytestmark = pytest.mark.filterwarnings("error")
PAIRWISE = STRESSES + NEIGHBOURLY
ITERATIVE_MDS = ["kruskal", "sammon", "nonmetric"]
PLANAR = squareform(pdist(X[:, :2]))


def fit(name, table, **parameters):
    return make(name, metric="precomputed", **parameters).fit(table)


@each(PAIRWISE)
@pytest.mark.parametrize("fault", FAULTS)
def test_a_faulty_table_is_refused_by_its_worst_pair(name, fault):
    table, cause = FAULTS[fault]
    for scale in (1e-12, 1, 1e20):
        with pytest.raises(ValueError, match=cause):
            make(name, metric="precomputed").steps(table * scale)


@each(PAIRWISE)
def test_a_data_frames_rows_are_refused_by_name(name):
    names = [f"tree {k}" for k in range(60)]
    with pytest.raises(ValueError, match="'tree 3' to 'tree 41'"):
        fit(name, pd.DataFrame(FAULTS["asymmetric"][0], names, names))


@each(PAIRWISE)
@pytest.mark.parametrize("scale", [1e-12, 1, 1e20])
def test_asymmetry_from_rounding_passes_and_the_table_is_untouched(name, scale):
    table = scale * D * (1 + 1e-7 * np.random.default_rng(0).normal(size=D.shape))
    before = table.copy()
    assert agreement(fit(name, table).embedding_) > 0.9
    np.testing.assert_array_equal(table, before)


@each(ITERATIVE_MDS)
def test_missing_pairs_have_no_weight(name):
    hidden = squareform(np.random.default_rng(0).random(60 * 59 // 2) < 0.3)
    fitted = fit(name, np.where(hidden, np.nan, PLANAR))
    assert fitted.stress_ < 1e-3
    assert np.corrcoef(pdist(fitted.embedding_), squareform(PLANAR))[0, 1] > 0.999


@each(["classical", *NEIGHBOURLY])
def test_a_method_that_needs_every_pair_names_a_missing_one(name):
    with pytest.raises(ValueError, match=r"missing \(NaN\).*row 3 to row 41.*kruskal"):
        fit(name, edited(np.nan, (3, 41), (41, 3)))


@each(ITERATIVE_MDS)
def test_known_pairs_must_link_all_rows(name):
    side = np.arange(60) < 25
    with pytest.raises(ValueError, match=r"2 disconnected groups.*row 0 to row 25"):
        fit(name, np.where(side[:, None] == side, D, np.nan))


@each(ITERATIVE_MDS)
def test_zero_is_a_distance_and_may_be_a_rows_only_link(name):
    table = np.pad(PLANAR, (0, 1), constant_values=np.nan)
    table[60, [7, 60]] = table[7, 60] = 0
    points = fit(name, table).embedding_
    assert np.linalg.norm(points[60] - points[7]) < 0.01 * PLANAR.mean()


@each(PAIRWISE)
def test_non_euclidean_dissimilarities_give_a_finite_map(name):
    assert agreement(fit(name, D**3).embedding_) > 0.8


def test_classical_scaling_reports_the_share_of_negative_eigenvalues():
    centring = np.eye(60) - 1 / 60
    values = np.linalg.eigvalsh(-centring @ D**6 @ centring / 2)
    fitted = fit("classical", D**3, n_components=59)
    assert np.isfinite(fitted.embedding_).all()
    assert fitted.negative_share_ == pytest.approx(-values[values < 0].sum() / np.abs(values).sum())
    assert fit("classical", D).negative_share_ < 1e-9


@pytest.mark.parametrize("init", ["classical", "random"])
def test_ties_may_split_and_non_metric_stress_never_rises(init):
    grades = np.ceil(4 * PLANAR / PLANAR.max())
    frames = make("nonmetric", metric="precomputed", init=init, random_state=0).steps(grades)
    losses = [frame.loss for frame in frames]
    assert (np.diff(losses) <= 1e-9).all()
    assert losses[-1] < 0.01  # the plane itself has none; kept together, the ties would cost over 0.1
