import numpy as np
import pytest
from scipy.spatial.distance import cdist

from dimwidgets.exercises import check


@pytest.mark.parametrize(
    ("name", "mistake", "hint"),
    [
        ("edge_needed", lambda share, p: share**p, "take a root"),
        ("nearest_over_farthest", lambda X: np.mean(cdist(X, X).min(1) / cdist(X, X).max(1)), "itself"),
        ("disc_dimension", 2, "What else changes"),
        ("disc_dimension", 1024, "number of columns"),
    ],
)
def test_a_mistake_earns_its_hint(name, mistake, hint):
    assert hint in check(name, mistake, seed=0).message
