"""A run is one method with its settings on one set of rows; several play in step."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from sklearn.base import clone

from dimwidgets import quality
from dimwidgets.holdout import Split
from dimwidgets.methods.base.doubts import reads_distances_as_features
from dimwidgets.methods.base.frames import Frame, Iterative
from dimwidgets.methods.base.metrics import METRICS, SYNONYMS
from dimwidgets.methods.mds import MDS
from dimwidgets.methods.mds.pairs import Pairs
from dimwidgets.methods.neighbours import Neighbours
from dimwidgets.methods.tsne.neighbour_embedding import NeighbourEmbedding
from dimwidgets.methods.umap.estimator import UMAP
from dimwidgets.records import fits
from dimwidgets.records.generators import Function, as_frames, renumbered
from dimwidgets.records.projection import Projection
from dimwidgets.records.record import Frames
from dimwidgets.records.subject import Subject

FEWEST_SCORED_ROWS = 5


def has_steps(estimator: Any) -> bool:
    return callable(getattr(estimator, "steps", None))  # a pipeline's `steps` is a list


@dataclass(frozen=True, eq=False)
class Run:
    name: str
    template: Any
    """The estimator as it was given, which is never fitted or altered."""
    settings: Mapping[str, Any]
    subject: Subject
    words: Mapping[str, str] = field(default_factory=dict)
    """Its controls' settings in words."""
    held_out: tuple[float, int] | None = None
    """The share of the rows that it may not learn from, and the seed that picks them."""
    null: tuple[str, str] | None = None
    """The data without clusters that it is fitted to instead: its name, and the metric that it imitates."""

    @property
    def key(self) -> tuple[Any, ...]:
        """Equal for two runs on one subject that give the same frames."""
        return id(self.template), repr(self.settings), self.held_out

    @property
    def rows(self) -> Subject:
        """What it is fitted to."""
        return self.subject.null(*self.null) if self.null else self.subject

    def estimator(self, stop: int | None = None) -> Any:
        """A new estimator with these settings, which ends at iteration `stop` if it has steps."""
        settings, known = dict(self.settings), fits.parameters_of(self.template)
        if stop is not None and has_steps(self.template) and "max_iter" in known:
            settings["max_iter"] = stop
        if self.subject.data.is_dissimilarity and not isinstance(self.template, Function | fits.Finished):
            if "metric" in known:
                settings["metric"] = "precomputed"
            elif not any(isinstance(value, str) and value == "precomputed" for value in known.values()):
                raise ValueError(
                    f"{self.name} needs columns of features. For dissimilarities, use MDSExplorer."
                )
        estimator = clone(self.template, safe=False)
        return estimator.set_params(**settings) if settings else estimator

    @property
    def split(self) -> Split | None:
        if (held_out := self.held_out) is None:
            return None
        return self.subject.kept(("split", held_out), lambda: Split(self.subject.data, *held_out))

    @property
    def metric(self) -> str:
        """Another library's name for a metric may mean nothing here, or depend on a power `p`."""
        known = fits.parameters_of(self.template) | dict(self.settings)
        metric = {"l1": "manhattan"}.get(name := str(known.get("metric")), name)
        metric = (
            {1: "manhattan", np.inf: "chebyshev"}.get(known.get("p", 2), metric)
            if metric == "minkowski"
            else metric
        )
        return SYNONYMS.get(metric, metric if metric in METRICS else "euclidean")

    @property
    def truth(self) -> Neighbours | None:
        """The neighbours that the map is judged by."""
        return self.rows.neighbours(self.metric) if self.rows.is_complete else None

    def scores(self, frame: Frame) -> dict[str, float]:
        if (truth := self.truth) is None or self.rows.n_rows < FEWEST_SCORED_ROWS:
            return {}
        return quality.scores(truth, fits.drawn(frame.embedding), self.rows.classes, self.rows.n_neighbors)

    @property
    def misreads_distances(self) -> bool:
        data, key = self.subject.data, ("misread", id(self.template))
        return not data.is_dissimilarity and self.subject.kept(
            key, lambda: reads_distances_as_features(self.template, data.X)
        )

    def steps(self, start: Any, first: int, stop: int) -> Iterator[Frame]:
        """The frames up to `stop`, on from `start` as iteration `first`. Ours check their input at once."""
        if not has_steps(self.template):
            fitted = self.subject.kept(self.key, self._fit)
            return iter(
                [fitted.facing(start.embedding) if start and isinstance(fitted, fits.Fit) else fitted]
            )
        estimator, data = self.estimator(stop), self.rows.data
        resumed = {} if start is None else {"start": renumbered(getattr(start, "fitted", start), first)}
        if (split := self.split) is not None:
            return _projected(estimator.steps(*split.training, **resumed), split, start)
        if not isinstance(estimator, Iterative):
            return as_frames(estimator.steps(data.X.copy(), data.y, **resumed), first, len(data.X))
        return estimator.steps(self._prepared(estimator), data.y, **resumed)

    def _fit(self) -> Frame:
        estimator, data = self.estimator(), self.subject.data
        if isinstance(estimator, fits.Finished):
            return fits.Fit(self.subject.pick(estimator.embedding))
        if (split := self.split) is not None:
            return Projection(estimator.fit(*split.training), split)
        return fits.fit(estimator, self.subject.given, data.y)

    def _prepared(self, estimator: Any) -> Any:
        """The data in a form that remembers its distances, so that a slider does not repeat the search."""
        rows = self.rows
        if isinstance(estimator, MDS):
            return rows.kept(("pairs", estimator.metric), lambda: Pairs(rows.data.X, estimator.metric))
        return (
            rows.neighbours(estimator.metric)
            if isinstance(estimator, NeighbourEmbedding | UMAP)
            else rows.data.X
        )


def _projected(frames: Iterator[Frame], split: Split, before: Projection | None) -> Iterator[Frame]:
    for frame in frames:
        yield (before := Projection(frame, split, before.picture if before else None))


def in_step(streams: Sequence[Iterator[Frame]], first: int) -> Iterator[tuple[int, Frames]]:
    """Several runs on one timeline, which begins at `first`. Each keeps a frame until its next one is due."""
    frames, iteration = [next(stream, None) for stream in streams], first
    coming: list[Frame | None] = [None] * len(streams)
    while all(frames):
        yield iteration, tuple(filter(None, frames))
        coming = [frame or next(stream, None) for frame, stream in zip(coming, streams, strict=True)]
        if not any(coming):
            return
        iteration = min(frame.iteration for frame in coming if frame)
        for k, frame in enumerate(coming):
            if frame and frame.iteration == iteration:
                frames[k], coming[k] = frame, None
