import weakref
from itertools import islice

import numpy as np
import pytest
from scipy.optimize import isotonic_regression
from scipy.spatial import procrustes
from scipy.spatial.distance import pdist, squareform
from sklearn.utils.estimator_checks import parametrize_with_checks

from dimwidgets import MDS, PCA, Frame, datasets
from dimwidgets.methods.mds.estimator import stress_by_dimension
from dimwidgets.methods.mds.pairs import Pairs
from dimwidgets.methods.mds.shepard import shepard, stress_of

ITERATIVE = ["kruskal", "sammon", "nonmetric"]
every_stress = pytest.mark.parametrize("stress", [*ITERATIVE, "classical"])
DIGITS = datasets.load("digits").X
ROADS = Pairs(datasets.load("eurodist").X, "precomputed")
PLANE = np.random.default_rng(0).normal(size=(500, 2))


@parametrize_with_checks([MDS(max_iter=5), MDS(stress="classical", metric="precomputed")])
def test_estimator_checks(estimator, check):
    check(estimator)


def test_eurodist_matches_r():
    classical = MDS(stress="classical").fit(ROADS)
    expected = [19538377.09, 11856555.33, -2251844.33]
    np.testing.assert_allclose(classical.eigenvalues_[[0, 1, -1]], expected, atol=0.01, rtol=0)
    np.testing.assert_allclose((classical.embedding_**2).sum(0), expected[:2])
    assert 0.1 < classical.negative_share_ < 0.2
    assert 0.00939 < MDS(stress="sammon").fit(ROADS).stress_ <= 0.0093982
    assert 0.05 < MDS(stress="nonmetric").fit(ROADS).stress_ <= 0.05884


@pytest.mark.parametrize("n", [50, 600])
def test_classical_is_pca(n):
    X = DIGITS[:n]
    pca = PCA(3)
    scores = pca.fit_transform(X)
    for pairs in (X, Pairs(squareform(pdist(X)), "precomputed")):
        mds = MDS(3, "classical").fit(pairs)
        np.testing.assert_allclose(mds.embedding_ * np.sign(mds.embedding_[0] * scores[0]), scores, atol=1e-7)
        np.testing.assert_allclose(mds.eigenvalues_[:3], pca.singular_values_**2)
        assert (len(mds.eigenvalues_), mds.negative_share_) == (n, 0)


@every_stress
@pytest.mark.parametrize("dimensions", [1, 2, 5])
def test_stress_never_rises_and_fit_keeps_the_last_frame(stress, dimensions):
    mds = MDS(dimensions, stress, init="random", random_state=0)
    frames = list(mds.steps(ROADS))
    losses = [frame.loss for frame in frames]
    assert [frame.iteration for frame in frames] == list(range(len(frames)))
    assert (np.diff(losses) <= 0).all()
    assert losses[-1] < losses[0]
    np.testing.assert_allclose(
        [stress_of(ROADS, frame.embedding, stress) for frame in frames], losses, rtol=1e-4
    )
    assert np.array_equal(mds.fit_transform(ROADS), frames[-1].embedding)


def test_classical_ends_at_the_exact_solution_from_any_start():
    exact = MDS(stress="classical").fit_transform(ROADS)
    assert np.array_equal(MDS(stress="classical", init="random").fit_transform(ROADS), exact)


@every_stress
def test_switching_stress_neither_flips_nor_jumps(stress):
    turned = MDS().fit_transform(ROADS) @ [[0.6, 0.8], [0.8, -0.6]]
    frames = list(MDS(stress=stress).steps(ROADS, start=Frame(40, turned)))
    assert [frame.iteration for frame in frames[:2]] == [40, 41]
    np.testing.assert_allclose(frames[0].embedding, turned, rtol=1e-12)
    assert max(np.linalg.norm(frame.embedding - turned) for frame in frames) < 0.15 * np.linalg.norm(turned)
    assert frames[-1].loss == pytest.approx(MDS(stress=stress).fit(ROADS).stress_, rel=1e-3)


