import numba
import numpy as np

from dimwidgets.kernels.elementary import exp32, log32


@numba.njit
def apply(function, values):
    return np.array([function(value) for value in values])


def test_exp_matches_numpy_and_underflows_to_zero():
    x = np.linspace(-79, 87, 100_001, dtype=np.float32)
    np.testing.assert_allclose(apply(exp32, x), np.exp(x.astype(float)), rtol=1e-5)
    near = x[abs(x) < 8]
    np.testing.assert_allclose(apply(exp32, near), np.exp(near.astype(float)), rtol=1e-6)
    assert not apply(exp32, np.float32([-81, -1e30, -np.inf])).any()


def test_log_matches_numpy():
    x = np.geomspace(1e-37, 1e38, 100_001).astype(np.float32)
    np.testing.assert_allclose(apply(log32, x), np.log(x.astype(float)), rtol=1e-6, atol=1e-6)
