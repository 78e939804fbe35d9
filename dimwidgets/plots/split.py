"""A cloud's total variance, split into what a line or a plane keeps and what it misses."""

from dimwidgets.drawing.colours import BLUE, ORANGE
from dimwidgets.drawing.marks import Polygons, pairs
from dimwidgets.drawing.scene import Panel


def split_panel(variance: float, residual: float) -> Panel:
    """One bar in two parts, to stand above another panel."""
    total = variance + residual
    parts = [(0, variance, BLUE, "variance"), (variance, total, ORANGE, "residual")]
    marks = [
        Polygons(
            pairs([left, right, right, left], [0, 0, 1, 1])[None],
            colour=colour,
            label=f"{name} {(right - left) / total:.0%}",
        )
        for left, right, colour, name in parts
    ]
    return Panel(marks, xlim=(0, total), ylim=(0, 1), axes=False, height=0.14)


def split_in_words(variance: float, residual: float, decimals: int) -> str:
    """The sum, rounded so that it adds up as printed."""
    kept, total = round(variance, decimals), round(variance + residual, decimals)
    return f"variance {kept:.{decimals}f} + residual {total - kept:.{decimals}f} = {total:.{decimals}f}"
