import numpy as np
import pytest

from dimwidgets import PCA
from dimwidgets.exercises import check


def centred_rebuild(X, k):
    pca = PCA(k)
    return pca.fit_transform(X) @ pca.components_


@pytest.mark.parametrize(
    ("name", "mistake", "hint"),
    [
        ("rank_for", lambda v, target: np.argmax(v.cumsum() / v.sum() >= target), "start at 0"),
        ("rank_for", lambda v, target: np.argmax(v.cumsum() >= target) + 1, "not shares"),
        ("rebuild", centred_rebuild, "means back"),
        ("noise_rank", 2, "correlated"),
        ("noise_rank", 20, "not for all"),
    ],
)
def test_a_plausible_mistake_earns_its_hint(name, mistake, hint):
    assert hint in check(name, mistake, seed=0).message
