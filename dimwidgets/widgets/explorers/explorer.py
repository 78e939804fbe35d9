"""The one explorer: it turns the values of its controls into a plan, and plays that."""

from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import replace
from numbers import Integral
from pathlib import PurePath
from typing import Any, ClassVar

import pandas as pd

from dimwidgets.datasets import Dataset
from dimwidgets.drawing.scene import Scene
from dimwidgets.methods.base.frames import Frame
from dimwidgets.records import seeds
from dimwidgets.records.abreast_plan import Abreast
from dimwidgets.records.fits import Finished, in_order_of
from dimwidgets.records.look import Look
from dimwidgets.records.plan import Plan
from dimwidgets.records.runs import Run
from dimwidgets.records.subject import with_columns
from dimwidgets.widgets.core import controls
from dimwidgets.widgets.core.board import Shelf
from dimwidgets.widgets.core.view import Pointer
from dimwidgets.widgets.explorers import looks
from dimwidgets.widgets.explorers.chooser import DataChooser
from dimwidgets.widgets.explorers.description import Description
from dimwidgets.widgets.explorers.dials import Dials
from dimwidgets.widgets.explorers.entrant import Entrant, entrant_for
from dimwidgets.widgets.explorers.methods import is_ours
from dimwidgets.widgets.explorers.selecting import Selecting

LOOKS = ("colour", "show", "search", "false_neighbours")


