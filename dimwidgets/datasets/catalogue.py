"""Every data set that `load` knows."""

from collections.abc import Callable
from dataclasses import replace
from difflib import get_close_matches
from functools import partial

import numpy as np

from dimwidgets.arrays import Array
from dimwidgets.datasets import shipped, simulated, toys
from dimwidgets.datasets.dataset import Dataset
from dimwidgets.datasets.entry import Entry, Slider


def _real(
    title: str, make: Callable[[], Dataset], credit: str, *, classes: bool = True, pairs: bool = False
) -> Entry:
    return Entry(title, "real", make, is_dissimilarity=pairs, has_classes=classes, credit=credit)


def _simulated(title: str, make: Callable[..., Dataset], *sliders: Slider, classes: bool = False) -> Entry:
    return Entry(f"{title} (simulated)", "simulated", make, sliders, has_classes=classes)


def _toy(title: str, make: Callable[..., Dataset], *sliders: Slider, classes: bool = False) -> Entry:
    return Entry(title, "toy", make, sliders, has_classes=classes)


def _rows(default: int, high: int = 1000) -> Slider:
    return Slider("n", "Points", 10, high, 10, default)


def _dimensions(default: int, high: int = 100) -> Slider:
    return Slider("dimensions", "Dimensions", 2, high, 1, default)


def _noise(default: float, high: float) -> Slider:
    return Slider("noise", "Noise", 0.0, high, high / 100, default)


def _distance(default: float, high: float) -> Slider:
    return Slider("distance", "Distance apart", 0.0, high, high / 40, default)


def _ratio(label: str, default: float, high: float) -> Slider:
    return Slider("ratio", label, 1.0, high, 0.5, default)


