"""`explore`'s grid, worked through the messages that the browser sends."""

import io
import json

import numpy as np
import pandas as pd
import pytest

from dimwidgets import datasets, explore
from dimwidgets.widgets import PCAExplorer
from dimwidgets.widgets.workbench.grid import PAGE

pytestmark = pytest.mark.filterwarnings("error", "ignore::dimwidgets.datasets.TableWarning")
RANDOM = np.random.default_rng(0)
BIRDS = pd.DataFrame(
    {
        "bird": [f"bird {k}" for k in range(24)],
        "ring ID": RANDOM.permutation(900)[:24],
        "kind": ["+/+", "-/-"] * 12,
        **{name: RANDOM.normal(9, 1, 24).round(2) for name in ("bill", "wing", "mass")},
        "year": np.repeat([2007, 2008, 2009], 8),
    }
)
HEADER, *LINES = BIRDS.to_csv(index=False).splitlines()


def opened(*lines, **options):
    content = "\n".join(lines).encode()
    return explore(content, filename="birds.csv", **options), content


def ask(view, **request):
    view.grid._handle_custom_msg(request, [])


def press(view, label):
    ask(view, **dict(view.prompts.content["prompts"][0]["buttons"])[label])


def roles(view):
    return {column["name"]: column["role"] for column in view.grid.content["columns"]}


def rows(view):
    return [(row["number"], row["role"]) for row in view.grid.content["rows"]]


def assert_code_repeats_it(view, X):
    exec(view.code(), names := {"X": X})
    assert names["data"].names == view.data.names
    np.testing.assert_allclose(names["embedding"], view.frame.embedding, atol=1e-9)


