"""Time ours and the peers on one input, in one run."""

import os
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from importlib import import_module
from multiprocessing import get_context
from typing import Any
from unittest import mock

from dimwidgets.arrays import Array

ENOUGH_SECONDS = 2.0
MOST_REPEATS = 15
WARM_UP_ROWS = 300

# What counts as equal quality, given our figure and the peers'.
AS_GOOD: dict[str, Callable[[float, list[float]], bool]] = {
    "recall of 10 neighbours": lambda ours, peers: ours >= max(peers) - 0.01,
    "stress": lambda ours, peers: ours <= 1.005 * min(peers),
    "kNN test error, %": lambda ours, peers: ours <= min(peers) + 1,
}


@dataclass
class Timing:
    name: str
    seconds: float
    quality: float


@dataclass
class Race:
    """One line of the table: `ours` should be `target` times as fast as the fastest of `peers`."""

    method: str
    data: str
    measure: str
    target: float
    ours: Timing
    peers: list[Timing]

    @property
    def ratio(self) -> float:
        return min(peer.seconds for peer in self.peers) / self.ours.seconds

    def row(self) -> dict[str, str]:
        fastest = min(self.peers, key=lambda peer: peer.seconds)
        qualities = [timing.quality for timing in (self.ours, *self.peers)]
        is_worse = self.measure in AS_GOOD and not AS_GOOD[self.measure](qualities[0], qualities[1:])
        figures = " / ".join(f"{quality:.4g}" for quality in qualities)
        return {
            "Method": self.method,
            "Data": self.data,
            "Ours, s": f"{self.ours.seconds:.3g}",
            "Fastest peer, s": f"{fastest.name} {fastest.seconds:.3g}",
            "Ratio": f"{self.ratio:.{2 if self.ratio < 3 else 1}f}"
            + " (missed)" * (self.ratio < self.target),
            "Target": f"{self.target:g}",
            "Quality, ours / peers": f"{self.measure}: {figures}" + " (missed)" * is_worse,
        }


def race_rows(module: str) -> list[dict[str, str]]:
    return [race.row() for race in import_module(f"benchmarks.{module}").races()]


def in_fresh_process(function: Callable[..., Any], *arguments: Any, **environment: str) -> Any:
    """Apart from the threads, memory and compiled code that earlier measurements left behind."""
    with mock.patch.dict(os.environ, environment), ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def best_time(
    name: str,
    fit: Callable[[Array], Any],
    X: Array,
    quality: Callable[[Any], float],
    warm: Array | None = None,
) -> Timing:
    """The best of as many runs of `fit(X)` as fill two seconds, after a warm-up on a few rows."""
    fit(X[:WARM_UP_ROWS] if warm is None else warm)
    time.sleep(0.3)  # the previous contestant's idle threads spin for a while
    times: list[float] = []
    while sum(times) < ENOUGH_SECONDS and len(times) < MOST_REPEATS:
        begin = time.perf_counter()
        result = fit(X)
        times.append(time.perf_counter() - begin)
    return Timing(name, min(times), float(quality(result)))
