"""The demonstrations that the lessons and the lectures share. Each lesson's are in a file here."""

import pkgutil
from importlib import import_module

from dimwidgets.demos.presets import PRESETS, demo

for _module in pkgutil.iter_modules(__path__):
    import_module(f"{__name__}.{_module.name}")

__all__ = ["PRESETS", "demo"]
