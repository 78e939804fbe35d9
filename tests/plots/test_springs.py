import numpy as np
import pytest
from matplotlib.figure import Figure

from dimwidgets import plots

Z = np.array([[0, 0], [1, 0], [0, 2]])
P = np.array([[0, 0.4, 0.1], [0.4, 0, 0], [0.1, 0, 0]])


def test_each_pair_gets_one_line_and_the_stronger_is_darker():
    batches = plots.spring_graph(Z, P, ax=Figure().add_subplot()).collections[:-1]
    opacity = {tuple(line[1]): batch.get_alpha() for batch in batches for line in batch.get_segments()}
    assert len(opacity) == 2
    assert opacity[1, 0] > opacity[0, 2]


def test_a_graph_of_other_rows_is_refused():
    with pytest.raises(ValueError, match="2 rows"):
        plots.spring_graph(Z[:2], P)
