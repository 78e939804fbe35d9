import numpy as np
from matplotlib.figure import Figure

from dimwidgets import plots

LINE = np.array([[0.0], [1], [3]])


def test_shepard_diagram_has_a_dot_for_each_pair_and_pools_a_fall():
    ax = plots.shepard_diagram(LINE, [[0], [4], [6]], "nonmetric", ax=Figure().subplots())
    np.testing.assert_allclose(ax.collections[0].get_offsets(), [[1, 4], [2, 2], [3, 6]], rtol=1e-5)
    np.testing.assert_allclose(ax.lines[0].get_ydata(), [3, 3, 3, 3, 6], rtol=1e-5)


def test_stress_curves_start_at_one_dimension():
    ax = plots.stress_against_dimension({"a": [0.3, 0.1], "b": [0.2]}, ax=Figure().subplots())
    assert [line.get_xydata().tolist() for line in ax.lines] == [[[1, 0.3], [2, 0.1]], [[1, 0.2]]]
