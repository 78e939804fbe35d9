"""One table of distances, in the layouts that programs and atlases give it."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist, squareform

from dimwidgets.datasets import as_dataset

N = 13
D = squareform(pdist(np.random.default_rng(0).normal(size=(N, 3)))).round(2)
WORDS = [f"{letter}ville" for letter in "ABCDEFGHIJKLM"]
NUMBERS = ["12", "5", "31", "8", "20", "17", "3", "44", "9", "60", "2", "71", "6"]
PARTS = {
    "square": np.ones((N, N), bool),
    "lower": np.tri(N, dtype=bool),
    "lower, no diagonal": np.tri(N, k=-1, dtype=bool),
    "upper": np.tri(N, dtype=bool).T,
    "upper, no diagonal": np.tri(N, k=-1, dtype=bool).T,
}
each_naming = pytest.mark.parametrize(
    "names", [WORDS, NUMBERS, list(map(str, range(N)))], ids=["words", "numbers", "from 0"]
)


def assert_is_the_table(source, names, order=range(N)):
    data = as_dataset(source.encode() if isinstance(source, str) else source, quiet=True)
    assert data.is_dissimilarity
    assert data.names == (names and tuple(names[row] for row in order))
    np.testing.assert_array_equal(data.X, D[np.ix_(order, order)])


def ragged(part, names=None):
    cells = [list(map(str, row[mask])) for row, mask in zip(D, PARTS[part], strict=True)]
    return [[names[k], *row] for k, row in enumerate(cells)] if names else cells


def text(rows, separator="\t"):
    return "\n".join(separator.join(row) for row in rows)


@each_naming
@pytest.mark.parametrize("part", PARTS)
def test_a_spreadsheet_with_blanks_or_zeros_for_one_triangle(part, names):
    frame = pd.DataFrame(D, names, names).where(PARTS[part])
    for source in [
        frame.to_csv(),
        "Distances, in km\n" + frame.to_csv(index_label="site", sep=";", decimal=","),
        frame.fillna(0).to_csv(index_label=False),
        frame.to_csv(na_rep="-"),
        frame,
    ]:
        assert_is_the_table(source, names)


@each_naming
@pytest.mark.parametrize("part", PARTS)
def test_phylips_layout(part, names):
    for separator in "\t ":
        assert_is_the_table(text([[f"  {N}"], *ragged(part, names)], separator), names)


def test_phylips_wrapped_lines_and_a_line_that_is_short():
    names = [f"{word} N" for word in WORDS[:-1]] + ["tenletters"]
    rows = [
        [f"{name:10}{row[0]}", *row[1:6], "\n ", *row[6:]]
        for name, row in zip(names, ragged("square"), strict=True)
    ]
    assert_is_the_table(text([[str(N)], *rows], " "), names)
    rows = ragged("lower", WORDS)
    del rows[4][2]
    with pytest.raises(ValueError, match="Row 6 has too few"):
        as_dataset(text([[str(N)], *rows]).encode())


@pytest.mark.parametrize("part", PARTS)
def test_without_a_header(part):
    assert_is_the_table(text(ragged(part, WORDS)), WORDS)
    assert_is_the_table(text(ragged(part)), None)
    assert_is_the_table(D * PARTS[part], None)


def test_a_triangle_of_covariances_gains_no_site():
    frame = pd.DataFrame(D + np.diag(np.arange(1, N + 1)), WORDS, WORDS).where(PARTS["lower"])
    assert as_dataset(frame.to_csv().encode(), quiet=True).X.diagonal().tolist() == list(range(1, N + 1))


def test_crosses_on_the_diagonal():
    rows = [[*row, "x"] for row in ragged("lower, no diagonal", WORDS)]
    assert_is_the_table(text([["", *WORDS], *rows]), WORDS)


@each_naming
def test_a_triangle_without_its_empty_row_and_column(names):
    frame = pd.DataFrame(D, names, names)
    assert_is_the_table(frame.where(PARTS["lower, no diagonal"]).iloc[1:, :-1].to_csv(), names)
    assert_is_the_table(frame.where(PARTS["upper, no diagonal"]).iloc[:-1, 1:].to_csv(), names)
    assert_is_the_table(text([names[:-1], *ragged("lower, no diagonal", names)[1:]], "  "), names)


@each_naming
def test_rows_in_another_order_than_the_columns(names):
    order = np.random.default_rng(0).permutation(N)
    frame = pd.DataFrame(D, names, names).iloc[order]
    assert_is_the_table(frame.to_csv(), names, order)
    assert_is_the_table(frame, names, order)
    if names is not WORDS:
        assert_is_the_table(frame.rename(index=int, columns=int), names, order)
        assert_is_the_table(frame.add_prefix("X").to_csv(), names, order)


def test_a_square_table_of_features_stays_one():
    X = np.random.default_rng(0).uniform(1, 9, (N, N)).round(2)
    for source in (pd.DataFrame(X).to_csv().encode(), pd.DataFrame(X, NUMBERS[::-1], WORDS)):
        data = as_dataset(source, quiet=True)
        assert not data.is_dissimilarity
        np.testing.assert_array_equal(data.X, X)
