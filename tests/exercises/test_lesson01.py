import numpy as np
import pytest

from dimwidgets.exercises import check


def fences(values):
    lower, upper = np.percentile(values, [25, 75])
    return lower - 1.5 * (upper - lower), upper + 1.5 * (upper - lower)


@pytest.mark.parametrize(
    ("name", "mistake", "hint"),
    [
        ("whisker_ends", fences, "fences"),
        ("whisker_ends", lambda values: (values.min(), values.max()), "extremes"),
        ("bar_heights", lambda values, edges: np.histogram(values, edges)[0] / len(values), "width"),
        ("cast_shadow", lambda X, light: X - np.outer(X @ light, light), "length 1"),
    ],
)
def test_a_mistake_earns_its_hint(name, mistake, hint):
    assert hint in check(name, mistake, seed=0).message
