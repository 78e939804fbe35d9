"""PCA with one slider for the rank."""

from dataclasses import replace
from numbers import Integral
from typing import Any, Self

import numpy as np
import pandas as pd

from dimwidgets.arrays import Array
from dimwidgets.drawing.colours import RED
from dimwidgets.drawing.marks import Mark, Points, Segments
from dimwidgets.drawing.scene import Layout, Panel, Scene
from dimwidgets.methods.base.frames import Frame
from dimwidgets.methods.pca import PCA
from dimwidgets.plots import components
from dimwidgets.plots.maps import drawable
from dimwidgets.widgets.core import controls
from dimwidgets.widgets.core.export import FORMATS
from dimwidgets.widgets.explorers import scores
from dimwidgets.widgets.explorers.chooser import DataChooser, take_options
from dimwidgets.widgets.explorers.lens import Lens
from dimwidgets.widgets.explorers.map_view import MapView
from dimwidgets.widgets.explorers.ranks import Ranks
from dimwidgets.widgets.explorers.script import constructor, script

GALLERY = 4  # pictures in a row; there are two rows of originals, each with its rebuilt row
FILM_RANKS = 40
DOT_SIZES = np.linspace(0.55, 1.75, 9)  # of the usual size, from nothing left out to an average row's all
MOST_THREADS = 400


