import numpy as np
import pytest

from dimwidgets.exercises import check
from tools.lessons import exercises, textbook


def scaled_axes(X, groups, power=0.5):
    variances, axes = np.linalg.eigh(textbook(14).within_covariance(X, groups))
    return axes / variances**power


@pytest.mark.parametrize(
    ("name", "mistake", "hint"),
    [
        ("lda_directions", 4, "Two means"),
        ("pls_direction", lambda X, Y: np.linalg.svd(X.T @ Y)[0][:, 0], "centred"),
        ("pls_direction", lambda X, Y: np.linalg.svd(X.T @ Y)[2][0], "columns of Y"),
        ("rca_matrix", scaled_axes, "Transpose"),
        ("rca_matrix", lambda X, groups: scaled_axes(X, 0 * groups).T, "all the rows"),
        ("rca_matrix", lambda X, groups: scaled_axes(X, groups, 1).T, "square roots"),
    ],
)
def test_a_plausible_mistake_earns_its_hint(name, mistake, hint):
    for seed in range(10):
        assert hint in check(name, mistake, seed=seed).message


def test_the_solutions_pass_on_many_inputs():
    for name, (_, solution) in exercises(14).items():
        assert all(check(name, solution, seed=seed) for seed in range(30)), name


def test_rca_may_use_the_unbiased_covariance_of_each_group():
    def by_cholesky(X, groups):
        within = np.mean([np.cov(X[groups == group].T) for group in set(groups)], axis=0)
        return np.linalg.inv(np.linalg.cholesky(within))

    assert all(check("rca_matrix", by_cholesky, seed=seed) for seed in range(10))
