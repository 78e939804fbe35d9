"""Ordinary tables that look a little like awkward ones, and the reverse."""

import numpy as np
import pandas as pd
import pytest

from dimwidgets.datasets import AmbiguousTable, read_table

BODY = np.random.default_rng(0).normal(5, 0.3, (24, 4)).round(2)
LINES = [f"site {k}," + ",".join(map(str, row)) for k, row in enumerate(BODY)]


def read(*lines, encoding="utf-8", **options):
    return read_table("\n".join(lines).encode(encoding), quiet=True, **options)


@pytest.mark.parametrize(
    ("encoding", "word"),
    [
        *(
            ("cp1252", word)
            for word in ("T (°C)", "µg/l", "m²", "£", "Größe", "Zürich", "Crème", "São Paulo")
        ),
        *(("cp1250", word) for word in ("długość", "výška", "Wrocław")),
        ("cp1251", "вес"),
        ("gbk", "城市"),
        ("cp949", "서울 부산"),
        ("utf-16", "Größe"),
    ],
)
def test_one_word_among_many_numbers_decides_the_code_page(encoding, word):
    assert read(f"name,{word},b,c,d", *LINES, encoding=encoding).feature_names[0] == word


@pytest.mark.parametrize("heading", ["n_species", "number of species", "stems_per_plot", "reads/sample"])
@pytest.mark.parametrize("counts", [np.arange(24) % 4, 7 * np.arange(24) % 31])
def test_a_count_of_species_or_for_each_plot_is_a_measurement(heading, counts):
    table = pd.DataFrame(BODY, columns=list("abcd")).assign(**{heading: counts})
    assert heading in read(table.to_csv(index=False)).feature_names


def test_a_row_of_doses_is_a_second_header_and_a_large_first_row_is_not():
    with pytest.raises(AmbiguousTable, match=r"Row 2.*second header.*skip_rows=\[2\]"):
        read("n,a,b,c,d", "dose,0,100,0,100", *LINES)
    assert len(read("city,pop,area,gdp,debt", "Tokyo,37,2190,9000,15000", *LINES).X) == 25


def test_a_bare_triangle_may_have_numbered_sites():
    data = read("12,,,", "7,1.3,,", "31,2.1,0.8,", "40,2.5,1.7,1.1")
    assert (data.names, data.X[3].tolist()) == (("12", "7", "31", "40"), [2.5, 1.7, 1.1, 0])


def test_the_users_table_keeps_what_was_no_number():
    data = read("name,a,b,c,d", "x,<0.5,1.5 b,3,4", *LINES, missing="impute")
    assert data.table.iloc[0].tolist() == ["x", "<0.5", "1.5 b", 3, 4]


def test_an_empty_column_in_a_table_of_distances_is_left_out():
    data = read("town,ash,note,elm,oak", "ash,0,,3,4", "elm,3,,0,5", "oak,4,,5,0")
    assert (data.is_dissimilarity, data.names, data.X[2].tolist()) == (True, ("ash", "elm", "oak"), [4, 5, 0])