@pytest.mark.parametrize("dimensions", [1, 3])
def test_a_start_may_have_another_dimension_and_other_units(dimensions):
    *_, last = MDS(dimensions).steps(ROADS, start=Frame(0, 1e-9 * MDS().fit_transform(ROADS)))
    assert last.loss == pytest.approx(MDS(dimensions).fit(ROADS).stress_, rel=0.02)


def test_restarts_show_and_keep_the_best_run():
    mds = MDS(1, init="random", n_init=6, random_state=0).fit(ROADS)
    assert len(set(mds.restart_stresses_)) > 1
    assert mds.stress_ == mds.restart_stresses_.min()
    assert np.array_equal(list(mds.steps(ROADS))[-1].embedding, mds.embedding_)


def test_nonmetric_ignores_a_warp_and_keeps_the_units():
    plain = MDS(stress="nonmetric").fit_transform(ROADS)
    warped = MDS(2, "nonmetric", "precomputed").fit_transform(np.expm1(ROADS.table / 300))
    assert procrustes(plain, warped)[2] < 1e-5
    assert pdist(plain).sum() == pytest.approx(ROADS.table.sum() / 2, rel=0.03)


@pytest.mark.parametrize("stress", ITERATIVE)
@pytest.mark.parametrize("n", [30, 500])
def test_a_plane_is_recovered_with_pairs_missing(stress, n):
    truth = pdist(PLANE[:n])
    seen = np.where(np.random.default_rng(1).random(len(truth)) < 0.3, np.nan, truth)
    mds = MDS(2, stress, "precomputed").fit(squareform(seen))
    assert mds.stress_ < 0.001
    assert np.linalg.norm(pdist(mds.embedding_) - truth) < 0.01 * np.linalg.norm(truth)


@pytest.mark.parametrize("stress", ["kruskal", "nonmetric"])
def test_the_antigenic_table_is_unfolded_and_does_not_collapse(stress):
    data = datasets.load("antigenic")
    pairs, truth = Pairs(data.X, "precomputed"), pdist(data.extras["position"])
    for dimensions, least in [(2, 0.99), (4, 0.9)]:
        assert np.corrcoef(pdist(MDS(dimensions, stress).fit_transform(pairs)), truth)[0, 1] > least


def test_stress_by_dimension_has_its_elbow_at_the_plane():
    stresses = stress_by_dimension(datasets.load("antigenic").X, metric="precomputed", max_iter=100)
    gains = -np.diff(stresses)
    assert (gains > 0).all()
    assert gains[0] > 5 * gains[1]


@every_stress
@pytest.mark.parametrize("init", ["classical", "random"])
def test_twins_coincide(stress, init):
    X = DIGITS[np.r_[:40, :10, :10]]
    Y = MDS(2, stress, init=init, random_state=0).fit_transform(X)
    np.testing.assert_allclose(Y[40:], Y[np.r_[:10, :10]], atol=1e-10)


def test_near_twins_do_not_stall_sammon():
    X = DIGITS[np.r_[:60, :60]]
    near = X + 1e-4 * np.random.default_rng(0).normal(size=X.shape)
    assert MDS(stress="sammon").fit(near).stress_ < 1.03 * MDS(stress="sammon").fit(X).stress_


def test_rows_that_the_start_puts_together_come_apart():
    box = np.indices((4, 3, 2)).reshape(3, -1).T
    assert pdist(MDS().fit_transform(box)).min() > 0.1


@every_stress
@pytest.mark.parametrize("size", [3000, 100])
def test_an_earlier_frame_gives_its_own_diagram(stress, size):
    frame = list(islice(MDS(2, stress, init="random", random_state=0).steps(DIGITS[:100]), 6))[2]
    diagram, expected = frame.shepard(size), shepard(DIGITS[:100], frame.embedding, stress, max_pairs=size)
    np.testing.assert_allclose(diagram.targets, expected.targets, rtol=1e-5)
    assert sorted(map(tuple, diagram.rows)) == sorted(map(tuple, expected.rows))


