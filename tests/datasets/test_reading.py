import ast
import io
import os
import re
import zipfile
from importlib.resources import files

import numpy as np
import openpyxl
import pandas as pd
import pytest
from scipy import sparse

from dimwidgets import datasets
from dimwidgets.datasets import TableWarning, as_dataset, load, read_columns, read_table, to_dataset

CLEAN = "name,kind,x,größe\nZoë,NA,1.5,1200\nBo,None,-2.25,30\nCy,NA,3,4\nDi,b,0.5,77\n"
X = [[1.5, 1200], [-2.25, 30], [3, 4], [0.5, 77]]
HEADER, BODY = CLEAN.split("\n", 1)
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")


def read(content, label=None, filename="t.csv", **options):
    content = content.encode() if isinstance(content, str) else content
    return read_table(content, label, filename=filename, quiet=True, **options)


def numbered(corner):
    return corner + HEADER + "".join(f"\n{row},{line}" for row, line in enumerate(BODY.splitlines(), 1))


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        page = book.create_sheet(title)
        for row in rows:
            page.append(row)
    return saved(book.save)


def saved(save, *arguments, **arrays):
    file = io.BytesIO()
    save(file, *arguments, **arrays)
    return file.getvalue()


ORDINARY = {
    "clean": CLEAN,
    "decimal commas": EUROPEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "aligned with spaces": CLEAN.replace(",", "   "),
    "spaces round values": CLEAN.replace(",", " , "),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "Windows-1252": EUROPEAN.encode("cp1252"),
    "UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "CR": CLEAN.replace("\n", "\r"),
    "blank rows": CLEAN.replace("\n", "\r\n,,,\r\n\r\n"),
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "trailing separators below the header": HEADER + "\n" + BODY.replace("\n", ",\n"),
    "title": "My plants, spring\n\n" + CLEAN,
    "facts above": "Year,2024\nSite,3\n" + CLEAN,
    "comment": "# a, b, c, d, e\n" + CLEAN,
    "footnote": CLEAN + "Source: my garden\n",
    "rule": f"{HEADER}\n-,-,-,-\n{BODY}",
    "repeated header": CLEAN.replace("Cy", HEADER + "\nCy"),
    "R's write.csv": numbered('"",'),
    "R's write.table": numbered(""),
    "identifier": numbered("plant_id,"),
    "thousands": CLEAN.replace("1200", '"1,200"'),
    "European thousands": EUROPEAN.replace("1200", "1.200"),
    "brackets": CLEAN.replace("-2.25", "(2.25)"),
    "trailing minus": CLEAN.replace("-2.25", "2.25-"),
    "wide digits": CLEAN.replace("1.5", "１．５"),
    "currency": CLEAN.replace("1200", "$1200"),
    "flags": CLEAN.replace("1200", "1200 b").replace(",30", ",30 ep").replace(",4\n", ",4*\n"),
    "single quotes": CLEAN.replace(",NA,", ",'NA',"),
    "NUL": CLEAN.replace("Bo", "B\0o"),
    "day counts": HEADER + ",date\n" + BODY.replace("\n", ",44000\n"),
}


@pytest.mark.parametrize("content", ORDINARY.values(), ids=ORDINARY)
def test_ordinary_files_give_the_clean_result(content):
    data = read(content, "KIND")
    assert data.X.tolist() == X
    assert data.y.tolist() == ["NA", "None", "NA", "b"]
    assert (data.names, data.feature_names) == (("Zoë", "Bo", "Cy", "Di"), ("x", "größe"))


