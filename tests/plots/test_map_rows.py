import numpy as np
import pytest
from matplotlib.figure import Figure

from dimwidgets import plots

MAPS = {"one": np.eye(2), "two": -np.eye(2)}


def test_each_map_has_its_title_and_the_last_has_the_legend():
    axes = plots.map_row(MAPS, ["a", "b"], ax=Figure().subplots(1, 2))
    assert [(ax.get_title("left"), bool(ax.get_legend())) for ax in axes] == [("one", False), ("two", True)]


def test_too_many_axes_are_refused():
    with pytest.raises(ValueError, match="2 maps need 2 axes"):
        plots.map_row(MAPS, ax=Figure().subplots(1, 3))
