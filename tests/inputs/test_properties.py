"""What holds for any table: a finite result, an untouched input, and no care for origin or unit."""

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from tests.inputs.cases import X, Y, assert_same_shape, each, early, result

# Groups that lie far apart do collapse under non-metric stress; test_doubts.py tests that warning.
pytestmark = pytest.mark.filterwarnings("error", "ignore:The non-metric fit is degenerate")
quick = settings(max_examples=12, derandomize=True, database=None, deadline=None)

cells = st.integers(-3, 3).map(float) | st.floats(-1e9, 1e9).map(lambda value: round(value, 9))
tables = arrays(float, st.tuples(st.integers(6, 24), st.integers(2, 5)), elements=cells)


@each()
@quick
@given(table=tables)
def test_the_result_is_finite_and_the_input_untouched(name, table):
    assume(np.ptp(table, axis=0).any())
    before = table.copy()
    points = result(name, table, np.arange(len(table)) % 3, max_iter=40)
    assert len(points) == len(table)
    assert np.isfinite(points).all()
    np.testing.assert_array_equal(table, before)


@each()
@quick
@given(shift=arrays(float, 5, elements=st.floats(-1e6, 1e6)), power=st.floats(-12, 20))
def test_shifting_and_scaling_keep_the_map(name, shift, power):
    assert_same_shape(early(name, (X[::2] + shift) * 10**power, Y[::2]), early(name, X[::2], Y[::2]))