@pytest.mark.parametrize(
    ("content", "message", "remedy", "expected"),
    [
        (CLEAN + "Total,,2.75,1311\n", r"skip_rows=\[6\]", {"skip_rows": [6]}, X),
        (CLEAN + ",,2.75,1311\n", "keep_totals", {"keep_totals": True}, [*X, [2.75, 1311]]),
        (CLEAN.replace("Bo", "Subtotal,,1.5,1200\nBo"), r"skip_rows=\[3\]", {"skip_rows": [3]}, X),
        (f"{HEADER}\n,,cm,g\n{BODY}", r"units.*skip_rows=\[2\]", {"skip_rows": [2]}, X),
        ('a,b\n"1,234",5\n7,8\n', "'1,234' could be", {"decimal": "."}, [[1234, 5], [7, 8]]),
        ("a;b\n1.234;5\n7;8\n", "'1.234' could be", {"decimal": "."}, [[1.234, 5], [7, 8]]),
        (CLEAN.replace("Bo", "Bo, Jr"), "Row 3 has 5 cells", {"skip_rows": [3]}, X[:1] + X[2:]),
        ("x\n1,5\n7,25\n", "decimal commas", {"separator": ";"}, [[1.5], [7.25]]),
        ("a,b\n$1,5\n€2,8\n", "mixes", {"exclude": "a"}, [[5], [8]]),
        (
            CLEAN.replace("30", "?"),
            r"'größe'.* 1 of 4 rows, first in row 3",
            {"missing": "drop"},
            X[:1] + X[2:],
        ),
        (CLEAN.replace("30", "#DIV/0!"), "#DIV/0!", {"missing": "impute"}, [X[0], [-2.25, 77], *X[2:]]),
    ],
)
def test_a_refusal_names_the_argument_that_settles_it(content, message, remedy, expected):
    with pytest.raises(ValueError, match=message):
        read(content)
    assert read(content, **remedy).X.tolist() == expected


SPECTRA = "".join(
    f"jar {k},{','.join(map(str, row))}\n"
    for k, row in enumerate(np.random.default_rng(0).random((6, 4)).round(3))
)
REFUSED = {
    "units and flags": (f"{HEADER}\n,,cm,g\n,class,,\n{BODY}", "second header", 4),
    "units and totals": (f"{HEADER}\n,,cm,g\n{BODY}Total,,2.75,1311\n", "units", 4),
    "many subtotals": (HEADER + "\n" + (BODY + "Subtotal,,2.75,1311\n") * 60, "totals", 240),
    "wavelengths": ("band,a,b,c,d\nnm,400,450,520,700\n" + SPECTRA, "Row 2.*second header", 6),
    "replicates": ("dose,low,low,high,high\nrun,1,2,1,2\n" + SPECTRA, "Row 2.*second header", 6),
    "years": ("land,gdp,gdp,pop\n,2000,2010,2000\na,5,71,30\nb,900,2,8\nc,40,800,750\n", "second header", 3),
    "two long rows": (CLEAN.replace("Bo", "Bo, Jr").replace("Di", "Di, Sr"), "Row 3 has 5", 2),
    "a line of counts": ("30,big,small\n1.5,2,7,1\n2.5,1,3,9\n0.5,4,4,2\n", "Row 2 has 4", 3),
    "doubled tabs": ("1.5\t2\t7\n2.5\t\t1\t3\n0.5\t4\t4\n", "Row 2 has 4", 3),
    "two mixed columns": ("a,b,c\n$1,5%,1\n€2,8,4\n", "mixes", 2),
    "a gap in every row": ("a,b\n1,\n,2\n3,\n", "Every row", 3),
}


@pytest.mark.parametrize(("content", "cause", "rows"), REFUSED.values(), ids=REFUSED)
def test_following_a_refusals_advice_opens_the_file(content, cause, rows):
    def outcomes(options, faults_left):
        """The number of rows at the end of each way that the messages offer."""
        try:
            return [len(read(content, **options).X)]
        except ValueError as refusal:
            advice = re.findall(r"(\w+)=(\[.*?\]|'.*?'|\w+)", str(refusal))
        assert advice
        assert faults_left
        ways = [options | {name: ast.literal_eval(value)} for name, value in advice]
        return [count for way in ways for count in outcomes(way, faults_left - 1)]

    with pytest.raises(ValueError, match=cause):
        read(content)
    assert outcomes({}, 2 if "Total" in content else 1)[0] == rows


