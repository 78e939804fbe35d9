import numpy as np
import pytest
from scipy.spatial.distance import cdist

from dimwidgets.exercises import check


def counting_itself(A, B, K):
    first, second = (cdist(Z, Z).argsort(axis=1)[:, :K] for Z in (A, B))
    return np.mean([len(set(a) & set(b)) / K for a, b in zip(first, second, strict=True)])


@pytest.mark.parametrize(
    ("name", "answer", "hint"),
    [
        ("width_ratio", 0.1, "data's widths"),
        ("width_ratio", 1, "equal counts"),
        ("width_ratio", 10, "area"),
        ("width_ratio", np.nan, "positive number"),
        ("shuffle_columns", lambda X, rng: rng.permutation(X), "still move together"),
        ("shuffle_columns", lambda X, rng: rng.permuted(X, axis=1), "its own values"),
        ("shuffle_columns", lambda X, rng: X.T, "shape of X"),
        ("map_agreement", counting_itself, "not its own neighbour"),
    ],
)
def test_a_mistake_earns_its_hint(name, answer, hint):
    assert hint in check(name, answer, seed=0).message


def test_the_guess_from_areas_passes():
    assert check("width_ratio", 2)
