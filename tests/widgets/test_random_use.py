"""Random use of every explorer, from one thread and from two: what is drawn is what its labels say.

The judge reads the settings off a scene's titles, and works out afresh what they should give.
"""

import random
import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import numpy as np
import pytest
from scipy.spatial.distance import pdist
from sklearn.decomposition import KernelPCA
from traitlets import TraitError

from dimwidgets import MDS, PCA, SNE, TSNE, UMAP, explore, quality, widgets
from dimwidgets.drawing.marks import Points
from dimwidgets.holdout import Split
from dimwidgets.methods.fuzzy import FuzzyGraph
from dimwidgets.methods.mds.shepard import stress_of
from dimwidgets.methods.umap.cross_entropy import CrossEntropy
from dimwidgets.records.plan import Plan
from dimwidgets.records.record import Shot
from dimwidgets.records.runs import has_steps
from dimwidgets.widgets.explorers.methods import STRESSES
from tools.driving import FakeBrowser, is_offered

ANY = {"data": "wine", "choices": ["wine", "usarrests", "three_clusters"]}
LABELLED = {"data": "wine", "choices": ["wine", "three_clusters"]}


def drift(X, stride=1):
    for step in range(40):
        yield X[:, :2] + stride * step


EXPLORERS = {
    "PCA": lambda: widgets.PCAExplorer(**ANY),
    "MDS": lambda: widgets.MDSExplorer("eurodist", choices=["eurodist", "usarrests"], max_iter=30),
    "SNE": lambda: widgets.SNEExplorer(**ANY, max_iter=40),
    "t-SNE": lambda: widgets.TSNEExplorer(**ANY, max_iter=40),
    "UMAP": lambda: widgets.UMAPExplorer(**ANY, max_iter=40),
    "LDA": lambda: widgets.LDAExplorer(**LABELLED),
    "NCA": lambda: widgets.NCAExplorer(**LABELLED, max_iter=12),
    "LinearCompare": lambda: widgets.LinearCompare(**LABELLED, max_iter=12),
    "Compare": lambda: widgets.Compare(
        **ANY,
        runs=[TSNE(perplexity=5), SNE(perplexity=9), KernelPCA(2)],
        kernel=["linear", "cosine"],
        max_iter=40,
    ),
    "estimator": lambda: widgets.Explorer(**ANY, method=KernelPCA(2), kernel=["linear", "cosine"]),
    "generator": lambda: widgets.Explorer(**ANY, method=drift, stride=(1, 9), max_iter=30),
    "explore": lambda: explore("wine", method=MDS(), max_iter=30).explorer,
}


def said(text, label, default=None):
    """The value that follows a label in a title or a caption."""
    found = re.search(rf"(?:^|[ (]){re.escape(label)} ([^\s,:%]+)", text)
    return default if found is None else float(found[1]) if re.fullmatch(r"[-\d.e+]+", found[1]) else found[1]


def dots(panel, n_rows):
    xy = {}
    for mark in panel.marks:
        if isinstance(mark, Points) and mark.rows is not None:
            xy |= dict(zip(mark.rows.tolist(), mark.xy, strict=True))
    assert sorted(xy) == list(range(n_rows))
    return np.array([xy[row] for row in range(n_rows)])


def check_map(title, caption, run, frame):
    """The loss, or the map itself, is what the settings in the title give."""
    X, Z, kind = run.rows.data.X, frame.embedding, type(run.template)
    metric = next(iter(re.findall(r", distance (\w+)", title)), "euclidean")
    metric = "precomputed" if run.rows.data.is_dissimilarity else metric
    if kind in (TSNE, SNE):
        own = {"dof": said(title, "tail (dof)", 1)} if kind is TSNE else {"symmetric": "Q on" in title}
        objective = kind(perplexity=said(title, "perplexity"), metric=metric, **own).objective(X)
        assert frame.loss == pytest.approx(objective.loss(Z), rel=1e-3, abs=1e-4)
    elif kind is UMAP:
        graph = FuzzyGraph(run.rows.neighbours(metric), int(said(title, "neighbours")))
        assert frame.loss == pytest.approx(
            CrossEntropy(graph, said(title, "min. distance"), 1, 1).loss(Z), 1e-4
        )
    elif kind is MDS:
        stress = stress_of(X, Z, STRESSES[said(title, "stress")], metric=metric)
        assert frame.loss == pytest.approx(stress, rel=1e-2, abs=1e-4)
    elif kind is KernelPCA:
        fresh = KernelPCA(2, kernel=said(title, "kernel")).fit_transform(X)
        np.testing.assert_allclose(pdist(Z), pdist(fresh), atol=1e-6 * np.ptp(fresh))
    elif run.held_out:
        split = Split(run.rows.data, *run.held_out)
        assert f"hollow: {len(split.test):,} held-out rows" in caption
        if split.test.size:
            assert f"test error {split.errors(Z).test:.1%}" in title + caption
    elif kind is PCA:
        pca = PCA(int(said(caption, "rank")), "standardised" in title, whiten="whitened" in title)
        np.testing.assert_allclose(Z, pca.fit_transform(X), atol=1e-5 * np.ptp(Z))
    else:
        np.testing.assert_allclose(Z, X[:, :2] + said(title, "stride") * said(caption, "iteration"))


