"""The controls that say how to read a table and which of its columns to map."""

import re
from typing import Any

import ipywidgets as ipw

from dimwidgets.datasets import Table
from dimwidgets.tables.recipe import READING, SCALINGS, Recipe
from dimwidgets.widgets.core import controls
from dimwidgets.widgets.core.controls import Control

MOST_LISTED = 500  # a longer list of columns is no use to the eye, and slows the browser
AUTO = "auto"
MISSING = {"drop the rows": "drop", "impute the median": "impute"}
SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "bar": "|", "space": " "}
MAIN = ("label", "names", "scaling", "missing")
FOLDED = ("features", "dissimilarity", *READING)


def make() -> dict[str, Control]:
    """Keyed by the names of `explore`'s arguments."""
    return {
        "label": controls.choice("label", None, []),
        "names": controls.choice("names", None, []),
        "scaling": controls.choice("columns", "none", SCALINGS),
        "missing": controls.choice("missing cells", "drop", MISSING),
        "features": ipw.SelectMultiple(description="features", rows=8, tooltip="Ctrl-click or ⌘-click"),
        "dissimilarity": _unless_auto("table of", {"features": False, "dissimilarities": True}),
        "sheet": _typed("sheet", AUTO),
        "skip_rows": _typed("skip rows", "such as 2, 91"),
        "header": _unless_auto("header", {"yes": True, "no": False}),
        "decimal": _unless_auto("decimal", {"point: 1.5": ".", "comma: 1,5": ","}),
        "separator": _unless_auto("separator", SEPARATORS),
        "encoding": _typed("encoding", AUTO),
        "keep_totals": controls.switch("keep totals"),
    }


def chosen(name: str, control: Control) -> Any:
    """A control's value as an argument; None leaves the matter open."""
    value = control.value
    if name == "skip_rows":
        if not re.fullmatch(r"[\d\s,\[\]]*", value):
            raise ValueError(f"Give the rows to skip as numbers, such as 2, 91, not {value!r}.")
        return [int(number) for number in re.findall(r"\d+", value)] or None
    if isinstance(control, ipw.Text):
        return value.strip() or None
    return list(value) if name == "features" else None if name in FOLDED and value == AUTO else value


def show_reading(pickers: dict[str, Control], recipe: Recipe) -> None:
    """Offer the controls that apply before the table is known."""
    for name in (*MAIN, "features"):
        _offer(pickers[name], False)
    for name in ("dissimilarity", *READING):
        control, value = pickers[name], recipe.choices.get(name)
        _offer(control, not recipe.source.is_ready if name == "dissimilarity" else recipe.source.is_file)
        if name == "skip_rows":
            rows = range(1, value + 1) if isinstance(value, int) else value
            control.value = ", ".join(map(str, () if rows is None else rows))
        elif isinstance(control, ipw.Text):
            control.value = "" if value is None else str(value)
        elif isinstance(control, ipw.Checkbox):
            control.value = bool(value)
        else:
            control.value = value if value in dict(control.options).values() else AUTO


def show_columns(pickers: dict[str, Control], recipe: Recipe) -> None:
    """Offer the table's columns, so that a refusal can be settled by choosing others."""
    if (table := recipe.table) is None:
        return
    is_long, has_y = len(table.columns) > MOST_LISTED, recipe.source.y is not None
    own = [column for column in table.columns if not (has_y and column.name == table.label)]
    names = [column.name for column in own if not (is_long and column.kind == "number")]
    for role in ("label", "names"):
        may_lack = role == "names" or table.label is None
        options = [("(none)", False)] * may_lack + [(name, name) for name in names]
        _list(pickers[role], options, _column_name(table, recipe.roles.get(role)))
        _offer(pickers[role], len(options) > 1 and not (role == "label" and has_y))
    numeric = [] if is_long else [column for column in own if column.kind in ("number", "index", "extra")]
    used = recipe.choices.get("features", table.names("number"))
    pickers["features"].options = [column.name for column in numeric]
    pickers["features"].value = [column.name for column in numeric if column.name in list(used)]
    _offer(pickers["features"], bool(numeric))
    _offer(pickers["missing"], "missing" in recipe.choices)


def show_result(pickers: dict[str, Control], recipe: Recipe) -> None:
    """Set each control to what was really done."""
    data, report = recipe.data, recipe.data.report
    pickers["scaling"].value = recipe.scaling
    _offer(pickers["scaling"], not data.is_dissimilarity and data.images is None)
    if recipe.table is None or report is None:
        return
    for role, name in [("label", report.label), ("names", report.names)]:
        _list(pickers[role], list(pickers[role].options), name or False)
    pickers["features"].value = [name for name in pickers["features"].options if name in report.used]
    pickers["missing"].value = "impute" if recipe.missing == "impute" else "drop"
    _offer(pickers["missing"], bool(report.missing) and not data.is_dissimilarity)


def _unless_auto(label: str, options: dict[str, Any]) -> Control:
    return controls.choice(label, AUTO, {AUTO: AUTO} | options)


def _typed(label: str, placeholder: str) -> Control:
    control = controls.text(label, placeholder=placeholder)
    control.continuous_update = False
    return control


def _offer(control: Control, is_offered: bool) -> None:
    control.layout.display = None if is_offered else "none"


def _list(control: Control, options: list[tuple[str, Any]], value: str | bool | None) -> None:
    is_listed = value is None or any(value == listed for _, listed in options)
    control.options = options if is_listed else [*options, (str(value or "(none)"), value)]
    control.value = value


def _column_name(table: Table, key: Any) -> str | bool | None:
    """False for no column, and None for one that the table lacks."""
    try:
        return False if key is None or key is False else table.find([key])[0].name
    except ValueError:
        return None
