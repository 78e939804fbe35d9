"""`explore`, through its public face."""

import gc
import html
import io
import subprocess
import sys
import weakref
from pathlib import Path
from xml.etree import ElementTree

import ipywidgets as ipw
import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist, squareform

from dimwidgets import LDA, PCA, datasets, explore, widgets
from dimwidgets.widgets.core import notebook
from dimwidgets.widgets.explorers.methods import METHODS
from dimwidgets.widgets.workbench.upload import MAX_UPLOAD_BYTES
from tools.driving import fingerprint, is_offered, other_values

pytestmark = pytest.mark.filterwarnings("error", "ignore::dimwidgets.datasets.TableWarning")
MESSY = Path(__file__).parents[2] / "lessons/messy_sample.csv"
WINE = datasets.load("wine")
FRAME = pd.DataFrame(WINE.X, columns=WINE.feature_names)
TOTALS = b"tree,height,girth\nash,1,7\nelm,2,3\noak,4,4\nyew,8,1\nTotal,15,15\n"
UNITS = b"tree,height,girth\n,m,cm\nash,1,7\nelm,2,3\noak,4,4\nyew,8,1\n"
COMMAS = b'tree,height,girth\nash,"1,100",7\nelm,"2,200",3\noak,"4,400",4\nyew,"8,800",1\n'
MARKUP = ["<img src=x onerror=alert(1)>", r"$\frac{$ and $x_1$", "=1+1", "</script>'\"\\"]


def upload(view, content, name="mine.csv", size=None):
    file = {"name": name, "type": "", "size": size or len(content), "content": memoryview(content)}
    view.controls["upload"].set_state({"value": [file | {"last_modified": 0}]})
    return view


def on_screen(view):
    return "".join(child.value for child in view.widget.children if isinstance(child, ipw.HTML))


def repeated(view, **names):
    exec(view.code(), names)
    return names["embedding"]


def test_importing_the_package_loads_no_drawing_library():
    code = "from dimwidgets import *; import sys; print(explore.__name__, *sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout.split()
    assert loaded[0] == "explore"
    assert not {"matplotlib", "ipywidgets", "anywidget", "IPython"} & set(loaded)


def test_it_says_what_it_read_and_the_defaults_give_the_right_map():
    view = explore(MESSY, label="cultivar")
    for fact in [
        "85 rows, 13 columns",
        "'Cultivar'",
        "'No.'",
        "'Note'",
        "Dropped 4 of 89",
        "'proline' alone",
    ]:
        assert html.escape(fact) in on_screen(view)
    clean = datasets.read_table(MESSY, "Cultivar", missing="drop", quiet=True)
    np.testing.assert_allclose(view.frame.embedding, PCA(2, True).fit_transform(clean.X), atol=1e-9)
    caption = view.scene().caption
    assert "4 incomplete rows dropped · columns standardised" in caption
    assert "neighbours kept" in caption


@pytest.mark.parametrize("method", METHODS)
def test_code_repeats_the_reading_the_filling_in_the_scaling_and_the_run(method):
    view = explore(MESSY, skip_rows=[5], exclude=["ash"])
    view.controls["missing"].value = "impute"
    view.controls["method"].value = method
    assert view.explorer.description is METHODS[method]
    assert view.run().data.X.shape == (88, 12)
    np.testing.assert_allclose(repeated(view), view.frame.embedding, atol=1e-9)


