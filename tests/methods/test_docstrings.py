import ast
import doctest
import inspect
import re

import pytest
from sklearn.base import BaseEstimator

import dimwidgets

EXPORTED = [getattr(dimwidgets, name) for name in dimwidgets.__all__]
ESTIMATORS = [each for each in EXPORTED if inspect.isclass(each) and issubclass(each, BaseEstimator)]


@pytest.mark.parametrize("estimator", ESTIMATORS)
def test_a_docstring_has_the_true_defaults_references_and_an_example_that_runs(estimator):
    text = inspect.cleandoc(estimator.__doc__)
    stated = re.findall(r"^(\w+) : .*, default=(.+)$", text, re.MULTILINE)
    assert {name: ast.literal_eval(value) for name, value in stated} == estimator().get_params()
    assert "\nReferences\n----------\n- " in text
    examples = text.partition("\nExamples\n--------\n")[2]
    test = doctest.DocTestParser().get_doctest(examples, {}, estimator.__name__, None, None)
    failed, attempted = doctest.DocTestRunner(verbose=False).run(test)
    assert attempted
    assert not failed
