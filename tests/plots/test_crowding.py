import numpy as np
import pytest
from matplotlib.figure import Figure

from dimwidgets import plots
from dimwidgets.plots.crowding import rows_within, tail_panel


@pytest.mark.parametrize("dimensions", [1, 2, 3])
def test_room_grows_as_a_power_of_the_radius(dimensions):
    X = np.random.default_rng(0).random((5000, dimensions))
    assert rows_within(X, 1) == pytest.approx(1, abs=0.01)
    assert rows_within(X, 2) == pytest.approx(2**dimensions, rel=0.1)


def test_room_curves_draws_a_rising_line_for_each_table():
    X = np.random.default_rng(0).random((200, 5))
    wide, flat = plots.room_curves({"wide": X, "flat": X[:, :2]}, ax=Figure().add_subplot()).lines
    assert wide.get_ydata()[-1] > flat.get_ydata()[-1] > flat.get_ydata()[0]


@pytest.mark.parametrize("dof", [1, 3])
def test_arrows_lead_from_the_gaussian_to_the_same_weight_on_the_tail(dof):
    arrows = tail_panel(dof).marks[-1]
    np.testing.assert_allclose(np.exp(-(arrows.start[:, 0] ** 2)), (1 + arrows.end[:, 0] ** 2 / dof) ** -dof)


@pytest.mark.parametrize("dof", [0, -1, np.nan])
def test_a_tail_that_tsne_would_refuse_is_refused(dof):
    with pytest.raises(ValueError, match="dof"):
        plots.tail_curves(dof)
