import io
import json
import re
from xml.etree import ElementTree

import numpy as np
import openpyxl
import pandas as pd
import pytest
from PIL import Image

from dimwidgets import datasets, explore
from dimwidgets.datasets import Dataset
from dimwidgets.drawing.render import map_figure
from dimwidgets.widgets import TSNEExplorer
from dimwidgets.widgets.core import export

HOSTILE = ("=1+1", "</script><b>", r"$\frac$ or $", "_x", "@x", "-2+3")


@pytest.fixture
def view():
    X = np.random.default_rng(0).normal(size=(6, 3))
    return TSNEExplorer(Dataset(X, np.array(HOSTILE), names=HOSTILE, label_name="=SUM(A1)"), max_iter=12).run(
        5
    )


def test_pictures_keep_a_users_text_as_it_is(view, tmp_path):
    view.save(tmp_path / "map.PNG")
    view.save(tmp_path / "map.svg")
    assert len(Image.open(tmp_path / "map.PNG").getcolors(10**6)) > 50
    ElementTree.parse(tmp_path / "map.svg")
    legend = (tmp_path / "map.svg").read_text().partition('id="legend_')[2]
    assert all(f"<!-- {text} -->" in legend for text in ["_x", "=1+1", HOSTILE[2]])


def test_the_spreadsheet_holds_the_coordinates_and_no_formula(view, tmp_path):
    view.save(tmp_path / "map.csv")
    table = pd.read_csv(tmp_path / "map.csv")
    np.testing.assert_allclose(table[["x", "y"]], view.frame.embedding, rtol=1e-6)
    assert list(table.columns) == ["row", "name", "x", "y", "'=SUM(A1)"]
    assert list(table["name"]) == ["'=1+1", *HOSTILE[1:4], "'@x", "'-2+3"]


def test_only_what_a_spreadsheet_would_run_is_guarded_and_xlsx_needs_no_guard(view, tmp_path):
    inert, live = (
        ["+/+", "-/-", "+/Y", "-", "++", "-5"],
        ["=A1", " +A1", "-ve", "--1+1", "@SUM(1)", "\t=1", "-(1)"],
    )
    table = pd.DataFrame({"=kind": [*inert, *live, "#N/A"]})
    saved = pd.read_csv(io.BytesIO(export.spreadsheet(table)), keep_default_na=False)
    assert saved["'=kind"].tolist() == [*inert, *(f"'{text}" for text in live), "#N/A"]
    cells = openpyxl.load_workbook(io.BytesIO(export.workbook(table))).active["A"]
    assert [(cell.value, cell.data_type) for cell in cells] == [
        (text, "s") for text in ["=kind", *table["=kind"]]
    ]
    view.save(tmp_path / "map.xlsx")
    np.testing.assert_allclose(
        pd.read_excel(tmp_path / "map.xlsx")[["x", "y"]], view.frame.embedding, rtol=1e-6
    )


def test_the_film_and_the_page_cover_the_whole_run_and_leave_the_view_alone(view, tmp_path, monkeypatch):
    monkeypatch.setattr(export, "GIF_SCENES", 3)
    view.save(tmp_path / "run.gif")
    view.save(tmp_path / "run.html")
    assert Image.open(tmp_path / "run.gif").n_frames == 3
    page = (tmp_path / "run.html").read_text()
    stored = json.loads(re.search(r'application/json">(.*?)</script>', page)[1])
    assert [message["scene"]["moment"] for message in stored] == list(range(13))
    assert stored[0]["scene"]["facts"]["names"] == list(HOSTILE)
    assert view.frame.iteration == 5


def test_an_unknown_format_is_refused_and_the_file_is_untouched(view, tmp_path):
    (path := tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(ValueError, match=r"\.png, \.svg"):
        view.save(path)
    assert path.read_text() == "mine"


def test_a_figure_for_a_report_has_its_size_and_only_the_map(tmp_path):
    view = explore(datasets.load("wine"), method="t-SNE", max_iter=20).run()
    view.save(tmp_path / "map.png", size=(4, 3), dpi=150, map_only=True)
    assert Image.open(tmp_path / "map.png").size == (600, 450)
    view.save(tmp_path / "map.pdf", size=(4, 3))
    assert b"/MediaBox [ 0 0 288 216 ]" in (tmp_path / "map.pdf").read_bytes()
    drawing = map_figure(view.scene())
    assert (len(drawing.axes), drawing.get_suptitle(), drawing.axes[0].get_title("left")) == (1, "", "")
    assert len(drawing.legends) == 1
    for path, layout, message in [
        ("a.csv", {"dpi": 9}, "applies to a picture"),
        ("a.png", {"size": 4}, "inches"),
    ]:
        with pytest.raises(ValueError, match=message):
            view.save(tmp_path / path, **layout)


def test_a_workbook_is_the_users_table_with_the_coordinates(tmp_path):
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(8, 3)), list("abcdefgh"), ["x", "u", "v"])
    table = table.assign(note="=1+1", day=pd.Timestamp("2020-02-03"), ID=10**17 + np.arange(8))
    table.loc["c", "u"] = np.nan
    view = explore(table, label=False)
    view.save(tmp_path / "table.xlsx")
    saved = pd.read_excel(tmp_path / "table.xlsx", index_col="index", dtype={"ID": str})
    assert list(saved) == [*table, "x (2)", "y"]
    assert (saved.note["a"], saved.day["a"], saved.ID["b"]) == ("=1+1", table.day["a"], str(10**17 + 1))
    np.testing.assert_allclose(saved[["x (2)", "y"]].dropna(), view.frame.embedding)
    np.testing.assert_allclose(saved.x, table.x)
