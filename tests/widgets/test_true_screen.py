"""Gestures after which a label could be false, a count contradict its slider, or a view hang."""

import gc
import sys
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import numpy as np
import pytest
from IPython.core.events import EventManager, available_events

from dimwidgets import MDS, TSNE, UMAP, Frame, datasets, explore
from dimwidgets.demos import demo
from dimwidgets.drawing.marks import Labels, Points, Thumbnails
from dimwidgets.records import ranks
from dimwidgets.widgets import Compare, Explorer, LDAExplorer, MDSExplorer, PCAExplorer, Player, TSNEExplorer
from dimwidgets.widgets.core import notebook
from tools.driving import FakeBrowser, is_offered

WINE = datasets.load("wine")
PATIENCE = 120  # seconds, before a test that would hang fails


def played(view, *moves):
    """Move each control in turn, and let the run end in between, in sight of a browser."""
    browser = FakeBrowser(view)
    browser.watch()
    for name, value in moves:
        view.controls[name].value = value
        browser.watch()
    return browser


def titles(view):
    return [panel.title for panel in view.scene().panels if panel.name == "map"]


def marks(view, kind):
    return [mark for mark in view.scene().panels[0].marks if isinstance(mark, kind)]


def last_scene(browser):
    return next(message["scene"] for message in reversed(browser.messages) if "scene" in message)


@pytest.mark.parametrize(
    ("method", "name", "value", "count"),
    [
        (TSNE(max_iter=300), "perplexity", 2, 280),
        (MDS(), "stress", "sammon", 20),
        (UMAP(max_iter=100), "min_dist", 0.5, 90),
    ],
)
def test_after_a_change_the_iteration_count_gives_the_map_of_the_new_setting(method, name, value, count):
    view = Explorer("wine", method=method)
    played(view, (name, value), ("max_iter", count))
    fresh = type(method)(**{name: value}, max_iter=count, random_state=0).fit_transform(WINE.X)
    np.testing.assert_array_equal(view.frame.embedding, fresh)


@pytest.mark.parametrize("method", [TSNE(max_iter=90), UMAP(max_iter=90), MDS(stress="nonmetric")])
@pytest.mark.parametrize("count", [0, 7, 120])
def test_the_iteration_count_alone_gives_a_fresh_run_of_that_length(method, count):
    view = Explorer("wine", method=method)
    played(view, ("max_iter", count))
    np.testing.assert_array_equal(view.frame.embedding, view.estimator.fit_transform(WINE.X))


def test_more_iterations_go_on_from_a_re_formed_or_dragged_map():
    view = TSNEExplorer("wine", max_iter=400)
    played(view, ("perplexity", 100))
    before = view.frame.embedding
    played(view, ("max_iter", 401))
    assert (view.frame.iteration, view.frame.objective.affinities.perplexity) == (401, 100)
    np.testing.assert_allclose(view.frame.embedding, before, atol=0.01 * np.ptp(before))


def test_a_slider_that_returns_at_once_leaves_the_finished_maps_and_their_count():
    view = Compare("wine", runs=[TSNE(perplexity=5), TSNE(perplexity=30)], max_iter=60).run()
    before = view.frame.frames
    for perplexity in (50, 5):
        view.controls["perplexity_A"].value = perplexity
    assert (view.run().frame.iteration, view.frame.frames) == (60, before)


def test_runs_that_count_differently_meet_at_the_same_iteration():
    def leaps(X):
        yield from (Frame(k, X[:, :2] + k) for k in range(10, 100, 10))

    view = Compare("wine", runs=[TSNE(max_iter=30), leaps], max_iter=30).run()
    assert [frame.iteration for frame in view.frame.frames] == [30, 30]
    assert Explorer("wine", method=leaps).scene().caption.startswith("iteration 10")


def test_a_table_of_distances_leaves_no_metric_to_name():
    view = TSNEExplorer("wine", metric="cosine")
    view.controls["data"].value = "eurodist"
    assert "cosine" not in titles(view)[0]
    assert not is_offered(view.controls["metric"])


def test_the_count_never_passes_its_slider():
    view = demo("cities-from-roads")
    browser = played(view, ("max_iter", 10), ("stress", "sammon"), ("stress", "kruskal"))
    assert (browser.state["iteration"], browser.state["end"]) == (10, 10)
    view = TSNEExplorer("wine", max_iter=100)
    browser = played(view, *(("perplexity", value) for value in (2, 100, 30)))
    assert {message["state"]["end"] for message in browser.messages} == {100}
    assert view.frame.iteration == 100


