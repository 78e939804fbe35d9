import numpy as np
import pytest

from dimwidgets.datasets import Dataset, dominant_column, load, units_warning


def test_take_keeps_everything_in_step():
    films, digits = load("films"), load("digits")
    few = films.take([5, 2])
    assert few.names == (films.names[5], films.names[2])
    assert few.extras["year"].tolist() == films.extras["year"][[5, 2]].tolist()
    sevens = digits.take(digits.y == 7)
    assert set(sevens.y) == {7}
    assert np.array_equal(sevens.images, sevens.as_images(sevens.X))


def test_take_cuts_both_sides_of_a_dissimilarity_table():
    assert load("eurodist").take(slice(2)).X.tolist() == [[0, 3313], [3313, 0]]


def test_sample_is_stratified_seeded_and_keeps_a_rare_class():
    data = Dataset(np.arange(1000.0)[:, None], np.repeat(["a", "b", "c"], [800, 199, 1]))
    assert np.unique(data.sample(50).y, return_counts=True)[1].tolist() == [39, 10, 1]
    assert np.array_equal(data.sample(50).X, data.sample(50).X)
    assert not np.array_equal(data.sample(50).X, data.sample(50, seed=1).X)
    assert np.array_equal(data.sample(5000).X, data.X)
    with pytest.raises(ValueError, match="at least 1"):
        data.sample(0)


def test_rebuilt_rows_become_dark_ink_on_white():
    digits = load("digits")
    assert digits.as_images(np.tile([-3, 0, 8, 20], 16))[0, :4].tolist() == [255, 255, 128, 0]
    with pytest.raises(ValueError, match="64 values"):
        digits.as_images(np.zeros(63))
    with pytest.raises(ValueError, match="not pictures"):
        load("wine").as_images(np.zeros(13))


def test_prices_are_not_classes():
    X = np.zeros((200, 1))
    assert Dataset(X, np.arange(200) % 40).has_classes
    assert not Dataset(X, np.arange(200) * 10).has_classes


def test_a_dominant_column_is_named_until_it_is_scaled():
    wine = load("wine")
    assert dominant_column(wine) == ("proline", pytest.approx(0.998, abs=1e-3))
    assert "'proline'" in units_warning(wine)
    assert units_warning(Dataset(wine.X / wine.X.std(0))) is None
    assert units_warning(load("advertising")) is None
    assert units_warning(load("eurodist")) is None
