"""Several maps of the same rows, side by side."""

from collections.abc import Mapping, Sequence
from typing import Any

from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from dimwidgets.plots.maps import scatter_map


def map_row(
    maps: Mapping[str, ArrayLike],
    labels: Any = None,
    *,
    legend: bool | str = True,
    ax: Sequence[Axes] | None = None,
) -> list[Axes]:
    """A `scatter_map` for each title, with one legend at the right. `ax` holds one axes for each map."""
    if ax is None:
        from matplotlib import pyplot  # as in `draw`: importing the plots must not wake pyplot

        size = 9.6, min(3.6, 0.4 + 9 / max(len(maps), 1))
        ax = list(pyplot.subplots(1, len(maps), figsize=size, layout="constrained", squeeze=False)[1].flat)
    if len(ax) != len(maps):
        raise ValueError(f"{len(maps)} maps need {len(maps)} axes, not {len(ax)}.")
    return [
        scatter_map(embedding, labels, title=title, legend=axes is ax[-1] and legend, ax=axes)
        for (title, embedding), axes in zip(maps.items(), ax, strict=True)
    ]