@every_stress
def test_pairs_are_freed_with_their_last_frame(stress):
    *_, frame = MDS(2, stress).steps(DIGITS[:20])
    pairs = weakref.ref(frame.pairs)
    del _, frame
    assert pairs() is None


@pytest.mark.parametrize(
    ("parameters", "X", "message"),
    [
        ({"stress": "strain"}, PLANE, "stress must be"),
        ({"metric": "taxi"}, PLANE, "metric must be"),
        ({"init": "pca"}, PLANE, "init must be"),
        ({"init": PLANE[:, :1]}, PLANE, "init has 1 columns"),
        ({"n_components": 0}, PLANE, "n_components"),
        ({"n_components": 10**9}, PLANE, "n_components"),
    ],
)
def test_steps_refuses_at_once(parameters, X, message):
    with pytest.raises(ValueError, match=message):
        MDS(**parameters).steps(X)


def test_classical_finds_every_copy_of_a_repeated_eigenvalue():
    cube = squareform(pdist(np.indices((9, 9, 9)).reshape(3, -1).T) ** 0.3)
    mds = MDS(3, "classical", "precomputed").fit(cube)
    np.testing.assert_allclose(mds.embedding_.T @ mds.embedding_, mds.eigenvalues_[0] * np.eye(3), atol=1e-6)


@pytest.mark.parametrize("stress", ITERATIVE)
@pytest.mark.parametrize("distance", [300, 1e9])
@pytest.mark.parametrize(("outliers", "metric"), [(1, "euclidean"), (1, "precomputed"), (3, "euclidean")])
def test_far_outliers_leave_the_map_of_the_rest_as_good(stress, distance, outliers, metric):
    rest = DIGITS[:100].astype(float)
    table = np.vstack([rest, rest[:outliers] + distance * np.eye(64)[20]])
    table = squareform(pdist(table)) if metric == "precomputed" else table
    frames = list(MDS(stress=stress, metric=metric).steps(table))
    assert (np.diff([frame.loss for frame in frames]) <= 0).all()
    assert stress_of(rest, frames[-1].embedding[:100], stress) < 1.05 * MDS(stress=stress).fit(rest).stress_


@pytest.mark.parametrize("count", [5, 6, 24])
def test_one_more_far_row_does_not_spoil_the_nonmetric_map_of_the_rest(count):
    rest, nonmetric = DIGITS[:100].astype(float), MDS(stress="nonmetric")
    table = np.vstack([rest, np.random.default_rng(0).normal(0, 100, (count, 64))])
    kept = nonmetric.fit_transform(table)[:100]
    assert stress_of(rest, kept, "nonmetric") < 1.1 * nonmetric.fit(rest).stress_


def test_stress_beside_a_far_outlier_is_the_stated_formula():
    table = np.vstack([DIGITS[:60], np.full(64, 1e8)])
    kruskal, nonmetric, deltas = MDS().fit(table), MDS(stress="nonmetric").fit(table), pdist(table)
    expected = np.linalg.norm(pdist(kruskal.embedding_) - deltas) / np.linalg.norm(deltas)
    assert kruskal.stress_ == pytest.approx(expected, rel=1e-4, abs=0)
    d = pdist(nonmetric.embedding_)
    d = d[np.lexsort((d, deltas))]
    expected = np.linalg.norm(d - isotonic_regression(d).x) / np.linalg.norm(d)
    assert nonmetric.stress_ == pytest.approx(expected, rel=1e-2, abs=0)


@pytest.mark.parametrize("stress", ITERATIVE)
@pytest.mark.parametrize("code", [1e16, 9.97e36])
def test_an_outlier_beyond_double_precision_is_refused(stress, code):
    with pytest.raises(ValueError, match="Row 60 lies"):
        MDS(stress=stress).fit(np.vstack([DIGITS[:60], np.full(64, code)]))
