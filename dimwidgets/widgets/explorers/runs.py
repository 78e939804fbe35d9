"""One or several runs as one stream of frames."""

from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from typing import Any

from sklearn.base import clone

from dimwidgets.methods.base.frames import Frame
from dimwidgets.methods.neighbours import Neighbours
from dimwidgets.widgets.explorers.subject import Subject


@dataclass
class Run:
    title: str
    estimator: Any
    subject: Subject

    def steps(self, start: Frame | None, stop: int) -> Iterator[Frame]:
        """An estimator without `steps`, such as PCA, gives one frame."""
        X, y = self.subject.input_for(self.estimator), self.subject.data.y
        if not hasattr(self.estimator, "steps"):
            return (Frame(0, estimator.fit_transform(X, y)) for estimator in [clone(self.estimator)])
        frames: Iterator[Frame] = clone(self.estimator).set_params(max_iter=stop).steps(X, y, start=start)
        return frames

    @property
    def neighbours(self) -> Neighbours | None:
        """The truth that the map is judged by."""
        metric = getattr(self.estimator, "metric", "euclidean")
        return self.subject.neighbours(metric) if self.subject.is_complete else None


class JointFrame(Frame):
    """One frame of each run. Its own embedding and loss are the first run's."""

    def __init__(self, iteration: int, frames: Sequence[Frame]) -> None:
        super().__init__(iteration, frames[0].embedding, lambda: frames[0].loss)
        self.frames = tuple(frames)

    @property
    def nbytes(self) -> int:
        return super().nbytes + sum(frame.nbytes for frame in self.frames)


def parts(frame: Frame) -> tuple[Frame, ...]:
    return frame.frames if isinstance(frame, JointFrame) else (frame,)


def in_step(runs: Sequence[Run], start: Frame | None, stop: int) -> Iterator[Frame]:
    """All runs on one timeline; one that ends early holds its last frame."""
    if len(runs) == 1:
        return runs[0].steps(start, stop)
    if start is None:
        return _zipped([run.steps(None, stop) for run in runs], 0)
    starts = [copy(frame) for frame in parts(start)]
    for frame in starts:
        frame.iteration = start.iteration
    return _zipped([run.steps(frame, stop) for run, frame in zip(runs, starts, strict=True)], start.iteration)


def _zipped(streams: Sequence[Iterator[Frame]], iteration: int) -> Iterator[Frame]:
    frames = [next(stream) for stream in streams]
    while True:
        yield JointFrame(iteration, frames)
        following = [next(stream, frame) for stream, frame in zip(streams, frames, strict=True)]
        if following == frames:
            return
        frames, iteration = following, iteration + 1
