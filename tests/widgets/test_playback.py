import gc
import threading
import weakref

import ipywidgets as ipw
import numpy as np
import pytest

from dimwidgets import TSNE, Frame, datasets
from dimwidgets.widgets import Player, TSNEExplorer
from dimwidgets.widgets.timeline import tape
from tools.driving import FakeBrowser


def counting(rows=4):
    for step in range(10**9):
        yield Frame(step, np.full((rows, 2), step) + np.eye(rows, 2), 1 / (1 + step))


@pytest.fixture
def view():
    return TSNEExplorer("wine", perplexity=10, max_iter=60)


def test_the_widget_shows_the_frames_of_fit(view):
    assert view.run(20).frame.iteration == 20
    assert view.run().frame.iteration == 60
    fitted = TSNE(perplexity=10, max_iter=60).fit(datasets.load("wine").X)
    np.testing.assert_array_equal(view.frame.embedding, fitted.embedding_)
    assert view.frame.loss == fitted.kl_divergence_


@pytest.mark.parametrize("when", [20, 60])
def test_a_change_goes_on_from_the_map_on_screen_and_is_marked(view, when):
    before = view.run(when).frame
    view.controls["perplexity"].value = 40
    np.testing.assert_array_equal(view.frame.embedding, before.embedding)
    assert view.scene().panels[0].title == "t-SNE, perplexity 10"
    assert view.run(1).frame.loss != before.loss
    assert view.run().frame.iteration == 60
    assert view.frame.objective.affinities.perplexity == 40
    rules = [mark for mark in view.scene().columns[1][0].marks if hasattr(mark, "text")]
    assert [(rule.x, rule.text) for rule in rules] == [(min(when, 30), "perplexity 40")]


def test_restart_is_a_fresh_run_and_a_new_seed_is_another(view):
    first = view.run().frame.embedding
    view.controls["perplexity"].value = 40
    view.run(5).controls["perplexity"].value = 10
    view.restart()
    assert view.frame.iteration == 0
    np.testing.assert_array_equal(view.run().frame.embedding, first)
    view.reseed()
    second = view.run().frame.embedding
    view.reseed()
    assert not np.allclose(second, first)
    assert not np.allclose(view.run().frame.embedding, second)


def test_the_timeline_goes_back_and_a_change_there_forgets_the_rest(view):
    early = view.run(10).frame
    view.run().seek(10)
    assert view.frame is early
    view.step()
    assert view.frame.iteration == 11
    view.step(-2)
    assert view.frame.iteration == 9
    view.controls["perplexity"].value = 3
    assert view.tape.records[-1].iteration == 9


def test_the_iteration_count_rewinds_and_extends(view):
    middle = view.run(30).frame.embedding
    view.run().controls["max_iter"].value = 30
    np.testing.assert_array_equal(view.run().frame.embedding, middle)
    view.controls["max_iter"].value = 90
    assert view.run().frame.iteration == 90


def test_history_is_bounded_and_still_spans_the_run(monkeypatch):
    monkeypatch.setattr(tape, "MAX_BYTES", 50 * 64)
    kept = [frame.iteration for frame in Player(counting, max_iter=1000).run().tape.records]
    assert len(kept) <= 50
    assert (kept[0], kept[-1]) == (0, 1000)
    assert np.diff(kept).max() < 80


def test_many_changes_do_not_pile_up_affinities():
    view = TSNEExplorer("wine", perplexity=10)
    for perplexity in range(11, 40):
        view.run(2).controls["perplexity"].value = perplexity
    assert len({id(r.frames[0].objective) for r in view.run(2).tape.records}) <= tape.MAX_CHANGES + 1


def test_frames_are_made_only_as_the_browser_pulls():
    view = Player(counting, pace=50)
    browser = FakeBrowser(view)
    while browser.state["iteration"] < 20:
        browser.send("pull", seconds=0.1)
    browser.send("goodbye")
    for worker in [thread for thread in threading.enumerate() if thread.name == "dimwidgets-view"]:
        worker.join()
    assert 20 <= view.tape.records[-1].iteration < 45


def test_a_finished_run_asks_for_no_more_pulls_and_play_replays_it():
    browser = FakeBrowser(Player(counting, max_iter=30))
    browser.watch()
    assert (browser.state["iteration"], browser.state["playing"]) == (30, False)
    assert browser.send("play")["state"]["iteration"] == 0
    assert browser.state["live"]


def test_an_error_in_the_run_is_shown_and_raised():
    def failing():
        yield np.eye(3, 2)
        raise KeyError("lost")

    view = Player(failing)
    browser = FakeBrowser(view)
    browser.watch()
    assert browser.state["error"] == "KeyError: 'lost'"
    with pytest.raises(KeyError):
        view.run()


def test_an_error_in_a_control_is_shown_until_the_next_change(view):
    browser = FakeBrowser(view.run(5))
    view.controls["dof"].max = 4
    view.controls["dof"].value = 5000
    browser.watch()
    assert "dof" in browser.state["error"]
    assert browser.messages[-1]["scene"]["columns"] == []
    with pytest.raises(ValueError, match="dof"):
        view.run()
    view.controls["dof"].value = 5
    assert not browser.state["error"]
    assert view.run().frame.objective.dof == 5


def test_a_slow_start_is_announced(monkeypatch):
    monkeypatch.setattr("dimwidgets.widgets.timeline.playback.PATIENCE", -1)
    monkeypatch.setattr("dimwidgets.widgets.timeline.playback.is_compiling", lambda: True)
    ready = threading.Event()
    browser = FakeBrowser(Player(lambda: (np.eye(3, 2) for _ in [0] if ready.wait())))
    assert browser.state["status"].startswith("compiling…")
    ready.set()
    browser.watch()
    assert not browser.state["status"]


def test_a_dropped_view_is_freed_with_its_widgets():
    gc.collect()
    before = len(ipw.widgets.widget._instances)
    gone = weakref.ref(TSNEExplorer("wine").run(5))
    assert gone() is None
    assert len(ipw.widgets.widget._instances) == before
