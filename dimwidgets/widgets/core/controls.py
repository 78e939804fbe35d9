"""ipywidgets controls in the course's style."""

from collections.abc import Mapping, Sequence
from numbers import Real
from typing import Any

import ipywidgets as ipw
import numpy as np

from dimwidgets.drawing.colours import label_text
from dimwidgets.tables.report import listing

Control = Any  # ipywidgets ships no types
_NONE = "(None)"  # to ipywidgets, the value None means that nothing is chosen


class _Steady(ipw.Widget):
    """On showing a slider, the browser snaps it to its grid and reports that as a move. Ignore those."""

    dragged_to: float | None = None

    def set_state(self, sync_data: dict[str, Any]) -> None:
        if (value := sync_data.get("value")) is not None:
            move = np.log10(value / self.value) if isinstance(self, LogSlider) else value - self.value
            if abs(move) <= 0.501 * self.step:
                return
            self.dragged_to = value
        super().set_state(sync_data)


class IntSlider(_Steady, ipw.IntSlider): ...


class FloatSlider(_Steady, ipw.FloatSlider): ...


class LogSlider(_Steady, ipw.FloatLogSlider): ...


def slider(label: str, value: float, low: float, high: float, step: float | None = None) -> Control:
    """Whole numbers if every argument is one. The range widens to hold `value`."""
    span = {"min": min(low, value), "max": max(high, value), "value": value, "description": label}
    if all(isinstance(number, int | np.integer) for number in (value, low, high, step or 1)):
        return IntSlider(**span, step=step or 1)
    step = step or 10 ** np.floor(np.log10((high - low) / 50))
    decimals = len(np.format_float_positional(step, precision=8).partition(".")[2])
    return FloatSlider(**span, step=step, readout_format=f".{decimals}f")


def log_slider(label: str, value: float, low: float, high: float) -> Control:
    """Equal moves multiply by equal factors. The step is fine enough for the readout's two digits."""
    span = {"min": np.log10(min(low, value)), "max": np.log10(max(high, value))}
    digits = 2 if float(f"{value:.2g}") == value else 3
    return LogSlider(value=value, **span, step=0.004, description=label, readout_format=f".{digits}r")


def choice(label: str, value: Any, options: Mapping[str, Any] | Sequence[Any]) -> Control:
    """A drop-down list; a mapping gives the text for each value."""
    return ipw.Dropdown(options=_pairs(options, value), value=value, description=label)


def buttons(label: str, value: Any, options: Mapping[str, Any] | Sequence[Any]) -> Control:
    """A few options, all in sight."""
    return ipw.ToggleButtons(options=_pairs(options, value), value=value, description=label)


def stops(label: str, value: Any, options: Mapping[str, Any] | Sequence[Any]) -> Control:
    """A slider over listed values."""
    return ipw.SelectionSlider(options=_pairs(options, value), value=value, description=label)


def switch(label: str, value: bool = False) -> Control:
    return ipw.Checkbox(value=value, description=label, indent=False)


def button(label: str) -> Control:
    return ipw.Button(description=label)


def text(label: str, value: str = "", placeholder: str = "") -> Control:
    return ipw.Text(value=value, description=label, placeholder=placeholder)


def is_span(value: Any) -> bool:
    """Whether an argument asks for a control: (low, high), (low, high, step), a range, or a flat list."""
    if isinstance(value, tuple):
        return _are_ends(value) or all(isinstance(item, str) for item in value)
    is_list = isinstance(value, range | list) or (isinstance(value, np.ndarray) and value.ndim == 1)
    return is_list and not any(isinstance(item, list | np.ndarray) for item in value)


