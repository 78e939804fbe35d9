"""The controls that set the methods' parameters."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from numbers import Real
from typing import Any

from dimwidgets.records.subject import Subject
from dimwidgets.widgets.core import controls
from dimwidgets.widgets.core.board import Shelf
from dimwidgets.widgets.core.view import View
from dimwidgets.widgets.explorers.entrant import Entrant
from dimwidgets.widgets.explorers.parameters import Limit, Parameter

LETTERS = "ABCD"
HELD_OUT, ITERATIONS = 0.5, 1000  # where nothing else says


@dataclass(eq=False)
class Dial:
    parameter: Parameter
    keys: Mapping[Entrant, str]
    """The methods that it sets, each with its own name for the parameter."""
    wanted: Any
    """The reader's choice. The control departs from it only while the data does not allow it."""
    shelf: Shelf
    default: Any = None
    letter: str = ""
    why: str = ""
    is_idle: bool = False
    """A table of dissimilarities leaves no metric to choose."""


class Dials(dict[str, Dial]):
    """By the name of the control. `listed` has the parameters that get their usual control, with its shelf.

    Takes the methods' parameters out of `opening`: a range or a list makes a control, and a value is set.
    """

    def __init__(
        self, entrants: Sequence[Entrant], listed: Mapping[str, Shelf], opening: dict[str, Any]
    ) -> None:
        super().__init__()
        lengths = [
            ITERATIONS if (n := e.parameters.get("max_iter")) is None else n for e in entrants if e.has_steps
        ]
        self.has_timeline = bool(lengths)
        # These two belong to the whole explorer, and not to one of its estimators.
        own: dict[str, Any] = {"held_out": HELD_OUT} if "held_out" in listed else {}
        own |= {"max_iter": max(lengths)} if lengths else {}
        given = {k: opening.pop(k) for k in list(opening) if k in own or any(e.key(k) for e in entrants)}
        self._spans = {name: span for name, span in given.items() if controls.is_span(span)}
        values = {name: value for name, value in given.items() if name not in self._spans}
        self.entrants = [e.given({k: v for k, v in values.items() if k not in own}) for e in entrants]
        for name in dict.fromkeys([*listed, *self._spans, *own]):
            shelf: Shelf = "main" if name in self._spans else listed.get(name, "main")
            if name in own:
                self[name] = Dial(self._parameter(name, None), {}, values.get(name, own[name]), shelf)
            else:
                self._add(name, shelf)

    def opening_values(self, subject: Subject) -> dict[str, Any]:
        """What the user typed is left as it is, so that the estimator refuses it if it is wrong."""
        return {
            name: self._limit(dial, subject).value if dial.wanted == dial.default else dial.wanted
            for name, dial in self.items()
        }

    def add_to(self, view: View, subject: Subject) -> None:
        for name, dial in self.items():
            limit, label = self._limit(dial, subject), f"{dial.parameter.label} {dial.letter}".strip()
            view.add(name, dial.parameter.control(label, limit.value), dial.shelf)
            follows_the_data = limit.why or limit.is_locked or dial.wanted is None
            if view[name] != limit.value or not follows_the_data:
                dial.wanted = view[name]

    def follow(self, view: View, subject: Subject) -> None:
        """Bring each control within what the data and the other settings allow."""
        for name, dial in self.items():
            limit, control = self._limit(dial, subject), view.controls[name]
            if limit.span is not None:
                controls.set_range(control, *limit.span)
            if view[name] != limit.value:
                control.value = limit.value
            control.disabled, dial.why = limit.is_locked, limit.why
            dial.is_idle = subject.data.is_dissimilarity and "metric" in dial.keys.values()
            if "metric" in dial.keys.values():
                view.board.offer(name, not dial.is_idle)

    def settings(self, entrant: Entrant, values: Mapping[str, Any]) -> dict[str, Any]:
        return {dial.keys[entrant]: values[name] for name, dial in self.items() if entrant in dial.keys}

    def words(self, view: View) -> dict[str, str]:
        """The settings of the estimators, by control."""
        dials = ((name, dial) for name, dial in self.items() if dial.keys and not dial.is_idle)
        return {
            name: controls.in_words(d.parameter.label, view.controls[name], view[name]) for name, d in dials
        }

    def named(self, values: Mapping[str, Any]) -> list[str]:
        """For the titles: the settings that can change in mid-run, if in sight or off their default."""
        return [
            name
            for name, dial in self.items()
            if not dial.parameter.restarts
            and (values[name] != dial.default or (dial.shelf == "main" and values[name] is not False))
        ]

    def _limit(self, dial: Dial, subject: Subject) -> Limit:
        if not dial.keys:
            return Limit(dial.wanted)
        entrant, key = next(iter(dial.keys.items()))
        wanted = self.settings(entrant, {name: other.wanted for name, other in self.items()})
        own_opening = {key.rpartition("__")[2]: entrant.parameters[key]}
        return dial.parameter.limit(dial.wanted, subject, entrant.parameters | wanted | own_opening)

    def _add(self, name: str, shelf: Shelf) -> None:
        """Methods that agree on a parameter share one control. Otherwise each has its own, lettered."""
        keys = {entrant: key for entrant in self.entrants if (key := entrant.key(name))}
        values = {
            entrant: value
            for entrant, key in keys.items()
            # The usual control cannot hold an array, nor know what another library means by None.
            if isinstance(value := entrant.parameters[key], str | Real)
            or name in self._spans
            or (value is None and entrant.is_ours)
        }
        is_unset = all(value == entrant.default(keys[entrant]) for entrant, value in values.items())
        is_shared = all(a == b for a, b in pairwise(values.values())) or (is_unset and name in self._spans)
        for group in [list(values)] if is_shared and values else [[entrant] for entrant in values]:
            first = group[0]
            letter = "" if is_shared else LETTERS[self.entrants.index(first)]
            parameter, owners = self._parameter(name, first), {entrant: keys[entrant] for entrant in group}
            dial = Dial(parameter, owners, values[first], shelf, first.default(keys[first]), letter)
            self[f"{name}_{letter}" if letter else name] = dial

    def _parameter(self, name: str, entrant: Entrant | None) -> Parameter:
        usual = (entrant or self.entrants[0]).description.parameter(name)
        if name not in self._spans:
            if usual is None:
                raise ValueError(f"{name!r} has no usual control. Give {name}=(low, high), or a list.")
            return usual
        control = partial(controls.spanning, span=self._spans[name])
        if usual is None or (entrant and not entrant.is_ours):
            is_seed = name in ("random_state", "seed")
            return Parameter(name.rpartition("__")[2], control, restarts=is_seed and self.has_timeline)
        return Parameter(usual.label, control, usual.restarts, partial(_if_unset, usual))


def _if_unset(usual: Parameter, wanted: Any, subject: Subject, others: Mapping[str, Any]) -> Limit:
    """The user's own range sets the limits, but the data still decides a default such as the perplexity."""
    return Limit(usual.limit(wanted, subject, others).value if wanted is None else wanted)
