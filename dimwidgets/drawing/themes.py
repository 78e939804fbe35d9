"""Figures for a notebook, whose theme the kernel cannot know: no background, and ink of a middle grey."""

import weakref
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any

import numpy as np
from IPython.core.getipython import get_ipython
from matplotlib.artist import Artist
from matplotlib.axis import Axis
from matplotlib.collections import Collection
from matplotlib.colors import same_color, to_rgb, to_rgba_array
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.text import Annotation, Text

from dimwidgets.drawing.annotations import Annotations
from dimwidgets.drawing.artists import ON_WHITE
from dimwidgets.drawing.colours import FAINT, INK, MUTED
from dimwidgets.drawing.marks import Labels

# The ink has a contrast of 4.3 with both white and JupyterLab's dark page, the most that one colour can have.
# No two greys are the same, so that the change can be undone.
ON_EITHER = {
    "#000000": "#797978",
    ON_WHITE[INK]: "#78797b",
    ON_WHITE[MUTED]: "#7d8188",
    ON_WHITE[FAINT]: "#9a9da3",
}
COLOURED = {
    Text: ["color"],
    Annotations: ["color"],
    Line2D: ["markeredgecolor", "markerfacecolor", "color"],
    Patch: ["edgecolor", "facecolor"],
    Collection: ["edgecolor", "facecolor"],
}


@contextmanager
def for_either_theme(figure: Figure) -> Iterator[None]:
    """Within the block, a figure of dark ink on white reads on a light page and on a dark one."""
    artists = _artists_in(figure)
    grounds = [figure.patch, *(ax.patch for ax in figure.axes)]
    grounds += [legend.get_frame() for legend in artists if isinstance(legend, Legend)]
    with ExitStack() as undo:
        for ground in grounds:
            if ground.get_visible() and to_rgb(ground.get_facecolor()) == (1, 1, 1):
                ground.set_visible(False)
                undo.callback(ground.set_visible, True)
        for labels in [artist for artist in artists if isinstance(artist, Annotations)]:
            if isinstance(labels.mark, Labels) and labels.mark.centred and labels.mark.bold:
                # These lie on colour, where grey would be lost, so they stay dark in a white halo.
                artists.remove(labels)
            else:
                undo.callback(labels.set_path_effects, labels.get_path_effects())
                labels.set_path_effects([])
        _recolour(artists, ON_EITHER)
        back = {grey: ink for ink, grey in ON_EITHER.items()}
        undo.callback(lambda: _recolour(_artists_in(figure), back))  # drawing can add ticks
        yield


def display_for_either_theme(figure: Figure | None) -> None:
    """Have IPython show this one figure `for_either_theme`. What `savefig` writes does not change."""
    shell: Any = get_ipython()
    if shell is None or figure is None:
        return
    for mime in ["image/png", "image/svg+xml"]:
        formatter = shell.display_formatter.formatters[mime]
        if Figure in formatter and id(figure) not in formatter.singleton_printers:
            formatter.singleton_printers[id(figure)] = partial(_print, formatter)
            weakref.finalize(figure, formatter.singleton_printers.pop, id(figure), None)


def _print(formatter: Any, figure: Figure) -> Any:
    if Figure not in formatter:  # the reader has since chosen another format
        return None
    with ExitStack() as stack:
        if same_color(figure.get_facecolor(), "white"):  # any other background is the reader's own choice
            stack.enter_context(for_either_theme(figure))
        return formatter.lookup_by_type(Figure)(figure)


def _artists_in(figure: Figure) -> set[Artist]:
    """With what `findobj` omits: arrows, and the spare ticks that the next layout may bring into use."""
    ticks = [tick for axis in figure.findobj(Axis) for tick in [*axis.majorTicks, *axis.minorTicks]]
    arrows = [note.arrow_patch for note in figure.findobj(Annotation) if note.arrow_patch]
    return {artist for parent in [figure, *ticks, *arrows] for artist in parent.findobj()}


def _recolour(artists: set[Artist], changes: Mapping[str, str]) -> None:
    for artist in artists:
        for name in next((names for kind, names in COLOURED.items() if isinstance(artist, kind)), []):
            before = to_rgba_array(getattr(artist, f"get_{name}")())
            after = before.copy()
            for old, new in changes.items():
                after[(before[:, :3] == to_rgb(old)).all(axis=1) & (before[:, 3] > 0), :3] = to_rgb(new)
            if not np.array_equal(before, after):
                is_many = isinstance(artist, Collection | Annotations)
                artist.set(**{name: after if is_many else tuple(after[0])})
