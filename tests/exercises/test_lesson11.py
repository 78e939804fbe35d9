import numpy as np
import pytest

from dimwidgets.exercises import check
from tools.lessons import exercises


def eigenvectors(W):
    return np.linalg.eigh(np.diag(W.sum(axis=1)) - W)[1]


@pytest.mark.parametrize(
    ("name", "mistake", "hint"),
    [
        ("joined_weight", 0.55, "t-SNE's way"),
        ("resting_distance", lambda w, a, b: ((1 / w - 1) / a) ** (1 / b), "squared"),
        ("resting_distance", lambda w, a, b: ((1 / w - 1) / a) ** (1 / 2 * b), "brackets"),
        ("spectral_start", lambda W: eigenvectors(W)[:, :2], "constant"),
        ("spectral_start", lambda W: eigenvectors(W)[:, -2:], "largest"),
        ("spectral_start", lambda W: eigenvectors(W)[1:3].T, "as columns"),
    ],
)
def test_a_plausible_mistake_earns_its_hint(name, mistake, hint):
    for seed in range(10):
        assert hint in check(name, mistake, seed=seed).message


def test_the_solutions_pass_on_many_inputs():
    for name, (_, solution) in exercises(11).items():
        assert all(check(name, solution, seed=seed) for seed in range(30)), name
