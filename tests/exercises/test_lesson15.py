import numpy as np
import pytest

from dimwidgets.exercises import check


@pytest.mark.parametrize(
    ("name", "mistake", "hint"),
    [
        ("distance_shares", lambda X: X.std(0) / X.std(0).sum(), "not standard deviations"),
        ("distance_shares", lambda X: (X**2).sum(0) / (X**2).sum(), "centre"),
        ("fill_medians", lambda X: np.where(np.isnan(X), np.nanmean(X, 0), X), "Use the median"),
        ("fill_medians", lambda X: np.where(np.isnan(X), np.median(X, 0), X), "np.nanmedian"),
        ("complete_share", lambda rate, p: 1 - rate * p, "two gaps twice"),
    ],
)
def test_a_plausible_mistake_earns_its_hint(name, mistake, hint):
    verdict = check(name, mistake, seed=0)
    assert not verdict
    assert hint in verdict.message
