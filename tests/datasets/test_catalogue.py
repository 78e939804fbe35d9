import hashlib

import numpy as np
import pytest
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import pdist, squareform
from sklearn.datasets import load_digits, load_wine

from dimwidgets import MDS, PCA
from dimwidgets.datasets import CATALOGUE, load

GENERATED = [name for name, entry in CATALOGUE.items() if entry.kind != "real"]


@pytest.mark.parametrize("name", CATALOGUE)
def test_a_set_is_what_its_entry_says_and_cannot_be_corrupted(name):
    entry, data = CATALOGUE[name], load(name)
    assert (data.has_classes, data.is_dissimilarity) == (entry.has_classes, entry.is_dissimilarity)
    assert ("simulated" in data.title) == (entry.kind == "simulated")
    assert data.X.dtype == float
    assert name == "antigenic" or np.isfinite(data.X).all()
    if data.images is not None:
        assert np.array_equal(data.as_images(data.X[:9]), data.images[:9])

    def arrays(data):
        return [array for array in (data.X, data.y, data.images, *data.extras.values()) if array is not None]

    for array, again in zip(arrays(data), arrays(load(name)), strict=True):
        assert len(array) == len(data.names or data.X)
        assert not np.shares_memory(array, again)
        assert array.tobytes() == again.tobytes()


@pytest.mark.parametrize("name", GENERATED)
def test_every_slider_works_at_both_ends(name):
    for slider in CATALOGUE[name].sliders:
        assert slider.low <= slider.default <= slider.high
        low, high = (load(name, **{slider.name: value}).X for value in (slider.low, slider.high))
        assert not np.array_equal(low, high, equal_nan=True)
        assert np.isfinite(low).any()


def test_generators_give_the_same_numbers_on_every_machine():
    digest = hashlib.sha256(b"".join(np.nan_to_num(load(name).X).tobytes() for name in GENERATED))
    assert digest.hexdigest()[:16] == "4a9d6d9c595661a4"


@pytest.mark.parametrize(
    ("name", "settings", "message"),
    [
        ("Digit", {}, "Did you mean 'digits'"),
        ("wine", {"n": 5}, "no setting 'n'"),
        ("rings", {"n": 20.5}, "whole number"),
        ("rings", {"noise": -1}, "at least 0"),
    ],
)
def test_bad_requests_are_refused(name, settings, message):
    with pytest.raises(ValueError, match=message):
        load(name, **settings)


def test_shipped_copies_match_their_sources():
    assert np.array_equal(load("wine").X, load_wine().data)
    assert np.array_equal(load("digits").X, load_digits().data)
    arrests = load("usarrests")
    assert arrests.X[arrests.names.index("Maryland")].tolist() == [11.3, 300, 67, 27.8]


@pytest.mark.parametrize(
    ("name", "item", "neighbour"),
    [("words", "violin", "cello"), ("words", "lion", "tiger"), ("films", "Alien (1979)", "Aliens (1986)")],
)
def test_similar_items_are_near(name, item, neighbour):
    data = load(name)
    nearest = np.linalg.norm(data.X - data.X[data.names.index(item)], axis=1).argsort()[1:6]
    assert neighbour in data.take(nearest).names


def test_advertising_has_the_textbook_loading():
    loading = PCA(1).fit(load("advertising", seed=3).X).components_[0]
    assert loading == pytest.approx([0.839, 0.544], abs=1e-3)


def test_rings_follow_the_recipe():
    rings = load("rings")
    assert rings.X.shape == (500, 500)
    assert (np.hypot(*rings.X[:, :2].T) - rings.y).std() == pytest.approx(0.1, rel=0.1)
    assert rings.X[:, 2:].std(0) == pytest.approx(10 / np.arange(1, 499), rel=0.15)


def test_antigenic_table_links_strains_and_sera_only():
    data = load("antigenic")
    measured = ~np.isnan(data.X) & ~np.eye(352, dtype=bool)
    is_serum = data.extras["kind"] == "serum"
    assert not measured[is_serum[:, None] == is_serum].any()
    assert 0.1 < measured.sum() / (2 * 273 * 79) < 0.3
    assert connected_components(measured)[0] == 1
    assert np.array_equal(data.X, data.X.T, equal_nan=True)
    assert np.abs(data.X - squareform(pdist(data.extras["position"])))[measured].mean() < 0.6


@pytest.mark.parametrize("name", ["coil", "fishbowl"])
def test_pca_makes_false_neighbours_and_sammon_does_not(name):
    X = load(name).X
    rank = squareform(pdist(X)).argsort().argsort()

    def false_share(Z):
        return (np.take_along_axis(rank, squareform(pdist(Z)).argsort()[:, 1:11], 1) > len(X) / 8).mean()

    assert false_share(PCA(2).fit_transform(X)) > 0.12
    assert false_share(MDS(stress="sammon").fit_transform(X)) < 0.02
