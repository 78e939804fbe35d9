"""Maps that learn from labels, and so are judged on held-out rows: LDA, NCA, and both beside PCA."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from dimwidgets.drawing.scene import Layout, Panel
from dimwidgets.methods.lda import LDA
from dimwidgets.methods.pca import PCA
from dimwidgets.plots.maps import drawable
from dimwidgets.plots.supervised import column_weights, errors_in_words, weights_panel
from dimwidgets.records.lens import Lens
from dimwidgets.records.plan import Plan
from dimwidgets.records.record import Scores, Shot, joined
from dimwidgets.records.runs import Run
from dimwidgets.records.script import Script

LEAST_ERROR_AXIS = 10  # per cent; on a finer axis one row looks like a landslide
RIVALS = {"PCA": PCA(), "LDA": LDA()}


class HeldOut(Plan):
    """The map with the weights of its matrix, and the curves if it has steps."""

    def measure(self, frames: Any) -> Mapping[str, float]:
        own, *_ = [frame.errors for frame in frames]  # all are worked out here, so that drawing need not wait
        return {"loss": frames[0].loss, "training": 100 * own.training, "test": 100 * own.test}

    def judge(self, frames: Any) -> Iterator[Scores]:
        """There are no scores; but the search is done now, so that a first selection need not wait for it."""
        if (truth := self.runs[0].truth) is not None:
            truth.nearest_distinct(self.subject.n_neighbors)
        yield from ()

    def panels(self, shot: Shot) -> Layout:
        (lens,) = self.lenses(shot)
        split = lens.frame.split
        deviations = self.subject.kept(
            ("deviations", lens.run.held_out), lambda: split.training[0].std(axis=0)
        )
        weights = weights_panel(column_weights(lens.frame.components, deviations), self.subject.data)
        picture = replace(self.map(lens), width=1.6 if self.has_timeline else 2)
        if not self.has_timeline:
            return [picture, weights]
        errors = [values[name] for _, values in shot.readings for name in ("training", "test")]
        worst = 1.05 * np.nanmax([LEAST_ERROR_AXIS, *errors])
        curves = shot.trace("training", "test", title="kNN error, %", span=(-0.04 * worst, worst))
        return [picture, weights, [curves, shot.trace("loss")]]

    def map(self, lens: Lens) -> Panel:
        return lens.map(
            drawable(lens.frame.picture), title=": ".join(filter(None, [lens.title, _flaw(lens)]))
        )

    def caption(self, shot: Shot) -> str:
        frame: Any = shot.record.frames[0]
        progress = joined(self.count(shot), f"kNN {errors_in_words(frame.errors)}", shot.loss("loss"))
        return f"{progress}\n{self.remarks(shot)}"

    def remarks(self, shot: Shot, *more: str) -> str:
        split = self._split(shot)
        rows = f"filled: {len(split.train):,} training rows", f"hollow: {len(split.test):,} held-out rows"
        return super().remarks(shot, *rows, *more)

    def table(self, shot: Shot) -> pd.DataFrame:
        table = super().table(shot)
        is_held_out = np.isin(np.arange(len(table)), self._split(shot).test)
        table.insert(len(table.columns), "held out", is_held_out, allow_duplicates=True)
        return table

    def fitting_code(self, script: Script, shot: Shot) -> Iterator[str]:
        split = self._split(shot)
        yield f"train = data.sample_rows({len(split.train)}, seed={split.seed})  # the rest are held out"
        yield "training = data.X[train], data.y[train]"
        for k, run in enumerate(self.runs):
            name = f"{run.name.lower()}_embedding" if k else "embedding"
            yield f"{name} = {script.literal(run.estimator(shot.stop))}.fit(*training).transform(data.X)"

    def _split(self, shot: Shot) -> Any:
        return self.lenses(shot)[0].frame.split


class BesideRivals(HeldOut):
    """PCA, LDA and NCA in a row, each under its test error."""

    def panels(self, shot: Shot) -> Layout:
        return [self.map(lens) for lens in self.in_order(shot)]

    def map(self, lens: Lens) -> Panel:
        error = lens.frame.errors.test
        title = lens.title if np.isnan(error) else f"{lens.title}: test error {error:.1%}"
        return lens.map(drawable(lens.frame.picture), title=title)

    def caption(self, shot: Shot) -> str:
        lenses = self.in_order(shot)
        training = ", ".join(f"{lens.run.name} {lens.frame.errors.training:.1%}" for lens in lenses)
        flaws = (f"{lens.run.name}: {flaw}" for lens in lenses if (flaw := _flaw(lens)))
        return f"{self.count(shot)} · kNN training error: {training}\n{self.remarks(shot, *flaws)}"

    def in_order(self, shot: Shot) -> list[Lens]:
        own, *rivals = self.lenses(shot)
        return [*rivals, own]


def lda_runs(run: Run) -> list[Run]:
    return [_lda(run, run.template.n_components or 2)]


def nca_runs(run: Run) -> list[Run]:
    """A diagonal matrix has no rank to choose."""
    is_diagonal = run.settings.get("diagonal", run.template.diagonal)
    return [replace(run, settings={**run.settings, "n_components": None}) if is_diagonal else run]


def with_rivals(run: Run) -> list[Run]:
    rank = run.settings.get("n_components", run.template.n_components) or run.subject.data.X.shape[1]
    standardize, split = run.settings.get("standardize", run.template.standardize), run.split
    pca, lda = (replace(run, name=name, template=rival, words={}) for name, rival in RIVALS.items())
    pca_settings = {
        "n_components": min(rank, len(split.train) if split else rank),
        "standardize": standardize,
    }
    return [*nca_runs(run), replace(pca, settings=pca_settings), _lda(replace(lda, settings={}), rank)]


def _lda(run: Run, rank: int) -> Run:
    """The means of k classes span only k - 1 directions."""
    classes, columns = run.subject.classes, run.subject.data.X.shape[1]
    most = 1 if classes is None else int(classes.max())
    return replace(run, settings={**run.settings, "n_components": min(rank, columns, most)})


def _flaw(lens: Lens) -> str:
    """How the picture differs from the map."""
    rank: int = lens.frame.embedding.shape[1]
    if rank == 1:
        return "one direction, so heights only spread the dots"
    return f"the widest 2 of {rank} directions" if rank > 3 else ""
