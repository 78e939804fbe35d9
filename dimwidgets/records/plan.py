"""An explorer's setup: its runs, and how they are measured, drawn, tabulated and written as code."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import pandas as pd

from dimwidgets.arrays import Array
from dimwidgets.drawing.scene import Layout, Panel, RowFacts, Selection
from dimwidgets.methods.affinities import Affinities
from dimwidgets.methods.base.doubts import DISTANCES_AS_FEATURES
from dimwidgets.methods.base.frames import Frame
from dimwidgets.methods.fuzzy import FuzzyGraph
from dimwidgets.methods.neighbours import Neighbours
from dimwidgets.methods.tsne import TSNE
from dimwidgets.methods.tsne.descent import ForceFrame
from dimwidgets.methods.tsne.schedule import WARM_UP
from dimwidgets.methods.umap.cross_entropy import UMAPFrame
from dimwidgets.records import fits
from dimwidgets.records.generators import Function, GeneratorFunction
from dimwidgets.records.lens import Lens
from dimwidgets.records.look import find, row_facts
from dimwidgets.records.record import ENDLESS, Frames, Record, Scores, Setup, Shot, joined
from dimwidgets.records.runs import Run, has_steps, in_step
from dimwidgets.records.script import Name, Script
from dimwidgets.records.selection import explain

WORDING = {
    "neighbour_recall": "neighbours kept {:.0%}",
    "trustworthiness": "trustworthiness {:.2f}",
    "distance_correlation": "rank correlation of distances {:.2f}",
    "knn_accuracy": "kNN accuracy {:.0%}",
}
MISREAD = f"{DISTANCES_AS_FEATURES} If it holds distances, give Dataset(X, is_dissimilarity=True)."
NOT_AFRESH = (
    "# The map on screen went on from an earlier one after a change ({}), so this fresh run may end\n"
    "# differently. Restart makes the widget show this run."
)


@dataclass(eq=False)
class Plan(Setup):
    """One map with its side panels. The first run is the one that `view.frame` gives."""

    runs: Sequence[Run]
    words: Mapping[str, str]
    loss: str
    side_panels: Callable[[Lens, str], list[Panel]]
    height: int = Setup.height
    pace: float = Setup.pace
    named: frozenset[str] = frozenset()
    """The controls that every title names. It also names those that have varied along the tape."""
    notes: Sequence[str] = ()
    is_open_ended: bool = False
    sweeps: ClassVar[bool] = False
    """Whether `film` shows a parameter's range, so that there is a film without a timeline."""

    def __post_init__(self) -> None:
        self.subject = self.runs[0].subject
        self.has_timeline = any(has_steps(run.template) for run in self.runs)

    # Making and measuring

    def frames(self, start: Record | None, first: int, stop: int) -> Iterator[tuple[int, Frames]]:
        limit = ENDLESS if self.is_open_ended and start is None else stop
        before: Sequence[Any] = start.frames if start else [None] * len(self.runs)
        if len(self.runs) == 1:
            for frame in self.steps(self.runs[0], before[0], first, limit):
                yield frame.iteration if self.has_timeline else 0, (frame,)
            return
        changed = self._changed(start) if start else self.runs
        streams = []
        for run, frame in zip(self.runs, before, strict=True):
            is_done = run not in changed and (frame.iteration >= stop or not has_steps(run.template))
            streams.append(iter([frame]) if is_done else self._named_steps(run, frame, first, limit))
        yield from in_step(streams, first)

    def steps(self, run: Run, start: Frame | None, first: int, stop: int) -> Iterator[Frame]:
        return run.steps(start, first, stop)

    def _named_steps(self, run: Run, start: Frame | None, first: int, stop: int) -> Iterator[Frame]:
        try:
            yield from self.steps(run, start, first, stop)
        except Exception as error:
            error.add_note(f"This happened in the run {run.name!r}.")
            raise

    def must_settle(self, start: Record) -> bool:
        return any(has_steps(run.template) for run in self._changed(start))

    def measure(self, frames: Frames) -> Mapping[str, float]:
        return {self.loss: frames[0].loss, **self.exaggerations(frames)}

    def exaggerations(self, frames: Frames) -> dict[str, float]:
        return {f"exaggeration {k}": getattr(frame, "exaggeration", 0) for k, frame in enumerate(frames)}

    def judge(self, frames: Frames) -> Iterator[Scores]:
        yield tuple(run.scores(frame) for run, frame in zip(self.runs, frames, strict=True))

    def _changed(self, start: Any) -> list[Run]:
        return [run for run, old in zip(self.runs, start.setup.runs, strict=True) if run.key != old.key]

    # Drawing

    def lenses(self, shot: Shot) -> list[Lens]:
        runs = zip(self.runs, shot.record.frames, strict=True)
        return [Lens(shot, run, frame, self.named | shot.varied) for run, frame in runs]

    def in_order(self, shot: Shot) -> list[Lens]:
        """As on screen."""
        return self.lenses(shot)

    def panels(self, shot: Shot) -> Layout:
        (lens,) = self.lenses(shot)
        side = self.side_panels(lens, self.loss)
        return [replace(self.map(lens), width=1.7), side] if side else [self.map(lens)]

    def map(self, lens: Lens) -> Panel:
        return lens.map(axes=isinstance(lens.run.template, GeneratorFunction))

    def caption(self, shot: Shot) -> str:
        progress = joined(self.count(shot), shot.loss(self.loss), self.cap(shot, 0))
        return "\n".join(filter(None, [joined(progress, self.scores(shot, 0)), self.remarks(shot)]))

    def count(self, shot: Shot) -> str:
        change = shot.record.change
        since = f", re-formed since {change.iteration}" if change and shot.record.made_at is None else ""
        return shot.count() + since if self.has_timeline else ""

    def scores(self, shot: Shot, index: int) -> str:
        if (scores := shot.record.scores) is None:
            return "measuring…" if shot.record.iteration == shot.end else ""
        run, found = self.runs[index], scores[index]
        text = joined(*(wording.format(found[name]) for name, wording in WORDING.items() if name in found))
        if "knn_accuracy" in found and fits.needs_labels(run.template):
            text += " (it saw the labels)"
        return joined(text, "judged by the columns as given" if found and self.rescales(run) else "")

    def rescales(self, run: Run) -> bool:
        """Whether the run sees other distances than those by which it is judged."""
        standardizes = run.settings.get("standardize", getattr(run.template, "standardize", False))
        return bool(standardizes) or fits.last_step(run.template) is not run.template

    def remarks(self, shot: Shot, *more: str) -> str:
        """What the map is of, and what is picked out in it."""
        subject, look = self.subject, shot.look
        frames = list(zip(self.runs, shot.record.frames, strict=True))
        return joined(
            subject.data.title if subject.data.title != "data" else "",
            *subject.notes,
            *more,
            *self.notes,
            f"{look.selected.size:,} selected" if look.selected.size else "",
            f"{find(subject, look.search).size:,} found" if look.search.strip() else "",
            *(
                f"{run.name} turned to face as before"
                for run, f in frames
                if getattr(f, "turn", None) is not None
            ),
            MISREAD if any(run.misreads_distances for run in self.runs) else "",
            *(
                f"{run.name} warns: {text}"
                for run, frame in frames
                for text in frame.warned
                if not text.startswith(DISTANCES_AS_FEATURES)
            ),
        )

    def facts(self, shot: Shot) -> RowFacts:
        return row_facts(self.subject, shot.look)

    def selection(self, shot: Shot) -> Selection | None:
        is_asked = shot.look.selected.size or shot.look.pinned.size
        return explain(self.subject, self.truth(shot), shot.look) if is_asked else None

    def truth(self, shot: Shot) -> Neighbours | None:
        """The neighbours in the data, as the first map sees them."""
        return self.runs[0].truth

    def cap(self, shot: Shot, index: int) -> str:
        """Settings that the method held lower than its control says, which could otherwise mislead."""
        run, now = self.runs[index], shot.record.iteration
        given = getattr(run.template, "early_exaggeration", 0)
        asked = run.settings.get("early_exaggeration", 0 if given == TSNE().early_exaggeration else given)
        used = max((values[f"exaggeration {index}"] for at, values in shot.readings if at <= now), default=0)
        is_held = now > WARM_UP and 0 < used < 0.95 * asked
        return joined(
            is_held * f"exaggeration held to {used:.2g}", _held_by_copies(run, shot.record.frames[index])
        )

    # Taking it away

    def coordinates(self, shot: Shot) -> dict[str, Array]:
        """Each axis of every map."""
        columns: dict[str, Array] = {}
        for lens in self.in_order(shot):
            frame, prefix = lens.frame, f"{lens.run.name} " if len(self.runs) > 1 else ""
            count = frame.embedding.shape[1]
            axes = "xyz" if count <= 3 else [f"axis {k + 1}" for k in range(count)]
            columns |= {
                f"{prefix}{axis}": values for axis, values in zip(axes, frame.embedding.T, strict=False)
            }
        return columns

    def table(self, shot: Shot) -> pd.DataFrame:
        """Each row's position, name, coordinates in every map, and label."""
        data = self.subject.data
        columns: dict[str, Any] = {"row": self.subject.rows, "name": data.names, **self.coordinates(shot)}
        columns["label" if data.label_name in columns else data.label_name] = data.y
        for name in data.report.identifiers if data.report else ():
            columns[f"{name} (yours)" if name in columns else name] = data.extras[name]
        return pd.DataFrame({name: values for name, values in columns.items() if values is not None})

    def code(self, shot: Shot) -> str:
        script, record = Script(), shot.record
        lines = [self.subject.code, *self.fitting_code(script, shot)]
        if record.change and self.has_timeline:
            lines.append(NOT_AFRESH.format(" ".join(record.change.text.split())))
        elif (record.made_at or record.iteration) < shot.end:
            lines.append("# This gives the end of the run; the screen shows an earlier iteration.")
        return script.text(lines)

    def fitting_code(self, script: Script, shot: Shot) -> Iterator[str]:
        for k, (run, frame) in enumerate(zip(self.runs, shot.record.frames, strict=True)):
            name = f"embedding_{k + 1}" if k else "embedding"
            if isinstance(run.template, fits.Finished):
                given = sum(isinstance(other.template, fits.Finished) for other in self.runs[: k + 1])
                is_cut = len(run.template.embedding) > self.subject.n_rows
                remark = "the finished map that you gave" + (
                    "; the screen leaves out the rows that data lacks" if is_cut else ""
                )
                yield f"{name} = {f'Z_{given}' if given > 1 else 'Z'}  # {remark}"
            elif not run.null:
                rows = "data.graph" if self.subject.data.is_graph else "data.X"
                yield f"{name} = {_fitting(script, run.estimator(shot.stop), shot.stop, rows)}"
            if (turn := getattr(frame, "turn", None)) is not None:
                part = f"{name}[:, :{len(turn)}]"
                yield f"{part} = {part} @ {turn.tolist()}  # turned to face as on screen"


