"""The controls that say how to read a table and how to prepare it."""

import re
from typing import Any

import ipywidgets as ipw
import traitlets

from dimwidgets.tables.recipe import SCALINGS, Recipe
from dimwidgets.tables.table import Table
from dimwidgets.widgets.core import controls
from dimwidgets.widgets.core.controls import Control

AUTO = "auto"
MISSING = {"drop the rows": "drop", "impute the median": "impute"}
SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "bar": "|", "space": " "}
MAIN = ("sheet", "scaling", "missing", "transpose")
FOLDED = ("dissimilarity", "skip_rows", "decimal", "separator", "encoding", "keep_totals")
IN_GRID = ("label", "names", "features", "text", "header", "header_row")


class Setting(traitlets.HasTraits):
    """A choice that the grid shows, with a `value` that Python can read and set like any control's."""

    value = traitlets.Any()


def make() -> dict[str, Control]:
    """Keyed by the names of `explore`'s arguments."""
    return {name: Setting() for name in IN_GRID} | {
        "sheet": controls.choice("sheet", None, []),
        "scaling": controls.choice("columns", "none", SCALINGS),
        "missing": controls.choice("missing cells", "drop", MISSING),
        "transpose": controls.switch("samples in columns"),
        "dissimilarity": _unless_auto("table of", {"features": False, "dissimilarities": True}),
        "skip_rows": _typed("skip rows", "such as 2, 91"),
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
    if name == "transpose":
        return value or None
    if name == "features":
        return list(value)
    return None if name in (*FOLDED, "header") and value == AUTO else value


def show_reading(pickers: dict[str, Control], recipe: Recipe) -> None:
    """Offer the controls that apply before the table is known."""
    for name in ("scaling", "missing"):  # a choice that is refused must stay in reach
        _offer(pickers[name], name in recipe.choices)
    pickers["transpose"].value = bool(recipe.choices.get("transpose"))
    _offer(pickers["transpose"], not recipe.source.is_ready and not isinstance(recipe.source.data, Table))
    for name in FOLDED:
        control, value = pickers[name], recipe.choices.get(name)
        _offer(control, not recipe.source.is_ready if name == "dissimilarity" else recipe.source.is_file)
        if name == "skip_rows":
            control.value = ", ".join(map(str, sorted(recipe.skipped)))
        elif isinstance(control, ipw.Text):
            control.value = "" if value is None else str(value)
        elif isinstance(control, ipw.Checkbox):
            control.value = bool(value)
        else:
            control.value = value if value in dict(control.options).values() else AUTO
    pickers["header"].value = recipe.choices.get("header", AUTO)


def show_sheets(pickers: dict[str, Control], recipe: Recipe | None) -> None:
    """Also after a refusal, which another sheet may settle."""
    grid = recipe.source.last_grid if recipe else None
    pickers["sheet"].options = grid.sheets if grid else ()
    pickers["sheet"].value = grid.sheet if grid else None
    _offer(pickers["sheet"], len(pickers["sheet"].options) > 1)


def show_result(pickers: dict[str, Control], recipe: Recipe) -> None:
    """Set each control to what was really done."""
    data, report = recipe.data, recipe.data.report
    pickers["scaling"].value = recipe.scaling
    _offer(pickers["scaling"], data.can_be_scaled)
    if recipe.table is None or report is None:
        return
    pickers["label"].value, pickers["names"].value = report.label or False, report.names or False
    pickers["features"].value, pickers["header_row"].value = report.used, recipe.table.header_row
    pickers["text"].value = recipe.roles.get("text")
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
