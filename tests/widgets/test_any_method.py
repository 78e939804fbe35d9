"""Other libraries' estimators, pipelines, functions and finished maps in the explorer."""

import inspect
import threading
import warnings
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.linalg import orthogonal_procrustes
from scipy.spatial.distance import pdist
from sklearn import decomposition, manifold
from sklearn.base import BaseEstimator
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.manifold import Isomap
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler

from dimwidgets import TSNE, datasets, explore
from dimwidgets.widgets import Compare, Explorer, TSNEExplorer
from dimwidgets.widgets.core import notebook
from dimwidgets.widgets.explorers.methods import METHODS
from tools.driving import FakeBrowser, drawing

pytestmark = pytest.mark.filterwarnings("ignore")  # other libraries' remarks on convergence
WINE = datasets.load("wine")
X = WINE.X[::3] / WINE.X.max(axis=0)  # positive, as NMF needs
Y = WINE.y[::3]
SCIKIT_LEARN = [
    kind
    for module in (manifold, decomposition)
    for name in module.__all__
    if inspect.isclass(kind := getattr(module, name))
]
PATIENCE = 120  # seconds, before a test that would hang fails


def repeated(view, **names):
    exec(view.code(), names)
    return names


def assert_has_everything(view, tmp_path, **names):
    """Inspection, a lasso, scores, exports, and code that gives the map on screen."""
    browser = FakeBrowser(view)
    browser.send("click", panel="map", x=0, y=0, row=3)
    browser.send("lasso", rows=[1, 4])
    scene = view.run().scene()
    assert "true neighbours" in [mark.label for mark in scene.panels[0].marks]
    assert view.selected.tolist() == [1, 4]
    assert "trustworthiness" in scene.caption
    view.save(tmp_path / "map.html")
    view.save(tmp_path / "map.csv")
    np.testing.assert_allclose(pd.read_csv(tmp_path / "map.csv").iloc[:, 1], view.frame.embedding[:, 0], 1e-5)
    np.testing.assert_allclose(
        repeated(view, X=X, y=Y, **names)["embedding"], view.frame.embedding, atol=1e-5
    )


@pytest.mark.parametrize("kind", SCIKIT_LEARN, ids=lambda kind: kind.__name__)
def test_every_estimator_of_scikit_learn(kind, tmp_path):
    estimator = kind(X[:5]) if kind is decomposition.SparseCoder else kind()
    quick = {"max_iter": 5} if "Dictionary" in kind.__name__ else {}
    spans = {} if kind is decomposition.SparseCoder else {"n_components": [2, 3]}
    view = Explorer(X, Y, method=estimator, **spans, **quick)
    assert not view.has_timeline
    for name in spans:
        view.run().controls[name].value = 3
        assert view.frame.embedding.shape == (len(X), 3)
    assert_has_everything(view, tmp_path)
    assert not [
        name for name in vars(estimator) if name.endswith("_") and kind is not decomposition.SparseCoder
    ]


@pytest.mark.parametrize(
    ("library", "name", "parameter"),
    [
        ("umap", "UMAP", "n_neighbors"),
        ("openTSNE", "TSNE", "perplexity"),
        ("pacmap", "PaCMAP", "n_neighbors"),
    ],
)
def test_other_libraries(library, name, parameter, tmp_path):
    view = Explorer(X, Y, method=getattr(pytest.importorskip(library), name)(), **{parameter: (3, 12)})
    before = drawing(view)
    view.controls[parameter].value = 6
    assert drawing(view) != before
    assert_has_everything(view, tmp_path)


def test_labels_reach_only_a_method_that_needs_them_and_the_score_says_so():
    class Tempted(BaseEstimator):
        def fit_transform(self, X, y=None):
            assert y is None
            X[:] = X[:, ::-1]
            return X[:, :2]

    view = Explorer(X, Y, method=Tempted()).run()
    np.testing.assert_array_equal(view.data.X, X)
    assert "saw the labels" not in view.scene().caption
    supervised = make_pipeline(StandardScaler(), LinearDiscriminantAnalysis())
    assert "it saw the labels" in Explorer(X, Y, method=supervised).scene().caption


@pytest.mark.parametrize("name", ["n_neighbors", "isomap__n_neighbors"])
def test_a_pipeline_takes_a_control_for_a_step(name, tmp_path):
    pipeline = make_pipeline(FunctionTransformer(np.log1p), StandardScaler(), Isomap())
    view = Explorer(X, Y, method=pipeline, **{name: (4, 20)}).run()
    view.controls[name].value = 12
    assert view.scene().panels[0].title == "Isomap, n_neighbors 12"
    assert view.estimator[-1].n_neighbors == 12
    assert_has_everything(view, tmp_path)


