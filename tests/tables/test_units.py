import numpy as np

from dimwidgets.datasets import Dataset, load
from dimwidgets.tables.units import units_fact, units_warning


def test_the_fact_covers_both_kinds_of_mixed_units_and_the_warning_only_a_dominant_column():
    wine, noise = load("wine"), np.random.default_rng(0).normal(size=(200, 4))
    assert units_fact(wine) == "Column 'proline' alone makes up 99.8% of the squared distances"
    assert units_warning(wine).startswith(units_fact(wine) + ", so a map")
    uneven = Dataset(noise * [1, 1, 1, 0.01])
    assert units_fact(uneven) == "Some columns vary over 10 times as widely as others"
    assert units_warning(uneven) is None
    assert units_fact(Dataset(noise)) == units_fact(load("eurodist")) == ""
