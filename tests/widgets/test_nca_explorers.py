from itertools import pairwise

import numpy as np
import pytest

from dimwidgets import datasets
from dimwidgets.demos import demo
from dimwidgets.drawing.marks import Points
from dimwidgets.widgets import LinearCompare, NCAExplorer
from tools.driving import FakeBrowser, fingerprint

WINE = datasets.load("wine")


def executed(view, **names):
    exec(view.code(), names)
    return names


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"n_components": None, "objective": "log", "held_out": 0.25},
        {"diagonal": True, "standardize": False, "penalty": 0.02},
        {"init": "random", "random_state": 4, "max_iter": 5, "held_out": 0},
        {"init": np.eye(3, 13)},
    ],
)
def test_code_repeats_the_run_with_its_split(settings):
    view = NCAExplorer(**settings).run()
    np.testing.assert_allclose(executed(view)["embedding"], view.frame.embedding, atol=1e-9)


def test_code_leaves_the_users_own_arrays_alone():
    view = LinearCompare(WINE.X, WINE.y).run()
    names = executed(view, X=WINE.X, y=WINE.y)
    assert names["X"] is WINE.X
    for key, frame in zip(["embedding", "pca_embedding", "lda_embedding"], view.frame.frames, strict=True):
        np.testing.assert_allclose(names[key], frame.embedding, atol=1e-9)


def test_held_out_rows_are_hollow_and_marked_in_the_table():
    view = NCAExplorer().run()
    filled, hollow = [mark for mark in view.scene().panels[0].marks if isinstance(mark, Points)]
    assert (filled.hollow, hollow.hollow, len(hollow.rows)) == (False, True, 89)
    np.testing.assert_array_equal(hollow.xy, view.frame.embedding[view.frame.split.test])
    np.testing.assert_array_equal(np.flatnonzero(view.table()["held out"]), view.frame.split.test)
    assert f"test error {view.frame.split.errors(view.frame.embedding).test:.1%}" in view.scene().caption


def test_a_new_seed_is_a_new_split_from_the_same_start():
    view = NCAExplorer()
    before = view.frame.split.train
    FakeBrowser(view).send("reseed")
    assert view["init"] == "auto"
    assert set(view.run().frame.split.train) != set(before)


def test_a_new_objective_goes_on_from_the_map_on_screen():
    view = NCAExplorer(init="pca").run(3)
    before = view.frame.embedding
    view.controls["objective"].value = "log"
    np.testing.assert_allclose(view.run(0).frame.embedding, before, atol=1e-6)
    assert view.run().frame.iteration > 3


def test_the_rank_follows_the_data_and_gives_way_to_a_diagonal():
    view = NCAExplorer("digits", n_components=40, max_iter=2)
    view.controls["data"].value = "wine"
    assert view.run().frame.components.shape == (13, 13)
    view.controls["diagonal"].value = True
    assert np.count_nonzero(view.run().frame.components) == 13
    assert view.controls["n_components"].disabled


def test_a_high_rank_is_shown_by_its_widest_plane_without_flips():
    view = NCAExplorer(n_components=6, init="random").run()
    for before, after in pairwise(record.frames[0] for record in view.tape.records):
        assert (np.sum(before.picture * after.picture, axis=0) > 0).all()
    last, train = view.frame, view.frame.split.train
    widest = np.linalg.eigvalsh(np.cov(last.embedding[train].T))[-2:].sum()
    assert last.picture[train].var(axis=0, ddof=1).sum() == pytest.approx(widest)


@pytest.mark.parametrize("kind", [NCAExplorer, LinearCompare])
@pytest.mark.parametrize(
    ("arguments", "settings", "cause"),
    [
        (("usarrests",), {}, "has none"),
        ((WINE.X,), {}, "has none"),
        ((WINE.X, WINE.X[:, 0]), {}, "continuous"),
        (("morse",), {}, "dissimilarities"),
        (("wine",), {"n_components": 14}, "n_components"),
        (("wine",), {"objective": "best"}, "objective"),
        (("wine",), {"held_out": 1}, "held out"),
    ],
)
def test_refusals_name_their_cause(kind, arguments, settings, cause):
    with pytest.raises(ValueError, match=cause):
        kind(*arguments, **settings)


@pytest.mark.parametrize("kind", [NCAExplorer, LinearCompare])
@pytest.mark.parametrize(("rows", "columns"), [(4, 1), (6, 30), (40, 3)])
def test_small_tables_of_two_classes_are_drawn(kind, rows, columns):
    X = np.random.default_rng(0).normal(size=(rows, columns))
    view = kind(X, np.resize(["$a", "b"], rows), point=0).run()
    assert fingerprint(view)
    assert len(view.table()) == rows


def test_two_classes_give_lda_a_strip():
    view = LinearCompare(WINE.take(WINE.y < 3)).run()
    assert [found.embedding.shape[1] for found in view.frame.frames] == [2, 2, 1]
    assert "LDA: one direction" in view.scene().caption


def test_the_lasso_selects_held_out_rows_too():
    view = LinearCompare().run()
    FakeBrowser(view).send("lasso", rows=view.frame.split.test[:3].tolist())
    np.testing.assert_array_equal(view.selected, view.frame.split.test[:3])


def test_the_rings_are_learned_by_heart_until_standardising_is_turned_off():
    view = demo("learning-by-heart").run()
    assert view.frame.errors.training < 0.06 < 0.7 < view.frame.errors.test
    view.controls["standardize"].value = False
    assert view.run().frame.errors.test < 0.03
    assert set(view.scene().panels[1].marks[-1].texts) == {"ring x", "ring y"}


def test_the_rings_emerge_early_and_drown_in_noise():
    view = demo("hidden-rings")
    assert view.run(15).frame.errors.test < 0.1
    view.controls["data_noise"].value = 20
    assert view.run().frame.errors.test > 0.6
