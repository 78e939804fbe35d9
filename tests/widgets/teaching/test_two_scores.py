import numpy as np
import pytest

from dimwidgets.widgets.teaching.two_scores import TwoScores
from tools.driving import FakeBrowser
from tools.lessons import textbook


def test_both_scores_peak_where_the_stripes_part():
    view = TwoScores(angle=120)
    assert view.consistency[120] > 0.9
    assert abs(view.expected.argmax() - 120) <= 3
    assert view.expected[120] == pytest.approx(textbook(12).expected_score(view.embedding, view.y), abs=1e-5)


def test_the_scale_leads_from_chance_to_the_staircase():
    small, large = TwoScores(scale=0.1), TwoScores(scale=100)
    np.testing.assert_allclose(small.expected, 9 / 29, atol=0.01)
    assert np.abs(large.expected - large.consistency).mean() < 0.02
    assert "perplexity 1." in large.caption()


def test_a_drag_turns_the_line_and_a_click_picks_the_row():
    view = TwoScores()
    browser = FakeBrowser(view)
    browser.send("drag", panel="plane", x=1.0, y=-1.0, mark="end")
    browser.send("click", panel="plane", x=0.0, y=0.0, row=7)
    assert view["angle"] == 135
    np.testing.assert_allclose(view.chances, np.exp(textbook(12).log_chances(view.embedding))[7])
