"""Whole runs of t-SNE and SNE."""

import pickle
from itertools import islice

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn import manifold
from sklearn.base import clone
from sklearn.datasets import load_digits
from sklearn.neighbors import KNeighborsClassifier
from sklearn.utils.estimator_checks import parametrize_with_checks

from dimwidgets import SNE, TSNE
from dimwidgets.methods.neighbours import Neighbours
from dimwidgets.quality import neighbour_recall

DIGITS, LABELS = load_digits(return_X_y=True)
FEW = DIGITS[:300]
METHODS = [TSNE(), SNE(), SNE(symmetric=True)]


def last(frames):
    *_, frame = frames
    return frame


def largest_step(frames):
    """The largest root mean square move between frames, as a share of the map's spread."""
    maps = np.array([frame.embedding for frame in frames])
    return (np.sqrt(np.square(np.diff(maps, axis=0)).mean((1, 2))) / maps[:-1].std((1, 2))).max()


@parametrize_with_checks([TSNE(max_iter=30), SNE(max_iter=30)])
def test_scikit_learn_conventions(estimator, check):
    check(estimator)


@pytest.mark.parametrize(("rows", "perplexity", "parts"), [(60, 2, 4), (200, 100, 4), (700, 30, 1)])
def test_the_map_is_as_good_as_scikit_learns(rows, perplexity, parts):
    gains, ratios = [], []  # on a small table, one run's luck with local minima outweighs the margins
    for X in np.split(DIGITS[-rows * parts :], parts):
        ours = TSNE(perplexity=perplexity).fit(X)
        theirs = manifold.TSNE(perplexity=perplexity, max_iter=750, random_state=0).fit(X)
        their_loss = ours.objective(X).loss(theirs.embedding_)
        assert their_loss == pytest.approx(theirs.kl_divergence_, abs=0.015)  # their tree estimates log Z
        ratios.append(ours.kl_divergence_ / their_loss)
        gains.append(neighbour_recall(X, ours.embedding_) - neighbour_recall(X, theirs.embedding_))
    assert np.mean(ratios) < 1.02
    assert np.mean(gains) > -0.01


@pytest.mark.parametrize("init", ["pca", "random"])
@pytest.mark.parametrize("symmetric", [False, True])
def test_sne_converges(symmetric, init):
    frame = last(SNE(symmetric=symmetric, init=init, random_state=0).steps(FEW))
    pull, push = frame.objective.forces(frame.embedding)
    assert np.linalg.norm(pull + push) < 1e-3 * np.linalg.norm(pull)
    assert neighbour_recall(FEW, frame.embedding) > 0.55


@pytest.mark.parametrize("method", METHODS, ids=repr)
def test_fit_keeps_the_last_frame(method):
    method = clone(method).set_params(max_iter=40)
    frames = list(method.steps(FEW))
    assert [frame.iteration for frame in frames] == list(range(41))
    np.testing.assert_array_equal(method.fit_transform(FEW), frames[-1].embedding)
    assert method.kl_divergence_ == frames[-1].loss < frames[0].loss


@pytest.mark.parametrize("method", [*METHODS, TSNE(method="exact")], ids=repr)
def test_the_thread_count_does_not_change_the_map(method):
    X = np.vstack([DIGITS, DIGITS[:800] + 1])  # enough for several blocks of every kernel
    one, many = (clone(method).set_params(max_iter=20, n_jobs=n).fit(X) for n in (1, 3))
    np.testing.assert_array_equal(one.embedding_, many.embedding_)
    assert one.kl_divergence_ == many.kl_divergence_


def test_one_seed_starts_both_methods_alike_and_another_seed_differs():
    starts = [next(method(init="random", random_state=3).steps(FEW)).embedding for method in (SNE, TSNE)]
    np.testing.assert_array_equal(*starts)
    first, second = (TSNE(init="random", random_state=seed).fit_transform(FEW) for seed in (0, 1))
    assert np.linalg.norm(first - second) > 0.3 * np.linalg.norm(first)


def test_a_given_start_is_used_and_left_untouched():
    init = np.random.default_rng(0).normal(size=(300, 2)).astype(np.float32)
    before = init.copy()
    np.testing.assert_array_equal(next(TSNE(init=init).steps(FEW)).embedding, before)
    TSNE(init=init, max_iter=5).fit(FEW)
    np.testing.assert_array_equal(init, before)


def test_other_metrics_and_a_shared_search():
    def joint(X, metric="euclidean"):
        return TSNE(metric=metric, affinities="exact").objective(X).affinities.joint.toarray()

    np.testing.assert_allclose(joint(cdist(FEW, FEW), "precomputed"), joint(FEW), atol=1e-7)
    angles = cdist(FEW, FEW, "cosine").round(12)
    np.testing.assert_allclose(joint(FEW, "cosine"), joint(angles, "precomputed"), atol=1e-7)
    np.testing.assert_array_equal(joint(Neighbours(FEW)), joint(FEW))


