import ast
import re
from pathlib import Path

import pytest

from dimwidgets import plots
from dimwidgets.demos import PRESETS

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def text_of(page):
    return page.read_text(encoding="utf-8")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", text_of(page))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readmes_example_runs():
    names = {}
    exec(re.search(r"```python\n(.*?)```", text_of(ROOT / "README.md"), re.DOTALL)[1], names)
    assert names["Z"].shape == (1797, 2)


def test_the_examples_of_the_widgets_page_run():
    for example in re.findall(r"```python\n(.*?)```", text_of(ROOT / "docs/widgets.md"), re.DOTALL):
        *statements, last = ast.parse(example).body
        exec(compile(ast.Module(statements, []), "example", "exec"), names := {})
        assert eval(ast.unparse(last), names).run(2).scene().panels


def test_the_lecture_plans_name_real_demonstrations():
    plans = re.findall(r"^\| \d+ \|.*", text_of(ROOT / "docs/lecturers.md"), re.MULTILINE)
    named = set(re.findall(r"`(.+?)`", "\n".join(plans)))
    assert named
    assert named <= set(PRESETS)


def test_the_reference_lists_every_plot():
    assert [name for name in plots.__all__ if f"`{name}" not in text_of(ROOT / "docs/api.md")] == []