class Explorer(Selecting):
    """Any method on any data, with inspection, a lasso, quality scores and exports.

    >>> Explorer("swiss_roll", method=Isomap(), n_neighbors=(2, 50))

    Parameters
    ----------
    data, y, label
        A data set's name, a path, a Dataset, a DataFrame with the name of its `label` column, or X with `y`.
    method
        An estimator or pipeline from any library, the name of one of ours, a function of X that yields
        or returns maps, or a finished map.
    settings, choices
        The opening values of a generated data set's sliders; the names of the data sets to offer.
    unfold
        Folded parameters to show from the start.
    point
        A row to inspect from the start, as if it had been clicked.
    **opening
        The method's parameters: a value sets one, and (low, high) or a list makes a control for it.
        Also the opening values of other controls, such as `colour` and `show`.
    """

    method: ClassVar[Any] = "t-SNE"
    default_data: ClassVar[str] = "digits"
    most_rows: ClassVar[int] = 20_000

    def __init__(
        self,
        data: Any = None,
        y: Any = None,
        *,
        unfold: Sequence[str] = (),
        point: int | None = None,
        **opening: Any,
    ) -> None:
        self.description, entrants, listed = self._line_up(opening, data)
        seed = opening.pop("random_state") if isinstance(opening.get("random_state"), Integral) else None
        if seed is not None and len(entrants) == 1:  # it replaces the estimator's own
            entrants = [entrants[0].given({"random_state": None})]
        source: dict[str, Any] = {
            name: opening.pop(name) for name in ("label", "settings", "choices", "origin") if name in opening
        }
        self._dials = Dials(
            entrants, {**listed, **{name: "main" for name in listed if name in unfold}}, opening
        )
        self.has_timeline, self.height = self._dials.has_timeline, self.description.height
        is_filmed = self.has_timeline or self.description.plan.sweeps
        formats = [suffix for suffix in self.formats if is_filmed or suffix != "gif"]
        formats.insert(formats.index("pdf") + 1, "map.pdf")
        self.formats = tuple(formats)
        super().__init__()
        self.seed = self._first_seed = seed or 0
        self._look = Look()
        with self.adjusting():
            self._add_chooser(self.default_data if data is None else data, y, source)
            self._refuse_wrong_arguments()
            self._add_controls()
            self.open_with(opening)
            self.inspect(point)

    def _line_up(
        self, opening: dict[str, Any], data: Any
    ) -> tuple[Description, list[Entrant], Mapping[str, Shelf]]:
        """The description of the whole, the methods, and the shelf of each parameter's usual control."""
        entrant = entrant_for(in_order_of(data, opening.pop("method", type(self).method)))
        shelves: dict[str, Shelf] = dict.fromkeys(entrant.description.shown, "main")
        return entrant.description, [entrant], shelves | dict.fromkeys(entrant.description.folded, "more")

    # From Python

    @property
    def data(self) -> Dataset:
        with self.lock:
            return self.chooser.subject.data

    @property
    def estimator(self) -> Any:
        """A new estimator with the present settings; of several runs, the first."""
        with self.lock:
            return self.setup().runs[0].estimator(self._stop)

    @property
    def frame(self) -> Any:
        """What is on screen: `iteration`, `embedding` and `loss`; with several runs, also `frames`."""
        record = self.shot().record
        if len(record.frames) == 1:
            return record.frames[0]
        frame: Any = copy(record.frames[0])
        frame.iteration, frame.frames = record.iteration, record.frames
        return frame

    def inspect(self, row: int | None) -> None:
        """Look inside one row of `data`, as a click does; None stops."""
        with self.adjusting():
            if row is not None and not 0 <= row < len(self.data.X):
                raise ValueError(f"There is no row {row}: the map has {len(self.data.X):,} rows.")
            self._look = replace(self._look, focus=row)

    def choices(self) -> dict[str, Any]:
        """The value of each of the method's controls."""
        with self.lock:
            return {name: self[name] for name in self._dials}

    def code(self) -> str:
        """Python for the run on screen. It leaves the map in `embedding`."""
        shot = self.shot(int(self._position) + self.playing)  # just after a change, the run that has begun
        plan: Any = shot.record.setup
        return str(plan.code(shot))

    def whole_table(self) -> pd.DataFrame:
        shot = self.shot()
        plan: Any = shot.record.setup
        table, lines = plan.subject.table()
        return with_columns(table, lines, plan.coordinates(shot))

    def file_stem(self) -> str:
        return f"{PurePath(data.title).stem}-map" if (data := self.data).report else super().file_stem()

    def reseed(self) -> None:
        """Most starts ignore the seed, so if no run starts at random, this makes them all do so."""
        with self.adjusting():
            starts = [seeds.start_of(run) for run in self._runs(self._values, {})]
            if "random" not in starts and "held_out" not in self._dials:
                if "random" in dict(getattr(self.controls.get("init"), "options", ())).values():
                    self.controls["init"].value = self._dials["init"].wanted = "random"
                elif "random_start" in self.controls:
                    self.controls["random_start"].value = True
                    self.board.offer("random_start", True)
            super().reseed()

    def still(self) -> Scene | None:
        try:
            return super().still()
        except Exception:
            if all(entrant.is_ours for entrant in self._dials.entrants):
                raise  # a fault of ours must fail its lesson
            return None  # the widget shows the error, and its controls may mend it

    # The player's hooks

    def setup(self) -> Plan:
        return self._plan(self._values, self._dials.words(self))

    def look(self) -> Look:
        return self._look

    def prepare(self, name: str) -> None:
        self.chooser.prepare(name)

    def changed(self, name: str) -> None:
        if name in LOOKS:
            self._look = replace(self._look, **{name: self[name]})
        elif self.chooser.owns(name):
            self.restart()  # first, so that the old frames are gone even if the new data fails
            self.chooser.changed(name)
            self._follow_data()
        elif dial := self._dials.get(name):
            dial.wanted = self[name]
            self._dials.follow(self, self.chooser.subject)
            can_go_on = all(entrant.can_resume for entrant in self._dials.entrants) or not dial.keys
            if dial.parameter.restarts or not can_go_on:
                self.restart()
            else:
                super().changed(name)
        else:
            self.restart()

    def release(self) -> None:
        super().release()
        self.chooser.release()

    def clicked(self, pointer: Pointer) -> None:
        is_new = pointer.row != self._look.focus and pointer.row in range(len(self.data.X))
        self._look = replace(self._look, focus=pointer.row if is_new else None)
        if pointer.row is None:
            self.lassoed([])

    def dragged(self, pointer: Pointer) -> None:
        if (shown := self.tape.at(int(self._position))) is None or pointer.index >= len(self.data.X):
            return
        moved = Frame(shown.iteration, shown.frames[0].embedding)
        moved.embedding[pointer.index] = (pointer.x, pointer.y)[: moved.embedding.shape[1]]
        self.reform("drag", (moved,))
        self.playing = pointer.released

    # From the controls to a plan

    def _runs(self, values: Mapping[str, Any], words: Mapping[str, str]) -> list[Run]:
        dials, subject, runs = self._dials, self.chooser.subject, []
        held_out = (values["held_out"], self.seed) if "held_out" in dials else None
        for entrant in dials.entrants:
            own = {name: text for name, text in words.items() if entrant in dials[name].keys}
            run = Run(entrant.name, entrant.template, dials.settings(entrant, values), subject, own, held_out)
            runs.append(seeds.from_random(run) if values.get("random_start") else run)
        return seeds.seeded(runs, self._first_seed, self.seed)

    def _plan(self, values: Mapping[str, Any], words: Mapping[str, str]) -> Plan:
        dials, method, runs = self._dials, self.description, self._runs(values, words)
        runs = seeds.checks(runs[0]) if values.get("check") else runs
        kind, runs = (Abreast, runs) if len(runs) > 1 else (method.plan, method.runs(runs[0]))
        return kind(
            runs,
            {
                name: f"{text} in {letter}" if (letter := dials[name].letter) else text
                for name, text in words.items()
            },
            method.loss,
            method.side_panels,
            method.height,
            method.pace,
            named=frozenset([*dials.named(values), "random_start"]),
            notes=[dial.why for dial in dials.values()],
            is_open_ended=all(entrant.is_open_ended for entrant in dials.entrants),
        )

    def _add_chooser(self, data: Any, y: Any, source: dict[str, Any]) -> None:
        entrants = self._dials.entrants
        descriptions = [entrant.description for entrant in entrants]
        is_fixed = any(isinstance(entrant.template, Finished) for entrant in entrants)
        if is_fixed:  # a finished map is of this data alone
            source["choices"] = ()
        self.chooser = DataChooser(
            self,
            data,
            y,
            accepts=lambda entry: all(description.accepts(entry) for description in descriptions),
            most_rows=min(self.most_rows, *(description.most_rows for description in descriptions)),
            **source,
        )
        for name in self.controls:
            if is_fixed and name != "rows" and self.chooser.owns(name):
                self.board.offer(name, False)

    def _refuse_wrong_arguments(self) -> None:
        """Our own methods check their input quickly. Another library's errors appear in the widget."""
        values = self._dials.opening_values(self.chooser.subject)
        plan = self._plan(values, {})
        for run in plan.runs:
            if is_ours(run.template) or isinstance(run.template, Finished):
                plan.steps(run, None, 0, values.get("max_iter", 0))

    def _add_controls(self) -> None:
        dials = self._dials
        dials.add_to(self, self.chooser.subject)
        if "held_out" not in dials:  # held-out rows are the better check, and a new seed draws others
            if "init" in dials and len(dials.entrants) == 1 and dials.entrants[0].is_ours:
                self.add("check", controls.switch("Is this cluster real?"), "look")
            elif any(entrant.is_ours and entrant.key("init") for entrant in dials.entrants):
                self.add("random_start", controls.switch("random start"), "main")
                self.board.offer("random_start", False)  # until "New seed" needs it
        looks.add_controls(self, self.chooser)
        for name, label in self.description.switches.items():
            self.add(name, controls.switch(label), "look")
        self._follow_data()

    def _follow_data(self) -> None:
        self._look = Look()
        self._dials.follow(self, self.chooser.subject)
        looks.offer_choices(self, self.chooser.subject)
        self._look = Look(**{name: self[name] for name in LOOKS if name in self.controls})
