import numpy as np
import pytest

from dimwidgets.exercises import check
from tools.lessons import textbook


@pytest.mark.parametrize(
    ("name", "mistake", "hint"),
    [
        ("leave_one_out_error", lambda Z, y, K: np.mean(textbook(13).predict(Z, y, Z, K) != y), "for itself"),
        ("metric_matrix", lambda A: A @ A.T, "transpose comes first"),
        ("numbers_stored", lambda n, p, k: n * k, "A is stored as well"),
    ],
)
def test_a_mistake_earns_its_hint(name, mistake, hint):
    assert hint in check(name, mistake, seed=0).message
