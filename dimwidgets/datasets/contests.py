"""One simulation for each linear method, in which a hidden signal lies where that method looks.

The first two columns of each are the ones worth plotting.
"""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from numpy.random import Generator

from dimwidgets.arrays import Array
from dimwidgets.datasets.entry import Slider

ROWS = 300
HELD_OUT = 400
SECOND_TABLE, LABELS, GROUPS = "table Y", "labels", "groups"


@dataclass(frozen=True, eq=False)
class Sample:
    """The last `HELD_OUT` rows are for scoring. No method sees them, or the signal."""

    X: Array
    signal: Array
    aids: dict[str, Array] = field(default_factory=dict)
    """What else a method may learn from, by kind, with one entry a row."""

    @property
    def fitted(self) -> slice:
        return slice(-HELD_OUT)

    @property
    def held_out(self) -> slice:
        return slice(-HELD_OUT, None)


@dataclass(frozen=True)
class Contest:
    story: Callable[[float], str]
    """What the data is like at a setting."""
    make: Callable[[Generator, float], Sample]
    slider: Slider
    """The setting that can take the win away."""

    def sample(self, seed: int = 0, setting: float | None = None) -> Sample:
        value = self.slider.default if setting is None else self.slider.check(setting)
        if value > self.slider.high:  # some settings are shares
            raise ValueError(f"{self.slider.name} must be at most {self.slider.high:g}, not {setting!r}.")
        return self.make(np.random.default_rng(seed), value)


def _normals(rng: Generator, count: int, rows: int = ROWS) -> Array:
    return rng.normal(size=(count, rows + HELD_OUT))


def loud_signal(rng: Generator, loudness: float) -> Sample:
    signal, hum = _normals(rng, 2)
    X = _normals(rng, 30).T
    X[:, 0] += loudness * signal
    X[:, 1:6] += 0.8 * hum[:, None]  # for factor analysis to chase
    X[:, 6] = rng.laplace(size=len(X)) ** 3 / 25  # and for ICA
    return Sample(X, signal)


def _loud_story(loudness: float) -> str:
    if loudness > 0.8 * np.sqrt(5):  # the hum's deviation along its own direction
        return "The signal is in column 1 alone, and louder than anything in the other 29."
    return "The signal is in column 1 alone, and quieter than a hum that columns 2 to 6 share."


def shared_signal(rng: Generator, noise: float) -> Sample:
    (signal,) = _normals(rng, 1)
    return Sample(signal[:, None] + _normals(rng, 16).T * np.r_[noise, np.ones(12), [noise] * 3], signal)


def _shared_story(noise: float) -> str:
    if noise > 1:
        return "16 sensors read one signal. Sensors 1, 14, 15 and 16 are faulty, each with noise of its own."
    return "16 sensors read one signal, and none is noisier than another."


def two_humps(rng: Generator, width: float) -> Sample:
    blur, nuisance = _normals(rng, 2, 2 * ROWS)
    signal = np.sqrt(1 - width**2) * rng.choice([-1, 1], len(blur)) + width * blur
    return Sample(_buried(rng, signal, 4 * nuisance, 14), signal)


def _humps_story(width: float) -> str:
    if width < np.sqrt(0.5):  # two equal Gaussians have two modes if over two deviations apart
        return "The signal has two humps. All else is Gaussian, and louder."
    if width < 1:
        return "The signal's humps have merged into one, with light tails. All else is Gaussian, and louder."
    return "The signal is Gaussian. So is all else, and louder."


def quiet_difference(rng: Generator, idle: float) -> Sample:
    (signal,) = _normals(rng, 1)
    common = rng.uniform(-50, 50, len(signal))
    hiss = 0.1 * _normals(rng, int(idle)).T
    return Sample(np.column_stack([common + signal / 2, common - signal / 2, hiss]), signal)


def cancelling_columns(rng: Generator, loudness: float) -> Sample:
    signal, nuisance = _normals(rng, 2)
    second = signal[:, None] + _normals(rng, 3).T
    return Sample(_buried(rng, signal, loudness * nuisance, 18), signal, {SECOND_TABLE: second})