def test_every_kind_of_source_gives_one_map_and_code_that_repeats_it(tmp_path):
    labelled = FRAME.assign(kind=WINE.y)
    labelled.to_csv(tmp_path / "w.tsv", sep="\t", index=False)
    labelled.to_excel(tmp_path / "w.xlsx", index=False)
    np.save(tmp_path / "w.npy", WINE.X)
    np.savez(tmp_path / "w.npz", X=WINE.X, y=WINE.y)
    sources = [
        *[("wine", {}), (WINE, {}), (labelled, {"label": "kind"}), (FRAME, {"y": WINE.y})],
        *[(WINE.X, {"y": WINE.y}), (tmp_path / "w.npy", {"y": WINE.y}), (str(tmp_path / "w.npz"), {})],
        *[(tmp_path / "w.tsv", {"label": "kind"}), (tmp_path / "w.xlsx", {"label": -1})],
    ]
    for source, labels in sources:
        view = explore(source, **labels)
        np.testing.assert_allclose(view.frame.embedding, PCA(2, True).fit_transform(WINE.X), atol=1e-9)
        np.testing.assert_allclose(repeated(view, X=source, y=WINE.y), view.frame.embedding, atol=1e-9)
        np.testing.assert_array_equal(view.data.y, WINE.y)
    np.testing.assert_array_equal(explore(WINE.X, WINE.y).data.y, WINE.y)


@pytest.mark.parametrize("source", ["eurodist", "morse", squareform(pdist(WINE.X[:9]))], ids=lambda _: "")
def test_dissimilarities_open_in_mds_unscaled(source):
    view = explore(source).run()
    assert view.estimator.metric == "precomputed"
    assert not is_offered(view.controls["scaling"])
    np.testing.assert_array_equal(repeated(view, X=source), view.frame.embedding)


def test_columns_are_standardised_only_where_their_units_differ():
    random = np.random.default_rng(0)
    three_loud = random.normal(size=(99, 5)) * [1e3, 1e3, 1e3, 1, 1]
    for table, scaling in [
        (three_loud, "standardize"),
        (random.normal(size=(99, 5)), "none"),
        (datasets.load("digits").X[:300], "none"),
    ]:
        view = explore(table)
        assert view.controls["scaling"].value == scaling
        assert ("standardised" in view.report) == (scaling == "standardize")
    raw = explore(FRAME, scaling="none")
    assert "'proline' alone makes up 99.8% of the squared distances, and will dominate" in raw.report
    np.testing.assert_array_equal(raw.data.X, WINE.X)
    np.testing.assert_allclose(explore(FRAME, standardize=False).frame.embedding, raw.frame.embedding)


def test_selected_and_saved_rows_count_the_dropped_ones():
    frame = FRAME.assign(name=[f"wine {k}" for k in range(178)])
    frame.loc[[0, 5], "ash"] = np.nan
    view = explore(frame)
    view.explorer.lassoed([0, 4])
    assert frame["name"].iloc[view.selected].tolist() == [view.data.names[0], view.data.names[4]]
    view.selected = [5, 7]
    assert view.selected.tolist() == [7]
    assert view.table()["name"].tolist() == frame["name"].iloc[view.table()["row"]].tolist()


def test_cells_are_filled_in_where_dropping_would_cost_most_rows():
    view = explore(FRAME.assign(ash=FRAME["ash"].where(FRAME.index % 4 == 0)))
    assert (view.controls["missing"].value, len(view.data.X)) == ("impute", 178)
    assert "Filled in 133 missing cells" in view.report
    assert "missing cells filled in" in view.scene().caption
    assert not is_offered(explore(FRAME).controls["missing"])


def test_each_picker_changes_the_picture_or_says_why_there_is_none():
    view = explore(MESSY)
    for name in ["scaling", "missing", "dissimilarity", "separator"]:
        control, before = view.controls[name], fingerprint(view.explorer)
        opening, changes = control.value, []
        assert is_offered(control)
        for value in other_values(control):
            control.value = value
            changes.append(isinstance(view.error, ValueError) or fingerprint(view.explorer) != before)
            assert not view.error or html.escape(str(view.error)) in on_screen(view)
        control.value = opening
        assert any(changes), name
        assert fingerprint(view.explorer) == before, name


def test_a_methods_parameters_outlive_a_change_of_scaling():
    view = explore(FRAME, method="tsne", perplexity=7, max_iter=20)
    view.controls["max_iter"].value = 10
    view.controls["scaling"].value = "none"
    assert (view.estimator.perplexity, view.run().frame.iteration) == (7, 10)


