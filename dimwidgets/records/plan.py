"""An explorer's setup: its runs, and how they are measured, drawn, tabulated and written as code."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import pandas as pd

from dimwidgets.drawing.scene import Layout, Panel, RowFacts
from dimwidgets.methods.base.frames import Frame
from dimwidgets.records import fits
from dimwidgets.records.generators import Function, Generator
from dimwidgets.records.lens import Lens
from dimwidgets.records.look import find, row_facts
from dimwidgets.records.record import ENDLESS, Frames, Record, Scores, Setup, Shot, joined
from dimwidgets.records.runs import Run, has_steps, in_step
from dimwidgets.records.script import Name, Script

WORDING = {
    "neighbour_recall": "neighbours kept {:.0%}",
    "trustworthiness": "trustworthiness {:.2f}",
    "distance_correlation": "rank correlation of distances {:.2f}",
    "knn_accuracy": "kNN accuracy {:.0%}",
}
NOT_AFRESH = (
    "# The map on screen went on from an earlier one after a change ({}), so this fresh run ends\n"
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
        """A run that is finished, and whose settings have not changed, keeps its map."""
        before: Sequence[Any] = start.frames if start else [None] * len(self.runs)
        changed = self._changed(start) if start else self.runs
        streams = [
            iter([frame])
            if run not in changed
            and (frame.iteration >= stop or not has_steps(run.template))
            and len(before) > 1
            else self.steps(run, frame, first, ENDLESS if self.is_open_ended and not start else stop)
            for run, frame in zip(self.runs, before, strict=True)
        ]
        yield from in_step(streams, first)

    def steps(self, run: Run, start: Frame | None, first: int, stop: int) -> Iterator[Frame]:
        return run.steps(start, first, stop)

    def must_settle(self, start: Record) -> bool:
        return any(has_steps(run.template) for run in self._changed(start))

    def measure(self, frames: Frames) -> Mapping[str, float]:
        return {self.loss: frames[0].loss, "exaggeration": getattr(frames[0], "exaggeration", 0)}

    def judge(self, frames: Frames) -> Iterator[Scores]:
        yield tuple(run.scores(frame) for run, frame in zip(self.runs, frames, strict=True))

    def _changed(self, start: Any) -> list[Run]:
        return [run for run, old in zip(self.runs, start.setup.runs, strict=True) if run.key != old.key]

    # Drawing

    def lenses(self, shot: Shot) -> list[Lens]:
        runs = zip(self.runs, shot.record.frames, strict=True)
        return [Lens(shot, run, frame, self.named | shot.varied) for run, frame in runs]

    def panels(self, shot: Shot) -> Layout:
        (lens,) = self.lenses(shot)
        side = self.side_panels(lens, self.loss)
        return [replace(self.map(lens), width=1.7), side] if side else [self.map(lens)]

    def map(self, lens: Lens) -> Panel:
        return lens.map(axes=isinstance(lens.run.template, Generator))

    def caption(self, shot: Shot) -> str:
        progress = joined(self.count(shot), shot.loss(self.loss), self._exaggeration(shot))
        return "\n".join(filter(None, [joined(progress, self.scores(shot, 0)), self.remarks(shot)]))

    def count(self, shot: Shot) -> str:
        change = shot.record.change
        since = f", re-formed since {change.iteration}" if change and shot.record.made_at is None else ""
        return (shot.count() + since) * self.has_timeline

    def scores(self, shot: Shot, index: int) -> str:
        if (scores := shot.record.scores) is None:
            return "measuring…" * (shot.record.iteration == shot.end)
        run, found = self.runs[index], scores[index]
        text = joined(*(wording.format(found[name]) for name, wording in WORDING.items() if name in found))
        return text + " (it saw the labels)" * ("knn_accuracy" in found and fits.needs_labels(run.template))

    def remarks(self, shot: Shot, *more: str) -> str:
        """What the map is of, and what is picked out in it."""
        subject, look = self.subject, shot.look
        selected = f"{look.selected.size:,} selected" * bool(look.selected.size)
        found = f"{find(subject, look.search).size:,} found" * bool(look.search.strip())
        title = subject.data.title * (subject.data.title != "data")
        frames = zip(self.runs, shot.record.frames, strict=True)
        warned = (
            f"{run.name} warns: {text}" for run, frame in frames for text in getattr(frame, "warned", ())
        )
        return joined(title, *subject.notes, *more, *self.notes, selected, found, *warned)

    def facts(self, shot: Shot) -> RowFacts:
        return row_facts(self.subject, shot.look)

    def _exaggeration(self, shot: Shot) -> str:
        """SNE and t-SNE cap the factor where it would crush the map, so the slider alone could mislead."""
        asked = self.runs[0].settings.get("early_exaggeration", 0)
        used = max(
            (values["exaggeration"] for at, values in shot.readings if at <= shot.record.iteration), default=0
        )
        return f"exaggeration held to {used:.2g}" * (shot.record.iteration > 20 and 0 < used < 0.95 * asked)

    # Taking it away

    def table(self, shot: Shot) -> pd.DataFrame:
        """Each row's position, name, coordinates in every map, and label."""
        data = self.subject.data
        columns: dict[str, Any] = {"row": self.subject.rows, "name": data.names}
        for run, frame in zip(self.runs, shot.record.frames, strict=True):
            prefix, count = f"{run.name} " * (len(self.runs) > 1), frame.embedding.shape[1]
            axes = "xyz" if count <= 3 else [f"axis {k + 1}" for k in range(count)]
            columns |= {
                f"{prefix}{axis}": values for axis, values in zip(axes, frame.embedding.T, strict=False)
            }
        columns["label" if data.label_name in columns else data.label_name] = data.y
        return pd.DataFrame({name: values for name, values in columns.items() if values is not None})

    def code(self, shot: Shot) -> str:
        script, record = Script(), shot.record
        lines = [self.subject.code, *self.fitting_code(script, shot)]
        if record.change and self.has_timeline:
            lines.append(NOT_AFRESH.format(" ".join(record.change.text.split())))
        elif (shown := record.made_at or record.iteration) < shot.end and not shot.is_passing:
            lines.append(f"# This is the whole run; the screen shows only its first {shown} iterations.")
        return script.text(lines)

    def fitting_code(self, script: Script, shot: Shot) -> Iterator[str]:
        for k, (run, frame) in enumerate(zip(self.runs, shot.record.frames, strict=True)):
            name = f"embedding_{k + 1}" if k else "embedding"
            if not run.is_shuffled:
                yield f"{name} = {_fitting(script, run.estimator(shot.stop), shot.stop)}"
            if (turn := getattr(frame, "turn", None)) is not None:
                part = f"{name}[:, :{len(turn)}]"
                yield f"{part} = {part} @ {turn.tolist()}  # turned to face as on screen"


def _fitting(script: Script, estimator: Any, stop: int) -> str:
    if isinstance(estimator, fits.Finished):
        return "Z  # the finished map that you gave, at the rows of data"
    if isinstance(estimator, Function):
        rows = Name("X" if isinstance(estimator, Generator) else "data.X.copy()")
        call = script.call(script.literal(estimator.function), rows, **estimator.keywords)
        if not isinstance(estimator, Generator):
            return call
        player = script.imported("dimwidgets.widgets", "Player")
        return f"{player}(lambda X: {call}, data, max_iter={stop}).run().frame.embedding"
    arguments = "data.X, data.y" if fits.needs_labels(estimator) else "data.X"
    return f"{script.literal(estimator)}.{fits.fitting_call(estimator)}({arguments})"