def check_scene(scene, record):
    runs, data = record.setup.runs, record.setup.subject.data
    assert data.title in scene.caption
    assert all(len(facts) == len(data.X) for facts in (scene.facts.names, scene.facts.labels) if facts)
    maps = [panel for panel in scene.panels if panel.name == "map"]
    assert len(maps) == len(runs)
    for run, frame in zip(runs, record.frames, strict=True):
        (panel,) = maps if len(maps) == 1 else [m for m in maps if re.match(rf"{run.name}\b", m.title)]
        if frame.embedding.shape[1] <= 3:
            np.testing.assert_array_equal(dots(panel, len(data.X))[:, 0], frame.embedding[:, 0])
        check_map(panel.title, scene.caption, run, frame)
    if len(runs) == 1:
        (frame,) = record.frames
        if (loss := said(scene.caption, record.setup.loss)) not in (None, "≈"):
            assert loss == pytest.approx(frame.loss, rel=1e-3)
        if "neighbours kept" in scene.caption and type(runs[0].template) is not PCA:
            kept = quality.neighbour_recall(runs[0].truth, frame.embedding, runs[0].rows.n_neighbors)
            assert f"neighbours kept {kept:.0%}" in scene.caption


def move(control, pick):
    if hasattr(control, "options"):
        control.index = pick.randrange(min(len(control.options), 7))
    elif control.description == "iterations":
        control.value = pick.randint(0, 45)
    elif hasattr(control, "min"):
        position = pick.uniform(control.min, min(control.max, 300))
        control.value = float(f"{10**position:.2g}") if hasattr(control, "base") else round(position, 1)
    else:
        control.value = pick.choice(["", "1", "a"]) if isinstance(control.value, str) else not control.value


def use(view, browser, pick, count):
    """The other thread may take a control or an option away; nothing else may fail."""
    for _ in range(count):
        action = pick.choice(
            ["move"] * 5 + ["pull"] * 3 + ["data", "seek", "reseed", "nudge", "click", "run", "save"]
        )
        if action in ("move", "data"):
            offered = {name: control for name, control in list(view.controls.items()) if is_offered(control)}
            with suppress(TraitError):
                move(offered.get(action) or pick.choice(list(offered.values())), pick)
        elif action == "pull":
            browser.send("pull", seconds=pick.uniform(0, 0.1))
        elif action == "seek":
            browser.send("seek", iteration=pick.randint(0, 45))
        elif action == "reseed":
            browser.send(pick.choice(["reseed", "restart", "play", "removed"]))
        elif action == "nudge":
            browser.send("nudge", by=pick.choice([-1, 1]))
        elif action == "click":
            browser.send("click", panel="map", x=0, y=0, row=pick.randrange(100))
        elif action == "run":
            view.run(pick.choice([None, 3]))
        else:
            view.table(), view.code(), view.scenes(3)
        assert view.error is None


def check_the_end(view, browser):
    """A finished map belongs to the controls, and the code gives it unless it says why not."""
    view.run()
    browser.send("hello")
    browser.watch()
    shot = view.shot(scores=True)
    assert shot.record.setup.words == view.setup().words
    assert all(view[name] == pytest.approx(view.controls[name].value) for name in view.choices())
    np.testing.assert_array_equal(shot.record.setup.subject.data.X, view.data.X)
    assert (
        browser.state["iteration"] == browser.state["end"] <= (view["max_iter"] if view.has_timeline else 0)
    )
    if view.has_timeline:
        counts = [
            f.iteration
            for run, f in zip(shot.record.setup.runs, shot.record.frames, strict=True)
            if has_steps(run.template)
        ]
        assert browser.state["iteration"] == max(counts)
    if "went on from" not in view.code():
        exec(view.code(), names := {"drift": drift})
        np.testing.assert_allclose(
            names["embedding"], view.frame.embedding, atol=1e-6 * np.ptp(names["embedding"])
        )


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("name", EXPLORERS)
def test_the_screen_is_what_its_labels_say(name, threads, monkeypatch):
    drawn, draw = [], Shot.scene
    monkeypatch.setattr(Shot, "scene", lambda shot: drawn.append((s := draw(shot), shot.record)) or s)
    browser = FakeBrowser(view := EXPLORERS[name]())
    for turn in range(4):
        picks = [random.Random(f"{name} {threads} {turn} {k}") for k in range(threads)]
        with ThreadPoolExecutor(threads) as pool:
            list(pool.map(lambda pick: use(view, browser, pick, 24 // threads), picks))
        check_the_end(view, browser)
    assert len(drawn) > 40
    for scene, record in drawn:
        if isinstance(record.setup, Plan):  # a generator's code runs a Player
            check_scene(scene, record)