@pytest.mark.parametrize(("rows", "perplexity"), [(50, 2), (50, 40), (300, 100), (900, 30)])
def test_a_run_neither_collapses_nor_flips_and_ends_at_rest(rows, perplexity):
    frames = list(TSNE(perplexity=perplexity).steps(DIGITS[:rows]))
    maps = np.array([frame.embedding for frame in frames])
    assert maps.std(1).min() > 0.3 * maps[0].std(0).min()
    assert ((maps[3:] * maps[:-3]).sum(1) > 0).all()
    assert largest_step(frames[-20:]) < 0.002


def test_exaggeration_fades_out():
    factors = [frame.exaggeration for frame in TSNE(perplexity=5, early_exaggeration=4).steps(FEW)]
    assert factors[100] == 4 > factors[200] > factors[260] == 1


@pytest.mark.parametrize(
    "changed", [TSNE(perplexity=3), TSNE(perplexity=90), TSNE(dof=100), SNE(), TSNE(1), TSNE(3)], ids=repr
)
def test_a_finished_map_re_forms_smoothly_under_new_parameters(changed):
    start = last(TSNE().steps(FEW))
    frames = list(clone(changed).set_params(max_iter=1250, random_state=0).steps(FEW, start=start))
    assert (frames[0].iteration, frames[-1].iteration) == (750, 1250)
    np.testing.assert_array_equal(frames[0].embedding[:, 0], start.embedding[:, 0])
    assert largest_step(frames[:2]) < 0.01
    assert largest_step(frames) < 0.15
    assert np.corrcoef(frames[-1].embedding[:, 0], start.embedding[:, 0])[0, 1] > 0.7
    assert frames[-1].loss < frames[0].loss
    if changed.n_components > 1:  # on a line, points cannot pass each other to reach a fresh run's order
        assert frames[-1].loss < 1.2 * clone(changed).fit(FEW).kl_divergence_


def test_a_run_keeps_its_parameters():
    method = TSNE(perplexity=5)
    frames = method.steps(FEW)
    method.set_params(perplexity=50)
    assert last(islice(frames, 3)).objective.affinities.perplexity == 5


@pytest.mark.parametrize("metric", ["euclidean", "precomputed"])
def test_a_far_outlier_does_not_spoil_the_map(metric):
    X = np.vstack([FEW, np.full(64, 1e9)])
    spoilt = TSNE(metric=metric).fit_transform(cdist(X, X) if metric == "precomputed" else X)[:-1]
    assert neighbour_recall(FEW, spoilt) > neighbour_recall(FEW, TSNE().fit_transform(FEW)) - 0.02


@pytest.mark.parametrize("dims", [1, 2, 3])
def test_new_rows_land_among_their_class_whatever_their_company(dims):
    fitted, new = slice(0, None, 2), slice(1, None, 2)
    tsne = TSNE(dims).fit(DIGITS[fitted])
    placed = tsne.transform(DIGITS[new])
    assert KNeighborsClassifier().fit(tsne.embedding_, LABELS[fitted]).score(placed, LABELS[new]) > 0.94
    np.testing.assert_array_equal(tsne.transform(DIGITS[new][5:6]), placed[5:6])
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(tsne)).transform(DIGITS[new][::-1]), placed[::-1])
    np.testing.assert_array_equal(tsne.transform(DIGITS[fitted]), tsne.embedding_)


def test_new_rows_can_be_given_as_distances():
    tsne = TSNE(metric="precomputed").fit(cdist(FEW, FEW))
    placed = tsne.transform(cdist(DIGITS[300:400], FEW))
    assert KNeighborsClassifier().fit(tsne.embedding_, LABELS[:300]).score(placed, LABELS[300:400]) > 0.8


def test_the_default_perplexity_shrinks_on_few_rows():
    assert [TSNE(max_iter=1).fit(DIGITS[:n]).perplexity_ for n in (2, 22, 300)] == [1, 7, 30]


@pytest.mark.parametrize(
    ("method", "cause"),
    [
        (TSNE(4), "n_components"),
        (TSNE(perplexity=300), "perplexity"),
        (TSNE(dof=0), "dof"),
        (TSNE(learning_rate="fast"), "learning_rate"),
        (TSNE(early_exaggeration=0.5), "early_exaggeration"),
        (TSNE(method="fft"), "method"),
        (TSNE(affinities="all"), "affinities"),
        (TSNE(init="spectral"), "init"),
        (TSNE(init=np.eye(300, 3)), "3 columns"),
        (TSNE(init=np.eye(7, 2)), "300 rows"),
        (TSNE(init=np.full((300, 2), np.nan)), "NaN"),
        (TSNE(init=np.zeros((300, 2))), "coincide"),
        (SNE(symmetric="yes"), "symmetric"),
    ],
)
def test_bad_parameters_are_refused_before_the_first_frame(method, cause):
    with pytest.raises(ValueError, match=cause):
        method.steps(FEW)
