"""Every control of every demonstration, and so of every widget in the lessons."""

import ipywidgets as ipw
import numpy as np
import pytest

from dimwidgets.demos import PRESETS, demo
from dimwidgets.drawing.marks import Points
from dimwidgets.drawing.scene import Panel
from dimwidgets.widgets.core.controls import nudge
from dimwidgets.widgets.core.view import View
from dimwidgets.widgets.timeline.playback import Playback
from tools.driving import advance, drawing, is_offered, other_values


def picture(view):
    """After working the control mid-run, a run is judged from its start, so that only the control differs."""
    if isinstance(advance(view), Playback):
        view.restart()
    return drawing(advance(view))


def drive(view, name):
    """The pictures that a control gives; afterwards it is as it was."""
    control = view.controls[name]
    pictures = {picture(view)}
    if isinstance(control, ipw.Button):
        control.click()
        return pictures | {drawing(advance(view))}
    opening = control.value
    for value in other_values(control):
        view.controls[name].value = value
        pictures.add(picture(view))
    view.controls[name].value = opening
    return pictures


def drive_all(view):
    advance(view)
    for name in sorted(view.controls, key=lambda name: name == "data"):
        if name in view.controls and is_offered(view.controls[name]):
            is_alive = len(drive(view, name)) > 1
            if not is_alive and (
                slider := view.board.leading()
            ):  # such as "follow the best line", when on it
                nudge(view.controls[slider], 1)
                is_alive = len(drive(view, name)) > 1
            assert is_alive, f"{name} changes nothing"


@pytest.mark.parametrize("name", PRESETS)
def test_each_control_changes_the_picture(name):
    drive_all(demo(name))


def test_a_broken_callback_fails_the_drive():
    view = demo("digits-unfold")
    view.changed = lambda name: 1 / 0
    with pytest.raises(ZeroDivisionError):
        drive_all(view)


def test_a_control_that_changes_only_words_fails_the_drive():
    class Deaf(View):
        def panels(self):
            return [Panel([Points(np.eye(2))], title=f"volume {self['volume']}")]

        def caption(self):
            return f"volume {self['volume']}"

    view = Deaf()
    view.add("volume", ipw.IntSlider())
    with pytest.raises(AssertionError, match="volume changes nothing"):
        drive_all(view)
