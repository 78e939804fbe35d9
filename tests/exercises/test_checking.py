import numpy as np
import pytest

from dimwidgets.exercises import check
from dimwidgets.exercises.checking import CHECKERS, expect


def column_means(answer, random):
    X = random.normal(size=(5, 3))
    expect(answer(X), X.mean(0), {"Those are the rows' means.": X.mean(1)})


def vandal(X):
    X[:] = 0
    return np.zeros(3)


@pytest.mark.parametrize(
    ("answer", "status", "message"),
    [
        (lambda X: X.mean(0), "correct", ""),
        (..., "not attempted", ""),
        (lambda X: X.mean(1), "not yet", "rows' means"),
        (lambda X: X.mean(), "not yet", "shape (3,), and got one number"),
        (lambda X: None, "not yet", "returned None"),
        (lambda X: X[99], "not yet", "X[99]"),
        (lambda X: "means", "not yet", "Expected numbers"),
        (vandal, "not yet", "On a fresh input"),
    ],
)
def test_verdicts(monkeypatch, capsys, answer, status, message):
    monkeypatch.setitem(CHECKERS, "column_means", column_means)
    verdict = check("column_means", answer)
    assert (verdict.status, bool(verdict)) == (status, status == "correct")
    assert message in capsys.readouterr().out


def test_an_unknown_exercise_is_refused():
    with pytest.raises(ValueError, match="no exercise called 'vandal'"):
        check(vandal)
