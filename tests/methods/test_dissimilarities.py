import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist, squareform

from dimwidgets.methods.dissimilarities import as_dissimilarities

D = squareform(pdist(np.random.default_rng(0).normal(size=(300, 3))))


def with_entry(i, j, value, mirrored=True):
    table = D.copy()
    table[i, j] = value
    table[j, i] = value if mirrored else D[j, i]
    return table


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (with_entry(3, 290, 50, mirrored=False), "symmetric, but row 3 to row 290 is 50"),
        (np.triu(D), "one triangle"),
        (with_entry(4, 7, -1), "row 4 to row 7 is -1"),
        (with_entry(4, 7, np.inf), "infinite.*row 4 to row 7"),
        (with_entry(4, 7, np.nan), "missing.*row 4 to row 7"),
        (D[:, :5], "square"),
        (0 * D, "above zero"),
        (np.exp(-D), "similarities S"),
    ],
)
def test_refusals_name_the_cause(table, message):
    with pytest.raises(ValueError, match=message):
        as_dissimilarities(table)


def test_a_data_frame_is_refused_by_name():
    names = ["Rome", "Oslo"]
    with pytest.raises(ValueError, match="'Rome' to 'Oslo' is 1 and 'Oslo' to 'Rome' is 2"):
        as_dissimilarities(pd.DataFrame([[0, 1], [2, 0]], names, names))


@pytest.mark.parametrize("scale", [1e-12, 1, 1e20])
def test_rounding_is_mended_in_a_copy(scale):
    rough = (D + 1e-7 * np.random.default_rng(1).normal(size=D.shape)) * scale
    rough.setflags(write=False)
    mended = as_dissimilarities(rough)
    assert np.array_equal(mended, mended.T)
    np.testing.assert_allclose(mended / scale, D, atol=1e-6)


def test_missing_pairs_must_be_mirrored_and_leave_the_rows_linked():
    chain = np.array([[0, 0, np.nan], [0, 0, 1], [np.nan, 1, 0]])  # 0 is a distance, so it links
    assert np.array_equal(as_dissimilarities(chain, allow_missing=True), chain, equal_nan=True)
    with pytest.raises(ValueError, match="symmetric"):
        as_dissimilarities(with_entry(1, 2, np.nan, mirrored=False), allow_missing=True)
    chain[0, 1] = chain[1, 0] = np.nan
    with pytest.raises(ValueError, match="2 disconnected groups"):
        as_dissimilarities(chain, allow_missing=True)
