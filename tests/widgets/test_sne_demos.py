"""What lessons 7 to 9 promise of their live runs."""

import numpy as np
import pytest
from sklearn.metrics import silhouette_score

from dimwidgets.demos import demo
from dimwidgets.quality import distance_correlation
from tools.lessons import textbook


def test_a_light_tail_brings_the_crowding_back_and_a_heavy_one_cures_it():
    view, gaps = demo("tail-weight").run(), []
    for dof in 1, 100, 0.5:
        view.controls["dof"].value = dof
        gaps.append(silhouette_score(view.run().frame.embedding, view.data.y))
        assert f"tail with dof {dof}" in [mark.label for mark in view.scene().panels[1].marks]
    assert min(gaps[0], gaps[2]) > gaps[1] + 0.08


def test_the_forces_come_to_balance_and_q_climbs_towards_p():
    view = demo("sne-forces")
    early, late = (view.run(count).frame.explain(view.look().focus) for count in (10, None))
    imbalance = [
        np.linalg.norm(e.attraction + e.repulsion) / np.linalg.norm(e.attraction) for e in (early, late)
    ]
    assert imbalance[1] < 0.1 < 0.3 < imbalance[0]
    tallest = np.argsort(late.p)[-5:]
    assert late.q[tallest].sum() > 5 * early.q[tallest].sum()


def maps_after(name, **changes):
    """A finished demonstration's maps once the reader has moved these controls."""
    view = demo(name).run()
    for control, value in changes.items():
        view.controls[control].value = value
    return [frame.embedding for frame in view.run().frame.frames]


def test_the_lowest_perplexity_cuts_the_knot():
    knot, low, *_ = maps_after("bent-and-broken", data="trefoil")
    steps = [np.linalg.norm(Z - np.roll(Z, 1, axis=0), axis=1) for Z in (knot, low)]
    assert [(each > 5 * np.median(each)).any() for each in steps] == [False, True]


def test_a_higher_perplexity_joins_the_pieces():
    truth, joined, *_ = maps_after("bent-and-broken", perplexity_B=50)
    assert distance_correlation(truth, joined) > 0.8


@pytest.mark.parametrize(
    ("change", "low", "high"), [({"data_ratio": 20}, 0.8, 1.25), ({"perplexity": 150}, 1.3, 2)]
)
def test_sizes_hardly_show_whatever_the_reader_moves(change, low, high):
    Z, width = maps_after("cluster-sizes", **change)[1], textbook(9).width
    assert low < width(Z[100:]) / width(Z[:100]) < high


def test_only_the_highest_perplexity_follows_the_far_cluster_until_there_are_more_rows():
    view, ratios = demo("cluster-distances"), []
    for control, value in ("data_ratio", 10), ("data_n", 900):
        view.controls[control].value = value
        assert view["perplexity_D"] == pytest.approx(200)
        apart = [textbook(9).centre_distances(f.embedding, view.data.y) for f in view.run().frame.frames]
        ratios.append([far / near for near, far, _ in apart[1:]])
    assert max(*ratios[0][:2], *ratios[1]) < 3 < 5 < ratios[0][2]
    view.controls["data_n"].value = 150
    assert view["perplexity_D"] == pytest.approx(30)


def test_a_higher_perplexity_melts_the_clumps():
    rulers = textbook(9)
    clumpy, melted = (maps_after("clusters-from-noise", **change)[0] for change in ({}, {"perplexity": 50}))
    spacings = [rulers.spacing(Z, 3).mean() / rulers.width(Z) for Z in (clumpy, melted)]
    assert spacings[0] < 0.75 * spacings[1]
