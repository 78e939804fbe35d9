"""The first rows of the user's table as they were read, with a menu for each column's role and each row's."""

from itertools import islice
from typing import Any

import anywidget
import numpy as np
import traitlets

from dimwidgets.datasets import Column, Table
from dimwidgets.drawing.colours import label_text
from dimwidgets.tables.encoding import CATEGORICAL, is_category
from dimwidgets.tables.recipe import Recipe
from dimwidgets.widgets.core import frontend

PAGE = 40  # columns; only these travel to the browser
FEW_ROWS, MORE_ROWS, FEW_TITLES = 3, 30, 2
LONGEST = 40  # characters of a cell
SHORTEST_PROSE = 15  # characters on average; a column of shorter texts is not offered the role "text"


class Drawn(anywidget.AnyWidget):
    """Draws its `content`, and sends back the `request` of whatever is chosen there."""

    _esm = frontend.script("grid.js")
    _css = frontend.read("style.css")
    content = traitlets.Dict().tag(sync=True)

    def draw(self, **content: Any) -> None:
        # The count makes it draw even the same content, which puts a refused choice back.
        self.content = content | {"count": self.content.get("count", 0) + 1}


class Grid(Drawn):
    """One page of columns. For a file that was refused, the cells as they stand in it."""

    def __init__(self) -> None:
        super().__init__()
        self._recipe: Recipe | None = None
        self._blamed: list[int] = []
        self._window: dict[str, Any] = {"start": 0, "find": "", "is_tall": False}

    def show(self, recipe: Recipe | None, blamed: list[int]) -> None:
        """`blamed` lists the rows that a refusal is about."""
        if recipe is None or self._recipe is None or recipe.source is not self._recipe.source:
            self._window = {"start": 0, "find": "", "is_tall": False}
        self._recipe, self._blamed = recipe, blamed
        self.move({})

    def move(self, window: dict[str, Any]) -> None:
        self._window |= window
        recipe = self._recipe
        if recipe is None or (recipe.source.last_table is None and recipe.source.last_grid is None):
            return self.draw()
        table, grid = recipe.source.last_table, recipe.source.last_grid
        lines = grid.rows if grid and not (table and recipe.reading.get("transpose")) else {}
        numbers = self._row_numbers(table, list(islice(lines, 1000)))
        if table is None:
            width = max((len(lines[number]) for number in numbers), default=0)
            places, pager = self._page(list(range(width)), width)
            rows = [_raw_row(recipe, number, lines[number], places) for number in numbers]
            columns = []
        else:
            roles = recipe.column_roles()
            wanted = self._window["find"].strip().casefold()
            found = [c for c, role in roles.items() if wanted in c.name.casefold() or wanted == role]
            shown, pager = self._page(found, len(roles))
            columns = [_heading(recipe, column, roles[column]) for column in shown]
            rows = [_read_row(recipe, table, number, shown, lines.get(number)) for number in numbers]
            if table.header_row is None:
                rows.insert(0, {"number": None, "role": "header", "cells": [_cut(c.name) for c in shown]})
        rows = [row | {"is_blamed": row["number"] in self._blamed} for row in rows]
        self.draw(columns=columns, rows=rows, pager=pager, can_find=table is not None, **self._window)

    def _row_numbers(self, table: Table | None, lines: list[int]) -> list[int]:
        count = MORE_ROWS if self._window["is_tall"] else FEW_ROWS
        if table is None:
            return sorted({*lines[: count + 3], *self._blamed[:FEW_ROWS]})
        read, top = table.row_numbers[:count].tolist(), table.header_row or table.row_numbers[0]
        above = [number for number in lines if number < top]
        titles = above if self._window["is_tall"] else above[-FEW_TITLES:]
        return sorted({*titles, *read, *[number for number in lines if top <= number < read[-1]][:count]})

    def _page(self, columns: list[Any], width: int) -> tuple[list[Any], dict[str, Any] | None]:
        start = self._window["start"] if self._window["start"] < len(columns) else 0
        end = min(start + PAGE, len(columns))
        pager = {
            "text": f"columns {start + 1:,} to {end:,} of {len(columns):,}" if columns else "no such column",
            "back": start - PAGE if start else None,
            "on": end if end < len(columns) else None,
        }
        return columns[start:end], pager if width > PAGE or self._window["find"] else None


def _heading(recipe: Recipe, column: Column, role: str) -> dict[str, Any]:
    can_be = {
        "feature": is_category(column.text) if column.kind in CATEGORICAL else column.kind != "empty",
        "text": column.kind in CATEGORICAL and np.mean(list(map(len, column.text[:1000]))) > SHORTEST_PROSE,
        "label": recipe.source.y is None and column.kind != "empty",
        "name": column.kind != "empty",
        "extra": True,
    }
    return {"name": column.name, "role": role, "roles": [r for r, can in can_be.items() if can or r == role]}


def _read_row(
    recipe: Recipe, table: Table, number: int, columns: list[Column], line: list[Any] | None
) -> dict[str, Any]:
    at = int(np.searchsorted(table.row_numbers, number))
    is_line = recipe.source.last_grid and not recipe.reading.get("transpose")
    roles = ["data", "header", "skipped"] if is_line else []
    if number == table.header_row:
        return {"number": number, "role": "header", "roles": roles, "cells": [_cut(c.name) for c in columns]}
    if number in table.row_numbers[at : at + 1]:
        return {
            "number": number,
            "role": "data",
            "roles": roles,
            "cells": [_cut(c.cells[at]) for c in columns],
        }
    can_return = number in recipe.skipped and number > (table.header_row or 0)
    text = "  ".join(_cut(cell, 200) for cell in (line or [])[:PAGE] if cell != "")
    return {"number": number, "role": "skipped", "roles": roles[not can_return :], "text": text}


def _raw_row(recipe: Recipe, number: int, line: list[Any], places: list[int]) -> dict[str, Any]:
    header_row = recipe.choices.get("header_row", 0)
    role = "skipped" if number in recipe.skipped or number < header_row else "auto"
    cells = [_cut(line[at]) if at < len(line) else "" for at in places]
    role = "header" if number == header_row else role
    return {"number": number, "role": role, "roles": ["auto", "header", "skipped"], "cells": cells}


def _cut(cell: Any, longest: int = LONGEST) -> str:
    text = label_text(cell).replace("\n", " ")
    return text if len(text) <= longest else text[: longest - 1] + "…"