def shrink(X, rate=0.1):
    Z = X[:, :2]
    while True:
        yield Z, Z.var()
        Z *= 1 - rate


def two_columns(X, first=0):
    return X[:, first : first + 2]


def test_a_generator_function_has_a_timeline_and_a_plain_one_has_none(tmp_path):
    view = Explorer(X, Y, method=shrink, rate=(0.01, 0.5), max_iter=4).run()
    view.controls["rate"].value = 0.5
    np.testing.assert_allclose(view.run().frame.embedding, X[:, :2] / 16)
    assert_has_everything(view, tmp_path, shrink=shrink)
    view = Explorer(X, Y, method=two_columns, first=range(5))
    view.controls["first"].value = 3
    assert (view.has_timeline, "max_iter" in view.controls) == (False, False)
    assert_has_everything(view, tmp_path, two_columns=two_columns)


@pytest.mark.parametrize("form", [np.array, pd.DataFrame, np.ndarray.tolist])
def test_a_finished_map_is_shown_as_it_is(form, tmp_path):
    view = Explorer(X, Y, method=form(X[:, :2]))
    np.testing.assert_array_equal(view.frame.embedding, X[:, :2])
    assert_has_everything(view, tmp_path, Z=X[:, :2])


def test_a_finished_map_follows_its_rows_through_a_sample_and_dropped_rows(monkeypatch):
    table = pd.DataFrame(WINE.X).add_prefix("c")
    table.loc[[0, 9], "c5"] = np.nan
    monkeypatch.setattr(Explorer, "most_rows", 50)
    view = explore(table, method=WINE.X[:, :2], scaling="none")
    np.testing.assert_array_equal(view.frame.embedding, view.data.X[:, :2])
    assert len(view.data.X) == 50


@pytest.mark.parametrize(
    ("span", "kind", "opens_at"),
    [
        ((2, 50), "IntSlider", 5),
        ((8, 50), "IntSlider", 8),
        (range(3, 30, 2), "IntSlider", 5),
        ([4, 5, 6], "Dropdown", 5),
        ([7, 9], "Dropdown", 7),
        (np.arange(5, 30, 5), "Dropdown", 5),
    ],
)
def test_a_range_or_a_list_makes_a_control(span, kind, opens_at):
    view = Explorer(X, method=Isomap(), n_neighbors=span)
    assert (type(view.controls["n_neighbors"]).__name__, view.estimator.n_neighbors) == (kind, opens_at)


def test_none_and_words_can_be_choices_and_a_seed_replaces_the_estimators():
    kernel_pca = decomposition.KernelPCA(2, random_state=42)
    view = Explorer(X, method=kernel_pca, gamma=[0.1, None], kernel=("rbf", "poly"), random_state=42)
    assert (view.controls["gamma"].index, view.estimator.gamma) == (1, None)
    assert (view.estimator.kernel, view.estimator.random_state) == ("rbf", 42)


def test_the_scores_are_of_the_columns_that_are_drawn():
    view = Compare(X, Y, runs={"all": decomposition.PCA(), "two": decomposition.PCA(2)})
    *_, wide, narrow = view.scene().caption.splitlines()
    assert wide.removeprefix("all") == narrow.removeprefix("two")


def test_a_finished_map_is_matched_to_a_dataframe_by_its_index():
    table = pd.DataFrame(X).add_prefix("c")
    shuffled = table[["c0", "c1"]].sample(frac=1, random_state=0)
    for view in Explorer(table, method=shuffled), explore(table, method=shuffled):
        np.testing.assert_array_equal(view.frame.embedding, X[:, :2])


def test_a_plain_class_with_fit_and_transform(tmp_path):
    class Centred:
        def fit(self, X):
            self.mean = X.mean(axis=0)
            return self

        def transform(self, X):
            return (X - self.mean)[:, :2]

    assert_has_everything(Explorer(X, Y, method=Centred()), tmp_path, your_Centred=Centred())


def test_a_range_replaces_the_usual_control_of_our_own_method():
    view = TSNEExplorer("wine", perplexity=(5, 20), affinities=["nearest", "exact"], max_iter=9)
    view.controls["affinities"].value = "exact"
    assert (view.controls["perplexity"].max, view.estimator.perplexity) == (20, 20)
    assert view.run().scene().panels[0].title == "t-SNE, perplexity 20, P over exact"


