import numpy as np
import pytest

from dimwidgets import TSNE, datasets
from dimwidgets.exercises import check
from dimwidgets.quality import neighbour_recall
from dimwidgets.widgets import Player
from tools.lessons import exercises, textbook


def descent(on_p, on_gradient):
    def steps(P, Z, rate, early):
        for step in range(500):
            Z -= rate * on_gradient(step < early) * textbook(8).tsne_gradient(on_p(step < early) * P, Z)
            yield Z

    return steps


@pytest.mark.parametrize(
    ("name", "answer", "hint"),
    [
        ("matching_distance", lambda d: np.exp(d**2) - 1, "squared distance"),
        ("matching_distance", lambda d: np.exp(d**2 / 2), "take 1 away"),
        ("keep_largest", lambda P, count: P * (np.sort(P)[:, [-count]] <= P), "sum to 1 again"),
        ("exaggerated_steps", descent(lambda _: 4, lambda _: 1), "never ends"),
        ("exaggerated_steps", descent(lambda _: 1, lambda early: 1 + 3 * early), "not the whole gradient"),
        ("exaggerated_steps", lambda P, Z, rate, early: Z, "generator"),
    ],
)
def test_a_mistake_earns_its_hint(name, answer, hint):
    assert hint in check(name, answer, seed=0).message


def test_a_generator_may_move_its_map_in_place():
    assert check("exaggerated_steps", descent(lambda early: 1 + 3 * early, lambda _: 1))


def test_the_solution_plays_swells_after_the_exaggeration_and_sorts_the_digits():
    few = datasets.load("digits").sample(150)
    first = next(TSNE(perplexity=5, init="random", random_state=0).steps(few.X))
    steps = exercises(8)["exaggerated_steps"][1]
    player = Player(steps(first.objective.affinities.joint.toarray(), first.embedding, 20, 100), y=few.y)
    sizes = [player.run(count).frame.embedding.std() for count in (99, 100)]
    assert sizes[1] > 1.5 * sizes[0]
    assert neighbour_recall(few.X, player.run().frame.embedding) > 0.6
