import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform

from dimwidgets.exercises import check


def one_stop(D):
    known = np.where(np.isnan(D), np.inf, D)
    return (known[:, :, None] + known).min(axis=1)


@pytest.mark.parametrize(
    ("name", "mistake", "hint"),
    [
        ("pooled", [1, 5, 3.5, 3.5, 8, 8], "look back"),
        (
            "stress_with_gaps",
            lambda D, Z: ((np.nan_to_num(squareform(D, checks=False)) - pdist(Z)) ** 2).sum(),
            "out",
        ),
        ("stress_with_gaps", lambda D, Z: np.nansum((D - squareform(pdist(Z))) ** 2), "twice"),
        ("fill_by_paths", one_stop, "several stops"),
    ],
)
def test_a_plausible_mistake_earns_its_hint(name, mistake, hint):
    assert hint in check(name, mistake, seed=0).message