def many_faint_columns(rng: Generator, rows: float) -> Sample:
    signal, nuisance = _normals(rng, 2, int(rows))
    X = 0.35 * signal[:, None] + _normals(rng, 36, int(rows)).T
    X += 0.5 * np.outer(nuisance, np.resize([1, -1], 36))
    second = 0.3 * signal[:, None] + _normals(rng, 150, int(rows)).T
    return Sample(X, signal, {SECOND_TABLE: second})


def long_classes(rng: Generator, length: float) -> Sample:
    blur, nuisance = _normals(rng, 2)
    labels = np.arange(len(blur)) % 3
    signal = labels - 1 + 0.2 * blur
    return Sample(_buried(rng, signal, length * nuisance, 18), signal, {LABELS: labels})


def _classes_story(length: float) -> str:
    shape = "long and thin" if length >= 0.5 else "a small blob"  # at 0.5, over three times as long as wide
    return f"The signal has three levels, which the labels name. In columns 1 and 2, each class is {shape}."


def measured_twice(rng: Generator, drift: float) -> Sample:
    per_item, per_row, nuisance = _normals(rng, 3)
    items = np.arange(len(per_row)) // 2
    signal = np.sqrt(1 - drift**2) * per_item[items] + drift * per_row
    return Sample(_buried(rng, signal, 4 * nuisance, 18), signal, {GROUPS: items})


def _twice_story(drift: float) -> str:
    if drift == 0:
        return "Each item is measured twice. Its signal stays put, while all else changes."
    if drift < 1:
        return "Each item is measured twice. Its signal drifts, while all else changes entirely."
    return "Each item is measured twice. Its signal changes entirely, like all else."


def _buried(rng: Generator, signal: Array, nuisance: Array, idle: int) -> Array:
    """Column 1 is signal plus nuisance, column 2 the nuisance alone, and `idle` more are noise."""
    blur, hiss = 0.15 * rng.normal(size=(2, len(signal))), rng.normal(size=(idle, len(signal)))
    return np.column_stack([signal + nuisance + blur[0], nuisance + blur[1], 1.5 * hiss.T])


CONTESTS = {
    "PCA": Contest(
        _loud_story,
        loud_signal,
        Slider("loudness", "signal's loudness", 0.5, 4.0, 0.1, 2.8),
    ),
    "factor analysis": Contest(
        _shared_story,
        shared_signal,
        Slider("noise", "faulty sensors' noise", 1.0, 12.0, 0.5, 8.0),
    ),
    "ICA": Contest(
        _humps_story,
        two_humps,
        Slider("width", "width of the humps", 0.1, 1.0, 0.05, 0.3),
    ),
    "whitening": Contest(
        lambda _: "The signal is the tiny difference between two loud columns.",
        quiet_difference,
        Slider("idle", "idle columns", 0, 30, 1, 0),
    ),
    "CCA": Contest(
        lambda _: "The signal is column 1 minus column 2. A second table holds three noisy readings of it.",
        cancelling_columns,
        Slider("loudness", "nuisance's loudness", 0.0, 8.0, 0.25, 4.0),
    ),
    "PLS": Contest(
        lambda _: (
            "Each of 36 columns holds a little of the signal, and so does each of 150 in a second table."
        ),
        many_faint_columns,
        Slider("rows", "rows to fit", 200, 1000, 50, 200),
    ),
    "LDA": Contest(
        _classes_story,
        long_classes,
        Slider("length", "length of the classes", 0.0, 8.0, 0.25, 4.0),
    ),
    "RCA": Contest(
        _twice_story,
        measured_twice,
        Slider("drift", "signal's drift in a pair", 0.0, 1.0, 0.05, 0.0),
    ),
}


def contest(method: str) -> Contest:
    """The simulation on which this method wins."""
    if method not in CONTESTS:
        raise ValueError(f"There is no data set for {method!r}; there is one for {', '.join(CONTESTS)}.")
    return CONTESTS[method]
