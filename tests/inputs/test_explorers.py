"""Every explorer, and `explore`, on the awkward inputs: a true picture, or a refusal when it is made."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from dimwidgets import MDS, TSNE, explore, widgets
from tests.inputs.cases import FAULTS, D, X, Y, agreement, assert_same_shape, edited
from tools.driving import fingerprint

pytestmark = pytest.mark.filterwarnings("error")
EXPLORERS = {name: getattr(widgets, name) for name in widgets.__all__ if name[1:].endswith("Explorer")} | {
    "LinearCompare": widgets.LinearCompare,
    "Compare": partial(widgets.Compare, runs=[MDS(), TSNE()]),
    "explore": explore,
}
SUPERVISED = ["LDAExplorer", "NCAExplorer", "LinearCompare"]
PAIRWISE = [name for name in EXPLORERS if name not in ("PCAExplorer", *SUPERVISED)]
every = pytest.mark.parametrize("name", EXPLORERS)


def shown(name, table, labels=Y, iterations=None):
    """The map on screen, after its picture has been encoded for the canvas, which takes no NaN."""
    view = EXPLORERS[name](table, y=labels)
    if "max_iter" in view.controls:
        view.controls["max_iter"].value = min(view.controls["max_iter"].value, 60)
    fingerprint(view.run(iterations))
    return view.frame.embedding


@every
@pytest.mark.parametrize(
    "table",
    [
        X + 1e9,
        (X + 1e4).astype(np.float32),
        X * 1e-12,
        X * 1e20,
        np.insert(X, 2, 0.1, axis=1),
        np.hstack([X, X]),
        sparse.csr_array(X),
        np.asfortranarray(X),
        X.tolist(),
        pd.DataFrame(X, columns=["a", 1, 2.5, ("b", 1), None]),
    ],
    ids="offset offset32 tiny huge constant collinear sparse fortran lists header".split(),  # noqa: SIM905
)
def test_the_picture_is_that_of_the_plain_table(name, table):
    assert_same_shape(shown(name, table, iterations=2), shown(name, X, iterations=2), 0.05)


@every
@pytest.mark.parametrize(
    ("table", "rows"),
    [
        (X, np.r_[np.arange(60), np.full(100, 7)]),
        (X, np.arange(0, 60, 3)),
        (np.round(8 * X + 100).astype(np.uint8), np.arange(60)),
        (X > 2.5, np.arange(60)),
        (np.tile(X, 30) + np.random.default_rng(0).normal(size=(60, 150)), np.arange(60)),
    ],
    ids=["duplicates", "twenty", "uint8", "bool", "wide"],
)
def test_the_classes_show_and_the_input_is_untouched(name, table, rows):
    given = table[rows]
    assert agreement(shown(name, given, Y[rows]), Y[rows]) >= 0.8
    np.testing.assert_array_equal(given, table[rows])


@every
def test_a_far_outlier_and_a_class_of_one_give_a_finite_picture(name):
    assert np.isfinite(shown(name, np.vstack([X, np.full(5, 1e6)]), np.append(Y, "yew"))).all()


@every
@pytest.mark.parametrize("shape", [(1, 4), (2, 4), (3, 4), (4, 3), (5, 4), (6, 1)], ids=str)
def test_a_tiny_table_is_shown_or_refused(name, shape):
    rows = [0, 20, 1, 21, 2, 22][: shape[0]]
    if shape[0] == 1:
        with pytest.raises(ValueError, match=r"1 sample|one class|two rows"):
            EXPLORERS[name](X[rows], y=Y[rows])
    else:
        points = shown(name, X[rows, : shape[1]], Y[rows])
        assert len(points) == len(rows)
        assert np.isfinite(points).all()


@every
def test_equal_rows_are_refused(name):
    with pytest.raises(ValueError, match="rows are equal"):
        EXPLORERS[name](np.full((60, 4), 0.1), y=Y)


@every
@pytest.mark.parametrize("cell", [np.nan, np.inf, pd.NA, "?"], ids=str)
def test_a_missing_cell_is_named(name, cell):
    frame = pd.DataFrame(X, columns=list("abcde")).astype({"d": object})
    frame.loc[[17, 31], "d"] = cell
    refusing = {"missing": "refuse"} if name == "explore" else {}
    with pytest.raises(ValueError, match=r"Column 'd' .* 2 of 60 rows, first in row 17"):
        EXPLORERS[name](frame, y=Y, **refusing)


@pytest.mark.parametrize("name", [name for name in EXPLORERS if name not in SUPERVISED])
@pytest.mark.parametrize("labels", [None, ["oak"] * 60, np.arange(60), X[:, 0]], ids=lambda _: "")
def test_any_labels_only_colour_an_unsupervised_map(name, labels):
    np.testing.assert_array_equal(shown(name, X, labels, 2), shown(name, X, Y, 2))


@pytest.mark.parametrize("name", SUPERVISED)
@pytest.mark.parametrize(
    ("labels", "cause"),
    [
        (None, "has none"),
        (["oak"] * 60, "one class"),
        ([f"tree {k}" for k in range(60)], "an ID"),
        (X[:, 0], "continuous"),
        ([*Y[:-1], None], "missing.*row 59"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_supervised_explorer_refuses_labels_that_are_no_classes(name, labels, cause):
    with pytest.raises(ValueError, match=cause):
        EXPLORERS[name](X, y=labels)


@every
def test_dissimilarities_are_never_taken_for_features(name):
    if name in PAIRWISE:
        assert agreement(shown(name, D * (1 + 1e-7 * X[:, :1]))) > 0.9
    else:
        with pytest.raises(ValueError, match="needs columns of features"):
            EXPLORERS[name](D, y=Y)


@pytest.mark.parametrize("name", PAIRWISE)
@pytest.mark.parametrize(
    "fault", [fault for fault in FAULTS if not fault.endswith(("square", "infinite", "triangle"))]
)
def test_faulty_dissimilarities_are_refused(name, fault):
    table, cause = FAULTS[fault]
    with pytest.raises(ValueError, match=cause):
        EXPLORERS[name](table)


@pytest.mark.parametrize("name", PAIRWISE)
@pytest.mark.parametrize("triangle", [np.triu, np.tril])
def test_one_triangle_is_mirrored(name, triangle):
    np.testing.assert_array_equal(EXPLORERS[name](triangle(D)).data.X, D)


@pytest.mark.parametrize("name", PAIRWISE)
def test_only_mds_takes_missing_pairs(name):
    table = edited(np.nan, (3, 41), (41, 3))
    if name in ("MDSExplorer", "explore"):
        assert agreement(shown(name, table)) > 0.9
    else:
        with pytest.raises(ValueError, match="needs every pair"):
            EXPLORERS[name](table)


@every
def test_more_rows_than_can_be_animated_open_as_a_labelled_sample(name, monkeypatch):
    for kind in [widgets.Explorer, widgets.Compare]:
        monkeypatch.setattr(kind, "most_rows", 30)
    view = EXPLORERS[name](X, y=Y).run(1)
    assert len(view.frame.embedding) == 30
    assert "a random sample of 30 of the 60 rows" in view.scene().caption
