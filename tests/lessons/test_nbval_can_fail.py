import subprocess
import sys

import nbformat

from tools.lessons import LESSONS


def test_a_wrong_number_a_false_claim_and_a_broken_widget_each_fail(tmp_path):
    lesson = nbformat.read(LESSONS[0], as_version=4)
    widget, shapes, claims = [cell for cell in lesson.cells if cell.cell_type == "code"]
    widget.source = "from dimwidgets.records.plan import Plan\nPlan.panels = None\n" + widget.source
    printed = shapes.outputs[0].data
    printed["text/plain"] = printed["text/plain"].replace("1797", "1798")
    claims.source = claims.source.replace("> 0.97", "> 0.999")
    nbformat.write(lesson, tmp_path / "broken.ipynb")
    command = [sys.executable, "-m", "pytest", "--nbval", "--nbval-current-env", "broken.ipynb"]
    report = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    assert "3 failed" in report
    assert all(cause in report for cause in ["'NoneType' object is not callable", "1798", "AssertionError"])
