"""A selection explains itself, in every explorer."""

import gc
import weakref
from io import BytesIO

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from pandas.testing import assert_frame_equal
from scipy.spatial.distance import pdist, squareform
from sklearn.manifold import Isomap

from dimwidgets import PCA, datasets, explore, quality
from dimwidgets.widgets import (
    Compare,
    Explorer,
    LDAExplorer,
    MDSExplorer,
    NCAExplorer,
    PCAExplorer,
    TSNEExplorer,
    UMAPExplorer,
)
from dimwidgets.widgets.core import export

random = np.random.default_rng(0)
GROUP = np.arange(20, 50)
IN_GROUP = np.isin(np.arange(120), GROUP)
TABLE = pd.DataFrame(
    {
        "kind": random.choice(["oak", "elm"], 120),
        "mass": 1e9 + 1000 * random.normal(size=120) + 1500 * IN_GROUP,
        "width": random.normal(size=120) - 6 * IN_GROUP,
        "noise": random.normal(size=120),
        "site": np.where(IN_GROUP | (random.random(120) < 0.3), "=marsh", "hill"),
        "note": [f"tree {k} looks {'dry' if k in GROUP[:20] else 'fine'}" for k in range(120)],
    },
    [f"t{k}" for k in range(120)],
)
TABLE.loc["t3", "noise"] = np.nan  # so that this row is dropped
KEPT = TABLE.drop("t3")


def effect(a, b):
    return (a.mean() - b.mean()) / np.sqrt((a.var(ddof=0) + b.var(ddof=0)) / 2)


def opened(**options):
    view = explore(TABLE, label="kind", **options).run()
    view.selected = GROUP
    return view


def colours(view):
    return next(m for m in view.scene().panels[0].marks if getattr(m, "rows", None) is not None).colour


def tell(view, kind, **message):
    view.explorer._receive({"type": kind, **message})


def test_columns_are_ranked_by_their_effect_in_the_users_units():
    ranking, a, b = opened().contrast(), TABLE.iloc[GROUP], KEPT.drop(TABLE.index[GROUP])
    assert list(ranking.index[:4]) == ["width", "site", "note", "mass"]
    assert_allclose(
        ranking.loc["mass"][:3].astype(float), [effect(a.mass, b.mass), a.mass.mean(), b.mass.mean()]
    )
    assert ranking.level[["site", "note"]].tolist() == ["=marsh", "dry"]
    assert ranking.effect["site"] == pytest.approx(effect(a.site == "=marsh", b.site == "=marsh"))
    assert not any("p" in name.split("_") for name in ranking)


def test_two_groups_are_contrasted_by_rows_or_by_pinning():
    view, other = opened(), np.arange(80, 120)
    expected = view.contrast(GROUP, other)
    assert expected.effect["width"] == pytest.approx(effect(TABLE.width.iloc[GROUP], TABLE.width.iloc[other]))
    view.selected = other
    tell(view, "pin")
    assert (view.selected.size, view.scene().selection.heading[:14]) == (0, "40 rows pinned")
    view.selected = IN_GROUP
    assert_frame_equal(view.contrast(), expected)
    assert view.scene().selection.heading == "30 rows selected, against 40 pinned"
    tell(view, "unpin")
    assert view.scene().selection.heading == "30 rows selected, against the other 89"


def test_gaps_constants_and_one_odd_row_do_not_mislead():
    X = random.normal(size=(400, 4)) * [1, 0, 0, 1]
    X[:5, 0] += 3
    X[0, 1] = 1e6
    gappy = np.where(np.arange(400) % 2, np.nan, X[:, 3] + 0.5)
    ranking = PCAExplorer(datasets.Dataset(X, extras={"gappy": gappy})).contrast(range(5))
    assert (ranking.index[0], ranking.effect["column 2"]) == ("column 0", 0)
    assert ranking.effect["gappy"] == pytest.approx(effect(pd.Series(gappy[:5]), pd.Series(gappy[5:])))


