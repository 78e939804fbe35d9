"""The course as static pages that need no kernel, no script and no network."""

import re
from pathlib import Path
from typing import Any

import nbformat
from jinja2 import DictLoader
from latex2mathml.converter import convert
from nbconvert import HTMLExporter
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath

from dimwidgets.course import folder

# nbconvert's page, without its scripts from the web, at a width that reads well.
TEMPLATE = """{% extends "index.html.j2" %}
{% block html_head_js %}<meta name="generator" content="dimwidgets">{% endblock %}
{% block html_head_js_mathjax %}{% endblock %}
{% block html_head_js_mermaidjs %}{% endblock %}
{% block extra_css %}<style>
main { max-width: 64em; margin: auto; }
math { font-family: "Latin Modern Math", "STIX Two Math", "Cambria Math", math; font-size: 1.15em; }
math[display="block"] { margin: 1em 0; overflow-x: auto; overflow-y: hidden; }
</style>{% endblock %}"""
SIGNATURE = re.compile(r'<meta content="dimwidgets" name="generator"/?>')
LIVE_ONLY = "run this cell to play with it"


class _Renderer(IPythonRenderer):
    """Formulas as MathML, which browsers set by themselves; links between lessons as links between pages."""

    def inline_math(self, body: str) -> str:
        return convert(body)

    def block_math(self, body: str) -> str:
        return convert(body, display="block")

    def link(self, text: str, url: str, title: str | None = None) -> str:
        return super().link(text, re.sub(r"^(\d\d_\w+)\.ipynb", r"\1.html", url), title)


class _Exporter(HTMLExporter):
    def markdown2html(self, source: str) -> str:
        return MarkdownWithMath(renderer=_Renderer(escape=False)).render(source)


def write_pages(course: Path, target: Path) -> Path:
    """One page a lesson, with its stored outputs. Gives the first page, which is index.html."""
    lessons = folder.notebooks(course.expanduser())
    if not lessons:
        raise ValueError(f"There are no lessons in {course}.")
    target = target.expanduser()
    pages = {target / f"{lesson.stem}.html": lesson for lesson in lessons} | {
        target / "index.html": lessons[0]
    }
    for page in pages:
        if page.exists() and not SIGNATURE.search(page.read_text(encoding="utf-8", errors="replace")):
            raise ValueError(
                f"{page} is not a page of this course, and would be lost. Choose another folder."
            )
    exporter = _Exporter(extra_loaders=[DictLoader({"lesson": TEMPLATE})], template_file="lesson")  # type: ignore[no-untyped-call]
    exporter.exclude_input_prompt = exporter.exclude_output_prompt = True
    exporter.log.setLevel("ERROR")  # it would remark on every picture's missing alt text
    target.mkdir(parents=True, exist_ok=True)
    for page, lesson in pages.items():
        html, _ = exporter.from_notebook_node(_for_reading(lesson), {"metadata": {"name": lesson.stem}})
        page.write_text(html, encoding="utf-8")
    return target / "index.html"


def _for_reading(lesson: Path) -> Any:
    """A live widget's placeholder goes; its picture follows it."""
    notebook = nbformat.read(lesson, as_version=4)
    notebook.metadata.pop("widgets", None)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = [
                out for out in cell.outputs if LIVE_ONLY not in out.get("data", {}).get("text/plain", "")
            ]
    return notebook
