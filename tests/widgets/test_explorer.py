import re

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist, squareform

from dimwidgets import PCA, SNE, TSNE, UMAP, datasets, quality
from dimwidgets.datasets import CATALOGUE
from dimwidgets.widgets import Compare, SNEExplorer, TSNEExplorer, UMAPExplorer
from tools.driving import FakeBrowser

WINE = datasets.load("wine")


def marks(view, label):
    return [mark for panel in view.scene().panels for mark in panel.marks if mark.label == label]


def run_code(view, **names):
    exec(view.code(), names)
    return names


@pytest.mark.parametrize("explorer", [TSNEExplorer, SNEExplorer, UMAPExplorer])
def test_code_reproduces_a_fresh_run(explorer):
    view = explorer("three_clusters", max_iter=40)
    view.run(10).controls[view.description.shown[0]].value = 7
    view.controls["data_n"].value = 40
    view.reseed()
    np.testing.assert_array_equal(run_code(view)["embedding"], view.run().frame.embedding)


def test_every_kind_of_input_gives_the_same_map(tmp_path):
    table = pd.DataFrame(WINE.X, columns=WINE.feature_names).assign(kind=WINE.y)
    table.to_csv(path := tmp_path / 'it\'s "wine".csv'.replace('"', ""), index=False)
    views = [
        TSNEExplorer(data, max_iter=5, **more)
        for data, more in [
            ("wine", {}),
            (WINE, {}),
            (WINE.X, {"y": WINE.y}),
            (table, {"label": "kind"}),
            (path, {"label": "kind"}),
        ]
    ]
    for view in views:
        np.testing.assert_array_equal(view.run().frame.embedding, views[0].run().frame.embedding)
        assert len(view.scene().panels[0].marks[0].colour.names) == 3
    np.testing.assert_array_equal(run_code(views[-1])["embedding"], views[0].frame.embedding)
    np.testing.assert_array_equal(
        run_code(views[2], X=WINE.X, y=WINE.y)["embedding"], views[0].frame.embedding
    )


def test_the_chooser_opens_every_set_that_it_offers():
    view = TSNEExplorer("wine", perplexity=100, colour="faithfulness")
    offered = [name for _, name in view.controls["data"].options]
    assert set(CATALOGUE) - set(offered) == {"antigenic"}
    for name in offered:
        view.controls["data"].value = name
        assert len(view.run(1).frame.embedding) == len(datasets.load(name).X)
        assert {key for key in view.controls if key.startswith("data_")} == {
            f"data_{slider.name}" for slider in CATALOGUE[name].sliders
        }


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"perplexity": 500}, "perplexity"),
        ({"perplexty": 5}, "no 'perplexty'"),
        ({"point": 178}, "no row 178"),
    ],
)
def test_a_wrong_argument_is_refused_at_once(arguments, message):
    with pytest.raises(ValueError, match=message):
        TSNEExplorer("wine", **arguments)


def test_the_perplexity_slider_spans_2_to_200():
    slider = (view := TSNEExplorer("digits")).controls["perplexity"]
    assert (slider.value, 10**slider.min, 10**slider.max) == pytest.approx((30, 2, 200))
    for end in (2, 200):  # a range that moved would pull the handle from under the pointer
        slider.value = end
        assert (view["perplexity"], 10**slider.min, 10**slider.max) == pytest.approx((end, 2, 200))


@pytest.mark.parametrize("explorer", [TSNEExplorer, SNEExplorer, UMAPExplorer])
@pytest.mark.parametrize("dimensions", [1, 2, 3])
def test_a_click_shows_neighbours_forces_and_p_against_q(explorer, dimensions):
    view = explorer("wine", n_components=dimensions).run(30)
    FakeBrowser(view).send("click", panel="map", x=0, y=0, row=7)
    explanation = view.run(0).frame.explain(7)
    distances = np.linalg.norm(WINE.X - WINE.X[7], axis=1)
    np.testing.assert_array_equal(
        marks(view, "true neighbours")[0].xy[:, 0], view.frame.embedding[distances.argsort()[1:11], 0]
    )
    (arrow,) = marks(view, "attraction")
    assert np.dot((arrow.end - arrow.start)[0, :dimensions], explanation.attraction) > 0
    assert marks(view, "P, data")[0].corners[0, 2, 1] == explanation.p.max()
    assert view.scene().panels[-1].title == f"σ = {explanation.sigma:.3g}"


def test_colours_search_and_the_guessing_game():
    view = TSNEExplorer("usarrests", colour="faithfulness").run(50)
    kept = quality.neighbour_recall(view.data.X, view.frame.embedding, per_point=True)
    np.testing.assert_allclose(view.scene().panels[0].marks[0].colour.codes / 63, kept, atol=0.01)
    view.controls["search"].value = "DAKOTA"
    assert view.scene().panels[0].marks[-1].texts == ["North Dakota", "South Dakota"]
    game = TSNEExplorer("wine", colour="none").scene()
    assert game.facts.labels is None
    assert isinstance(game.panels[0].marks[0].colour, str)


def test_large_data_opens_as_a_labelled_sample_and_selections_refer_to_the_whole(monkeypatch):
    monkeypatch.setattr(TSNEExplorer, "most_rows", 60)
    view = TSNEExplorer("wine", max_iter=5).run()
    assert "sample of 60 of the 178 rows" in view.scene().caption
    FakeBrowser(view).send("lasso", rows=[5, 2])
    np.testing.assert_array_equal(WINE.X[view.selected], view.data.X[[2, 5]])
    np.testing.assert_array_equal(run_code(view)["embedding"], view.frame.embedding)
    view.controls["rows"].value = 178
    assert len(view.frame.embedding) == 178


def test_the_check_keeps_real_clusters_across_seeds_and_loses_them_on_null_data():
    view = TSNEExplorer(datasets.load("digits").sample(300), check=True, max_iter=300).run()
    accuracy = [quality.knn_accuracy(frame.embedding, view.data.y) for frame in view.frame.frames]
    assert min(accuracy[:3]) > 0.85
    assert max(accuracy[3:]) < 0.25
    assert not np.allclose(view.frame.frames[1].embedding, view.frame.frames[2].embedding)


@pytest.mark.parametrize("as_distances", [False, True])
def test_the_fragments_of_a_gradient_beat_shuffling_but_not_the_gaussian_cloud(as_distances):
    X = datasets.load("even_gradient").X
    view = TSNEExplorer(squareform(pdist(X)) if as_distances else X, perplexity=10, check=True).run()
    kept = dict(re.findall(r"(.+): neighbours kept (\d+)%", view.scene().caption))
    assert int(kept["shuffled columns"]) < int(kept["this run"]) - 30
    assert abs(int(kept["one Gaussian cloud"]) - int(kept["this run"])) <= 4


def test_compare_plays_each_run_as_it_would_run_alone():
    runs = [SNE(perplexity=5, max_iter=30), TSNE(perplexity=20, max_iter=30), UMAP(max_iter=30), PCA(2)]
    view = Compare("wine", runs=runs).run()
    names = run_code(view)
    for frame, name in zip(
        view.frame.frames, ["embedding", "embedding_2", "embedding_3", "embedding_4"], strict=True
    ):
        np.testing.assert_array_equal(frame.embedding, names[name])
    assert view.scene().panels[0].title == "SNE, perplexity 5"
    assert view.scene().caption.count("trustworthiness") == 4
    view.controls["perplexity_B"].value = 50
    assert [frame.objective.affinities.perplexity for frame in view.run(2).frame.frames[:2]] == [5, 50]
