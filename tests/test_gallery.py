from dataclasses import replace

import numpy as np
import pytest

from dimwidgets import gallery
from dimwidgets.datasets.contests import CONTESTS, SECOND_TABLE


@pytest.mark.parametrize("name", CONTESTS)
def test_each_method_wins_on_its_own_data_on_fresh_seeds(name):
    table = gallery.scores(name, seeds=range(100, 108))
    lead = table[name] - table.drop(columns=name).max(axis=1)
    assert lead.min() > 0
    assert lead.mean() > 0.05
    assert table[name].mean() > 0.7


@pytest.mark.parametrize("name", ["CCA", "LDA", "RCA"])
def test_no_method_sees_the_signal_or_the_held_out_rows(name):
    sample = CONTESTS[name].sample()
    X = np.copy(sample.X)  # in the same layout, as ICA among Gaussians magnifies the last bit
    X[sample.held_out] = 0
    blind = gallery.compete(replace(sample, X=X, signal=sample.signal[::-1]))
    for method, result in gallery.compete(sample).items():
        np.testing.assert_allclose(abs(blind[method].weights), abs(result.weights))


def weights(name, method):
    found = gallery.compete(CONTESTS[name].sample())[method].weights[0]
    return found / abs(found).max()


def test_pca_listens_to_the_faulty_sensors_and_factor_analysis_to_the_others():
    faulty = np.isin(np.arange(16), [0, 13, 14, 15])
    assert abs(weights("factor analysis", "PCA")[~faulty]).max() < 0.15
    assert abs(weights("factor analysis", "factor analysis")[faulty]).max() < 0.15


def test_cca_subtracts_the_nuisance_and_pls_does_not():
    np.testing.assert_allclose(weights("CCA", "CCA")[:2], [1, -1], atol=0.1)
    assert gallery.scores("CCA")["PLS"].max() < 0.5


def test_cca_fits_noise_when_the_tables_are_wide():
    sample = CONTESTS["PLS"].sample()
    z, Y = (sample.X @ weights("PLS", "CCA"))[sample.fitted], sample.aids[SECOND_TABLE][sample.fitted]
    Y = np.column_stack([Y, np.ones(len(Y))])
    assert np.corrcoef(z, Y @ np.linalg.lstsq(Y, z)[0])[0, 1] > 0.97


def test_refusals():
    with pytest.raises(ValueError, match="no data set for 'NCA'"):
        gallery.scores("NCA")
    with pytest.raises(ValueError, match="width"):
        gallery.scores("ICA", setting=2)