@pytest.mark.parametrize(
    "labels",
    [WINE.y, WINE.y > 1, WINE.X[:, 0], np.arange(178) % 59, [f"class {k % 70}" for k in range(178)]],
    ids=["whole", "bool", "continuous", "dozens", "dozens of words"],
)
def test_a_label_of_any_kind_colours_the_map_and_is_no_feature(labels):
    view = explore(FRAME.assign(mine=labels), label="mine")
    assert view.data.X.shape == (178, 13)
    assert fingerprint(view.explorer) != fingerprint(explore(FRAME).explorer)


def test_a_column_called_class_is_taken_as_the_label_unless_told_otherwise():
    frame = FRAME.assign(Class=WINE.y)
    assert explore(frame).data.report.label == "Class"
    assert explore(frame, label=False).data.y is None
    for view in explore(frame, include="Class"), explore(frame, features=["Class", "ash"]):
        assert "Class" in view.data.feature_names


def test_a_method_that_does_not_suit_leaves_a_refusal_and_no_old_map():
    view = explore(FRAME)
    old = view.explorer.widget
    view.controls["method"].value = "NCA"
    assert "this data has none" in on_screen(view)
    assert old.comm is None
    for use in (view.run, lambda: view.frame, lambda: view.code()):
        with pytest.raises(ValueError, match="this data has none"):
            use()
    view.controls["method"].value = "MDS"
    assert view.run().error is None


