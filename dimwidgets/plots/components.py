"""Pictures of a PCA: the variance of each component, the loadings, and rows rebuilt at a rank."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from dimwidgets.arrays import Array
from dimwidgets.datasets import Dataset
from dimwidgets.drawing.colours import BLUE, INK, MUTED, ORANGE, SILVER, Colouring, by_label
from dimwidgets.drawing.marks import Labels, Line, Mark, Picture, Points, Rule, Segments, bars, pairs
from dimwidgets.drawing.render import draw
from dimwidgets.drawing.scene import Panel
from dimwidgets.methods.pca import PCA, cross_validated_rank, share_rank
from dimwidgets.plots.maps import drawable, map_panel
from dimwidgets.plots.stacks import with_stacks

MOST_LINEAR_RANKS = 100  # beyond, a logarithmic axis keeps the first components apart
MOST_ARROWS = 13


def rank_panel(marks: Sequence[Mark], count: int, xlabel: str = "rank", **look: Any) -> Panel:
    """Axes whose x runs over the ranks from 1 to `count`."""
    is_long = count > MOST_LINEAR_RANKS
    xlim = (0.7, 1.1 * count) if is_long else (0.4, 1.02 * count + 0.6)
    return Panel(marks, xlim=xlim, xlog=is_long, whole_x=True, xlabel=xlabel, **look)


def scree_panel(shares: Array, rank: int | None = None) -> Panel:
    """The components past `rank` are grey."""
    numbers = np.arange(1, len(shares) + 1)
    colour = Colouring((numbers > (rank or len(shares))).astype(int), (BLUE, SILVER))
    marks = [bars(numbers, 100 * shares, 0.8 if len(shares) <= 30 else 1, colour=colour)]
    return rank_panel(marks, len(shares), title="scree plot, %", xlabel="component")


def cumulative_panel(shares: Array, rank: int | None = None, target: float = 0.9) -> Panel:
    """The dot is at `rank`, or where the curve reaches `target`."""
    curve = pairs(np.arange(1, len(shares) + 1), 100 * np.cumsum(shares))
    enough = share_rank(shares, target)
    rank = rank or enough
    text = f"{target:.0%} at rank {enough}" if shares.sum() >= target - 1e-9 else f"{target:.0%}"
    marks = [
        Rule(y=100 * target, label=text, colour=MUTED),
        Line(curve, colour=SILVER),
        Line(curve[:rank], colour=BLUE),
        Points(curve[[rank - 1]], size=9, colour=BLUE),
    ]
    return rank_panel(marks, len(shares), title="cumulative, %", ylim=(0, 105))


def knn_error_panel(errors: Mapping[int, float], rank: int, count: int) -> Panel:
    """`errors` has the share of misclassified rows at some of the ranks."""
    curve = pairs(sorted(errors), [100 * errors[k] for k in sorted(errors)])
    marks = [Line(curve, colour=ORANGE), Points(curve[curve[:, 0] == rank], size=9, colour=ORANGE)]
    return rank_panel(marks, count, title="kNN error, %", ylim=(0, 1.08 * curve[:, 1].max(initial=5)))


def validation_panel(errors: Array) -> Panel:
    """Entry k of `errors` is for rank k. The steep climb near full rank is cut off."""
    curve, best = pairs(np.arange(len(errors)), errors), cross_validated_rank(errors)
    marks = [Line(curve, colour=BLUE), Points(curve[best : best + 1], size=9, colour=BLUE)]
    return Panel(marks, "error on hidden cells", "rank", ylim=(0, 1.3 * errors[0]), whole_x=True)


def score_labels(shares: Array) -> dict[str, Any]:
    """The axis labels of a map of the first scores; one score makes a strip."""
    names = [f"PC{k + 1} ({share:.0%})" for k, share in enumerate(shares[:2])]
    return {"xlabel": names[0], "ylabel": "".join(names[1:]), "yticks": None if len(names) > 1 else {}}


def with_loadings(marks: Sequence[Mark], xy: Array, components: Array, features: Sequence[str]) -> list[Mark]:
    """A map's marks and an arrow for each column, or the longest few, all stretched alike to suit `xy`."""
    loadings = components[:2].T
    lengths = np.linalg.norm(loadings, axis=1)
    shown = np.argsort(-lengths, kind="stable")[:MOST_ARROWS]
    reach = 0.8 * np.quantile(np.linalg.norm(xy, axis=1), 0.95)
    ends = loadings[shown] * reach / lengths.max()
    starts, anchors = np.zeros((len(shown), 2)), ends
    if len(components) == 1:  # on a line the arrows would hide each other, so stack them below the strip
        ends = ends / 2  # leaves room for the names
        heights = xy[:, 1].min() - reach * np.arange(1, len(shown) + 1) / 8
        starts, ends, anchors = (
            pairs(0, heights),
            pairs(ends[:, 0], heights),
            pairs(ends[:, 0].clip(0), heights),
        )
    # One mark for all the text, so that a row's name gives way to a column's.
    names = [mark for mark in marks if isinstance(mark, Labels) and not mark.centred]
    texts = [*(features[k] for k in shown), *(text for mark in names for text in mark.texts)]
    colour = Colouring((np.arange(len(texts)) >= len(shown)).astype(int), (ORANGE, INK))
    return [
        *(mark for mark in marks if mark not in names),
        Segments(starts, ends, width=2, arrows=True, colour=ORANGE, label="loadings"),
        Labels(np.vstack([anchors, *(mark.xy for mark in names)]), texts, colour=colour, required=len(shown)),
    ]


