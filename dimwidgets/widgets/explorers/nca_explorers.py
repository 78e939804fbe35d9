"""NCA as it learns, alone or beside PCA and LDA, always judged on held-out rows."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from dimwidgets.datasets import Entry
from dimwidgets.drawing.scene import Layout, Panel
from dimwidgets.holdout import Split
from dimwidgets.methods.lda import LDA
from dimwidgets.methods.nca.estimator import INITS, NCA
from dimwidgets.methods.nca_scores import OBJECTIVES
from dimwidgets.methods.pca import PCA
from dimwidgets.plots.maps import drawable
from dimwidgets.plots.supervised import column_weights, errors_in_words, weights_panel, with_hollow_test_rows
from dimwidgets.widgets.core import controls
from dimwidgets.widgets.core.controls import Control
from dimwidgets.widgets.explorers.explorer import Explorer
from dimwidgets.widgets.explorers.script import constructor, script
from dimwidgets.widgets.explorers.split_frames import Projection, SplitFrame, split_frames
from dimwidgets.widgets.timeline.playback import Playback
from dimwidgets.widgets.timeline.tape import Gauges

PENALTIES = (0, 0.0001, 0.001, 0.01, 0.1)
LEAST_ERROR_AXIS = 10  # per cent; on a finer axis one row looks like a landslide


def _penalty(value: Any) -> Control:
    return controls.stops("penalty", value, ["auto", *sorted({value, *PENALTIES} - {"auto"})])


class NCAExplorer(Explorer):
    """NCA, live, with the weights of A and kNN's training and test error.

    The share `held_out` of the rows is kept from NCA and drawn hollow; a new seed draws a new split.
    `frame.embedding` holds every row, `frame.components` is A, and `frame.errors` has the errors.
    The other arguments are those of `Explorer`.
    """

    method = NCA
    shown: ClassVar[tuple[str, ...]] = ("n_components", "objective", "init", "standardize", "max_iter")
    folded: ClassVar[tuple[str, ...]] = ("diagonal", "penalty")
    own_controls: ClassVar[Mapping[str, Any]] = {
        "n_components": lambda rank: controls.slider("rank", rank, 1, rank),
        "objective": partial(controls.choice, "objective", options=OBJECTIVES),
        "init": partial(controls.choice, "start", options=INITS),
        "standardize": partial(controls.switch, "standardise"),
        "diagonal": partial(controls.switch, "diagonal A"),
        "penalty": _penalty,
    }
    pace = 20.0
    most_rows = 5000

    def __init__(self, data: Any = "wine", y: Any = None, *, held_out: float = 0.5, **options: Any) -> None:
        super().__init__(data, y, held_out=held_out, **options)

    @staticmethod
    def accepts(entry: Entry) -> bool:
        return entry.has_classes and not entry.is_dissimilarity

    @property
    def split(self) -> Split:
        """The rows that NCA learns from, and those that it is tested on."""
        return Split(self.data, self["held_out"], self.seed)

    @property
    def estimator(self) -> Any:
        nca = super().estimator
        return nca.set_params(n_components=None) if nca.diagonal else nca

    def rivals(self) -> dict[str, Any]:
        """Other projections to fit to the same training rows."""
        return {}

    def code(self) -> str:
        """Python for a fresh run with the present settings and split. It leaves the map in `embedding`."""
        methods = {f"{name.lower()}_embedding": rival for name, rival in self.rivals().items()}
        return split_code(self.chooser.code(), self.split, methods | {"embedding": self.estimator})

    def table(self) -> pd.DataFrame:
        return marked(super().table(), self.split)

    def steps(self, start: Any, stop: int) -> Iterator[SplitFrame]:
        split, self._runs = self.split, self.runs()
        X, y = split.training
        self._deviations = X.std(axis=0)
        frames = self.estimator.set_params(max_iter=stop).steps(X, y, start=start and start.fitted)
        return split_frames(frames, split, self.rivals(), start)

    def gauges(self) -> Gauges:
        return Gauges(_readings)

    def panels_at(self, frame: Any) -> Layout:
        weights = weights_panel(column_weights(frame.components, self._deviations), self.data)
        errors = self.trace(frame, "training", "test", title="kNN error, %")
        worst = max(errors.bounds()[2][1], LEAST_ERROR_AXIS)
        errors = replace(errors, ylim=(-0.04 * worst, worst))
        rank = frame.embedding.shape[1]
        title = f"the widest 2 of {rank} directions" if rank > 3 else ""
        return [replace(self._map(frame.own, title), width=1.6), weights, [errors, self.trace(frame)]]

    def caption_at(self, frame: Any) -> str:
        return f"{errors_in_words(frame.errors)} · loss {frame.loss:.4g}\n{self._notes(frame.own.split)}"

    def changed(self, name: str) -> None:
        if name in ("held_out", "standardize", "diagonal"):  # these shape the start
            self.restart()
        else:
            super().changed(name)

    def restart(self) -> None:
        with self.adjusting():
            rank = self.controls["n_components"]
            rank.max, rank.disabled = self.data.X.shape[1], self.estimator.diagonal
        super().restart()

    def reseed(self) -> None:
        """A new split, from the same kind of start."""
        Playback.reseed(self)

    def _add_parameters(self, opening: dict[str, Any], unfold: Sequence[str]) -> None:
        columns, init = self.data.X.shape[1], opening.get("init", "auto")
        rank = opening.get("n_components", min(2, columns) if np.ndim(init) < 2 else len(init))
        opening["n_components"] = columns if rank is None else rank
        held_out = opening.pop("held_out")
        trial = NCA(**{name: opening[name] for name in NCA().get_params() if name in opening})
        # A wrong argument is refused in the estimator's words, before a control is made for it.
        trial.set_params(n_components=None if trial.diagonal else trial.n_components)
        trial.steps(*Split(self.data, held_out, self.seed).training)
        super()._add_parameters(opening, unfold)
        self.remove("check")  # the held-out rows answer that question
        share = controls.slider("held out", float(held_out), 0.0, 0.9, 0.05)
        share.readout_format = ".0%"
        self.add("held_out", share, "main" if "held_out" in unfold else "more")

    def _map(self, projection: Projection, title: str) -> Panel:
        xy = drawable(projection.picture)
        panel = self.lens.panel(projection.embedding, self._runs[0].neighbours, xy=xy, title=title)
        return with_hollow_test_rows(panel, projection.split)

    def _notes(self, split: Split) -> str:
        return " · ".join(filter(None, [split_in_words(split), self.chooser.note(), self.lens.note()]))


class LinearCompare(NCAExplorer):
    """PCA, LDA and NCA side by side, fitted to the same rows and tested on the others.

    "standardise" applies to PCA and NCA; LDA does not depend on units. LDA has at most one direction fewer
    than there are classes, so two classes give a strip. The arguments are those of `NCAExplorer`.
    """

    shown = ("standardize",)
    folded = ("n_components", "objective", "init", "penalty", "max_iter")
    height = 310

    def rivals(self) -> dict[str, Any]:
        rank, (_, y) = self["n_components"], self.split.training
        return {
            "PCA": PCA(min(rank, len(y)), standardize=self["standardize"]),
            "LDA": LDA(min(rank, len(pd.unique(y)) - 1)),
        }

    def projections(self, frame: Any = None) -> dict[str, Projection]:
        """Each method's `embedding` and `errors`, by default as on screen."""
        frame = frame or self._wait(int(self._position))
        return {**frame.rivals, "NCA": frame.own}

    def table(self) -> pd.DataFrame:
        maps = {f"{name} ": found.embedding for name, found in self.projections().items()}
        return marked(self.lens.table(maps), self.split)

    def panels_at(self, frame: Any) -> Layout:
        return [self._map(found, _title(name, found)) for name, found in self.projections(frame).items()]

    def caption_at(self, frame: Any) -> str:
        maps = self.projections(frame)
        training = ", ".join(f"{name} {found.errors.training:.1%}" for name, found in maps.items())
        notes = [self._notes(frame.own.split)]
        for name, found in maps.items():
            if (rank := found.embedding.shape[1]) == 1:
                notes.append(f"{name} has one direction: heights only spread the dots")
            elif rank > 3:
                notes.append(f"{name}: the widest 2 of {rank} directions")
        return f"kNN training error: {training}\n{' · '.join(notes)}"