def test_the_selection_is_the_users_own_rows(tmp_path):
    assert_frame_equal(opened().selection(), TABLE.iloc[GROUP])
    lines = TABLE.to_csv(index_label="tag").splitlines()
    (path := tmp_path / "trees.csv").write_text("\n".join([*lines[:11], "", *lines[11:]]))
    view = explore(path)
    view.selected = GROUP + 1
    assert_frame_equal(
        view.selection().set_index("tag"),
        TABLE.iloc[GROUP].rename_axis("tag"),
        check_dtype=False,
        check_index_type=False,
    )
    saved = pd.read_csv(BytesIO(export.as_bytes(view.explorer, "selection.csv")))
    assert (saved.row.tolist(), saved.site[0]) == ((GROUP + 1).tolist(), "'=marsh")


EXPLORERS = [PCAExplorer, MDSExplorer, TSNEExplorer, UMAPExplorer, LDAExplorer, NCAExplorer]
EXPLORERS += [lambda data: Explorer(data, method=Isomap()), lambda data: Compare(data, runs=[PCA(2), "UMAP"])]


@pytest.mark.parametrize("opening", EXPLORERS)
def test_a_legend_entry_selects_and_a_column_colours_without_a_refit(opening):
    view = opening("wine").run(5)
    assert view.scene().selection is None
    record, classes = view.shot().record, colours(view)
    view._receive({"type": "class", "name": classes.names[0]})
    assert_array_equal(view.selected, np.arange(59))
    told = view.scene().selection
    assert [line.name for line in told.differences[:2]] == [view.data.label_name, "proline"]
    assert_allclose([np.sum(line.bars, axis=1) for line in told.differences], 1)
    view._receive({"type": "colour", "name": "proline"})
    colour = colours(view)
    assert (colour.title, colour.high, view.scene().selection.colour) == ("proline", 1680, "proline")
    assert view.shot().record.frames is record.frames
    assert_array_equal(view.selected, np.arange(59))


def test_any_column_colours_by_name():
    view = opened(colour="site")
    assert colours(view).names == ("=marsh", "hill")
    for wanted, title in [("kind", "kind"), ("mass", "mass"), (1, "width")]:
        view.controls["colour"].value = wanted
        assert colours(view).title == title
    assert colours(view).high == pytest.approx(KEPT.width.max())
    with pytest.raises(ValueError, match="Did you mean 'width'"):
        opened(colour="with")
    wide = PCAExplorer(random.normal(size=(10, 1200)), colour="column 1100")
    assert colours(wide).title == "column 1100"
    special = explore(KEPT.rename(columns={"width": "faithfulness"}), colour="faithfulness (column)")
    assert colours(special).high == pytest.approx(KEPT.width.max())


def test_pictures_show_the_groups_mean_and_its_difference():
    digits = datasets.load("digits").sample(200)
    view = PCAExplorer(digits)
    view.selected = digits.y == 0
    told = view.scene().selection
    means = [digits.images[rows].mean(axis=0) for rows in (digits.y == 0, digits.y != 0)]
    images = np.concatenate(list(told.images.values()))
    assert_allclose(images[:2, :, :, 0], means, atol=0.51)
    red, _, blue = images[2, 4, 4]  # the hole of a 0 is lighter than the others' ink
    assert red > blue
    assert [line.name for line in told.differences] == [digits.label_name]
    view.controls["colour"].value = "none"
    assert (view.scene().selection.differences, list(view.scene().selection.table)) == ([], ["row"])


def test_colour_pictures_differ_in_each_channel():
    pixels = random.integers(90, 110, (20, 4, 4, 3), dtype=np.uint8)
    pixels[:10] += np.array([80, 0, 176], np.uint8)  # redder and less blue, but no lighter
    view = PCAExplorer(pixels)
    view.selected = range(10)
    difference = view.scene().selection.images["difference, on grey"]
    assert_allclose(difference.mean(axis=(0, 1, 2)), [255, 128, 0], atol=15)


def test_cohesion_tells_a_cluster_from_an_artefact_and_from_two():
    X = random.normal(size=(300, 20)) + 30 * np.eye(3, 20).repeat(100, axis=0)
    assert quality.cohesion(X, range(100)) == (1, 99 / 299, 1, 10)
    assert quality.cohesion(X, range(200)).pieces == 2
    assert quality.cohesion(X, range(0, 300, 3)).share == pytest.approx(1 / 3, abs=0.08)
    view = MDSExplorer(squareform(pdist(X)))
    view.selected = range(200)
    assert "100% of their 10 nearest" in view.scene().selection.cohesion
    assert "2 pieces" in view.scene().selection.cohesion


