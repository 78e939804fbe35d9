"""Awkward tables of features give every estimator's usual result, or a refusal that names the cause."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.spatial.distance import pdist

from dimwidgets import SNE, TSNE
from dimwidgets.methods.base.rounding import constant_columns
from tests.inputs.cases import (
    ESTIMATORS,
    MAPS,
    STRESSES,
    X,
    Y,
    agreement,
    apply,
    assert_same_shape,
    each,
    early,
    make,
    result,
)

# Groups that lie far apart do collapse under non-metric stress; test_doubts.py tests that warning.
pytestmark = pytest.mark.filterwarnings("error", "ignore:The non-metric fit is degenerate")
SCALING = ["pca-standardised", "lda", "rca", "whitening", "nca", "nca-diagonal"]
TRANSFORMING = [name for name in ESTIMATORS if name == "knn" or hasattr(make(name), "transform")]
COUNTS = np.round(8 * X + 100)


@each()
@pytest.mark.parametrize("value", [0, 0.1, 1e9])
def test_equal_rows_are_refused(name, value):
    with pytest.raises(ValueError, match="rows are equal"):
        result(name, np.full((60, 4), value))


@each()
@pytest.mark.parametrize("copies", [2, 150])
def test_duplicate_rows_give_a_finite_map(name, copies):
    rows = np.r_[np.arange(60), np.full(copies, 7)]
    points = result(name, X[rows], Y[rows])
    assert agreement(points, Y[rows]) > 0.9
    if name in ("pca", "pca-standardised", *STRESSES):
        assert np.abs(points[60:] - points[7]).max() <= 1e-6 * np.abs(points).max()


@each()
def test_two_distinct_rows_many_times_over_stay_apart(name):
    rows = np.repeat([0, 59], 40)
    assert agreement(result(name, X[rows], Y[rows]), Y[rows]) == 1


@each()
@pytest.mark.parametrize(("offset", "dtype"), [(1e9, np.float64), (1e4, np.float32)])
def test_an_offset_changes_nothing(name, offset, dtype):
    shifted = (X + offset).astype(dtype)
    np.testing.assert_allclose(
        pdist(early(name, shifted)), pdist(early(name, shifted.astype(float) - offset)), rtol=0.01, atol=1e-3
    )
    assert agreement(result(name, shifted)) > 0.9


@each()
@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize("scale", [1e-12, 1e20])
def test_a_scale_changes_only_the_scale(name, scale, dtype):
    scaled = (X * scale).astype(dtype)
    assert_same_shape(early(name, scaled), early(name))
    assert agreement(result(name, scaled)) > 0.9


@pytest.mark.parametrize("method", [SNE, TSNE])
@pytest.mark.parametrize("distance", [1e3, 1e6, 1e9])
def test_every_row_reaches_its_perplexity_beside_a_far_outlier(method, distance):
    table = np.vstack([X, np.full(5, distance)])
    sigmas = method(perplexity=10, affinities="exact", max_iter=0).fit(table).sigmas_
    squared = np.square(X[:, None] - table).sum(axis=2) + np.diag(np.full(61, np.inf))[:60]
    p = np.exp((squared.min(axis=1, keepdims=True) - squared) / (2 * sigmas[:60, None].astype(float) ** 2))
    p /= p.sum(axis=1, keepdims=True)
    np.testing.assert_allclose(np.prod(p**-p, axis=1), 10, atol=1e-3)


@each()
@pytest.mark.parametrize("distance", [1e3, 1e6])
def test_a_far_outlier_leaves_the_other_rows_their_classes(name, distance):
    points = result(name, np.vstack([X, [0, 0, 0, 0, distance]]), np.append(Y, "oak"))
    assert np.isfinite(points).all()
    assert agreement(points[:60]) > 0.6  # a linear map spends one of its two axes on the outlier


@each()
@pytest.mark.parametrize("value", [0, 0.1, 1e9 + 0.1])
def test_a_constant_column_changes_no_distance(name, value):
    padded = early(name, np.insert(X, 2, value, axis=1))
    np.testing.assert_allclose(pdist(padded), pdist(early(name)), rtol=0.01, atol=1e-3)


def rounded_columns(dtype):
    """Shares that add up to 1, the same total in large units, and what a sum leaves of its parts."""
    parts = np.random.default_rng(1).uniform(1, 9, (60, 3)).astype(dtype)
    total = (parts / parts.sum(axis=1, keepdims=True)).sum(axis=1)
    columns = np.c_[total, 1000 * total, parts.sum(axis=1) - parts[:, 0] - parts[:, 1] - parts[:, 2]]
    assert np.ptp(columns, axis=0).all()
    return columns


@each(SCALING)
@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_a_column_that_is_constant_but_for_rounding_is_constant(name, dtype):
    padded = pd.concat([pd.DataFrame(X), pd.DataFrame(rounded_columns(dtype))], axis=1, ignore_index=True)
    np.testing.assert_allclose(pdist(early(name, padded)), pdist(early(name)), rtol=0.01, atol=1e-3)


@each()
@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_rows_that_are_equal_but_for_rounding_are_refused(name, dtype):
    with pytest.raises(ValueError, match="rows are equal"):
        result(name, rounded_columns(dtype))


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_a_column_with_an_offset_a_tiny_unit_or_few_values_is_not_constant(dtype):
    x, offset = X[:, 0], 1e4 if dtype is np.float32 else 1e12
    table = np.c_[x + offset, x * 1e-20, (x > 0) * 1e-20, x > 0, (x > 0) / 2, x * 1e18].astype(dtype)
    assert not constant_columns(table).any()


@each()
def test_collinear_columns_change_no_distance(name):
    assert_same_shape(early(name, np.hstack([X, X])), early(name), 0.02)
    assert agreement(result(name, np.column_stack([X, X[:, 0] - 2 * X[:, 1]]))) > 0.9


def spoilt(cell, dtype):
    frame = pd.DataFrame(X, columns=list("abcde")).astype({"d": dtype})
    frame.loc[[17, 31, 44], "d"] = cell
    return frame


@each()
@pytest.mark.parametrize(
    ("table", "column"),
    [
        (spoilt(np.nan, float), "'d'"),
        (spoilt(-np.inf, float), "'d'"),
        (spoilt(pd.NA, "Float64"), "'d'"),
        (spoilt(pd.NA, object), "'d'"),
        (spoilt(None, object), "'d'"),
        (spoilt("tall", object), "'d'"),
        (spoilt(np.inf, float).to_numpy(), "3"),
        (spoilt(pd.NA, object).to_numpy(), "3"),
        (spoilt(None, object).to_numpy().tolist(), "3"),
        (spoilt("tall", object).to_numpy().astype(str), "3"),
        (np.ma.masked_invalid(spoilt(np.nan, float).to_numpy()), "3"),
        (sparse.csr_array(spoilt(np.nan, float).to_numpy()), "3"),
    ],
    ids=lambda value: type(value).__name__,
)
def test_a_bad_cell_is_named_by_column_count_and_first_row(name, table, column):
    with pytest.raises(ValueError, match=f"Column {column} .* in 3 of 60 rows, first .*in row 17"):
        result(name, table)


@each(TRANSFORMING)
def test_new_rows_are_checked_too(name):
    fitted = make(name, max_iter=5).fit(X, Y)
    with pytest.raises(ValueError, match=r"Column 3 .* row 17"):
        apply(fitted, spoilt(np.nan, float).to_numpy())
    with pytest.raises(ValueError, match="4 features"):
        apply(fitted, X[:, :4])


@each()
@pytest.mark.parametrize(
    "table",
    [None, "wine", [], np.empty((60, 0)), X[:, 0], X[..., None], X * 1j, [[1, 2], [3]], {"a": 1}],
    ids=["None", "text", "empty", "no columns", "1-D", "3-D", "complex", "ragged", "dict"],
)
def test_what_is_no_table_is_refused(name, table):
    with pytest.raises(ValueError):  # noqa: PT011 (scikit-learn words most of these)
        result(name, table)


@each()
@pytest.mark.parametrize("shape", [(1, 5), (2, 5), (3, 5), (4, 5), (5, 5), (2, 1), (5, 1), (60, 1)], ids=str)
def test_a_tiny_table_gives_the_asked_shape_or_a_refusal(name, shape):
    rows = np.arange(60) if shape[0] == 60 else [0, 20, 40, 1, 21][: shape[0]]
    try:
        points = result(name, X[rows, : shape[1]], Y[rows])
    except ValueError as error:
        assert type(error) is ValueError  # noqa: PT017 (a solver's LinAlgError is a ValueError too)
        assert any(word in str(error) for word in ("1 sample", "n_components", "label"))  # noqa: PT017
        assert shape[0] < 4 or shape[1] == 1
    else:
        assert points.shape == (shape[0], make(name).get_params().get("n_components") or points.shape[1])
        assert np.isfinite(points).all()
        assert np.ptp(points, axis=0).any()


@each()
def test_twenty_rows_work_with_the_defaults(name):
    assert agreement(result(name, X[::3], Y[::3]), Y[::3]) >= 0.8


@pytest.mark.parametrize("method", [SNE, TSNE])
def test_a_perplexity_runs_from_one_to_the_number_of_other_rows(method):
    for perplexity in (1, 19):
        assert np.isfinite(method(perplexity=perplexity).fit_transform(X[::3])).all()
    for perplexity in (-1, 0, 0.99, 19.5, 20, 30, np.nan, "5"):
        with pytest.raises(ValueError, match="erplexity"):
            method(perplexity=perplexity).steps(X[::3])


FORMS = {
    "uint8": lambda table: table.astype(np.uint8),
    "int64": lambda table: table.astype(np.int64),
    "float16": lambda table: table.astype(np.float16),
    "big-endian": lambda table: table.astype(">f8"),
    "objects": lambda table: table.astype(object),
    "lists": lambda table: table.tolist(),
    "tuples": lambda table: tuple(map(tuple, table)),
    "csr": sparse.csr_array,
    "coo": sparse.coo_matrix,
    "read-only": lambda table: np.broadcast_to(table, table.shape),
    "strided": lambda table: np.repeat(table[::-1], 2, axis=1)[::-1, ::2],
    "fortran": np.asfortranarray,
    "mixed header": lambda table: pd.DataFrame(table, columns=["a", 1, 2.5, ("b", 1), None]),
    "mixed columns": lambda table: pd.DataFrame(table).astype({0: "Int64", 1: np.uint8, 2: "category"}),
}


def dense(table):
    return np.array(table.toarray() if sparse.issparse(table) else table, float)


@each()
def test_every_form_of_a_table_gives_the_float_arrays_result_and_is_untouched(name):
    expected = result(name, COUNTS.copy(), max_iter=30)
    for form, convert in FORMS.items():
        table = convert(COUNTS.copy())
        np.testing.assert_array_equal(result(name, table, max_iter=30), expected, form)
        np.testing.assert_array_equal(dense(table), COUNTS, form)
    np.testing.assert_array_equal(result(name, X > 1, max_iter=30), result(name, 1.0 * (X > 1), max_iter=30))


@each()
def test_a_fit_does_not_follow_later_edits_of_its_input(name):
    table = X.astype(np.float32)
    fitted = make(name, max_iter=5).fit(table, Y)
    read = (lambda: apply(fitted, X + 0.1)) if name in TRANSFORMING else (lambda: fitted.embedding_.copy())
    before = read()
    table[:] = table[::-1]
    np.testing.assert_array_equal(read(), before)


@each([name for name in ESTIMATORS if name != "nca-diagonal"])  # whose `components_` is square by definition
def test_a_wide_table_needs_no_square_of_its_columns(name):
    table = np.random.default_rng(0).normal(size=(30, 6000)) + np.tile(X[::2], 1200) / 4
    result(name, table, Y[::2], max_iter=100)  # compiling takes memory too
    tracemalloc.start()
    points = result(name, table, Y[::2], max_iter=100)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 6000 * 6000
    assert agreement(points, Y[::2]) > 0.9 or name == "whitening"  # it makes 30 such rows equidistant


@each()
def test_the_thread_count_changes_no_bit(name):
    random = np.random.default_rng(0)
    table, labels = np.tile(X, (12, 4)) + random.normal(size=(720, 20)), np.tile(Y, 12)
    first, *others = [result(name, table, labels, max_iter=12, n_jobs=n_jobs) for n_jobs in (1, 2, 5)]
    for other in others:
        np.testing.assert_array_equal(other, first)


@each(TRANSFORMING)
def test_a_new_row_lands_in_one_place_whatever_its_company(name):
    fitted = make(name).fit(X[::2], Y[::2])
    new = np.vstack([X[1::2], np.full(5, 1e6)])
    together = apply(fitted, new)
    rounding = 1e-12 * hasattr(fitted, "components_")  # BLAS sums a lone row in another order
    np.testing.assert_allclose(np.vstack([apply(fitted, row[None]) for row in new]), together, rounding)
    np.testing.assert_allclose(apply(fitted, new[::-1])[::-1], together, rounding)


@each(MAPS)
def test_a_refused_fit_leaves_the_last_one_alone(name):
    fitted = make(name, max_iter=5).fit(X, Y)
    before = dict(vars(fitted))
    with pytest.raises(ValueError, match="equal"):
        fitted.fit(np.ones((60, 3)), Y)
    assert all(value is before[key] for key, value in vars(fitted).items())
