import numpy as np

from dimwidgets.demos import demo
from dimwidgets.drawing.scene import legends
from tools.driving import FakeBrowser


def test_the_guessing_game_hides_the_types_until_the_lasso_is_read():
    view = demo("guess-the-cells").run(1)
    assert view.scene().facts.labels is None
    assert not legends(view.scene().panels)
    microglia = np.flatnonzero(view.data.y == "microglia")
    FakeBrowser(view).send("lasso", rows=microglia.tolist())
    np.testing.assert_array_equal(view.selected, microglia)


def test_years_are_shades_and_not_classes():
    view = demo("film-map").run(1)
    (legend,) = legends(view.scene().panels)
    assert (legend.title, legend.names, legend.low) == ("year", (), view.data.extras["year"].min())


def test_double_loops_belong_to_objects_that_look_alike_after_half_a_turn():
    view = demo("turning-loops").run()

    def half_turn_in_quarter_turns(table):
        loops = table.reshape(20, 72, -1)
        half, quarter = (np.linalg.norm(np.roll(loops, by, axis=1) - loops, axis=2) for by in (36, 18))
        return half.mean(axis=1) / quarter.mean(axis=1)

    is_double = half_turn_in_quarter_turns(view.frame.embedding) < 0.7
    unlike = half_turn_in_quarter_turns(view.data.X)
    assert 2 <= is_double.sum() <= 12
    assert unlike[is_double].mean() < unlike[~is_double].mean() - 0.15