CATALOGUE: dict[str, Entry] = {
    "digits": _real("Digits, 8×8 (stand-in)", shipped.digits, "Alpaydin and Kaynak, UCI; CC BY 4.0."),
    "wine": _real("Wine", shipped.wine, "Aeberhard and Forina, UCI; CC BY 4.0."),
    "usarrests": _real(
        "US arrests, 1973", shipped.usarrests, "McNeil 1977; distributed with R.", classes=False
    ),
    "faces": _real("Faces (stand-in)", shipped.faces, "AT&T Laboratories Cambridge."),
    "mnist": _real("MNIST digits", shipped.mnist, "LeCun and Cortes; CC BY-SA 3.0."),
    "fashion": _real("Fashion-MNIST", shipped.fashion, "Zalando; MIT licence."),
    "mouse_brain": _real("Mouse brain cells", shipped.mouse_brain, "Zeisel et al. 2015; GEO GSE60361."),
    "words": _real("Words (stand-in)", shipped.words, "WordNet 3.0, © 2006 Princeton University."),
    "films": _real(
        "Films (stand-in)", shipped.films, "MovieLens, Harper and Konstan 2015; no commercial use."
    ),
    "eurodist": _real(
        "European road distances",
        partial(shipped.cities, "eurodist"),
        "Distributed with R.",
        classes=False,
        pairs=True,
    ),
    "uscities": _real(
        "US air distances",
        partial(shipped.cities, "uscities"),
        "Distributed with R.",
        classes=False,
        pairs=True,
    ),
    "morse": _real(
        "Morse code confusions", shipped.morse, "Rothkopf 1957; distributed with GGobi.", pairs=True
    ),
    "advertising": _simulated("Population and ad spending", simulated.advertising, _rows(100)),
    "rings": _simulated(
        "Rings hidden in noise",
        simulated.rings,
        _rows(500, 2000),
        _noise(10.0, 100.0),
        _dimensions(500, 500),
        classes=True,
    ),
    "swiss_roll": _simulated("Swiss roll", simulated.swiss_roll, _rows(1000, 3000), _noise(0.0, 2.0)),
    "s_curve": _simulated("S-curve", simulated.s_curve, _rows(1000, 3000), _noise(0.0, 0.5)),
    "coil": _simulated("Coiled curve", simulated.coil, _rows(250), _noise(0.03, 0.2)),
    "fishbowl": _simulated("Fishbowl", simulated.fishbowl, _rows(300), _noise(0.01, 0.2)),
    "antigenic": replace(
        _simulated("Flu strains and sera", simulated.antigenic, _noise(0.5, 2.0), classes=True),
        is_dissimilarity=True,
        has_gaps=True,
    ),
    "turning_objects": Entry(
        "Turning objects (simulated stand-in)",
        "simulated",
        simulated.turning_objects,
        (Slider("objects", "Objects", 1, 20, 1, 20), Slider("angles", "Angles", 12, 120, 12, 72)),
        has_classes=True,
        credit="Made from Fashion-MNIST: Zalando; MIT licence.",
    ),
    "grid": _toy("Square grid", toys.grid, Slider("side", "Points a side", 3, 30, 1, 15)),
    "two_clusters": _toy(
        "Two clusters", toys.two_clusters, _rows(200), _dimensions(2), _distance(10.0, 40.0), classes=True
    ),
    "three_clusters": _toy(
        "Three clusters",
        toys.three_clusters,
        _rows(300),
        _dimensions(2),
        _ratio("Far ÷ near distance", 5.0, 10.0),
        classes=True,
    ),
    "unequal_clusters": _toy(
        "Clusters of unequal spread",
        toys.unequal_clusters,
        _rows(200),
        _dimensions(2),
        _ratio("Wide ÷ tight spread", 10.0, 20.0),
        classes=True,
    ),
    "long_clusters": _toy(
        "Long parallel clusters",
        toys.long_clusters,
        _rows(300),
        Slider("length", "Length", 10.0, 200.0, 5.0, 80.0),
        _distance(10.0, 40.0),
        classes=True,
    ),
    "nested_clusters": _toy(
        "Cluster in a cluster",
        toys.nested_clusters,
        _rows(200),
        _dimensions(50),
        _ratio("Wide ÷ tight spread", 50.0, 100.0),
        classes=True,
    ),
    "circle": _toy("Even circle", toys.circle, _rows(100)),
    "random_circle": _toy("Random circle", toys.random_circle, _rows(100)),
    "gaussian_cloud": _toy("Round Gaussian cloud", toys.gaussian_cloud, _rows(500), _dimensions(100)),
    "stretched_cloud": _toy("Stretched Gaussian cloud", toys.stretched_cloud, _rows(300), _dimensions(50)),
    "even_gradient": _toy("Even gradient", toys.even_gradient, _rows(400), _dimensions(20)),
    "uniform_cube": _toy("Uniform cube", toys.uniform_cube, _rows(300), _dimensions(3)),
    "trefoil": _toy("Trefoil knot", toys.trefoil, _rows(150)),
    "linked_rings": _toy("Linked rings", partial(toys.two_rings, distance=1), _rows(200), classes=True),
    "unlinked_rings": _toy("Unlinked rings", partial(toys.two_rings, distance=3), _rows(200), classes=True),
    "orthogonal_steps": _toy("Orthogonal steps", toys.orthogonal_steps, _rows(100, 500)),
    "random_walk": _toy("Random walk", toys.random_walk, _rows(300), _dimensions(100)),
    "random_jumps": _toy(
        "Random jumps",
        toys.random_jumps,
        _rows(300),
        _dimensions(100),
        Slider("jump", "Jump ÷ step", 0.0, 20.0, 0.5, 5.0),
    ),
    "equidistant": _toy("Equidistant points", toys.equidistant, _rows(50, 300)),
}


def load(name: str, *, seed: int = 0, **settings: float) -> Dataset:
    """A data set of the `CATALOGUE`. `settings` are its sliders; `seed` matters only to a generated set."""
    if name not in CATALOGUE:
        close = get_close_matches(str(name).lower(), CATALOGUE, n=1)
        hint = f"Did you mean {close[0]!r}? " if close else ""
        raise ValueError(f"There is no data set called {name!r}. {hint}The names are {', '.join(CATALOGUE)}.")
    entry = CATALOGUE[name]
    values = {
        slider.name: slider.check(settings.pop(slider.name, slider.default)) for slider in entry.sliders
    }
    if settings:
        raise ValueError(
            f"{name!r} has no setting {next(iter(settings))!r}; it has {', '.join(values) or 'none'}."
        )
    data = (
        entry.make() if entry.kind == "real" else _rounded(entry.make(np.random.default_rng(seed), **values))
    )
    return replace(data, title=entry.title, credit=entry.credit, is_dissimilarity=entry.is_dissimilarity)


def _rounded(data: Dataset) -> Dataset:
    """A sine's last bit depends on the CPU, and an iterative method would magnify it. Six decimals do not."""

    def steady(values: Array) -> Array:
        return np.ascontiguousarray(values.round(6) + 0.0) if values.dtype.kind == "f" else values  # no −0.0

    extras = {key: steady(values) for key, values in data.extras.items()}
    return replace(data, X=steady(data.X), y=None if data.y is None else steady(data.y), extras=extras)
