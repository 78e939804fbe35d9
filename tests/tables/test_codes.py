"""Numbers that are no measurements."""

import numpy as np
import pandas as pd
import pytest

from dimwidgets.datasets import as_dataset

RANDOM = np.random.default_rng(0)
MEASURED = pd.DataFrame(RANDOM.normal(5, 1, (48, 3)).round(3), columns=["a", "b", "c"])
SERIALS = 7000 + np.cumsum(RANDOM.integers(1, 50, 48))
CODES, YEARS = np.tile([1, 2, 3], 16), np.repeat([2007, 2008, 2009], 16)


@pytest.mark.parametrize(
    ("heading", "values", "looks", "is_used"),
    [
        ("Patient no", RANDOM.permutation(SERIALS), "an identifier", False),
        ("catch", SERIALS, "an identifier", True),
        ("Soil type", CODES, "a class code", False),
        ("legs", CODES, "a class code", True),
        ("Year", YEARS, "a few repeated years", False),
        ("built", YEARS, "a few repeated years", True),
    ],
)
def test_values_raise_a_doubt_and_the_heading_decides(heading, values, looks, is_used):
    frame = pd.DataFrame({heading: values}).join(MEASURED)
    for source in (frame, frame.to_csv(index=False).encode()):
        data = as_dataset(source, quiet=True)
        assert (heading in data.feature_names) == is_used
        assert f"{heading!r} looks like {looks}" in str(data.report)
        settled = as_dataset(source, include=[heading], quiet=True)
        assert (settled.feature_names[0], settled.report.doubts) == (heading, {})


def test_without_a_header_the_first_and_last_columns_are_left_out():
    frame = pd.DataFrame({"id": SERIALS}).join(MEASURED).assign(kind=CODES)
    data = as_dataset(frame.to_csv(index=False, header=False).encode(), quiet=True)
    np.testing.assert_array_equal(data.X, MEASURED)
    assert list(data.report.doubts) == ["column 1", "column 5"]


def test_a_last_column_of_two_values_stands_out_among_grades():
    grades = pd.DataFrame(RANDOM.integers(1, 11, (48, 8))).assign(kind=np.tile([2, 4], 24))
    assert as_dataset(grades.to_csv(index=False, header=False).encode(), quiet=True).X.shape == (48, 8)


def test_answers_to_a_survey_and_the_columns_of_an_array_raise_no_doubt():
    survey = pd.DataFrame(RANDOM.integers(1, 6, (48, 8)), columns=list("abcdefgh"))
    for source, width in [(survey, 8), (pd.DataFrame(np.c_[SERIALS, MEASURED, CODES]), 5)]:
        data = as_dataset(source)
        assert (data.X.shape[1], data.report.doubts) == (width, {})


def test_a_category_is_never_a_number():
    frame = MEASURED.assign(dose=pd.Categorical(np.tile([0.5, 2.5], 24)))
    assert as_dataset(frame, quiet=True).feature_names == ("a", "b", "c")
    assert as_dataset(frame, label="dose").has_classes
    named = as_dataset(frame, features=["a", "dose"], quiet=True)
    assert named.feature_names == ("a", "dose = 0.5", "dose = 2.5")