class Spinning(BaseEstimator):
    """Gives one shape, turned and mirrored anew for each setting."""

    def __init__(self, angle=0):
        self.angle = angle

    def fit_transform(self, X, y=None):
        cos, sin = np.cos(self.angle), np.sin(self.angle)
        return X[:, :2] @ [[cos, sin], [sin, -cos]]


def test_a_refit_faces_as_the_map_before_it_and_glides():
    view = Explorer(X, method=Spinning(), angle=(0, 6))
    before = view.frame.embedding
    for angle in (1, 3, 5):
        view.controls["angle"].value = angle
        np.testing.assert_allclose(view.frame.embedding, before, atol=1e-12)
    assert view.scene().panels[0].glides

    view = Explorer("swiss_roll", settings={"n": 400}, method=Isomap(), n_neighbors=(5, 30))
    for count in (8, 20, 30):
        before = view.frame.embedding
        view.controls["n_neighbors"].value = count
        np.testing.assert_allclose(
            orthogonal_procrustes(view.frame.embedding, before)[0], np.eye(2), atol=1e-6
        )
    np.testing.assert_allclose(pdist(view.frame.embedding), pdist(view.estimator.fit_transform(view.data.X)))


def test_components_are_only_swapped_and_reversed():
    view = Explorer(X, method=decomposition.FastICA(2), random_state=(0, 9)).run()
    for seed in range(1, 6):
        view.controls["random_state"].value = seed
        fresh = view.estimator.fit_transform(X)
        np.testing.assert_allclose(np.sort(abs(view.frame.embedding)), np.sort(abs(fresh)))


def test_a_slow_fit_leaves_the_handler_free_and_the_newest_setting_wins():
    has_begun, may_end, fitted = threading.Event(), threading.Event(), []

    def slow(X, power=1):
        fitted.append((power, threading.current_thread() is threading.main_thread()))
        if power == 2:
            has_begun.set()
            assert may_end.wait(PATIENCE)
        return X[:, :2] ** power

    view = Explorer(X, method=slow, power=(1, 9))
    browser = FakeBrowser(view)
    browser.watch()
    view.controls["power"].value = 2
    assert has_begun.wait(PATIENCE)
    for power in range(3, 10):
        view.controls["power"].value = power
    assert browser.send("lasso", rows=[0])["scene"]["columns"][0][0]["title"] == "slow, power 1"
    may_end.set()
    browser.watch()
    assert view.scene().panels[0].title == "slow, power 9"
    assert fitted == [(1, False), (2, False), (9, False)]


@pytest.mark.parametrize(
    ("method", "data", "message"),
    [
        (Isomap(n_neighbors=500), "wine", "n_neighbors"),
        (decomposition.NMF(2), "swiss_roll", "Negative values"),
        (decomposition.KernelPCA(2), "eurodist", "needs columns of features"),
        (lambda X: X[1:, :2], "wine", "The map has 177 rows"),
        (lambda X: X[:, :2] * np.nan, "wine", "NaN or infinity in 178 rows"),
        (lambda X: shrink(X), "wine", "generator function itself"),
        (lambda X: None, "wine", "must give a map"),
    ],
)
def test_a_methods_error_appears_in_the_widget_and_run_raises_it(method, data, message, monkeypatch):
    monkeypatch.setattr(notebook, "_output", (outputs := []).append)
    view = Explorer(data, method=method)
    view._ipython_display_()
    assert ["image/png" in output for output in outputs] == [False]
    browser = FakeBrowser(view)
    browser.watch()
    assert message in browser.state["error"]
    with pytest.raises(ValueError, match=message):
        view.run()


def test_a_methods_warning_goes_into_the_caption_and_nobody_elses_does():
    with warnings.catch_warnings(record=True, action="always") as escaped:
        view = Explorer("wine", method=Isomap(), n_neighbors=(2, 50))
        assert "Isomap warns: The number of connected components" in view.scene().caption
        view.controls["n_neighbors"].value = 50
        assert "warns" not in view.scene().caption
        warnings.warn("the reader's own", stacklevel=1)
    assert [str(warning.message) for warning in escaped] == ["the reader's own"]


