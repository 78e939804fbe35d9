"""PCA's scores, scree plot, variance explained and rebuilt images, which one rank moves together."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from dimwidgets.arrays import Array
from dimwidgets.drawing.colours import RED
from dimwidgets.drawing.marks import Points, Segments
from dimwidgets.drawing.scene import Layout, Panel, Scene
from dimwidgets.methods.base.frames import Frame
from dimwidgets.plots import components
from dimwidgets.plots.maps import drawable
from dimwidgets.plots.stacks import has_stacks
from dimwidgets.records.lens import Lens
from dimwidgets.records.plan import Plan
from dimwidgets.records.ranks import RankFrame, ranks_of
from dimwidgets.records.record import Record, Scores, Shot, joined
from dimwidgets.records.runs import Run

GALLERY = 4  # pictures in a row; there are two rows of originals, each with its rebuilt row
FILM_RANKS = 40
DOT_SIZES = (0.55, 1.75)  # of the usual size, from nothing left out to an average row's all
MOST_THREADS = 400


class PCAPlan(Plan):
    sweeps = True

    def steps(self, run: Run, start: Frame | None, first: int, stop: int) -> Iterator[Frame]:
        pca = run.estimator()
        ranks = ranks_of(self.subject, pca.standardize, pca.whiten)
        return iter([RankFrame(ranks, ranks.rank_for(pca.n_components))])

    def rescales(self, run: Run) -> bool:
        return False  # it is judged by the table that it sees

    def judge(self, frames: Any) -> Iterator[Scores]:
        return ((scores,) for scores in frames[0].ranks.judge(frames[0].iteration))

    def film(self, last: Shot, count: int) -> list[Scene]:
        """A film sweeps the rank, and rests on the one on screen."""
        shown: Any = last.record.frames[0]
        scenes = []
        for rank in sorted({shown.iteration, *shown.ranks.spread(min(count, FILM_RANKS))}):
            frames = (RankFrame(shown.ranks, rank),)
            scene = replace(last, record=Record(self, 0, frames, scores=next(self.judge(frames)))).scene()
            scenes.append(replace(scene, moment=rank, rests=rank == shown.iteration))
        return scenes

    def panels(self, shot: Shot) -> Layout:
        (lens,) = self.lenses(shot)
        ranks, rank, false = lens.frame.ranks, lens.frame.iteration, self._false_pairs(shot)
        scores, has_images = self._scores_map(lens, false), self.subject.data.images is not None
        curves = [components.scree_panel(ranks.shares, rank), components.cumulative_panel(ranks.shares, rank)]
        if false is not None and len(ranks.shares) > 2 and not has_images:
            return [scores, _cloud(lens, false), curves]
        extras = [self._gallery(lens)] if has_images else []
        if self.subject.classes is not None:
            extras.append(components.knn_error_panel(ranks.knn_errors, rank, len(ranks.shares)))
        return [scores, curves, extras] if has_images else [scores, curves + extras]

    def caption(self, shot: Shot) -> str:
        frame: Any = shot.record.frames[0]
        ranks, rank, false = frame.ranks, frame.iteration, self._false_pairs(shot)
        explained = f"rank {rank} of {len(ranks.shares)} explains {1 - frame.loss:.1%} of the variance"
        flaws = "" if false is None else f"{len(false):,} rows have a false nearest neighbour"
        error = f"kNN error {ranks.knn_errors[rank]:.1%}" if rank in ranks.knn_errors else ""
        judged = (
            f"judged on {len(ranks.judged_rows):,} rows" if len(ranks.judged_rows) < len(ranks.scores) else ""
        )
        sizes = "a larger dot has more left out" + ", or more rows" * has_stacks(
            drawable(frame.embedding[:, :2])
        )
        first = joined(explained, sizes, flaws, self.remarks(shot))
        return f"{first}\n{joined(error, self.scores(shot, 0), judged)}"

    def _false_pairs(self, shot: Shot) -> Array | None:
        frame: Any = shot.record.frames[0]
        if not shot.look.false_neighbours:
            return None
        pairs: Array = self.subject.kept(
            (frame.ranks, frame.iteration), lambda: frame.ranks.false_pairs(frame.iteration)
        )
        return pairs

    def _scores_map(self, lens: Lens, false: Array | None) -> Panel:
        ranks, rank, data = lens.frame.ranks, lens.frame.iteration, self.subject.data
        xy = drawable(lens.frame.embedding[:, :2])
        is_judged = lens.look.colour == "faithfulness" or lens.look.focus is not None
        sizes = Points(xy).size * np.interp(np.sqrt(ranks.unexplained(rank)), (0, 1), DOT_SIZES)
        panel = lens.map(xy, ranks.truth if is_judged else None, axes=True, sizes=sizes)
        marks = list(panel.marks)
        if false is not None:
            marks.append(Points(xy[false[:, 0]], 8, hollow=True, colour=RED, label="false nearest neighbour"))
        elif data.feature_names and data.images is None:
            marks = components.with_loadings(marks, xy, ranks.pca.components_[:rank], data.feature_names)
        title = "scores" if rank <= 2 else f"first 2 of {rank} scores"
        title += (", standardised" if ranks.pca.standardize else "") + (
            ", whitened" if ranks.pca.whiten else ""
        )
        return replace(
            panel, marks=marks, title=title, width=1.7, **components.score_labels(ranks.shares[:rank])
        )

    def _gallery(self, lens: Lens) -> Panel:
        """The clicked row comes first, then the lassoed ones, then a fixed few."""
        ranks, data, look = lens.frame.ranks, self.subject.data, lens.look
        clicked = [] if look.focus is None else [look.focus]
        picked = dict.fromkeys([*clicked, *look.selected[: 2 * GALLERY], *data.sample_rows(2 * GALLERY)])
        rows = list(picked)[: 2 * GALLERY]
        versions = [data.X[rows], components.rebuilt(ranks.pca, ranks.scores[rows], lens.frame.iteration)]
        lines = [data.as_images(v[k : k + GALLERY]) for k in range(0, len(rows), GALLERY) for v in versions]
        return replace(components.gallery_panel(lines, "originals over rebuilt"), width=1.1, height=1.4)


def _cloud(lens: Lens, false: Array) -> Panel:
    """The first three scores, where a thread shows how far apart a false pair really is."""
    ranks = lens.frame.ranks
    xyz = ranks.scores[:, :3]
    panel = replace(lens, frame=RankFrame(ranks, 3)).map(xyz, ranks.truth, title="the pairs in 3-D")
    first, second = false[:: 1 + len(false) // MOST_THREADS].T
    threads = Segments(xyz[first], xyz[second], colour=RED, opacity=0.6)
    return replace(panel, marks=[*panel.marks, threads], width=1.7, name="cloud")