@pytest.mark.parametrize(
    ("content", "cause", "control", "value", "heights"),
    [
        (TOTALS, "totals", "skip_rows", "6", [1, 2, 4, 8]),
        (TOTALS, "totals", "keep_totals", True, [1, 2, 4, 8, 15]),
        (UNITS, "units", "skip_rows", "[2]", [1, 2, 4, 8]),
        (COMMAS, "ambiguous", "decimal", ",", [1.1, 2.2, 4.4, 8.8]),
        (COMMAS, "ambiguous", "decimal", ".", [1100, 2200, 4400, 8800]),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_ambiguous_file_waits_to_be_settled(content, cause, control, value, heights, tmp_path):
    (tmp_path / "trees.csv").write_bytes(content)
    view = explore(tmp_path / "trees.csv", scaling="none")
    assert cause in on_screen(view)
    with pytest.raises(ValueError, match=f"{control}="):
        view.run()
    assert is_offered(view.controls[control])
    view.controls[control].value = value
    assert view.data.X[:, 0].tolist() == heights
    np.testing.assert_allclose(repeated(view), view.frame.embedding, atol=1e-9)


@pytest.mark.parametrize(
    ("data", "options", "cause"),
    [
        ("nowhere.csv", {}, "no file"),
        ("wien", {}, "wien"),
        (42, {}, "rows and columns"),
        (MESSY, {"label": "Cultivars"}, "Did you mean 'Cultivar'"),
        (MESSY, {"method": "isomap"}, "method must be one of"),
        (MESSY, {"scaling": "sqrt"}, "scaling must be one of"),
        (MESSY, {"missing": "ignore"}, "missing must be"),
        (MESSY, {"decimal": ";"}, "decimal"),
        (MESSY, {"text": "proline"}, "needs a column of text"),
        (MESSY, {"colour": "weight"}, "no column 'weight' to colour by"),
        (MESSY, {"lable": "Cultivar"}, "lable"),
        (MESSY, {"method": "t-SNE", "perplexity": 500}, "erplexity"),
        (FRAME, {"y": [1, 2]}, "178 values"),
        (FRAME, {"y": WINE.y, "label": "ash"}, "without label"),
        (FRAME, {"decimal": ","}, "applies to a file"),
        (FRAME, {"method": "LDA"}, "has none"),
        ("wine", {"features": ["ash"]}, "applies to a file or a table"),
        ("eurodist", {"scaling": "standardize"}, "share one unit"),
        (None, {"y": WINE.y}, "with data"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_wrong_argument_is_refused_at_once(data, options, cause):
    with pytest.raises(ValueError, match=cause):
        explore(data, **options)


def test_uploads_replace_each_other_and_a_refused_one_leaves_no_map():
    view = explore(label="Cultivar", missing="impute")
    assert "up to 10 MB" in view.controls["upload"].description
    with pytest.raises(ValueError, match="no data yet"):
        view.run()
    assert upload(view, MESSY.read_bytes()).data.X.shape == (89, 13)
    np.testing.assert_allclose(repeated(view), view.frame.embedding, atol=1e-9)
    assert view.explorer.file_stem() == "mine-map"
    assert upload(view, FRAME[:30].to_csv().encode()).data.X.shape == (30, 13)
    for content, size, cause in [
        (b"", MAX_UPLOAD_BYTES + 1, "too large"),
        (b"only\nwords", None, "no column"),
    ]:
        with pytest.raises(ValueError, match=cause):
            upload(view, content, size=size).run()
        assert cause in on_screen(view)
    assert upload(view, MESSY.read_bytes()).data.X.shape == (85, 13)


@pytest.mark.parametrize("method", ["PCA", "MDS", "LDA"])
def test_a_users_text_stays_text(method, tmp_path):
    frame = pd.DataFrame(WINE.X[::15, :4], columns=MARKUP)
    frame["$a$ <b>name"] = [f"{MARKUP[k % 4]} {k}" for k in range(12)]
    frame["@<i>$kind$"] = MARKUP * 3
    path = tmp_path / "it's $a$ & b.csv"
    frame.to_csv(path, index=False)
    view = explore(path, label="@<i>$kind$", method=method).run()
    account = ElementTree.fromstring(on_screen(view))
    assert {node.tag for node in account.iter()} == {"div"}
    assert MARKUP[0] in "".join(account.itertext())
    np.testing.assert_allclose(repeated(view), view.frame.embedding, atol=1e-9)
    for suffix in ("svg", "html", "csv"):
        view.save(tmp_path / f"map.{suffix}")
    assert "$x_1$" in (tmp_path / "map.svg").read_text(encoding="utf-8")
    page = (tmp_path / "map.html").read_text(encoding="utf-8")
    assert "<img" not in page
    assert "</script>'" not in page
    saved = pd.read_csv(tmp_path / "map.csv")
    assert saved["'@<i>$kind$"].tolist()[:4] == [*MARKUP[:2], "'=1+1", MARKUP[3]]


def test_it_displays_with_a_still_picture_once_there_is_a_map(monkeypatch):
    outputs = []
    monkeypatch.setattr(notebook, "_output", outputs.append)
    explore(io.BytesIO(UNITS))._ipython_display_()
    explore(MESSY)._ipython_display_()
    assert ["image/png" in output for output in outputs] == [False, False, True]
    assert "row of units" in outputs[0]["text/plain"]
    assert "Dropped 4 of 89" in outputs[1]["text/plain"]


def test_a_dropped_workbench_is_freed_with_its_widgets():
    view = explore(MESSY)
    reference, parts = weakref.ref(view), [view.widget, view.explorer.widget]
    gc.disable()
    del view
    gc.enable()
    assert reference() is None
    assert all(part.comm is None for part in parts)


def test_the_lda_explorer_is_judged_on_rows_that_it_never_saw():
    random = np.random.default_rng(0)
    noise = widgets.LDAExplorer(random.normal(size=(200, 45)), np.arange(200) % 2)
    assert noise.frame.errors.training < 0.3 < noise.frame.errors.test
    assert f"test error {noise.frame.errors.test:.1%}" in noise.scene().caption
    view = widgets.LDAExplorer("wine")
    view.controls["held_out"].value = 0
    np.testing.assert_allclose(view.frame.embedding, LDA().fit_transform(WINE.X, WINE.y))
