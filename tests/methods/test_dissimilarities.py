import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform

from dimwidgets.methods.base.dissimilarities import as_dissimilarities

D = squareform(pdist(np.random.default_rng(0).normal(size=(300, 3))))


@pytest.mark.parametrize("scale", [1e-12, 1, 1e20])
def test_rounding_is_mended_in_a_copy(scale):
    rough = (D + 1e-7 * np.random.default_rng(1).normal(size=D.shape)) * scale
    rough.setflags(write=False)
    mended = as_dissimilarities(rough)
    assert np.array_equal(mended, mended.T)
    np.testing.assert_allclose(mended / scale, D, atol=1e-6)


def test_asymmetry_is_found_in_a_tile_off_the_diagonal():
    table = D.copy()
    table[3, 290] = 50
    with pytest.raises(ValueError, match="symmetric, but row 3 to row 290 is 50"):
        as_dissimilarities(table)
