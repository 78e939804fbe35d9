"""What lesson 2 says of its widgets."""

import numpy as np
import pytest

from dimwidgets.widgets.teaching.curse import DistanceHistogram, EmptyCells
from dimwidgets.widgets.teaching.unroll import ROUTE, Unroll


def test_ten_times_the_rows_buy_one_column():
    def filled(rows, p):
        return len(EmptyCells(rows=rows).cells(p)) / 10**p

    assert filled(100, 1) == 1
    assert [filled(100, 2), filled(1000, 3)] == pytest.approx([1 - 1 / np.e] * 2, abs=0.08)
    assert [filled(100, 4), filled(10_000, 6)] == pytest.approx([0.01, 0.01], rel=0.05)


def test_only_independent_columns_concentrate():
    square, ten, thousand = (DistanceHistogram(dimensions=p).readings() for p in (2, 10, 1000))
    assert [square[1], thousand[1]] == pytest.approx([0.03, 0.9], abs=0.01)
    assert ten[0] / thousand[0] == pytest.approx(10, rel=0.1)
    spread, ratio = DistanceHistogram(dimensions=1000, kind="sheet").readings()
    assert spread > 0.4
    assert ratio < 0.05


@pytest.mark.parametrize("unroll", [0, 0.5, 1])
def test_unrolling_stretches_nothing(unroll):
    view = Unroll(unroll=unroll)
    walked = np.linalg.norm(np.diff(view.bend(ROUTE), axis=0), axis=1).sum()
    assert walked == pytest.approx(view.distances()[1], rel=1e-3)


def test_the_short_cut_vanishes_when_the_sheet_is_flat():
    assert Unroll().distances()[0] == pytest.approx(2 * np.pi, abs=0.1)
    assert Unroll().distances()[1] == pytest.approx(11 * 2 * np.pi, rel=0.02)
    air, sheet = Unroll(unroll=1).distances()
    assert air == pytest.approx(sheet)
