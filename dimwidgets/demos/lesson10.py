"""Real maps."""

from dataclasses import replace

import numpy as np
from sklearn.neural_network import MLPClassifier

from dimwidgets import datasets
from dimwidgets.demos.presets import preset
from dimwidgets.records.subject import Origin
from dimwidgets.widgets.teaching.atlas import Atlas


@preset(lesson=10)
def word_map() -> Atlas:
    """Words gather by meaning, although the map sees only their dictionary definitions."""
    return Atlas("words", choices=["words"], show="names")


@preset(lesson=10)
def film_map() -> Atlas:
    """Films that the same people rate sort themselves by era more than by genre."""
    return Atlas("films", choices=["films"], colour="year")


@preset(lesson=10)
def guess_the_cells() -> Atlas:
    """Count the kinds of mouse brain cell without labels, then turn the labels on."""
    return Atlas("mouse_brain", choices=["mouse_brain"], colour="none")


@preset(lesson=10)
def turning_loops() -> Atlas:
    """Each turning object becomes a loop, and the colours show where the map is unfaithful."""
    # As a finished table, it opens without the generator's sliders, which are too slow to drag.
    objects, origin = datasets.load("turning_objects"), Origin('data = datasets.load("turning_objects")')
    return Atlas(objects, origin=origin, choices=[], perplexity=10, colour="faithfulness")


@preset(lesson=10)
def hidden_layer() -> Atlas:
    """A small network's hidden layer sorts digits that it has never seen."""
    mnist = datasets.load("mnist")
    train, test = mnist.take(slice(3500)), mnist.take(slice(3500, None))
    network = MLPClassifier([64], learning_rate_init=0.005, tol=0.02, n_iter_no_change=3, random_state=0)
    network.fit(train.X / 255, train.y)
    hidden = np.maximum(test.X / 255 @ network.coefs_[0] + network.intercepts_[0], 0)
    verdict = np.where(network.predict(test.X / 255) == test.y, "correct", "wrong")
    layer = replace(test, X=hidden, title="Hidden layer", extras={"network's answer": verdict})
    return Atlas(layer, choices=[], show="images")
