"""Every method under each of scipy's metrics does what it does on scipy's own table of distances."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import pdist, squareform
from sklearn.neighbors import KNeighborsClassifier

from dimwidgets import KNN, MDS, SNE, TSNE, UMAP, quality
from dimwidgets.methods.base.metrics import METRICS, OF_PRESENCE, SYNONYMS

random = np.random.default_rng(0)
Y = np.arange(90) % 3
COUNTS = random.poisson(random.gamma(0.4, 6, (3, 40))[Y]).astype(float)


def table_of(metric, X=COUNTS):
    return squareform(pdist(X > 0 if metric in OF_PRESENCE else X, metric.replace("manhattan", "cityblock")))


@pytest.mark.parametrize("metric", [*METRICS, *SYNONYMS])
def test_the_distances_are_scipys(metric):
    D = table_of(metric)
    knn = KNN(5, metric=metric).fit(COUNTS, Y)
    distances, near = knn.kneighbors()
    assert_allclose(distances, np.sort(D)[:, 1:6], rtol=1e-4, atol=1e-7)
    assert_allclose(np.take_along_axis(D, near, 1), distances, rtol=1e-4, atol=1e-7)
    if metric != "russellrao":  # under which a row is some way from itself
        assert_allclose(knn.kneighbors(COUNTS[:4], 6)[0][:, 1:], distances[:4], rtol=1e-4, atol=1e-7)
    ours, theirs = MDS(metric=metric, max_iter=5), MDS(metric="precomputed", max_iter=5)
    assert ours.fit(COUNTS).stress_ == pytest.approx(theirs.fit(D).stress_, rel=1e-4)
    scores = quality.scores(COUNTS, ours.embedding_, metric=metric)
    assert scores == pytest.approx(quality.scores(D, ours.embedding_, metric="precomputed"), abs=0.01)


@pytest.mark.parametrize("metric", ["braycurtis", "correlation", "jaccard"])
@pytest.mark.parametrize("method", [SNE(max_iter=200), TSNE(max_iter=300), UMAP(max_iter=100)], ids=type)
def test_maps_have_the_widths_of_the_table_and_owe_nothing_to_the_order(method, metric):
    expected = method.set_params(metric="precomputed").fit(table_of(metric)).sigmas_
    if isinstance(method, UMAP):
        method.set_params(random_state=0)
    embedding = method.set_params(metric=metric).fit_transform(COUNTS)
    assert_allclose(method.sigmas_, expected, rtol=1e-3)
    assert quality.knn_accuracy(embedding, Y) > 0.95
    if not isinstance(method, SNE):
        assert_array_equal(method.transform(COUNTS[:5]), embedding[:5])
    assert_array_equal(method.fit_transform(COUNTS[::-1]), embedding[::-1])


def test_kneighbors_is_scikit_learns():
    X, new = np.split(random.normal(size=(100, 5)), [90])
    ours, theirs = KNN(4).fit(X, Y), KNeighborsClassifier(4).fit(X, Y)
    for arguments in (), (new,), (new, 9):
        assert_allclose(ours.kneighbors(*arguments), theirs.kneighbors(*arguments), rtol=1e-5)
    assert_array_equal(ours.kneighbors(new, return_distance=False), theirs.kneighbors(new)[1])


def test_empty_sites_are_alike_and_presence_ignores_amounts():
    X = np.r_[COUNTS[:20], np.zeros((2, 40)), 3 * COUNTS[:1]]
    assert_allclose(*MDS(metric="braycurtis").fit_transform(X)[20:22])
    assert_array_equal(*TSNE(metric="jaccard", max_iter=20).fit_transform(X)[[0, 22]])


def test_a_constant_column_does_not_break_a_standardised_metric():
    X = np.c_[COUNTS[:, :5] + random.normal(size=(90, 5)), np.ones(90)]
    for metric in "seuclidean", "mahalanobis":
        expected = np.sort(table_of(metric, X[:, :5]))[:, 1]
        assert_allclose(KNN(1, metric=metric).fit(X, Y).kneighbors()[0].ravel(), expected, rtol=1e-4)


@pytest.mark.parametrize(
    ("method", "X", "message"),
    [
        (MDS(metric="braycurtis"), COUNTS - 1, "counts or amounts.*standardising"),
        (TSNE(metric="correlation"), np.r_[COUNTS[1:], np.ones((1, 40))], "constant.*first row 89"),
        (UMAP(metric="jaccard"), COUNTS + 1, "rows are equal"),
        (KNN("local", metric="cosine"), COUNTS, "'local', metric must be one of 'euclidean'"),
        (TSNE(metric="bray"), COUNTS, "metric must be one of .*'braycurtis'"),
    ],
)
def test_refusals(method, X, message):
    with pytest.raises(ValueError, match=message):
        method.fit(X, Y)