def gallery_panel(rows: Sequence[Array], title: str = "", names: Sequence[str] = ()) -> Panel:
    """Rows of images, each with a name on its left; without names, the rows go in twos."""
    height, width = rows[0].shape[1:3]
    step = np.array([width, -height]) * 1.08
    marks: list[Mark] = []
    for line, images in enumerate(rows):
        for place, image in enumerate(images):
            left, top = step * (place, line if names else line + line // 2 * 0.4)
            pixels = image[None] if image.ndim == 3 else image
            marks.append(Picture(pixels, (left, left + width, top - height, top)))
    if names:
        centres = pairs(-0.8 * width, step[1] * np.arange(len(rows)) - height / 2)
        marks += [Labels(centres, names, centred=True, colour=INK), Points(centres * (2, 1), opacity=0)]
    return Panel(marks, title=title, is_map=True, axes=False, name="gallery")


def rebuilt(pca: PCA, scores: Array, rank: int) -> Array:
    """The rows that the first `rank` of these scores stand for."""
    return pca.inverse_transform(scores * (np.arange(scores.shape[1]) < rank))


def scree(pca: PCA, rank: int | None = None, *, ax: Axes | None = None) -> Axes:
    """Each component's share of the variance, for a fitted PCA; those past `rank` are grey."""
    return draw(scree_panel(pca.explained_variance_ratio_, rank), ax)


def cumulative_variance(pca: PCA, target: float = 0.9, *, ax: Axes | None = None) -> Axes:
    """The share of the variance that each rank explains, with a line at `target`."""
    return draw(cumulative_panel(pca.explained_variance_ratio_, target=target), ax)


def validation_curve(errors: ArrayLike, *, ax: Axes | None = None) -> Axes:
    """A `cross_validation_curve`, with a dot at its minimum."""
    return draw(validation_panel(np.asarray(errors, dtype=float)), ax)


def biplot(pca: PCA, data: Dataset, *, title: str = "", ax: Axes | None = None) -> Axes:
    """The rows at their first two scores under a fitted PCA, and the columns as arrows of their loadings."""
    xy = drawable(pca.transform(data.X)[:, :2])
    colour = BLUE if data.y is None else by_label(data.y, data.label_name)
    panel = with_stacks(map_panel(xy, colour, names=data.names, title=title, axes=True), len(xy))
    features = data.feature_names or [f"column {k}" for k in range(data.X.shape[1])]
    marks = with_loadings(panel.marks, xy, pca.components_, features)
    return draw(replace(panel, marks=marks, **score_labels(pca.explained_variance_ratio_)), ax)


def rebuilt_images(data: Dataset, ranks: Sequence[int], count: int = 10, *, ax: Axes | None = None) -> Axes:
    """`count` of the data's pictures, and below them the same rebuilt at each of `ranks`."""
    pca, rows = PCA(max(ranks)).fit(data.X), data.sample(count).X
    versions = [rows, *(rebuilt(pca, pca.transform(rows), rank) for rank in ranks)]
    names = ["original", *(f"rank {rank}" for rank in ranks)]
    ax = draw(gallery_panel([data.as_images(version) for version in versions], names=names), ax)
    ax.set_axis_off()
    return ax
