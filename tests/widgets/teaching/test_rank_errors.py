from dimwidgets import NCA
from dimwidgets.widgets.teaching.rank_errors import RankErrors


def test_the_caption_gives_the_errors_and_the_storage_of_the_chosen_rank():
    view = RankErrors(rank=8)
    errors = view.split.errors(view.split.project(NCA(8)))
    assert f"test error {errors.test:.1%}" in view.caption()
    assert f"{8 * (1258 + 64):,} numbers stored" in view.caption()
    assert errors.test < 0.04 < view.maps["NCA"][4].errors.test < view.maps["PCA"][4].errors.test