def test_an_earlier_frame_names_its_own_settings():
    view = demo("bent-and-broken").run()
    old = view.frame.frames
    view.controls["perplexity_B"].value = 50
    assert titles(view.run())[2] == "map B, perplexity 50"
    assert view.frame.frames[2:] == old[2:]  # the other maps were finished, and stay as they were
    view.seek(100)
    assert titles(view)[2] == "map B, perplexity 5"
    assert "perplexity=5.0" in view.code()

    view = MDSExplorer(stress="sammon").run()
    view.controls["stress"].value = "kruskal"
    assert titles(view.run()) == ["MDS, stress Kruskal"]
    view.seek(3)
    assert titles(view) == ["MDS, stress Sammon"]


def test_a_folded_setting_is_named_on_both_sides_of_its_change():
    view = TSNEExplorer("wine", max_iter=40).run()
    view.controls["dof"].value = 5
    assert titles(view.run()) == ["t-SNE, perplexity 30, tail (dof) 5"]
    view.seek(20)
    assert titles(view) == ["t-SNE, perplexity 30, tail (dof) 1"]
    assert view.scene().caption.startswith("iteration 40, where the count went back to 20")


def test_a_new_seed_changes_only_the_random_starts():
    view = demo("start-decides")
    before = view.run(5).frame.frames
    view.reseed()
    same = [
        np.array_equal(a.embedding, b.embedding)
        for a, b in zip(before, view.run(5).frame.frames, strict=True)
    ]
    assert same == [True, True, False, False]


def test_without_a_random_start_a_new_seed_makes_one_says_so_and_can_be_undone():
    view = Compare("wine", runs=[TSNE(), UMAP()], max_iter=5)
    first = view.run().frame.embedding
    view.reseed()
    assert all(title.endswith("random start") for title in titles(view))
    assert is_offered(view.controls["random_start"])
    view.controls["random_start"].value = False
    np.testing.assert_array_equal(view.run().frame.embedding, first)


def test_a_capped_exaggeration_is_named():
    view = TSNEExplorer("usarrests", early_exaggeration=32).run()
    used = max(frame.exaggeration for frame in view.estimator.steps(view.data.X))
    assert used < 12
    assert float(view.scene().caption.split("exaggeration held to ")[1].split()[0]) == pytest.approx(
        used, 0.2
    )
    assert "held to" in Compare("usarrests", runs=[TSNE(early_exaggeration=32), "MDS"]).run().scene().caption
    assert "held to" not in TSNEExplorer("digits", max_iter=60, early_exaggeration=2).run().scene().caption


def test_held_out_rows_stay_hollow_when_found_selected_or_inspected():
    view = demo("nca-learns").run(2)
    test = set(view.frame.split.test)
    view.controls["search"].value, view.selected = "2", range(20)
    view.inspect(min(test))
    for dots in marks(view, Points):
        assert dots.rows is None or all((row in test) == dots.hollow for row in dots.rows)


@pytest.mark.parametrize("name", ["mds-digits", "sammon-coil"])
def test_the_scores_arrive_without_a_click(name):
    view = demo(name)
    browser = played(view, ("stress", "classical" if name == "sammon-coil" else "sammon"))
    assert "trustworthiness" in last_scene(browser)["caption"]
    browser.send("restart")
    browser.watch()
    assert "trustworthiness" in last_scene(browser)["caption"]


def test_a_perplexity_stays_while_the_data_allows_it_and_is_never_lowered_in_silence():
    view = demo("bent-and-broken")
    view.controls["data"].value = "trefoil"
    assert view["perplexity_D"] == pytest.approx(100)
    view = TSNEExplorer("wine", perplexity=100)
    view.controls["data"].value = "usarrests"
    assert "perplexity 100 needs more rows" in view.scene().caption
    view.controls["data"].value = "wine"
    assert view["perplexity"] == pytest.approx(100)


def test_a_diagonal_matrix_has_one_rank_and_hidden_controls_stay_hidden():
    view = demo("diagonal-metric")
    offered = {name for name, control in view.controls.items() if control.layout.display != "none"}
    view.controls["data_dimensions"].value = 20
    assert "2 of 20 directions" in titles(view)[0]
    assert view["n_components"] == 20
    assert {name for name, control in view.controls.items() if control.layout.display != "none"} == offered


