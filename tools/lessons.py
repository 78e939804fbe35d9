"""Code that lives in the lessons, for tests: the textbook cells, and the exercises with their solutions."""

import ast
import re
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import nbformat

LESSONS = sorted((Path(__file__).parent.parent / "lessons").glob("*.ipynb"))
_FENCED = re.compile(r"```python\n(.*?)```", re.DOTALL)


def cells(lesson: int, tag: str | None = None) -> list[Any]:
    (path,) = [path for path in LESSONS if path.name.startswith(f"{lesson:02}_")]
    found = nbformat.read(path, as_version=4).cells
    return [cell for cell in found if tag is None or tag in cell.metadata.get("tags", [])]


@cache
def textbook(lesson: int) -> SimpleNamespace:
    """The plain numpy functions of the lesson's `textbook` cells: the reference for the kernels."""
    return SimpleNamespace(**_textbook_names(lesson))


def exercises(lesson: int) -> dict[str, tuple[Any, Any]]:
    """For each exercise's name: its stub and its solution.

    An `exercise` cell defines one name and checks it; the `solution` cell after it defines that name again.
    """
    found = {}
    for stub, solution in zip(cells(lesson, "exercise"), cells(lesson, "solution"), strict=True):
        name = re.search(r"check\(\W?(\w+)", stub.source)[1]
        sources = (
            stub.source[: re.search(r"^.*check\(", stub.source, re.MULTILINE).start()],
            _FENCED.search(solution.source)[1],
        )
        spaces = _textbook_names(lesson), _textbook_names(lesson)
        for source, space in zip(sources, spaces, strict=True):
            exec(source, space)
        found[name] = spaces[0][name], spaces[1][name]
    return found


def _textbook_names(lesson: int) -> dict[str, Any]:
    """The lesson's imports, and the functions that its textbook cells define."""
    names: dict[str, Any] = {}
    for cell in cells(lesson):
        kinds = [
            ast.Import,
            ast.ImportFrom,
            *[ast.FunctionDef] * ("textbook" in cell.metadata.get("tags", [])),
        ]
        statements = ast.parse(cell.source).body if cell.cell_type == "code" else []
        module = ast.Module([statement for statement in statements if type(statement) in kinds], [])
        exec(compile(module, f"lesson {lesson}", "exec"), names)
    return names
