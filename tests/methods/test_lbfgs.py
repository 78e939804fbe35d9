import numpy as np
from scipy.optimize import rosen, rosen_der

from dimwidgets.methods.base.lbfgs import LONGEST_STEP, minimise


def test_descends_rosenbrocks_valley_in_short_steps():
    run = minimise(lambda x: (rosen(x), rosen_der(x)), np.array([-1.2, 1.0]), np.linalg.norm, 1e-14)
    points, losses = map(np.array, zip(*run, strict=True))
    np.testing.assert_allclose(points[-1], 1, atol=1e-5)
    assert len(points) < 100
    assert (np.diff(losses) < 0).all()
    steps, sizes = np.linalg.norm(np.diff(points, axis=0), axis=1), np.linalg.norm(points[:-1], axis=1)
    assert (steps <= 1.0001 * LONGEST_STEP * sizes).all()


def test_stops_where_the_gradient_is_zero():
    assert len(list(minimise(lambda x: (0.0, 0 * x), np.ones(3), np.linalg.norm, 0))) == 1