@pytest.mark.parametrize(
    ("name", "slider"),
    [
        ("hidden-rings", "data_noise"),
        ("learning-by-heart", "held_out"),
        ("diagonal-metric", "data_dimensions"),
    ],
)
def test_the_arrow_keys_move_a_slider_in_sight(name, slider):
    view = demo(name)
    before = {key: view[key] for key in view.controls}
    FakeBrowser(view).send("nudge", by=1)
    assert view[slider] > before[slider]
    assert [key for key in before if view[key] != before[key] and is_offered(view.controls[key])] == [slider]
    assert view["max_iter"] == before["max_iter"]


def test_a_pca_film_rests_on_the_rank_on_screen():
    view = explore(WINE.X).explorer
    (resting,) = [scene for scene in view.scenes(240) if scene.rests]
    assert resting.caption.splitlines()[0] == view.scene().caption.splitlines()[0]


def test_the_code_says_when_it_cannot_give_the_map_on_screen():
    view = TSNEExplorer("wine", max_iter=40).run()
    assert "#" not in view.code()
    view.controls["perplexity"].value = 5
    assert "perplexity=5.0" in view.code()
    assert "went on from an earlier one after a change (perplexity 5)" in view.run().code()
    view.restart()
    assert "#" not in view.run().code()


def test_a_save_shows_one_data_set_although_the_data_changes_meanwhile():
    has_begun, may_go_on = threading.Event(), threading.Event()

    def slow(X):
        yield X[:, :2]
        has_begun.set()
        assert may_go_on.wait(PATIENCE)
        yield X[:, 1:3]

    view = Explorer("usarrests", method=slow, choices=["usarrests", "wine"])
    with ThreadPoolExecutor() as pool:
        film = pool.submit(view.scenes, 5)
        assert has_begun.wait(PATIENCE)
        view.controls["data"].value = "wine"
        may_go_on.set()
    for scene in film.result():
        assert len(scene.panels[0].marks[0].xy) == len(scene.facts.labels) == len(WINE.X)


def test_a_refusal_replaces_the_map_and_is_not_overwritten():
    view = LDAExplorer("turning_objects", settings={"objects": 3})
    browser = played(view, ("data_objects", 1))
    assert "one class" in browser.state["error"]
    assert last_scene(browser)["columns"] == []
    view.controls["data_objects"].value = 2
    browser.watch()
    assert last_scene(browser)["columns"]
    assert not browser.state["error"]


def test_an_exit_in_a_generator_is_an_error_in_the_widget():
    def quitting():
        yield np.eye(3, 2)
        sys.exit(3)

    view = Player(quitting)
    assert "SystemExit(3)" in played(view).state["error"]
    with pytest.raises(RuntimeError, match="SystemExit"):
        view.run()


def test_a_run_that_fails_is_not_measured_and_can_be_ended_before_its_failure():
    def exploding(X):
        yield from (X[:, :2] * (np.nan if step > 9 else 1) for step in range(20))

    view = Explorer("wine", method=exploding)
    browser = played(view)
    assert "NaN at iteration 10" in browser.state["error"]
    assert "measuring" not in last_scene(browser)["caption"]
    view.controls["max_iter"].value = 5
    assert "trustworthiness" in view.run().scene().caption


def test_a_step_that_never_ends_does_not_hold_up_a_restart():
    is_stuck, may_end = threading.Event(), threading.Event()

    def looping(rate=1):
        if rate == 2:
            is_stuck.set()
            may_end.wait(PATIENCE)
        yield np.eye(3, 2) * rate

    FakeBrowser(view := Player(looping, rate=range(1, 10)))
    view.controls["rate"].value = 2
    assert is_stuck.wait(PATIENCE)
    view.controls["rate"].value = 9
    assert view.tape.wait(0, 1) or view.tape.wait(0, PATIENCE / 2)
    assert view.frame.embedding.max() == 9
    may_end.set()


def test_an_error_in_the_scores_is_shown(monkeypatch):
    monkeypatch.setattr(ranks.quality, "scores", lambda *_, **__: 1 / 0)
    browser = played(PCAExplorer("wine"))
    assert "ZeroDivisionError" in browser.state["error"]
    assert "measuring" not in last_scene(browser)["caption"]


