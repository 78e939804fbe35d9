import numpy as np
import pytest

from dimwidgets.exercises import check
from tools.lessons import exercises, textbook


def gaps(X, rows):
    return X[rows].mean(axis=0) - np.delete(X, rows, axis=0).mean(axis=0)


@pytest.mark.parametrize(
    ("name", "mistake", "hint"),
    [
        ("kept_by_chance", 0.73, "percentage"),
        ("kept_by_chance", 0.5, "trustworthiness"),
        ("continuity", lambda X, Z, K: textbook(10).trustworthiness(X, Z, K), "That is trustworthiness"),
        ("continuity", lambda X, Z, K: textbook(10).trustworthiness(Z, X), "not 10"),
        ("telling_column", lambda X, rows: abs(gaps(X, rows)).argmax(), "large units"),
        ("telling_column", lambda X, rows: (gaps(X, rows) / X.std(axis=0)).argmax(), "being low"),
        ("telling_column", gaps, "argmax"),
    ],
)
def test_a_plausible_mistake_earns_its_hint(name, mistake, hint):
    for seed in range(10):
        assert hint in check(name, mistake, seed=seed).message


def test_the_solutions_pass_on_many_inputs():
    for name, (_, solution) in exercises(10).items():
        assert all(check(name, solution, seed=seed) for seed in range(30)), name
