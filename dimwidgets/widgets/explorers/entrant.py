"""Anything that can be given as a method, as an estimator with a description."""

import inspect
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from sklearn.base import clone

from dimwidgets.records.fits import Finished, last_step, parameters_of
from dimwidgets.records.generators import Function, GeneratorFunction
from dimwidgets.records.runs import has_steps
from dimwidgets.widgets.explorers.description import Description
from dimwidgets.widgets.explorers.methods import METHODS, has_features, is_ours

MOST_FOREIGN_ROWS = 5000  # many estimators hold a table of all pairs


@dataclass(eq=False)
class Entrant:
    name: str
    description: Description
    template: Any
    """The estimator, which is only ever copied."""

    def __post_init__(self) -> None:
        self.parameters = parameters_of(self.template)
        self.has_steps, self.is_ours = has_steps(self.template), is_ours(self.template)

    @property
    def can_resume(self) -> bool:
        """Whether it can go on from the map on screen; one without steps has no need to."""
        if isinstance(self.template, GeneratorFunction):
            return "start" in self.parameters
        return not self.has_steps or "start" in inspect.signature(self.template.steps).parameters

    @property
    def is_open_ended(self) -> bool:
        return self.description.is_open_ended or not (self.has_steps and "max_iter" in self.parameters)

    def key(self, name: str) -> str | None:
        """Its own name for a parameter. In a pipeline, the step may be left out if only one step has it."""
        name = name.removeprefix("method__")  # for one that the explorer has too, such as LLE's `method`
        nested = [key for key in self.parameters if key.endswith(f"__{name}")]
        return name if name in self.parameters else nested[0] if len(nested) == 1 else None

    def default(self, key: str) -> Any:
        if self.is_ours:
            return getattr(self.description.estimator, key)
        declared = inspect.signature(type(self.template)).parameters.get(key)
        return self.parameters[key] if declared is None else declared.default

    def given(self, values: Mapping[str, Any]) -> "Entrant":
        """With those of the `values` that are its parameters."""
        settings = {key: value for name, value in values.items() if (key := self.key(name))}
        return replace(self, template=clone(self.template).set_params(**settings)) if settings else self


def entrant_for(method: Any) -> Entrant:
    """`method` is a Description, a name, an estimator or its class, a function, or a finished map."""
    if isinstance(method, str):
        method = _called(method)
    for description in [method] if isinstance(method, Description) else METHODS.values():
        if method is description or method is type(description.estimator):
            return Entrant(description.name, description, description.estimator)
        if type(method) is type(description.estimator):
            return Entrant(description.name, description, clone(method))
    method = method() if isinstance(method, type) else method
    if any(callable(getattr(method, name, None)) for name in ("fit_transform", "fit", "steps")):
        name = type(last_step(method)).__name__
        description = Description(name, method, most_rows=MOST_FOREIGN_ROWS)
        if "metric" not in parameters_of(method):
            description = replace(description, accepts=has_features)
        return Entrant(name, description, clone(method, safe=False))
    kind = (
        GeneratorFunction
        if inspect.isgeneratorfunction(method)
        else Function
        if callable(method)
        else Finished
    )
    template = kind(method)
    return Entrant(template.name, Description(template.name, template, pace=40.0), template)


def _called(name: str) -> Description:
    for description in METHODS.values():
        if description.name.replace("-", "").casefold() == name.replace("-", "").casefold():
            return description
    raise ValueError(
        f"method must be one of {', '.join(map(repr, METHODS))}, or an estimator, a function or a "
        f"finished map, not {name!r}."
    )
