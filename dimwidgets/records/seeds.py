"""Which seed and which start each run gets."""

from collections.abc import Sequence
from dataclasses import replace
from numbers import Integral

from dimwidgets.methods.base.frames import Iterative
from dimwidgets.records.fits import parameters_of
from dimwidgets.records.nulls import NULLS
from dimwidgets.records.runs import Run


def start_of(run: Run) -> str | None:
    """Whether the start is "random" or "informed"; None if the method has none to choose."""
    if (init := run.settings.get("init", getattr(run.template, "init", None))) is None:
        return None
    return "random" if isinstance(init, str) and init in ("random", "wide") else "informed"


def seeded(runs: Sequence[Run], first_seed: int, seed: int) -> list[Run]:
    """Beside a random start, an informed one is the yardstick, so it keeps its first seed."""
    has_random = any(start_of(run) == "random" for run in runs)
    return [
        _with_seed(run, first_seed if has_random and start_of(run) == "informed" else seed) for run in runs
    ]


def from_random(run: Run) -> Run:
    if not isinstance(run.template, Iterative) or start_of(run) != "informed":
        return run
    return replace(
        run, settings={**run.settings, "init": "random"}, words={**run.words, "random_start": "random start"}
    )


def checks(run: Run) -> list[Run]:
    """Is this cluster real? The same settings from two other seeds, and on data without clusters."""
    seeds = [(run.settings.get("random_state") or 0) + k for k in (1, 2)]
    others = [
        replace(run, name=f"seed {k}", settings={**run.settings, "init": "random", "random_state": k})
        for k in seeds
    ]
    nulls = [replace(run, name=name, null=(name, run.metric)) for name in NULLS]
    if run.metric != "euclidean":  # the cloud is drawn where the metric has become Euclidean
        words = {name: text for name, text in run.words.items() if name != "metric"}
        nulls[-1] = replace(nulls[-1], settings={**run.settings, "metric": "euclidean"}, words=words)
    return [replace(run, name="this run"), *others, *nulls]


def _with_seed(run: Run, seed: int) -> Run:
    """Each seed of the method that has no control of its own counts on from the one that it was given."""
    seeds = {
        key: seed + int(value or 0)
        for key, value in parameters_of(run.template).items()
        if key.rpartition("__")[2] in ("random_state", "seed")
        and (value is None or isinstance(value, Integral))
    }
    return replace(run, settings={**seeds, **run.settings})