def _held_by_copies(run: Run, frame: Frame) -> str:
    source: Affinities | FuzzyGraph
    if isinstance(frame, ForceFrame):
        name, words, source = "perplexity", "perplexity", frame.objective.affinities
    elif isinstance(frame, UMAPFrame):
        name, words, source = "n_neighbors", "neighbours", frame.objective.graph
    else:
        return ""
    asked, used = run.settings.get(name, getattr(run.template, name, None)), getattr(source, name)
    is_held = asked is not None and used < 0.95 * asked
    return f"{words} held to {used:.3g}, as only {len(source.copies):,} rows differ" if is_held else ""


def _fitting(script: Script, estimator: Any, stop: int, X: str) -> str:
    if isinstance(estimator, Function):
        rows = Name("X" if isinstance(estimator, GeneratorFunction) else f"{X}.copy()")
        call = script.call(script.literal(estimator.function), rows, **estimator.keywords)
        if not isinstance(estimator, GeneratorFunction):
            return call
        player = script.imported("dimwidgets.widgets", "Player")
        return f"{player}(lambda X: {call}, data, max_iter={stop}).run().frame.embedding"
    arguments = f"{X}, data.y" if fits.needs_labels(estimator) else X
    if hasattr(estimator, "fit_transform"):
        return f"{script.literal(estimator)}.fit_transform({arguments})"
    fitted = f"{script.literal(estimator)}.fit({arguments})"
    return f"{fitted}.transform({X})" if hasattr(estimator, "transform") else fitted