class PCAExplorer(MapView):
    """The rank moves the scores, the scree plot, the variance explained and the rebuilt images together.

    `n_components` is anything that `PCA` takes, such as 0.9, and sets where the slider opens.
    The other arguments are those of `Explorer`; `false_neighbours=True` opens with those marked.
    """

    height = 420
    formats = FORMATS
    most_rows = 20_000

    def __init__(
        self,
        data: Any = "digits",
        y: Any = None,
        *,
        n_components: float | str | None = "auto",
        standardize: bool = False,
        whiten: bool = False,
        point: int | None = None,
        **opening: Any,
    ) -> None:
        super().__init__()
        options = take_options(opening)
        self.chooser = DataChooser(
            self,
            data,
            y,
            accepts=lambda entry: not entry.is_dissimilarity,
            most_rows=self.most_rows,
            **options,
        )
        self._fitted: dict[tuple[bool, bool], Ranks] = {}
        self._check_data()
        self.add("n_components", controls.slider("rank", 1, 1, min(self.data.X.shape)).add_class("dw-long"))
        self.add("standardize", controls.switch("standardise", standardize))
        self.add("whiten", controls.switch("whiten", whiten), "more")
        self.lens = Lens(self, self.chooser)
        self.add("false_neighbours", controls.switch("false neighbours"), "look")
        self.open_with({"n_components": self._opening_rank(n_components)} | opening)
        self.inspect(point)

    # From Python

    @property
    def estimator(self) -> PCA:
        """A new estimator with the present settings."""
        return PCA(self["n_components"], self["standardize"], whiten=self["whiten"])

    @property
    def frame(self) -> Frame:
        """The scores at this rank. Its iteration is the rank, and its loss the share of variance left out."""
        rank = self["n_components"]
        return Frame(rank, self._ranks.scores[:, :rank], float(self._ranks.shares[rank:].sum()))

    def run(self, iterations: int | None = None) -> Self:
        """As in the other explorers; PCA has no iterations, so the count is ignored."""
        return super().run()

    def code(self) -> str:
        """Python for a fresh fit with the present settings. It leaves the scores in `embedding`."""
        line = f"embedding = {constructor(self.estimator)}.fit_transform(data.X)"
        return script(self.chooser.code(), [self.estimator], [line])

    def table(self) -> pd.DataFrame:
        return self.lens.table({"": self.frame.embedding})

    def scene(self) -> Scene:
        return self._judged_scene(self["n_components"])

    def scenes(self, count: int) -> list[Scene]:
        """A film sweeps the rank."""
        ranks = self.run()._ranks.spread(min(count, FILM_RANKS))
        return [replace(self._judged_scene(rank), moment=rank) for rank in ranks]

    # The view's hooks

    def changed(self, name: str) -> None:
        if self.chooser.changed(name):
            self._fitted = {}
            self._check_data()
            self.controls["n_components"].max = min(self.data.X.shape)
            self.lens.follow_data()
        else:
            self.lens.changed(name)

    def _new_scene(self) -> Scene | None:
        """The picture goes at once, and the slower scores follow it."""
        if not self._stale:
            return None
        self._stale = False
        self._ranks.judge_later(self["n_components"], self.refresh)
        return self._scene_at(self["n_components"])

    # The numbers

    @property
    def _ranks(self) -> Ranks:
        key = self["standardize"], self["whiten"]
        if key not in self._fitted:
            self._fitted[key] = Ranks(self.chooser.subject, PCA(None, key[0], whiten=key[1]), self.lens.count)
        return self._fitted[key]

    def _check_data(self) -> None:
        if self.data.is_dissimilarity:
            raise ValueError(
                'PCA needs columns of features. For dissimilarities, use MDSExplorer(stress="classical").'
            )

    def _opening_rank(self, wanted: Any) -> int:
        full = len(self._ranks.shares)  # fits, so that data which PCA refuses is refused here
        if wanted == "auto":
            return min(2, full)
        if isinstance(wanted, Integral) and 1 <= int(wanted) <= full:
            return int(wanted)
        return int(PCA(wanted, self["standardize"]).fit(self.data.X).n_components_)

    # The picture

    def _judged_scene(self, rank: int) -> Scene:
        self._ranks.judge(rank)
        return self._scene_at(rank)

    def _scene_at(self, rank: int) -> Scene:
        with self.lock:
            false = self._ranks.false_pairs(rank) if self["false_neighbours"] else None
            return self._compose(self._layout(rank, false), self._caption(rank, false))

    def _layout(self, rank: int, false: Array | None) -> Layout:
        ranks, scores_map = self._ranks, self._map(rank, false)
        curves = [components.scree_panel(ranks.shares, rank), components.cumulative_panel(ranks.shares, rank)]
        extras = [] if self.data.images is None else [self._gallery(rank)]
        if false is not None and len(ranks.shares) > 2 and not extras:
            return [scores_map, self._cloud(false), curves]
        if ranks.subject.classes is not None:
            extras.append(components.knn_error_panel(ranks.knn_errors, rank, len(ranks.shares)))
        return [scores_map, curves, extras] if self.data.images is not None else [scores_map, curves + extras]

    def _map(self, rank: int, false: Array | None) -> Panel:
        ranks, features = self._ranks, self.data.feature_names
        xy = drawable(ranks.scores[:, : min(rank, 2)])
        is_judged = self["colour"] == "faithfulness" or self.lens.focus is not None
        panel = self.lens.panel(ranks.scores[:, :rank], ranks.truth if is_judged else None, xy=xy, axes=True)
        dots, *marks = panel.marks
        marks[:0] = _sized(dots, ranks.unexplained(rank))
        if false is not None:
            marks.append(Points(xy[false[:, 0]], 8, hollow=True, colour=RED, label="false nearest neighbour"))
        elif features and self.data.images is None:
            marks = components.with_loadings(marks, xy, ranks.pca.components_[:rank], features)
        title = "scores" if rank <= 2 else f"first 2 of {rank} scores"
        labels = components.score_labels(ranks.shares[:rank])
        return replace(panel, marks=marks, title=title, width=1.7, **labels)

    def _cloud(self, false: Array) -> Panel:
        """The first three scores, where a thread shows how far apart a false pair really is."""
        xyz = self._ranks.scores[:, :3]
        panel = self.lens.panel(xyz, None, title="the pairs in 3-D")
        first, second = false[:: 1 + len(false) // MOST_THREADS].T
        threads = Segments(xyz[first], xyz[second], colour=RED, opacity=0.6)
        return replace(panel, marks=[*panel.marks, threads], width=1.7, name="cloud")

    def _gallery(self, rank: int) -> Panel:
        """The clicked row comes first, then the lassoed ones, then a fixed few."""
        ranks, data = self._ranks, self.data
        clicked = [] if self.lens.focus is None else [self.lens.focus]
        picked = dict.fromkeys([*clicked, *self.lens.selected[: 2 * GALLERY], *data.sample_rows(2 * GALLERY)])
        rows = list(picked)[: 2 * GALLERY]
        versions = [data.X[rows], components.rebuilt(ranks.pca, ranks.scores[rows], rank)]
        lines = [data.as_images(v[k : k + GALLERY]) for k in range(0, len(rows), GALLERY) for v in versions]
        return replace(components.gallery_panel(lines, "originals over rebuilt"), width=1.1, height=1.4)

    def _caption(self, rank: int, false: Array | None) -> str:
        ranks = self._ranks
        first = [
            f"rank {rank} of {len(ranks.shares)} explains {ranks.shares[:rank].sum():.1%} of the variance",
            "a larger dot has more left out",
            "" if false is None else f"{len(false):,} rows have a false nearest neighbour",
            self.chooser.note(),
            self.lens.note(),
        ]
        second = [
            f"kNN error {ranks.knn_errors[rank]:.1%}" if rank in ranks.knn_errors else "",
            scores.in_words(ranks.qualities[rank]) if rank in ranks.qualities else "measuring…",
            f"judged on {judged:,} rows" if (judged := len(ranks.judged_rows)) < len(ranks.scores) else "",
        ]
        return "\n".join(" · ".join(filter(None, line)) for line in (first, second))


def _sized(dots: Any, unexplained: Array) -> list[Mark]:
    """The dots in groups of one size each, the largest underneath."""
    steps = np.minimum(np.sqrt(unexplained) * (len(DOT_SIZES) - 1), len(DOT_SIZES) - 1).round().astype(int)
    marks: list[Mark] = []
    for step in np.unique(steps)[::-1]:
        rows = np.flatnonzero(steps == step)
        colour = dots.colour if isinstance(dots.colour, str) else dots.colour.take(rows)
        marks.append(
            replace(dots, xy=dots.xy[rows], rows=rows, size=dots.size * DOT_SIZES[step], colour=colour)
        )
    return marks