@pytest.mark.parametrize(
    ("encoding", "towns"),
    [
        ("cp1250", ("Łódź", "Kraków", "Gdańsk")),
        ("cp1251", ("Москва", "Казань", "Самара")),
        ("cp1252", ("Málaga", "Córdoba", "León")),
        ("gbk", ("北京", "上海", "广州")),
        ("utf-8", ("Łódź", "北京", "León")),
        ("ascii", ("Leeds", "York", "Hull")),
    ],
)
def test_any_common_code_page_is_decoded_and_named(encoding, towns):
    content = ("town,x\n" + "".join(f"{town},{k}.5\n" for k, town in enumerate(towns))).encode(encoding)
    data = read(content)
    named = re.findall(r"Decoded the file as ([\w-]+)", str(data.report))
    assert data.names == towns
    assert [content.decode(name) for name in named] == [content.decode(encoding)] * (
        encoding not in "utf-8 ascii"
    )


def test_a_header_of_numbers_is_found_under_a_preamble_and_in_any_order():
    years = 'Source,"A bank",\n\nUpdated,2020-05-06,\nland,code,2001,2002,2003,\n'
    years += "Aa,A,5,1,4,\nBb,B,2,9,1,\nCc,C,7,7,3,"
    assert read(years).feature_names == ("2001", "2002", "2003")
    assert read("sample,1043,877,2210,15\n" + SPECTRA).X.shape == (6, 4)
    assert read("Art,1043,877,2210,15\n" + SPECTRA).X.shape == (6, 4)
    assert read("gene,1043,877,15\nabc,5,0,12\ndef,7,31,2\n").feature_names == ("1043", "877", "15")
    assert read("dog,1 d,3 d,7 d\nRex,5,1,4\nFido,2,9,1\n").feature_names == ("1 d", "3 d", "7 d")
    assert read("x,y\n7,2\n3,9\n5,4\n", header_row=2).feature_names == ("7", "2")


@pytest.mark.parametrize(
    ("filename", "content"),
    [("t.csv", "1.5\n" * 12), ("t.txt", "1.5  2.5\n" * 6), ("t.xlsx", workbook(Data=X * 2))],
    ids=["narrow", "spaces", "xlsx"],
)
def test_too_many_cells_are_refused_before_any_is_parsed(filename, content, monkeypatch):
    monkeypatch.setattr("dimwidgets.tables.files.MAX_FILE_CELLS", 11)
    monkeypatch.setattr("dimwidgets.tables.files._collect", lambda _: pytest.fail("It was parsed."))
    with pytest.raises(ValueError, match="limit is 11 cells"):
        read(content, filename=filename)


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("", {}, "empty"),
        (HEADER, {}, "no column of numbers"),
        (CLEAN.replace("Bo", '"Bo'), {}, "Row 3 opens a quote"),
        (CLEAN.replace("30", '"30'), {"missing": "drop"}, "Row 3 opens a quote"),
        (CLEAN, {"label": "kinds"}, "Did you mean 'kind'"),
        (CLEAN, {"features": ["name"]}, "no category"),
        (CLEAN, {"missing": "zero"}, "missing must be"),
        (CLEAN, {"encoding": "ascii"}, "encoding="),
        (CLEAN, {"filename": "t.xlsx"}, "not an xlsx"),
        (CLEAN, {"filename": "t.npy"}, "not an npy"),
        (CLEAN, {"filename": "t.xls"}, "Save the table as"),
        (saved(np.save, np.array([{}])), {"filename": "t.npy"}, "pickled"),
    ],
)
def test_unreadable_input_is_refused(content, options, message):
    with pytest.raises(ValueError, match=message):
        read(content, **options)


def test_the_separator_is_found_under_a_long_header_and_without_digits():
    assert read(f"{'a' * 100_000},{'b' * 100_000},{'c' * 110_000}\n1,5,2\n7,3,9\n").X.shape == (2, 3)
    assert read("a;b\nTRUE;FALSE\nFALSE;FALSE\n").X.tolist() == [[1, 0], [0, 0]]


