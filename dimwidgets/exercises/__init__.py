"""The lessons' exercises check themselves: `check(my_answer)`. Each lesson's checkers are in a file here."""

import pkgutil
from importlib import import_module

from dimwidgets.exercises.checking import check

for _module in pkgutil.iter_modules(__path__):
    import_module(f"{__name__}.{_module.name}")

__all__ = ["check"]
