import numpy as np
import pytest
from threadpoolctl import threadpool_limits

from dimwidgets.methods.axes import column_means, fix_signs, principal_axes, principal_scores


def with_singular_values(n, p, values):
    rng = np.random.default_rng(0)
    noise = rng.normal(size=(n, len(values)))
    left, right = np.linalg.qr(noise - noise.mean(0))[0], np.linalg.qr(rng.normal(size=(p, len(values))))[0]
    return left * values @ right.T, right.T


@pytest.mark.parametrize(
    ("n", "p", "rank"), [(200, 11, 11), (200, 30, 9), (12, 20_000, 11), (600, 300, 3), (1300, 1250, 2)]
)
def test_variances_over_twenty_orders_of_magnitude(n, p, rank):
    values = 10.0 ** -np.arange(11)
    table, truth = with_singular_values(n, p, values)
    variances, axes, total = principal_axes(table, rank)
    np.testing.assert_allclose(variances * (n - 1), values[:rank] ** 2, rtol=1e-4)
    np.testing.assert_allclose(axes, fix_signs(truth[:rank]), atol=1e-4)
    assert total == pytest.approx(table.var(0, ddof=1).sum())


def test_rounding_does_not_decide_a_tied_sign():
    axes = fix_signs(np.array([[-0.5, 0.5 + 1e-15], [-0.5 - 1e-15, 0.5], [0.1, -0.9]]))
    assert np.sign(axes).tolist() == [[1, -1], [1, -1], [-1, 1]]


def test_a_huge_constant_column_centres_to_zero():
    assert column_means(np.full((1001, 2), 1e20 / 3)).tolist() == [1e20 / 3] * 2


def test_scores_are_padded_and_the_same_on_any_threads():
    table = np.random.default_rng(0).normal(size=(6000, 70))
    with threadpool_limits(1):
        serial = principal_scores(table, 72, n_jobs=1)
    assert np.array_equal(serial, principal_scores(table, 72, n_jobs=3))
    assert not serial[:, 70:].any()