@pytest.mark.parametrize("rows", [[7], range(120)])
def test_one_row_or_all_can_be_selected(rows):
    view = opened()
    view.selected = list(rows)
    assert len(view.scene().selection.table["row"]) == len(view.selection()) == min(len(rows), 119)


def test_contrast_names_an_empty_group():
    with pytest.raises(ValueError, match="No row of the map is selected"):
        PCAExplorer("wine").contrast()
    with pytest.raises(ValueError, match="left to contrast"):
        PCAExplorer("wine").contrast(range(178))


def test_a_saved_page_holds_no_column_that_the_map_does_not_show():
    assert b"marsh" not in export.as_bytes(opened().explorer, "html")


def test_a_view_with_a_selection_is_freed():
    view = opened()
    view.scene()
    gone = weakref.ref(view.explorer)
    del view
    gc.collect()
    assert gone() is None


@pytest.mark.parametrize("explorer", [MDSExplorer, TSNEExplorer, UMAPExplorer])
def test_scores_and_nulls_follow_the_metric(explorer):
    counts = random.poisson(random.gamma(0.5, 4, (60, 12)))
    view = explorer(counts, metric="braycurtis", max_iter=30, check=True).run()
    recall = quality.neighbour_recall(counts, view.frame.embedding, metric="braycurtis")
    assert f"this run: neighbours kept {recall:.0%}" in view.scene().caption
    assert len(view.frame.frames) == 5
    view = explorer(counts - 1.0, max_iter=5)
    view.controls["metric"].value = "braycurtis"
    assert "has negative values" in view.run().scene().caption


def test_the_groups_and_the_colours_outlast_a_change_of_method():
    view = opened()
    view.pinned, view.controls["colour"].value = range(80, 90), "site"
    view.controls["method"].value = "MDS"
    view.controls["scaling"].value = "none"
    assert (view.selected.tolist(), view.pinned.tolist()) == (GROUP.tolist(), list(range(80, 90)))
    assert colours(view).title == "site"


def test_rows_are_positions_or_a_mask_and_nothing_else():
    view = opened()
    for rows in (
        {4, 5},
        pd.Series([None] * 4 + [True] * 2 + [False] * 114, dtype="boolean"),
        view.table().row.isin([4, 5]),
    ):
        view.selected = rows
        assert view.selected.tolist() == [4, 5]
    for rows, message in [(["t4"], "not as 't4'"), ([-1], "not as -1"), ([True] * 10, "needs 120 values")]:
        with pytest.raises(ValueError, match=message):
            view.selected = rows


def test_cells_that_were_filled_in_or_are_mostly_missing_do_not_speak():
    table = KEPT.assign(rare=np.where(np.arange(119) < 14, np.nan, 9 * (np.arange(119) == 14) + KEPT.noise))
    table.iloc[:8, table.columns.get_loc("width")] = np.nan
    view = explore(table, missing="impute", exclude="rare")
    ranking = view.contrast(range(15))
    assert ranking.group["width"] == pytest.approx(table.width[:15].mean())
    assert "rare" not in ranking.index


def test_dates_truth_values_and_names_keep_their_meaning():
    table = KEPT.assign(day=pd.date_range("2020", periods=119), wet=np.arange(119) < 31)
    view = explore(table, features=["mass", "width"], colour="day")
    assert colours(view).names == ("2020-01", "2020-02", "2020-03", "2020-04")
    assert view.contrast(range(31)).level[["day", "wet"]].tolist() == ["2020-01", "True"]
    view.controls["colour"].value = "row names"
    assert len(colours(view).names) == 119


def test_a_mapped_text_is_told_apart_by_its_words():
    view = explore(TABLE, text="note")
    assert view.contrast(GROUP[:20]).index[0] == "dry"


def test_the_shuffled_null_has_no_row_without_a_direction():
    counts = random.poisson(0.4, (60, 6))
    view = TSNEExplorer(counts[counts.any(axis=1)], metric="cosine", max_iter=5, check=True).run()
    assert len(view.frame.frames) == 5
