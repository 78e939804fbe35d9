import numpy as np
import pandas as pd
import pytest
from PIL import Image

from dimwidgets import PCA, datasets, quality
from dimwidgets.demos import demo
from dimwidgets.drawing.marks import Picture
from dimwidgets.widgets import PCAExplorer
from tools.driving import FakeBrowser

DIGITS = datasets.load("digits").sample(300)


def dot_sizes(view):
    return view.scene().panels[0].marks[0].sizes


def pictures(view):
    return np.array(
        [m.pixels for panel in view.scene().panels for m in panel.marks if isinstance(m, Picture)]
    )


@pytest.mark.parametrize("settings", [{}, {"standardize": True}, {"whiten": True}])
def test_the_frame_the_code_and_the_caption_agree_with_pca(settings):
    view = PCAExplorer("wine", **settings)
    view.controls["n_components"].value = 5
    pca, names = PCA(5, **settings), {}
    scores = pca.fit_transform(view.data.X)
    exec(view.code(), names)
    for found in (view.run(10).frame.embedding, names["embedding"]):
        np.testing.assert_allclose(found, scores, atol=1e-6)
    assert view.frame.loss == pytest.approx(1 - pca.explained_variance_ratio_.sum(), abs=1e-12)
    assert f"kNN error {1 - quality.knn_accuracy(scores, view.data.y):.1%}" in view.scene().caption


@pytest.mark.parametrize("whiten", [False, True])
def test_dots_grow_with_what_the_rank_leaves_out(whiten):
    view, pca = PCAExplorer(DIGITS, n_components=8, whiten=whiten), PCA(8).fit(DIGITS.X)
    errors = np.linalg.norm(DIGITS.X - pca.inverse_transform(pca.transform(DIGITS.X)), axis=1)
    sizes = dot_sizes(view)
    assert (np.diff(sizes[errors.argsort()]) >= 0).all()
    view.controls["n_components"].value = 64
    assert 0 < dot_sizes(view).max() < sizes.min() < sizes.max()


def test_a_clicked_row_is_rebuilt_first_and_a_lasso_selects():
    view = PCAExplorer(DIGITS, n_components=3)
    browser, pca = FakeBrowser(view), PCA(3).fit(DIGITS.X)
    browser.send("click", panel="map", x=0, y=0, row=77)
    browser.send("lasso", rows=[5, 2])
    assert view.selected.tolist() == [2, 5]
    assert np.array_equal(pictures(view)[:3], DIGITS.images[[77, 2, 5]])
    rebuilt = DIGITS.as_images(pca.inverse_transform(pca.transform(DIGITS.X[[77]])))
    np.testing.assert_allclose(pictures(view)[4], rebuilt[0], atol=1)


def test_the_scores_follow_the_picture_to_the_browser():
    browser = FakeBrowser(view := PCAExplorer("wine"))
    view.controls["n_components"].value = 7
    browser.watch()
    captions = [message["scene"]["caption"] for message in browser.messages if "scene" in message]
    first, *_, last = [caption for caption in captions if caption.startswith("rank 7 ")]
    assert "measuring" in first
    assert "neighbours kept" in last


def test_a_film_sweeps_the_rank_rests_on_the_screens_and_every_format_saves(tmp_path):
    view = PCAExplorer("usarrests", n_components=0.9, standardize=True)
    assert [(scene.moment, scene.rests) for scene in view.scenes(48)] == [(k, k == 3) for k in (1, 2, 3, 4)]
    for suffix in view.formats:
        view.save(tmp_path / f"a.{suffix}")
    assert Image.open(tmp_path / "a.gif").n_frames == 3
    assert view["n_components"] == 3
    np.testing.assert_allclose(pd.read_csv(tmp_path / "a.csv")[list("xyz")], view.frame.embedding)


@pytest.mark.parametrize("shape", [(30, 1), (2, 2), (4, 3), (10, 3000), (70_000, 2)])
def test_any_shape_opens_at_every_end_of_the_slider(shape):
    view = PCAExplorer(np.random.default_rng(0).normal(size=shape), false_neighbours=True, point=0)
    for rank in (1, min(shape)):
        view.controls["n_components"].value = rank
        assert view.run().frame.embedding.shape == (min(shape[0], view.most_rows), rank)
    assert ("sample" in view.scene().caption) == (shape[0] > view.most_rows)


def test_narrower_data_lowers_the_rank():
    view = PCAExplorer("wine", n_components=12)
    view.controls["data"].value = "usarrests"
    assert view.run().frame.embedding.shape == (50, 4)


@pytest.mark.parametrize(
    ("data", "settings", "message"),
    [
        ("eurodist", {}, "MDSExplorer"),
        ("wine", {"n_components": 14}, "n_components"),
        (np.ones((5, 2)), {}, "rows"),
    ],
)
def test_what_pca_cannot_do_is_refused_at_once(data, settings, message):
    with pytest.raises(ValueError, match=message):
        PCAExplorer(data, **settings)


def test_false_neighbours_vanish_at_full_rank():
    view, counts = demo("false-neighbours"), []
    for rank in (1, 2, 3):
        view.controls["n_components"].value = rank
        counts += [len(mark.xy) for mark in view.scene().panels[0].marks if mark.label]
    assert counts[0] > counts[1] > 25
    assert counts[2] == 0


@pytest.mark.parametrize(
    ("rank", "noise", "picks"),
    [
        (4, 0.8, {"elbow": [4], "90% rule": range(15, 22), "cross-validation": [4]}),
        (4, 0.2, {"elbow": [4], "90% rule": [4], "cross-validation": [4]}),
        (4, 4.0, {"90% rule": range(23, 30), "cross-validation": [1, 2]}),
        (10, 0.1, {"elbow": [10], "90% rule": [7, 8, 9], "cross-validation": [10]}),
    ],
)
def test_the_rules_pick_what_the_lesson_says(rank, noise, picks):
    view = demo("rank-rules")
    view.controls["true_rank"].value, view.controls["noise"].value = rank, noise
    assert all(view.picks[rule] in allowed for rule, allowed in picks.items())
