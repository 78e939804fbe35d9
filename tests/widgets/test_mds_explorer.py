from itertools import permutations

import numpy as np
import pytest
from scipy.spatial import procrustes

from dimwidgets import datasets
from dimwidgets.demos import demo
from dimwidgets.methods.mds.shepard import stress_of
from dimwidgets.widgets import MDSExplorer
from dimwidgets.widgets.teaching.monotone import GRID
from tools.driving import FakeBrowser

STRESSES = ["kruskal", "sammon", "classical", "nonmetric"]
CITIES = datasets.load("eurodist")
city = CITIES.names.index


def drag(browser, index, x, y, released):
    browser.send("drag", panel="map", x=x, y=y, mark="row", index=index, row=index, released=released)


def gap(a, b):
    return np.linalg.norm(a - b) / np.linalg.norm(b)


@pytest.mark.parametrize(("first", "second"), list(permutations(STRESSES, 2)))
def test_another_stress_moves_the_map_without_a_flip(first, second):
    view = MDSExplorer("eurodist", stress=first)
    before = view.run().frame.embedding
    view.controls["stress"].value = second
    after = view.run().frame
    assert 0.02 < gap(after.embedding, before) < 0.2
    assert after.loss == pytest.approx(
        stress_of(CITIES.X, after.embedding, second, metric="precomputed"), 1e-3
    )
    keys = [mark.label for panel in view.scene().panels for mark in panel.marks]
    assert ("rising fit" in keys) == (second == "nonmetric")
    assert "before the change" in keys
    view.restart()
    assert gap(view.run().frame.embedding, after.embedding) < 0.1


@pytest.mark.parametrize("data", ["eurodist", "wine"])
def test_the_code_repeats_the_run(data):
    view, names = MDSExplorer(data, stress="sammon", init="random", max_iter=12), {}
    exec(view.code(), names)
    assert np.array_equal(names["embedding"], view.run().frame.embedding)


@pytest.mark.parametrize("name", ["cities-from-roads", "drag-a-city"])
def test_the_cities_end_north_up_and_west_left(name):
    x, y = demo(name).run().frame.embedding.T
    assert (x.argmin(), x.argmax(), y.argmax()) == (city("Gibraltar"), city("Athens"), city("Stockholm"))


def test_the_opening_run_lasts_long_enough_to_watch():
    view = demo("cities-from-roads")
    assert view.run().frame.iteration / view.setup().pace > 2


@pytest.mark.parametrize(
    ("name", "place", "is_trapped"),
    [
        ("Paris", (2000, 1500), False),
        ("Paris", (-2000, -1700), False),
        ("Athens", (-2500, 1800), True),
        ("Athens", (-1800, 1400), True),
    ],
)
def test_a_held_city_stays_and_a_dropped_one_is_optimised(name, place, is_trapped):
    view = demo("drag-a-city")
    browser = FakeBrowser(view)
    browser.watch()
    rest = view.frame
    drag(browser, city(name), *place, released=False)
    browser.watch()
    np.testing.assert_allclose(view.frame.embedding[city(name)], place)
    assert view.frame.loss > 2 * rest.loss
    drag(browser, city(name), *place, released=True)
    browser.watch()
    assert view.frame.iteration > rest.iteration
    assert view.frame.loss > 0.15 if is_trapped else view.frame.loss == pytest.approx(rest.loss, 1e-3)


@pytest.mark.parametrize("stress", STRESSES)
def test_a_strip_is_dragged_along_itself(stress):
    view = MDSExplorer("uscities", stress=stress, n_components=1).run()
    browser = FakeBrowser(view)
    drag(browser, 0, 123.0, 9.0, released=False)
    browser.watch()
    assert view.frame.embedding[0] == pytest.approx([123])


@pytest.mark.parametrize(
    ("opening", "control", "value"),
    [({"data": "antigenic"}, "stress", "classical"), ({"stress": "classical"}, "data", "antigenic")],
)
def test_classical_gives_way_where_pairs_are_missing(opening, control, value):
    view = MDSExplorer(**opening).run(3)
    view.controls[control].value = value
    assert "needs every pair" in view.run(3).scene().caption
    assert view["stress"] == "kruskal"
    view.controls["stress"].value = "sammon"
    assert "needs every pair" not in view.run(3).scene().caption


def test_an_impossible_argument_is_refused():
    with pytest.raises(ValueError, match="needs every pair"):
        MDSExplorer("antigenic", stress="classical")


@pytest.mark.parametrize("data", ["morse", "antigenic"])
def test_other_seeds_and_distances_without_clusters_stand_beside_the_map(data):
    scene = MDSExplorer(data, check=True).run(3).scene()
    assert sum(panel.is_map for panel in scene.panels) == 5


def test_stresses_share_the_prepared_pairs():
    view = MDSExplorer("wine")
    pairs = view.run(2).frame.pairs
    view.controls["stress"].value = "nonmetric"
    assert view.run(2).frame.pairs is pairs


@pytest.mark.parametrize("power", [0.2, 1.0, 3.0, 4.0])
def test_only_the_metric_grid_bends_under_a_warp(power):
    view = demo("warped-grid").run()
    view.controls["power"].value = power
    metric, ranked = (procrustes(GRID, frame.embedding)[2] for frame in view.run().shot().record.frames)
    assert ranked < 0.002
    assert metric < 1e-6 if power == 1 else metric > 0.015


def test_a_dot_dragged_to_the_floor_joins_a_pool():
    view = demo("rising-fit")
    assert view.fit[2:5].tolist() == [3, 3, 3]
    drag(FakeBrowser(view), 9, 10, -5, released=True)
    np.testing.assert_allclose(view.fit[5:], np.mean([5, 5.5, 8, 6, 0]))
