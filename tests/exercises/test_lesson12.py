import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.stats import entropy

from dimwidgets.exercises import check
from dimwidgets.widgets import Player
from tools.lessons import exercises, textbook


def descend(X, y, A, rate, steps):
    for _ in range(steps):
        A = A - rate * textbook(12).gradient(A, X, y)
        yield X @ A.T


@pytest.mark.parametrize(
    ("name", "mistake", "hint"),
    [
        ("consistency", lambda Z, y: np.mean(y[cdist(Z, Z).argmin(axis=1)] == y), "found itself"),
        ("global_perplexity", lambda P: np.exp(entropy(P, axis=1)).mean(), "the other estimate"),
        ("global_perplexity", lambda P: np.exp(entropy(P, axis=1, base=2).mean()), "in bits"),
        ("global_perplexity", lambda P: np.nan, "0 · log 0"),
        ("climb", descend, "downhill"),
        ("climb", lambda X, y, A, rate, steps: [A] * steps, "Yield one map"),
    ],
)
def test_a_mistake_earns_its_hint(name, mistake, hint):
    assert hint in check(name, mistake, seed=0).message


def test_the_climb_plays_and_raises_the_score():
    random, y = np.random.default_rng(0), np.arange(60) % 3
    X, A = random.normal(size=(60, 4)) + 4 * np.eye(4)[y], random.normal(0, 0.3, (2, 4))
    _, climb = exercises(12)["climb"]
    view = Player(lambda: climb(X, y, A), y=y, max_iter=100).run()
    assert textbook(12).expected_score(view.frame.embedding, y) > 0.95