def test_a_setting_that_fails_takes_the_map_away_until_one_works():
    view = Explorer(X, method=Isomap(), n_neighbors=(2, 500))
    browser = FakeBrowser(view.run())
    for count, has_map in [(500, False), (9, True)]:
        view.controls["n_neighbors"].value = count
        browser.watch()
        scene = next(message["scene"] for message in reversed(browser.messages) if "scene" in message)
        assert (bool(scene["columns"]), not browser.state["error"]) == (has_map, has_map)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"method": Isomap(), "n_neighbours": (2, 9)}, "no 'n_neighbours'"),
        ({"method": Isomap(), "n_neighbors": (9, 2)}, r"needs \(low, high\)"),
        ({"method": Isomap(), "n_neighbors": []}, r"needs \(low, high\)"),
        ({"method": Isomap(), "n_neighbors": (5, 15, 50)}, r"needs \(low, high\)"),
        ({"method": "isomap"}, "or an estimator"),
        ({"method": 3}, "must give a map"),
        ({"method": X[1:, :2]}, "The map has 59 rows, and the data has 60"),
    ],
)
def test_a_wrong_argument_is_refused_at_once(arguments, message):
    with pytest.raises(ValueError, match=message):
        Explorer(X, **arguments)


def test_a_table_of_distances_reaches_an_estimator_that_takes_one():
    embedding = Explorer("eurodist", method=Isomap(n_neighbors=20)).frame.embedding
    told = Isomap(n_neighbors=20, metric="precomputed").fit_transform(datasets.load("eurodist").X)
    np.testing.assert_allclose(embedding, told)


def test_compare_mixes_all_kinds_and_a_refit_leaves_the_other_runs_alone():
    runs = {
        "mine": X[:, :2],
        "Isomap": Isomap(),
        "t-SNE": TSNE(max_iter=40),
        "theirs": manifold.TSNE(max_iter=250),
    }
    view = Compare(X, Y, runs=runs, sliders=["n_neighbors"]).run()
    before = view.frame.frames
    view.controls["n_neighbors"].value = 12
    after = view.run().frame
    assert [a is b for a, b in zip(before, after.frames, strict=True)] == [True, False, True, True]
    assert after.iteration == 40
    assert view.scene().caption.count("trustworthiness") == 4
    assert list(view.table().columns[1:5]) == ["mine x", "mine y", "Isomap x", "Isomap y"]
    names = repeated(view, X=X, y=Y, Z=X[:, :2])
    for name, frame in zip(
        ["embedding", "embedding_2", "embedding_3", "embedding_4"], after.frames, strict=True
    ):
        np.testing.assert_allclose(names[name], frame.embedding, atol=1e-6)


def test_compare_names_the_run_that_failed():
    browser = FakeBrowser(Compare("swiss_roll", runs={"parts": decomposition.NMF(2), "PCA": "PCA"}))
    browser.watch()
    assert browser.state["error"].endswith("This happened in the run 'parts'.")


def test_a_parameter_that_shares_its_name_with_an_argument_takes_a_prefix():
    view = Explorer(X, method=manifold.LocallyLinearEmbedding(), method__method=["standard", "ltsa"])
    view.controls["method__method"].value = "ltsa"
    assert view.scene().panels[0].title == "LocallyLinearEmbedding, method ltsa"


def test_compare_without_steps_has_no_timeline_and_one_range_serves_all():
    runs = [Isomap(), manifold.SpectralEmbedding()]
    view = Compare(X, runs=runs, n_neighbors=(4, 20))
    view.controls["n_neighbors"].value = 9
    assert not view.has_timeline
    assert [panel.title for panel in view.scene().panels] == [
        f"{type(r).__name__}, n_neighbors 9" for r in runs
    ]


def test_explore_lists_the_users_method_and_keeps_its_controls():
    table = pd.DataFrame(X).add_prefix("c").assign(kind=Y)
    view = explore(table, label="kind", method=decomposition.KernelPCA(2, kernel="rbf"), gamma=(0.01, 10.0))
    view.controls["gamma"].value = 0.5
    view.controls["scaling"].value = "standardize"
    assert view.estimator.gamma == 0.5
    np.testing.assert_allclose(repeated(view, X=table)["embedding"], view.frame.embedding, atol=1e-9)
    for name in ("MDS", "KernelPCA"):
        view.controls["method"].value = name
    assert "gamma" in view.run().controls


def test_one_description_adds_a_method_everywhere(monkeypatch):
    class Hasty(TSNE):
        pass

    monkeypatch.setitem(
        METHODS, "Hasty", replace(METHODS["t-SNE"], name="Hasty", estimator=Hasty(max_iter=9))
    )
    assert explore(X, method="hasty").run().frame.iteration == 9
    assert "perplexity" in Explorer(X, method=Hasty()).controls
    assert Compare(X, runs=["Hasty", "MDS"]).scene().panels[0].title.startswith("Hasty, perplexity")
