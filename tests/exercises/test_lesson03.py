from functools import partial

import numpy as np
import pytest

from dimwidgets.exercises import check
from dimwidgets.widgets import Player
from tools.lessons import exercises


def climb(X, rate=0.1, steps=100, centre=True, rescale=True):
    C, phi = np.cov(X.T), np.array([0.0, 1.0])
    for _ in range(steps):
        yield (X - centre * X.mean(axis=0)) @ np.array([phi, [-phi[1], phi[0]]]).T
        phi = phi + rate * C @ phi / C.trace()
        phi /= np.linalg.norm(phi) if rescale else 1


@pytest.mark.parametrize(
    ("name", "mistake", "hint"),
    [
        ("line_residual", lambda X, phi: ((X - np.outer(X @ phi, phi)) ** 2).sum(axis=1).mean(), "Centre X"),
        ("line_residual", lambda X, phi: (X @ phi).var(), "variance along"),
        ("twin_variance", 16, "length 1"),
        ("climb_to_pc1", partial(climb, rescale=False), "length 1"),
        ("climb_to_pc1", partial(climb, centre=False), "Centre X"),
        ("climb_to_pc1", partial(climb, rate=-0.1), "should rise"),
        ("climb_to_pc1", partial(climb, steps=5), "more steps"),
        ("climb_to_pc1", lambda X: next(climb(X)), "one map"),
    ],
)
def test_a_mistake_earns_its_hint(name, mistake, hint):
    assert hint in check(name, mistake, seed=0).message


def test_the_climb_plays_until_the_cloud_lies_level():
    view = Player(exercises(3)["climb_to_pc1"][1], "advertising").run(99)
    assert abs(np.corrcoef(view.frame.embedding.T)[0, 1]) < 0.01
