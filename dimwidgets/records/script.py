"""Python source that repeats what a view shows. Values go through `repr`, so a user's text stays text."""

import inspect
import sys
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np


class Script:
    """Writes values as source, and remembers what that source must import."""

    def __init__(self) -> None:
        self._imported: dict[str, tuple[str, str]] = {"datasets": ("dimwidgets", "datasets")}

    def text(self, lines: Sequence[str]) -> str:
        sources: dict[str, list[str]] = {}
        for alias, (module, name) in self._imported.items():
            sources.setdefault(module, []).append(name if alias == name else f"{name} as {alias}")
        imports = [f"from {module} import {', '.join(sorted(names))}" for module, names in sources.items()]
        return "\n".join([*imports, "", *lines, ""])

    def call(self, function: str, *arguments: Any, **keywords: Any) -> str:
        named = [f"{name}={self.literal(value)}" for name, value in keywords.items()]
        return f"{function}({', '.join([*map(self.literal, arguments), *named])})"

    def literal(self, value: Any) -> str:
        value = value.item() if isinstance(value, np.generic) else value
        if isinstance(value, np.ndarray):
            return self.call(self._name(np.array), value.tolist())
        if isinstance(value, type | np.ufunc) or (inspect.isroutine(value) and not inspect.ismethod(value)):
            return self._name(value)
        if isinstance(value, partial):
            return self.call(self._name(partial), value.func, *value.args, **value.keywords)
        if hasattr(value, "get_params"):
            return self._constructor(value)
        if isinstance(value, list | tuple):
            items = ", ".join(map(self.literal, value))
            return f"[{items}]" if isinstance(value, list) else f"({items}{',' * (len(value) == 1)})"
        if isinstance(value, float) and not np.isfinite(value):
            return f"float('{value}')"
        has_no_source = inspect.ismethod(value) or " at 0x" in repr(value)
        return f"your_{type(value).__name__}" if has_no_source and not isinstance(value, str) else repr(value)

    def _constructor(self, estimator: Any) -> str:
        """The estimator with the parameters that differ from its defaults."""
        defaults = {name: p.default for name, p in inspect.signature(type(estimator)).parameters.items()}
        parameters = estimator.get_params(deep=False).items()
        changed = {name: value for name, value in parameters if repr(value) != repr(defaults.get(name, ...))}
        return self.call(self._name(type(estimator)), **changed)

    def _name(self, thing: Any) -> str:
        """Imported from the outermost module that has it. The reader's own need no import."""
        name, parts = thing.__name__, (getattr(thing, "__module__", None) or "numpy").split(".")
        modules = (".".join(parts[: k + 1]) for k in range(len(parts)))
        module = next((m for m in modules if getattr(sys.modules.get(m), name, None) is thing), "__main__")
        if module == "__main__":
            return str(name if name.isidentifier() else "your_function")
        return self.imported(module, name)

    def imported(self, module: str, name: str) -> str:
        """What the source calls it; two libraries may both have a TSNE."""
        is_free = self._imported.get(name, (module, name)) == (module, name)
        alias = name if is_free else f"{module.replace('.', '_')}_{name}"
        self._imported[alias] = module, name
        return alias


class Name(str):
    """A variable, which stands in the source without quotes."""

    def __repr__(self) -> str:
        return str(self)


def call(function: str, *arguments: Any, **keywords: Any) -> str:
    """A call on plain values, without the keywords that are None."""
    plain = {k: v.tolist() if isinstance(v, np.ndarray) else v for k, v in keywords.items() if v is not None}
    return Script().call(function, *arguments, **plain)
