import json

import numpy as np

from dimwidgets.drawing.marks import Points
from dimwidgets.drawing.scene import Panel, Scene
from dimwidgets.widgets.core import controls
from dimwidgets.widgets.core.wire import Encoder


def scene(*arrays):
    return Scene([[Panel([Points(xy) for xy in arrays])]])


def test_only_new_arrays_travel_and_they_travel_as_float32():
    still, moving = np.random.default_rng(0).normal(size=(2, 100, 2))
    encoder = Encoder()
    assert len(encoder.encode(scene(still, moving))[1]) == 1600
    content, buffer = encoder.encode(scene(still, moving + 1))
    np.testing.assert_array_equal(np.frombuffer(buffer, np.float32), (moving + 1).astype(np.float32).ravel())
    json.dumps(content, allow_nan=False)
    assert len(encoder.encode(scene(moving))[1]) == 800  # the canvas keeps only the last scene's arrays


def test_a_slider_ignores_being_snapped_and_rounds_only_what_was_dragged():
    slider = controls.log_slider("perplexity", 30, 2, 200)
    slider.set_state({"value": 29.99})
    assert controls.reading(slider) == 30
    slider.set_state({"value": 41.687})
    assert controls.reading(slider) == 42
    slider.value = 12.345
    assert controls.reading(slider) == 12.345
