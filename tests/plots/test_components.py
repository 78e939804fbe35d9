import numpy as np
import pytest
from matplotlib.figure import Figure

from dimwidgets import PCA, datasets, plots

ARRESTS = datasets.load("usarrests")
FITTED = PCA(standardize=True).fit(ARRESTS.X)


@pytest.fixture
def ax():
    return Figure().subplots()


def test_scree_has_a_bar_for_each_share(ax):
    heights = [path.vertices[:, 1].max() for path in plots.scree(FITTED, ax=ax).collections[0].get_paths()]
    np.testing.assert_allclose(heights, [62.0, 24.7, 8.9, 4.3], atol=0.05)


@pytest.mark.parametrize(("rank", "text"), [(4, "90% at rank 3"), (2, "90%")])
def test_the_target_is_named_only_where_it_is_reached(ax, rank, text):
    plots.cumulative_variance(PCA(rank, standardize=True).fit(ARRESTS.X), ax=ax)
    assert ax.get_legend().get_texts()[0].get_text() == text


def test_biplot_arrows_are_the_loadings_on_one_scale(ax):
    arrows = np.array([arrow.xy for arrow in plots.biplot(FITTED, ARRESTS, ax=ax).texts])
    stretch = np.sort(arrows, axis=0) / np.sort(FITTED.components_[:2].T, axis=0)
    np.testing.assert_allclose(stretch, abs(stretch[0, 0]))


def test_validation_curve_marks_the_minimum(ax):
    assert plots.validation_curve([5, 3, 1, 2, 90], ax=ax).collections[0].get_offsets().tolist() == [[2, 1]]


def test_full_rank_rebuilds_the_images(ax):
    drawn = plots.rebuilt_images(datasets.load("digits"), [1, 64], count=1, ax=ax).images
    original, rough, full = (np.asarray(image.get_array(), float) for image in drawn)
    assert abs(full - original).max() <= 1 < abs(rough - original).mean()
