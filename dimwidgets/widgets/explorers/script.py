"""Python source that repeats what a view shows. Values go through `repr`, so a user's text stays text."""

import inspect
from collections.abc import Sequence
from typing import Any

import numpy as np


def call(function: str, *arguments: Any, **keywords: Any) -> str:
    """A call, without the keywords that are None."""
    named = [f"{name}={_literal(value)}" for name, value in keywords.items() if value is not None]
    return f"{function}({', '.join([*map(_literal, arguments), *named])})"


def constructor(estimator: Any) -> str:
    """The estimator with the parameters that differ from its defaults."""
    defaults = inspect.signature(type(estimator)).parameters
    parameters = estimator.get_params(deep=False).items()
    changed = {
        name: value for name, value in parameters if _literal(value) != _literal(defaults[name].default)
    }
    return call(type(estimator).__name__, **changed)


def script(data: str, estimators: Sequence[Any], lines: Sequence[str]) -> str:
    """The imports, the code that sets `data`, then `lines`."""
    sources: dict[str, set[str]] = {"dimwidgets": {"datasets"}}
    for kind in map(type, estimators):
        module = "dimwidgets" if kind.__module__.startswith("dimwidgets.") else kind.__module__
        sources.setdefault(module, set()).add(kind.__name__)
    imports = [f"from {module} import {', '.join(sorted(names))}" for module, names in sources.items()]
    return "\n".join([*imports, "", data, *lines, ""])


def _literal(value: Any) -> str:
    return repr(value.tolist() if isinstance(value, np.ndarray | np.generic) else value)
