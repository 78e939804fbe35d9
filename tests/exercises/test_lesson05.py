import numpy as np
import pytest

from dimwidgets.exercises import check
from dimwidgets.widgets import Player
from tools.lessons import exercises, textbook


def with_steps(update):
    def smacof(D, seed):
        Z = np.random.default_rng(seed).normal(size=(len(D), 2))
        while True:
            yield Z, 0
            ratios = D / (textbook(5).distances(Z) + np.eye(len(D)))
            Z = update(Z, (ratios[:, :, None] * (Z[:, None] - Z)).sum(axis=1))

    return smacof


@pytest.mark.parametrize(
    ("name", "mistake", "hint"),
    [
        ("sammon_stress", lambda D, Z: textbook(5).stress(D, Z, 1 / D), "diagonal"),
        ("sammon_stress", lambda D, Z: 2 * textbook(5).stress(D, Z, 1 / (D + np.eye(len(D)))), "twice"),
        ("square_diagonal", 1.41, "sides exact"),
        ("smacof", lambda D, seed: D[:, :2], "`yield`"),
        ("smacof", with_steps(lambda Z, sums: sums), "by n"),
        ("smacof", with_steps(lambda Z, sums: Z + sums / len(Z)), "not a step"),
    ],
)
def test_a_plausible_mistake_earns_its_hint(name, mistake, hint):
    assert hint in check(name, mistake, seed=0).message


def test_the_solution_plays_and_its_stress_never_rises():
    view = Player(exercises(5)["smacof"][1], "eurodist").run()
    losses = np.array([record.frames[0].loss for record in view.tape.records])
    assert len(losses) == 100
    assert (losses[1:] <= losses[:-1] * (1 + 1e-12)).all()
