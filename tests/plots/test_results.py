import pandas as pd
import pytest
from matplotlib.figure import Figure

from dimwidgets.plots import result_bars


def test_bars_carry_their_mean_and_spread_beside_the_right_name():
    ax = Figure().add_subplot()
    result_bars({"ours": pd.DataFrame({"a": [1, 3, 5], "b": [2, 2, 2]}), "theirs": {"b": 30}}, ax=ax)
    ours, theirs = (labels.mark for labels in ax.artists if hasattr(labels, "mark"))
    assert [*ours.texts, *theirs.texts] == ["3.0 ± 2.0", "2.0 ± 0.0", "30"]
    rows = {tick.get_text(): tick.get_position()[1] for tick in ax.get_yticklabels()}
    assert round(theirs.xy[0, 1]) == rows["b"]


def test_too_many_series_are_refused():
    with pytest.raises(ValueError, match="one to three"):
        result_bars({name: {"a": 1} for name in "wxyz"})