def split_in_words(split: Split) -> str:
    return f"filled: {len(split.train):,} training rows · hollow: {len(split.test):,} held-out rows"


def split_code(data: str, split: Split, methods: Mapping[str, Any]) -> str:
    """Python that fits each method to the training rows, and leaves its map of all rows under its key."""
    lines = [
        f"train = data.sample_rows({len(split.train)}, seed={split.seed})  # the rest are held out",
        "training = data.X[train], data.y[train]",
        *(f"{name} = {constructor(m)}.fit(*training).transform(data.X)" for name, m in methods.items()),
    ]
    return script(data, list(methods.values()), lines)


def marked(table: pd.DataFrame, split: Split) -> pd.DataFrame:
    is_held_out = np.isin(np.arange(len(table)), split.test)
    table.insert(len(table.columns), "held out", is_held_out, allow_duplicates=True)
    return table


def _readings(frame: Any) -> dict[str, float]:
    for rival in frame.rivals.values():
        _ = rival.errors  # worked out here, so that drawing does not wait for it
    return {"loss": frame.loss, "training": 100 * frame.errors.training, "test": 100 * frame.errors.test}


def _title(name: str, projection: Projection) -> str:
    error = projection.errors.test
    return name if np.isnan(error) else f"{name}: test error {error:.1%}"
