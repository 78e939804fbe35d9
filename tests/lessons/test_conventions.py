"""What every lesson promises."""

import re

import nbformat
import pytest

from dimwidgets.demos import PRESETS
from dimwidgets.exercises import check
from dimwidgets.exercises.checking import CHECKERS
from tools.lessons import LESSONS, cells, exercises

NUMBERS = [int(path.name[:2]) for path in LESSONS]
WITH_EXERCISES = [number for number in NUMBERS if number]


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_a_lesson_is_stored_executed_small_and_without_widget_state(path):
    notebook = nbformat.read(path, as_version=4)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    assert not [
        o for cell in code for o in cell.outputs if o.output_type == "error" or o.get("name") == "stderr"
    ]
    assert "widgets" not in notebook.metadata
    assert not re.search(
        "NBVAL|nbval-", path.read_text(encoding="utf-8")
    )  # nothing is exempt from comparison
    assert path.stat().st_size < 650_000


@pytest.mark.parametrize("number", NUMBERS)
def test_links_between_lessons_lead_somewhere(number):
    text = "\n".join(cell.source for cell in cells(number))
    linked = set(re.findall(r"\]\(([^)#]+\.ipynb)", text))
    assert linked
    assert linked <= {path.name for path in LESSONS}


@pytest.mark.parametrize("number", NUMBERS)
def test_a_lesson_opens_its_own_demonstrations(number):
    used = re.findall(r'demo\("([\w-]+)"\)', "\n".join(cell.source for cell in cells(number)))
    assert {name for name, preset in PRESETS.items() if preset.lesson == number} <= set(used)


@pytest.mark.parametrize("number", WITH_EXERCISES)
def test_stubs_are_not_attempted_and_solutions_pass(number):
    found = exercises(number)
    assert 2 <= len(found) <= 3
    for name, (stub, solution) in found.items():
        assert check(name, stub).status == "not attempted"
        for seed in range(3):
            assert check(name, solution, seed=seed), name


def test_every_checker_belongs_to_a_lesson():
    assert {name for number in WITH_EXERCISES for name in exercises(number)} == set(CHECKERS)