@pytest.mark.parametrize("stage", ["step", "loss", "drawing", "data"])
def test_controls_answer_while_something_slow_is_under_way(stage, monkeypatch):
    is_stuck, may_go_on = threading.Event(), threading.Event()

    def pass_through(here, result):
        if here == stage and is_armed:
            is_stuck.set()
            assert may_go_on.wait(PATIENCE)
        return result

    class Explained(Frame):
        def explain(self, row):
            return pass_through("drawing", None)

    def method(X, shift=0):
        yield pass_through("step", Explained(0, X[:, :2] + shift, lambda: pass_through("loss", 1.0)))

    is_armed, load = False, datasets.load
    monkeypatch.setattr(datasets, "load", lambda *a, **k: pass_through("data", load(*a, **k)))
    view = Explorer("wine", method=method, shift=(0, 5), point=0)
    played(view)
    is_armed = True
    with ThreadPoolExecutor() as pool:
        pool.submit(
            setattr,
            view.controls["data" if stage == "data" else "shift"],
            "value",
            "usarrests" if stage == "data" else 1,
        )
        assert is_stuck.wait(PATIENCE)
        try:
            pool.submit(setattr, view.controls["colour"], "value", "none").result(PATIENCE / 2)
            assert view.look().colour == "none"
        finally:
            may_go_on.set()


def test_a_row_that_is_inspected_among_images_has_its_own_and_its_neighbours():
    view = demo("sne-forces").run(20)
    view.controls["show"].value = "images"
    (pictures,) = marks(view, Thumbnails)
    np.testing.assert_array_equal(pictures.images[0], view.data.images[3])
    assert pictures.required == len(pictures.images) > 10


def test_find_puts_the_exact_match_first_ignores_accents_and_names_a_row_once():
    view = demo("word-map").run(1)
    view.controls["search"].value = "ant"
    view.inspect(view.data.names.index("ant"))
    (names,) = marks(view, Labels)
    assert (names.texts[0], names.texts.count("ant")) == ("ant", 1)
    assert "139" not in view.scene().caption
    view = demo("film-map").run(1)
    for text in ("Amélie", "amelie"):
        view.controls["search"].value = text
        assert marks(view, Labels)[0].texts[0].startswith("Amelie")


@pytest.mark.parametrize("ending", ["closed", "removed", "run again", "deleted"])
def test_the_frames_are_freed_and_can_be_made_again(ending, monkeypatch):
    shell = SimpleNamespace(events=EventManager(None, available_events))
    monkeypatch.setattr(notebook, "get_ipython", lambda: shell)

    def execute(cell, *views, **metadata):
        shell.parent_header = {"metadata": {"cellId": cell, **metadata}, "header": {"msg_id": object()}}
        for view in views:
            notebook._hold(view)
        shell.events.trigger("post_run_cell", None)

    execute("a", view := TSNEExplorer("wine", max_iter=30).run())
    last, early = view.frame.embedding, weakref.ref(view.tape.records[5].frames[0].objective)
    execute("a", view)  # shown again, so not let go
    assert early() is not None
    match ending:
        case "closed":
            view.close()
        case "removed":
            view._receive({"type": "removed"})
        case "run again":
            execute("a")
        case "deleted":
            execute("b", deletedCells=["a"])
    gc.collect()
    assert early() is None
    np.testing.assert_array_equal(view.frame.embedding, last)


def test_freeing_the_frames_keeps_a_map_that_could_not_be_made_again():
    view = TSNEExplorer("wine", max_iter=30).run()
    view.controls["perplexity"].value = 5
    last = view.run().frame
    view._receive({"type": "removed"})
    assert view.frame is last
    assert len(view.tape.records) == 1


def test_a_view_shown_from_a_callback_is_let_go_by_the_next(monkeypatch):
    shell = SimpleNamespace(events=EventManager(None, available_events))
    monkeypatch.setattr(notebook, "get_ipython", lambda: shell)
    shown = []
    for click in range(3):
        shell.parent_header = {"metadata": {}, "content": {}, "header": {"msg_id": click}}
        notebook._hold(view := TSNEExplorer("wine"))
        shown.append(weakref.ref(view))
    assert [reference() is not None for reference in shown] == [False, False, True]
