import pytest

from dimwidgets import gallery
from dimwidgets.widgets.teaching.gallery import Gallery
from tools.driving import fingerprint, other_values


@pytest.mark.parametrize("name", gallery.CONTESTS)
def test_a_data_set_opens_on_its_winner_and_shows_the_scores(name):
    view = Gallery("ICA" if name == "PCA" else "PCA", seed=3)
    view.controls["data"].value = name
    assert view["method"] == name == max(view.results, key=lambda method: view.results[method].score)
    shown = [text for mark in view.scene().panels[-1].marks for text in getattr(mark, "texts", [])]
    expected = [f"{score:.2f}" for score in gallery.scores(name, seeds=[3]).loc[3]]
    assert [text for text in shown if not text.startswith("needs")] == expected
    for control in view.controls["setting"], view.controls["method"]:
        for value in other_values(control):
            before, control.value = fingerprint(view.run()), value
            assert fingerprint(view.run()) != before


def test_a_wrong_name_is_refused():
    with pytest.raises(ValueError, match="no data set for 'pca'"):
        Gallery("pca")
