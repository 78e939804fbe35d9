"""What a choice in the grid, or a button under it, means in `explore`'s arguments."""

import reprlib
from typing import Any

from dimwidgets.datasets import AmbiguousTable, Table
from dimwidgets.tables.codes import IDENTIFIER
from dimwidgets.tables.recipe import Recipe

LISTS = ("features", "include", "exclude")
ARGUMENTS = {"label": "label", "name": "names", "text": "text"}  # the roles that one column has at most


def asked(recipe: Recipe, request: dict[str, Any]) -> dict[str, Any]:
    """The arguments that a request from the browser changes."""
    if "column" in request:
        return _with_role(recipe, request["column"], request["role"])
    if "row" in request:
        return _with_row_role(recipe, request["row"], request["role"])
    return dict(request["arguments"])


def _with_role(recipe: Recipe, name: str, role: str) -> dict[str, Any]:
    """The arguments that change when a column takes this role."""
    table, choices = recipe.source.table(recipe.reading), recipe.choices
    column = table.find(name)[0]
    changes: dict[str, Any] = {
        key: [other.name for other in table.find(choices[key]) if other is not column]
        for key in LISTS
        if key in choices
    }
    if (was := recipe.column_roles()[column]) in ARGUMENTS:
        changes[ARGUMENTS[was]] = None if was == "text" else False
    is_unusual = "text" in choices or bool(table.names("vector"))  # so numbers may be no features by default
    if role in ARGUMENTS:
        changes[ARGUMENTS[role]] = name
    elif "features" in changes:
        changes["features"] += [name] * (role == "feature")
    elif column.doubt or is_unusual or (column.kind == "number") != (role == "feature"):
        changes.setdefault("include" if role == "feature" else "exclude", []).append(name)
    return {key: None if value == [] and key != "features" else value for key, value in changes.items()}


def _with_row_role(recipe: Recipe, number: int, role: str) -> dict[str, Any]:
    """The arguments that change when a row of the file takes this role."""
    table, skipped = recipe.source.last_table, set(recipe.skipped) - {number}
    changes: dict[str, Any] = {}
    if role == "header":
        changes = {"header": None, "header_row": number}
    elif number == (table.header_row if table else recipe.choices.get("header_row")):
        changes = {"header": False if role == "data" else None, "header_row": None}
        skipped |= set(range(1, number)) if role != "auto" else set()
    return changes | {"skip_rows": sorted(skipped | {number} if role == "skipped" else skipped) or None}


def for_table(choices: dict[str, Any], table: Table) -> dict[str, Any]:
    """The choices without the columns that another sheet or header has taken away."""

    def known(keys: Any) -> list[Any]:
        return [key for key in ([keys] if isinstance(keys, str | int) else keys) if _has(table, key)]

    kept = {key: known(choices[key]) or None for key in LISTS if choices.get(key) is not None}
    gone = [key for key in ARGUMENTS.values() if choices.get(key) and not known(choices[key])]
    return choices | kept | dict.fromkeys(gone)


def _has(table: Table, key: Any) -> bool:
    try:
        return bool(table.find(key))
    except ValueError:
        return False


def doubts(recipe: Recipe) -> list[dict[str, Any]]:
    """Each doubtful column's sentence, with a button for each role that it may deserve."""
    if recipe.table is None or (report := recipe.data.report) is None:
        return []
    prompts = []
    for column in recipe.table.find(list(report.doubts)):
        is_used = column.name in report.used
        buttons = (
            {"Leave it out": "extra", "Keep it": "feature"} if is_used else {"Use as feature": "feature"}
        )
        if column.doubt == IDENTIFIER:
            buttons["Use as names"] = "name"
        elif recipe.source.y is None:
            buttons["Use as label"] = "label"
        requests = {text: {"column": column.name, "role": role} for text, role in buttons.items()}
        prompts.append({"text": report.doubt(column.name), "buttons": list(requests.items())})
    return prompts


def remedies(error: Exception | None) -> list[dict[str, Any]]:
    """A button for each way out that a refusal names."""
    if not isinstance(error, AmbiguousTable):
        return []
    buttons = [
        (f"{name}={reprlib.repr(value)}", {"arguments": {name: value}}) for name, value, _ in error.remedies
    ]
    return [{"text": "Apply", "buttons": buttons}]


def blamed_rows(recipe: Recipe, error: Exception | None) -> list[int]:
    """The rows of the file that a refusal advises to skip."""
    grid, ways_out = recipe.source.last_grid, error.remedies if isinstance(error, AmbiguousTable) else ()
    rows: list[int] = next((value for name, value, _ in ways_out if name == "skip_rows"), [])
    return [number for number in rows if grid and number in grid.rows and number not in recipe.skipped]