def spanning(label: str, value: Any, span: Any, widen: bool = False) -> Control:
    """The control for such an argument. It opens as near to `value` as it can, or widens to hold it."""
    if isinstance(span, range) and span:
        span = min(span), max(span), abs(span.step)
    if not _are_ends(span) and len(span):
        listed = span.tolist() if isinstance(span, np.ndarray) else list(span)
        value = value if value in listed or (widen and value is not None) else listed[0]
        return choice(label, _NONE if value is None else value, [_NONE if v is None else v for v in listed])
    low, high, *step = span if len(span) else (0, 0)
    if not low < high or not 0 < min(step, default=high - low) <= high - low:
        raise ValueError(f"{label} needs (low, high), (low, high, step) or a list of choices, not {span!r}.")
    value = low if not isinstance(value, Real) else value if widen else min(max(value, low), high)
    is_wide = isinstance(low, float) and 0 < 100 * low <= high and value > 0 and not step
    return log_slider(label, value, low, high) if is_wide else slider(label, value, low, high, *step)


def _are_ends(span: Any) -> bool:
    return isinstance(span, tuple) and len(span) in (2, 3) and all(isinstance(end, Real) for end in span)


def in_words(label: str, control: Control, value: Any) -> str:
    """A setting as a title names it: "perplexity 30", "stress Sammon", "whiten off"."""
    if isinstance(control, ipw.Checkbox):
        return f"{label} {'on' if value else 'off'}"
    text = next((text for text, listed in getattr(control, "options", ()) if listed == value), value)
    return f"{label} {label_text(text)}"


def reading(control: Control) -> Any:
    """The control's value as its readout shows it: a perplexity of 32, not 31.622776601683793."""
    if isinstance(control, ipw.Dropdown) and control.value is _NONE:
        return None
    if isinstance(control, LogSlider):
        return float(
            f"{control.value:.{control.readout_format[1] if control.value == control.dragged_to else 12}g}"
        )
    return round(control.value, 10) if isinstance(control, ipw.FloatSlider) else control.value


def listed(control: Control, name: str, value: Any) -> Any:
    """The value for a control, where an option of a list may also be given by its text."""
    if not isinstance(control, ipw.Dropdown) or value is None:
        return value
    options: dict[str, Any] = dict(control.options)
    if value in options.values():
        return value
    if value not in list(options):
        raise ValueError(f"{name} must be one of {listing(list(options))}, not {value!r}.")
    return options[value]


def set_range(control: Control, low: float, high: float) -> None:
    low, high = np.log10([low, high]) if isinstance(control, LogSlider) else (low, high)
    control.min = min(control.min, low)  # the ends may not cross on the way
    control.max, control.min = high, low


def nudge(control: Control, direction: int) -> None:
    """Move a control one noticeable notch, as an arrow key does."""
    if isinstance(control, LogSlider):
        control.value = float(f"{control.value * 1.25**direction:.2g}")
    elif isinstance(control, ipw.IntSlider | ipw.FloatSlider):
        notches = max(1, round((control.max - control.min) / control.step / 64))
        control.value += direction * notches * control.step
    else:
        control.index = int(np.clip(control.index + direction, 0, len(control.options) - 1))


def can_nudge(control: Control) -> bool:
    kinds = LogSlider, ipw.IntSlider, ipw.FloatSlider, ipw.SelectionSlider, ipw.ToggleButtons
    return isinstance(control, kinds) and not control.disabled


def close(widget: Control) -> None:
    """ipywidgets keeps every widget alive until it is closed, with its layout and style."""
    for part in [
        *getattr(widget, "children", ()),
        getattr(widget, "layout", None),
        getattr(widget, "style", None),
    ]:
        if isinstance(part, ipw.Widget):
            close(part)
    widget.close()


def _pairs(options: Mapping[str, Any] | Sequence[Any], value: Any) -> list[tuple[str, Any]]:
    """The options widen to hold `value`, as a slider's range does."""
    pairs = list(options.items()) if isinstance(options, Mapping) else [(str(item), item) for item in options]
    is_listed = value is None or any(value == listed for _, listed in pairs)
    return pairs if is_listed else [(str(value), value), *pairs]
