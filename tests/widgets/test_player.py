import numpy as np
import pytest

from dimwidgets import TSNE, Frame, datasets
from dimwidgets.widgets import Player


def shrink(X, rate=0.5, seed=0):
    Z = X[:, :2]
    Z += seed
    for _ in range(4):
        yield Z, abs(Z).max()
        Z *= rate


def test_a_generator_that_edits_one_array_still_gives_separate_frames():
    view = Player(shrink, "usarrests", rate=(0.1, 0.9)).run()
    X = datasets.load("usarrests").X[:, :2]
    np.testing.assert_allclose([r.frames[0].embedding for r in view.tape.records], [X, X / 2, X / 4, X / 8])
    view.controls["rate"].value = 0.1
    view.reseed()
    np.testing.assert_allclose(view.run().frame.embedding, (X + 1) / 1000)
    assert list(view.table().columns) == ["name", "x", "y"]


def test_frames_already_under_way_can_be_played_again():
    view = Player(TSNE(max_iter=9).steps(datasets.load("wine").X)).run()
    last = view.frame
    view.restart()
    assert view.frame.iteration == 0
    assert view.run().frame is last


def test_a_function_with_a_start_goes_on_from_the_frame_on_screen():
    def walk(stride=1, start=None):
        frame = start or Frame(0, np.eye(3, 2))
        while True:
            yield frame
            frame = Frame(frame.iteration + 1, frame.embedding + stride)

    view = Player(walk, stride=(1, 10)).run(5)
    view.controls["stride"].value = 10
    assert view.run(2).frame.embedding.min() == 25


@pytest.mark.parametrize(
    ("frames", "message"),
    [
        (lambda X: X[:, :2], "use `yield`"),
        (lambda X: [X[:, :2].T], r"shape \(2, 50\)"),
        (lambda X: [X[:, :2] * np.nan], "NaN at iteration 0"),
        (lambda X: [Frame(0, X[:, :2])] * 2, "count upwards"),
        (lambda X: [], "without yielding"),
    ],
)
def test_a_students_mistake_is_named(frames, message):
    with pytest.raises(ValueError, match=message):
        Player(frames, "usarrests").run()