def test_no_row_is_lost_to_the_header():
    assert read(BODY, 1).X.tolist() == X
    assert read("1,5\t2,5\n3,5\t1,2\n").X.tolist() == [[1.5, 2.5], [3.5, 1.2]]
    years = read("land,2019,2020\na,5,1\nb,7,2\nc,1,9\n")
    assert years.feature_names == ("2019", "2020")
    assert read("dose,10,20,30\na,5,1,4\nb,2,9,1\n").feature_names == ("10", "20", "30")
    assert read(pd.DataFrame(X).to_csv()).X.tolist() == X
    assert read(saved(np.savetxt, X)).X.tolist() == X


@pytest.mark.parametrize(
    "labels",
    [
        [3, 1, 3, 1],
        [0.5, 1.25, 3.5, 9.75],
        ["01", "1", "01", "02"],
        ["1.1", "1.10"] * 2,
        ["1", "2", "2", "3a"],
    ],
)
def test_labels_stay_as_written(labels):
    assert (
        read(
            "y,x\n" + "".join(f"{label},{x}\n" for label, (x, _) in zip(labels, X, strict=True)), "y"
        ).y.tolist()
        == labels
    )


def test_quantities_with_units_and_postcodes_are_reported():
    data = read("mass,zip,x\n12 kg,01234,5\n3 kg,90210,2\n")
    assert (list(data.report.left_out), data.names) == (["mass", "zip"], None)


def test_a_label_is_never_imputed_and_lookalikes_are_reported():
    data = read(CLEAN.replace("None", "").replace("Cy,NA", "Cy,B"), "kind", missing="impute")
    assert data.y.tolist() == ["NA", "B", "b"]
    assert "no label: row 3" in str(data.report)
    assert "'B', 'b' look alike" in str(data.report)


@pytest.mark.parametrize("options", [{}, {"index": False}, {"index": False, "header": False}])
def test_a_square_table_is_read_as_distances(options):
    cities = load("eurodist")
    cities.X[1, 2] = cities.X[2, 1] = np.nan
    data = read(pd.DataFrame(cities.X, cities.names, cities.names).to_csv(**options))
    assert data.is_dissimilarity
    assert np.array_equal(data.X, cities.X, equal_nan=True)
    assert data.names == (None if "header" in options else cities.names)


def test_a_workbook_gives_its_table_sheet():
    content = workbook(
        About=[["Notes"]], Data=[[], [None, "a", "b"], *([None, *row] for row in X)], Old=[[7, 1], [3, 4]]
    )
    data = read(content, filename="t.xlsx")
    assert data.X.tolist() == X
    assert "Read sheet 'Data'" in str(data.report)
    assert read(content, filename="t.xlsx", sheet="old").X.tolist() == [[7, 1], [3, 4]]
    with pytest.raises(ValueError, match="no sheet 'New'"):
        read(content, filename="t.xlsx", sheet="New")


def test_numpy_files():
    assert read(saved(np.save, X), filename="t.npy").X.tolist() == X
    content = saved(np.savez, X=X, y=list("abab"), age=[3, 9, 4, 1], feature_names=["p", "q"], seed=1)
    data = read(content, filename="t.npz")
    assert (data.X.tolist(), data.y.tolist(), data.feature_names) == (X, list("abab"), ("p", "q"))
    assert list(data.report.left_out) == ["age"]
    assert read(content, "age", filename="t.npz").y.tolist() == [3, 9, 4, 1]


