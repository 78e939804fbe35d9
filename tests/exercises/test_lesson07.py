import numpy as np
import pytest

from dimwidgets.exercises import check


@pytest.mark.parametrize(
    ("name", "answer", "hint"),
    [
        ("effective_neighbours", 1.75, "entropy"),
        ("effective_neighbours", 2.32, "log2"),
        ("effective_neighbours", 4, "equally likely"),
        ("forward_fit", lambda x, p: (x[p.argmax()], 0.7), "taller bump"),
        ("forward_fit", lambda x, p: (p @ x, p @ (x - p @ x) ** 2), "root of the variance"),
        ("forward_fit", lambda x, p: (np.mean(x), np.std(x)), "Weight each x"),
        ("attraction", lambda P, Z: 2 * (P @ Z - Z), "two springs"),
        ("attraction", lambda P, Z: 2 * ((P + P.T).sum(1)[:, None] * Z - (P + P.T) @ Z), "points away"),
    ],
)
def test_a_mistake_earns_its_hint(name, answer, hint):
    assert hint in check(name, answer, seed=0).message


def test_two_decimals_are_enough():
    assert check("effective_neighbours", 3.36)
