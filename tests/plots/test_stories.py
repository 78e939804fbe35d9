"""Each contest's caption against its data, at every setting of its slider."""

import numpy as np
import pytest
from scipy.signal import find_peaks
from scipy.stats import kurtosis, norm

from dimwidgets.datasets import contests
from dimwidgets.demos import demo


def stories(name, monkeypatch):
    monkeypatch.setattr(contests, "HELD_OUT", 60_000)  # enough rows to tell neighbouring settings apart
    contest = contests.contest(name)
    knob = contest.slider
    for setting in np.arange(knob.low, knob.high + knob.step / 2, knob.step).round(6).tolist():
        yield setting, contest.story(setting), contest.sample(0, setting)


def test_the_caption_follows_the_slider():
    view = demo("chasing-tails")
    assert "two humps" in view.scene().caption
    view.controls["setting"].value = 1
    assert "humps" not in view.scene().caption


def test_the_signal_is_called_louder_where_it_is(monkeypatch):
    for _, story, sample in stories("PCA", monkeypatch):
        loudest_other = np.linalg.eigvalsh(np.cov(sample.X[:, 1:].T))[-1]
        lead = sample.X[:, 0].var() - loudest_other
        assert lead > -0.1 if "louder" in story else lead < 0


def test_sensors_are_called_faulty_where_they_are(monkeypatch):
    for _, story, sample in stories("factor analysis", monkeypatch):
        noise = (sample.X.T - sample.signal).std(axis=1)
        assert ("faulty" in story) == (noise.max() > 1.1 * noise.min())


def test_the_humps_are_counted_rightly(monkeypatch):
    places = np.linspace(-3, 3, 601)
    for width, story, sample in stories("ICA", monkeypatch):
        centre = np.sqrt(1 - width**2)
        density = norm.pdf(places, centre, width) + norm.pdf(places, -centre, width)
        assert kurtosis(sample.signal) == pytest.approx(
            -2 * centre**4, abs=0.06
        )  # the sample has this density
        assert ("two humps" in story) == (len(find_peaks(density)[0]) == 2)
        assert ("signal is Gaussian" in story) == (centre == 0)


def test_classes_are_called_long_where_they_are(monkeypatch):
    for _, story, sample in stories("LDA", monkeypatch):
        across, along = np.linalg.eigvalsh(np.cov(sample.X[sample.aids["labels"] == 0, :2].T)) ** 0.5
        assert ("long and thin" in story) == (along > 3 * across)


def test_the_signal_is_said_to_stay_put_where_it_does(monkeypatch):
    for _, story, sample in stories("RCA", monkeypatch):
        first, second = sample.signal.reshape(-1, 2).T
        assert ("stays put" in story) == (first == second).all()
        assert ("signal changes entirely" in story) == (np.corrcoef(first, second)[0, 1] < 0.03)