def test_oversized_files_are_refused_from_their_declared_size(tmp_path, monkeypatch):
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(datasets.MAX_FILE_BYTES + 1)
    with pytest.raises(ValueError, match="limit is 200 MB"):
        read_table(tmp_path / "big.csv")
    header = {"descr": "<f8", "fortran_order": False, "shape": (10**6, 10**6)}
    with pytest.raises(ValueError, match="1,000,000,000,000 cells"):
        read(saved(np.lib.format.write_array_header_1_0, header), filename="t.npy")

    monkeypatch.setattr("dimwidgets.tables.files.MAX_FILE_BYTES", 50_000)
    book = io.BytesIO(workbook(Data=X))
    with zipfile.ZipFile(book, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("padding.xml", " " * 100_000)
    with pytest.raises(ValueError, match="unpacks to"):
        read(book.getvalue(), filename="t.xlsx")
    monkeypatch.setattr("dimwidgets.tables.files.MAX_FILE_CELLS", 10)
    with pytest.raises(ValueError, match="cells or more"):
        read(CLEAN)


def test_the_messy_sample_is_wine_and_says_what_was_left_out():
    path = files("dimwidgets.lessons") / "messy_sample.csv"
    with pytest.warns(TableWarning, match="Left out 'No.'"):
        data = read_table(path, "cultivar", missing="impute")
    assert (load("wine").X[::2] != data.X).sum() == sum(data.report.missing.values()) == 4
    assert list(data.report.left_out) == ["No.", "Note"]
    with path.open("rb") as file:
        table = read_columns(file)
    assert to_dataset(table, features=["No.", "proline"], names=False).X[1].tolist() == [2, 1185]


@pytest.mark.parametrize("form", [list, np.array, np.asfortranarray, sparse.csr_array, pd.DataFrame])
def test_any_array_becomes_a_dataset(form):
    data = as_dataset(form(X), pd.Series(["1", "2", "1", "2"], name="group"))
    assert (data.X.tolist(), data.y.tolist(), data.label_name) == (X, ["1", "2", "1", "2"], "group")


def test_a_dataframe_keeps_its_index_and_labels_in_step():
    frame = pd.DataFrame({"a": pd.array([1, None, 7]), "b": [True, False, True]}, index=list("pqr"))
    data = as_dataset(frame, [7, 8, 9], missing="drop", quiet=True)
    assert (data.X.tolist(), data.y.tolist(), data.names) == ([[1, 1], [7, 1]], [7, 9], ("p", "r"))


def test_a_series_of_labels_is_matched_by_its_index():
    frame = pd.DataFrame(X, index=[7, 3, 9, 1])
    labels = pd.Series(list("abcd"), frame.index).sort_index()
    assert as_dataset(frame, labels).y.tolist() == list("abcd")


def test_names_datasets_and_distances_are_recognised():
    wine = load("wine")
    assert as_dataset(wine) is wine
    assert len(as_dataset("circle", n=20).X) == 20
    assert as_dataset("films", label="year").y[0] == 1995
    assert as_dataset(load("eurodist").X).is_dissimilarity
    assert not as_dataset(np.eye(5)).is_dissimilarity


@pytest.mark.parametrize(
    ("data", "y", "message"),
    [
        ("wien", None, "no data set"),
        ("nowhere.csv", None, "no file"),
        (os.path.dirname(__file__), None, "is a folder"),
        (type("AnnData", (), {"obs": None, "__array__": None})(), None, "not AnnData"),
        (X, [1, 2], "needs 4 values"),
        (X, [1, 2, None, 1], "first in row 2"),
        ([[1, 2], [3, np.inf]], None, "Column '1'.*first in row 1"),
        ([[1, 2], [3]], None, "different lengths"),
        (np.zeros((3, 2, 2, 2)), None, "reshape"),
        (sparse.coo_array((10**6, 10**6)), None, "TruncatedSVD"),
    ],
)
def test_bad_data_is_refused(data, y, message):
    with pytest.raises(ValueError, match=message):
        as_dataset(data, y)


def test_a_feature_that_becomes_the_label_is_no_longer_a_feature():
    frame = pd.DataFrame({"a": [0.5, 1.5, 0.2, 3.1], "kind": [0, 1, 0, 1], "b": [2.5, 0.1, 4.2, 1.1]})
    direct, relabelled = as_dataset(frame, label="kind"), as_dataset(as_dataset(frame), label="kind")
    assert relabelled.feature_names == relabelled.report.used == ("a", "b")
    assert relabelled.report.label == "kind"
    assert np.array_equal(relabelled.X, direct.X)
    assert np.array_equal(relabelled.y, direct.y)
    with pytest.raises(ValueError, match="only column"):
        as_dataset(as_dataset(frame[["kind"]]), label="kind")
