import numpy as np
import pytest
from matplotlib.figure import Figure
from matplotlib.path import Path
from scipy.stats import gaussian_kde

from dimwidgets import datasets, plots
from dimwidgets.drawing.artists import rgba
from dimwidgets.drawing.colours import by_value
from dimwidgets.plots.smoothing import bin_edges
from tools.lessons import textbook

VALUES = datasets.load("wine").X[:, 6]
ONE_COLUMN = [plots.box_plot, plots.histogram, plots.swarm_plot, plots.kde_plot, plots.violin_plot]
TWO_COLUMNS = [plots.scatter_plot, plots.density_plot, plots.hexagon_plot]


@pytest.fixture
def ax():
    return Figure().add_subplot()


def draw(plot, values, ax):
    return plot(*[values] * (1 + (plot in TWO_COLUMNS)), xlabel="$x^$", ax=ax)


@pytest.mark.parametrize("plot", ONE_COLUMN + TWO_COLUMNS)
@pytest.mark.parametrize("values", [VALUES, 1e9 + VALUES, [0.1] * 7, [3], [0] * 9 + [1]], ids=range(5))
def test_every_value_is_within_the_axes(plot, values, ax):
    assert draw(plot, values, ax) is ax
    ax.figure.draw_without_rendering()
    low, high = ax.get_xlim()
    assert low < min(values) <= max(values) < high


@pytest.mark.parametrize("plot", ONE_COLUMN + TWO_COLUMNS)
@pytest.mark.parametrize(
    ("values", "cause"),
    [([1, np.nan], "missing"), (np.eye(3), "one column"), ([], "0 sample"), (["a"], "text")],
)
def test_bad_values_are_refused(plot, values, cause, ax):
    with pytest.raises(ValueError, match=cause):
        draw(plot, values, ax)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: plots.histogram(VALUES, 1e-9), "wider"),
        (lambda: plots.kde_plot(VALUES, 0), "bandwidth"),
        (lambda: plots.swarm_plot(np.arange(5000)), "violin_plot"),
        (lambda: plots.scatter_plot([1, 2], [1]), "each row needs both"),
        (lambda: plots.scatter_plot([1, 2], [1, 2], ["a"]), "labels"),
        (lambda: plots.growth_plot({"twins": np.eye(5).repeat(50, axis=0)}), "distinct"),
    ],
)
def test_bad_settings_are_refused(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


def test_the_box_marks_whiskers_median_and_outliers(ax):
    _, _, uprights, outliers = plots.box_plot([1, 2, 3, 4, 5, 6, 50], ax=ax).collections
    assert [segment[0, 0] for segment in uprights.get_segments()] == [1, 4, 6]
    assert outliers.get_offsets().tolist() == [[50, 0]]


def test_the_histogram_has_area_one(ax):
    (bars,) = plots.histogram(VALUES, 0.3, ax=ax).collections
    assert sum(np.ptp(bar.vertices, axis=0).prod() for bar in bars.get_paths()) == pytest.approx(1)


def test_decimals_on_an_edge_fall_to_the_right():
    values = np.arange(-20, 30) / 10
    assert np.histogram(values, bin_edges(values, 0.1))[0].tolist() == [1] * 50


def test_the_swarm_keeps_values_and_parts_dots(ax):
    x, lane = np.asarray(plots.swarm_plot(VALUES, ax=ax).collections[0].get_offsets()).T
    assert x.tolist() == sorted(VALUES)
    assert all((np.diff(x[lane == k]) >= np.ptp(x) / 50).all() for k in set(lane))


@pytest.mark.parametrize("h", [0.05, 1.0])
def test_the_density_is_the_textbooks_and_scipys(h, ax):
    t, height = plots.kde_plot(VALUES, h, ax=ax).lines[0].get_data()
    for reference in textbook(1).kde(t, VALUES, h), gaussian_kde(VALUES, h / VALUES.std(ddof=1))(t):
        np.testing.assert_allclose(height, reference, atol=0.01 * reference.max())


def test_the_density_plot_is_brightest_at_the_crowd(ax):
    rng = np.random.default_rng(0)
    x, y = np.vstack([rng.uniform(0, [10, 100], (500, 2)), rng.normal([8, 20], [0.2, 2], (300, 2))]).T
    (image,) = plots.density_plot(x, y, ax=ax).images
    left, right, bottom, top = image.get_extent()
    green = image.get_array()[..., 1]
    row, column = np.argwhere(green == green.max()).mean(axis=0)
    assert left + (right - left) * column / 160 == pytest.approx(8, abs=0.5)
    assert top - (top - bottom) * row / 160 == pytest.approx(20, abs=5)


@pytest.mark.parametrize("across", [1, 8])
def test_each_hexagon_is_shaded_by_the_rows_inside_it(across, ax):
    xy = np.random.default_rng(0).normal(0, [1, 50], (500, 2))
    (cells,) = plots.hexagon_plot(*xy.T, across, ax=ax).collections
    outline = cells.get_paths()[0].vertices
    counts = [Path(centre + outline).contains_points(xy).sum() for centre in cells.get_offsets()]
    assert sum(counts) == 500
    np.testing.assert_array_equal(cells.get_facecolor(), rgba(by_value(counts, low=0)))
    assert ax.figure.axes[1].get_ylim() == (0, max(counts))


def test_growth_has_the_slope_of_the_intrinsic_dimension(ax):
    tables = {"1": datasets.load("circle", n=500).X, "2": datasets.load("s_curve", n=2000).X}
    slopes = [np.polyfit(*np.log(line.get_data()), 1)[0] for line in plots.growth_plot(tables, ax=ax).lines]
    assert slopes == pytest.approx([1, 2], rel=0.12)