def test_each_role_that_is_offered_can_be_taken_after_any_other_and_reaches_the_code():
    view, content = opened(HEADER, *LINES)
    assert list(roles(view).values()) == ["name", "extra", "label", *["feature"] * 3, "extra"]
    columns = [column for column in view.grid.content["columns"] if column["name"] not in ("bill", "wing")]
    choices = [(column["name"], role) for column in columns for role in column["roles"]]
    for k in np.random.default_rng(0).permutation(2 * len(choices)):
        name, role = choices[k // 2]
        ask(view, column=name, role=role)
        report = view.data.report
        assert roles(view)[name] == role
        assert [report.label == name, report.names == name, name in report.used] == [
            role == other for other in ("label", "name", "feature")
        ]
        assert_code_repeats_it(view, content)


def test_a_doubtful_column_changes_its_role_in_one_click():
    view = explore(BIRDS)
    assert "'year' looks like a few repeated years, and was left out" in view.report
    press(view, "Use as feature")
    assert (view.data.feature_names[-1], view.prompts.content["prompts"]) == ("year", [])
    assert "include=['year']" in view.code()


def test_the_grids_choices_can_be_set_from_python():
    view, _ = opened(HEADER, *LINES, colour="mass")
    assert view.explorer.look().colour == "mass"
    view.controls["label"].value = "mass"
    view.controls["features"].value = ["bill", "year"]
    assert list(roles(view).values()) == ["name", "extra", "extra", "feature", "extra", "label", "feature"]


def test_a_refused_file_shows_its_rows_and_opens_by_the_grid_or_a_button():
    lines = "Birds of the bay", HEADER, ",,,mm,mm,kg,", *LINES
    view, content = opened(*lines, label="kind")
    assert [row["number"] for row in view.grid.content["rows"] if row["is_blamed"]] == [3]
    press(view, "skip_rows=[3]")
    assert rows(view)[:4] == [(1, "skipped"), (2, "header"), (3, "skipped"), (4, "data")]
    ask(view, row=3, role="header")
    assert view.data.feature_names[-3:] == ("mm", "mm (2)", "kg")
    assert_code_repeats_it(view, content)
    ask(view, row=3, role="data")
    assert (3, "header") not in rows(view)
    ask(view, row=2, role="header")
    ask(view, row=3, role="skipped")
    assert (view.data.X.shape, view.data.report.label) == ((24, 3), "kind")


def test_the_sheet_is_a_list_and_a_label_does_not_outlive_its_column():
    with pd.ExcelWriter(book := io.BytesIO()) as writer:
        BIRDS.to_excel(writer, sheet_name="birds", index=False)
        pd.DataFrame({"words": ["only"]}).to_excel(writer, sheet_name="notes", index=False)
        BIRDS[["bill", "wing"]].to_excel(writer, sheet_name="2", index=False)
    view = explore(book.getvalue(), filename="b.xlsx", label="kind", exclude="mass", skip_rows=[4])
    assert view.controls["sheet"].options == ("birds", "notes", "2")
    view.controls["sheet"].value = "notes"
    assert "no column of numbers" in view.report
    view.controls["sheet"].value = "2"
    assert view.data.X.shape == (24, 2)
    assert_code_repeats_it(view, book.getvalue())


def test_a_wide_table_travels_a_page_at_a_time():
    view = explore(pd.DataFrame(RANDOM.normal(size=(20, 900))).add_prefix("g").assign(kind=["a", "b"] * 10))
    assert len(json.dumps(view.grid.content)) < 10_000
    ask(view, window={"start": view.grid.content["pager"]["on"]})
    ask(view, column=f"g{PAGE}", role="extra")
    assert next(iter(roles(view).items())) == (f"g{PAGE}", "extra")
    ask(view, window={"find": "label", "start": 0})
    assert roles(view) == {"kind": "label"}


def test_rows_are_positions_in_the_file_and_identifiers_are_saved(tmp_path, monkeypatch):
    lines = ["Birds", HEADER, *LINES[:5], "", ",,,,,,", *LINES[5:9], "Subtotal,,,1,2,3,", *LINES[9:]]
    (path := tmp_path / "birds.csv").write_text("\n".join([*lines, "gappy,7,+/+,,1,2,2009", LINES[0]]))
    mine = pd.read_csv(path, skiprows=1, skip_blank_lines=False)
    monkeypatch.setattr("dimwidgets.widgets.Explorer.most_rows", 15)
    view = explore(path, skip_rows=[14])
    view.save(tmp_path / "map.csv")
    saved = pd.read_csv(tmp_path / "map.csv")
    assert len(saved) == 15
    assert saved[["name", "ring ID", "kind"]].values.tolist() == mine.iloc[saved["row"], :3].values.tolist()
    view.explorer.lassoed([3, 14])
    assert view.selected.tolist() == saved["row"][[3, 14]].tolist()
    path.write_text("\n".join(lines[:13]))
    assert PCAExplorer(path).table()["row"].tolist() == [0, 1, 2, 3, 4, 7, 8, 9, 10]


def test_a_dataframes_own_index_is_saved():
    table = explore(BIRDS.set_index("ring ID")).table()
    assert table["ring ID"].tolist() == BIRDS["ring ID"].astype(str).tolist()


def test_a_column_that_is_constant_but_for_rounding_is_not_stretched():
    shares = RANDOM.dirichlet([5, 5, 5], 100)
    X = np.c_[shares, shares.sum(axis=1)]
    assert np.ptp(X[:, -1]) > 0
    assert explore(X).controls["scaling"].value == "none"
    assert not explore(X, scaling="standardize").data.X[:, -1].any()


def test_images_that_are_neither_grey_nor_rgb_are_refused():
    with pytest.raises(ValueError, match="must be of shape"):
        datasets.Dataset(np.zeros((5, 12)), images=np.zeros((5, 2, 3, 2)))


def test_a_column_of_prose_can_take_the_role_text_and_give_it_up():
    birds = BIRDS.assign(notes=["seen by the old pier at dawn", "ringed on the nest"] * 12)
    view = explore(birds)
    before = view.data.feature_names
    ask(view, column="notes", role="text")
    assert view.data.feature_names == ("dawn", "nest", "old", "pier", "ringed", "seen")
    ask(view, column="bill", role="feature")
    assert (roles(view)["notes"], view.data.feature_names[0]) == ("text", "bill")
    ask(view, column="notes", role="extra")
    assert view.data.feature_names == before
