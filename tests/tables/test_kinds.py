"""Categories, counts, text, vectors, pictures, Parquet and AnnData: as data sets, and through `explore`."""

import io
import sys
from functools import partial

import anndata
import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from PIL import Image
from scipy import sparse
from scipy.spatial.distance import pdist

from dimwidgets import MDS, explore, plots
from dimwidgets.datasets import as_dataset, read_table
from dimwidgets.drawing.render import still_png
from dimwidgets.plots.supervised import weights_panel

pytestmark = pytest.mark.filterwarnings("error", "ignore::dimwidgets.datasets.TableWarning")
RANDOM = np.random.default_rng(0)
BIRDS = pd.DataFrame(
    {
        "ring": [f"r{k}" for k in range(30)],
        "island": ["Rare", *["Dream"] * 14, *["Biscoe"] * 15],
        "mass": RANDOM.normal(4000, 500, 30),
        "bill": RANDOM.normal(40, 4, 30),
    }
)
SAMPLES, GENES = [f"s{k}" for k in range(12)], [f"g{k}" for k in range(7)]
COUNTS = pd.DataFrame(RANDOM.poisson(30, (12, 7)) * (RANDOM.random((12, 7)) > 0.2), SAMPLES, GENES)
TEXTS = [
    "A fine plot, 10 of 10,\nand, 2, I say, fine acting",
    "Größe zählt",
    "很好看",
    "हिंदी फिल्म",
    "plot holes",
]
REVIEWS = pd.DataFrame({"review": [*TEXTS, "", *TEXTS], "stars": RANDOM.normal(size=11)})
VECTORS = RANDOM.normal(size=(9, 5)) * [100, 1, 1, 1, 1]
EMBEDDED = pd.DataFrame({"price": RANDOM.normal(size=9), "vector": list(VECTORS)})


def cells(counts):
    words = partial(pd.Index, dtype=object)  # anndata cannot write pandas's own type of string
    obs = pd.DataFrame({"depth": np.arange(12) / 2}, words(SAMPLES))
    obs["cell_type"] = pd.Categorical.from_codes([0, 1] * 6, words(["B", "T"]))
    adata = anndata.AnnData(sparse.csr_matrix(counts), obs.assign(batch=pd.Categorical([1, 1, 2] * 4)))
    adata.var_names = words([f"g{k}" for k in range(adata.n_vars)])
    adata.obsm["X_umap"] = np.arange(24.0).reshape(12, 2) ** 2
    return adata


def csv(frame, **options):
    return frame.to_csv(**{"index": False} | options).encode()


@pytest.fixture
def photos(tmp_path):
    for name in ("red", "other", ".ipynb_checkpoints"):
        (tmp_path / name).mkdir()
        Image.new("RGB", (90, 40), "red").save(tmp_path / name / "wide.png")
    Image.new("RGBA", (5, 5)).save(tmp_path / "other/clear.PNG")
    Image.fromarray(np.full((50, 50), 2**15, np.uint16)).save(tmp_path / "other/deep.png")
    sideways, exif = Image.new("L", (64, 64)), Image.Exif()
    sideways.paste(255, (0, 0, 32, 64))
    exif[0x0112] = 6  # the left edge is the top
    sideways.save(tmp_path / "other/turned.jpg", exif=exif)
    for name in (".DS_Store", "red/notes.txt", "red/broken.jpg"):
        (tmp_path / name).write_text("no picture")
    return tmp_path


def assert_code_repeats(view, X=None):
    exec(view.run().code(), names := {"X": X})
    np.testing.assert_array_equal(names["data"].X, view.data.X)
    np.testing.assert_allclose(names["embedding"], view.frame.embedding, atol=1e-8)


@pytest.mark.parametrize(
    ("data", "options"),
    [
        (BIRDS, {"features": ["island", "mass"]}),
        (COUNTS, {"scaling": "log"}),
        (COUNTS.T, {"scaling": "counts", "transpose": True}),
        (COUNTS, {"metric": "braycurtis", "max_iter": 5}),
        (REVIEWS, {"text": "review"}),
        (EMBEDDED, {}),
        (RANDOM.random((8, 4, 5, 3)), {}),
        (cells(COUNTS), {"label": "cell_type", "method": "X_umap"}),
    ],
)
def test_the_code_repeats_the_map(data, options):
    assert_code_repeats(explore(data, **options), data)


def test_a_rare_level_is_not_blown_up():
    data = explore(BIRDS, features=["island", "mass"]).data
    assert data.feature_names == ("island = Biscoe", "island = Dream", "island = Rare", "mass")
    np.testing.assert_array_equal(data.X[:, :3], pd.get_dummies(BIRDS["island"]))
    assert data.X[:, 3].std(ddof=1) == pytest.approx(1)
    assert list(data.extras["island"]) == list(BIRDS["island"])
    assert as_dataset(data, label="island").standardized().feature_names == ("mass",)


def test_a_gap_in_a_category_is_dropped_or_is_a_level_and_an_identifier_is_refused():
    holed = BIRDS.assign(island=BIRDS["island"].where(BIRDS.index != 4))
    assert explore(holed, include="island").data.report.dropped == (4,)
    filled = as_dataset(holed, include="island", missing="impute")
    assert np.flatnonzero(filled.X[:, filled.feature_names.index("island = (missing)")]).tolist() == [4]
    with pytest.raises(ValueError, match=r"'ring' cannot be a feature.*30 different"):
        explore(BIRDS, features=["ring", "mass"])


def test_counts_and_logarithms():
    totals = COUNTS.sum(axis=1)
    expected = np.log1p(COUNTS.div(totals / totals.median(), axis=0))
    view = explore(COUNTS)
    view.controls["scaling"].value = "counts"
    np.testing.assert_allclose(view.data.X, expected)
    assert "size factors" in view.scene().caption
    np.testing.assert_allclose(as_dataset(COUNTS).logged().X, np.log1p(COUNTS))
    np.testing.assert_allclose(as_dataset(COUNTS + 0.5).logged().X, np.log(COUNTS + 0.5))
    for scaling in ("log", "counts"):
        with pytest.raises(ValueError, match=r"Negative.*'g2' has -1 in row 's0'"):
            explore(COUNTS.assign(g2=-1), scaling=scaling)
    with pytest.raises(ValueError, match="empty, first row 's3'"):
        explore(COUNTS.mul(COUNTS.index != "s3", axis=0), scaling="counts")


def test_samples_in_columns_may_have_a_row_of_labels_and_a_column_of_totals():
    genes = COUNTS.T.assign(Total=COUNTS.sum(), about="a gene").astype(object)
    genes = pd.concat([pd.DataFrame([["ill", "well"] * 6], ["state"], SAMPLES), genes])
    data = read_table(csv(genes, index=True), "state", transpose=True)
    assert (data.names, data.feature_names) == (tuple(SAMPLES), tuple(GENES))
    assert list(data.y[:2]) == ["ill", "well"]
    np.testing.assert_array_equal(data.X, COUNTS)
    np.testing.assert_array_equal(data.table[GENES].iloc[data.table_rows], COUNTS)
    assert "Left out 'Total', 'about'" in str(data.report)
    numbered = read_table(
        csv(COUNTS.T.set_axis(range(7001, 7100, 15)), index=True, index_label="ID"), transpose=True
    )
    assert numbered.feature_names[:2] == ("7001", "7016")
    backwards = pd.Series(SAMPLES, SAMPLES)[::-1]
    assert list(as_dataset(COUNTS.T, backwards, transpose=True).y) == SAMPLES


def test_the_switch_transposes_and_the_grid_follows():
    view = explore(csv(COUNTS.T, index=True))
    view.controls["transpose"].value = True
    assert [row["cells"][0] for row in view.grid.content["rows"]] == ["sample", "s0", "s1", "s2"]
    view.controls["transpose"].value = False
    assert view.data.names == tuple(GENES)


@pytest.mark.parametrize("source", [REVIEWS, csv(REVIEWS), csv(REVIEWS[["review"]].assign(kind="film"))])
def test_text_becomes_words_in_any_script(source):
    data = explore(source, text="review").data
    assert {"plot", "größe", "好", "हिंदी"} <= set(data.feature_names)
    assert not {"and", "stars"} & set(data.feature_names)
    np.testing.assert_allclose(np.linalg.norm(data.X, axis=1), 1)
    assert list(data.extras["review"]) == list(data.table["review"].iloc[data.table_rows]) == TEXTS * 2
    assert data.names[0] == " ".join(TEXTS[0].split())


def test_a_text_without_words_is_no_nearer_to_the_others_than_they_are_to_each_other():
    data = as_dataset({"review": ["good film", "dull plot", "the :)", None]}, text="review", missing="impute")
    np.testing.assert_allclose(pdist(data.X[:3]), np.sqrt(2))
    assert data.X[:, data.feature_names.index("(no words)")].tolist() == [0, 0, 1, 1]


def test_a_file_of_one_column_of_text_is_not_split_at_its_spaces():
    texts = [f"I paid {k} for 2 of them, and more" for k in range(5)]
    assert list(read_table(csv(pd.DataFrame({"review": texts})), text="review").names) == texts


def test_vectors_are_read_from_memory_from_csv_and_from_parquet(tmp_path):
    EMBEDDED.to_parquet(path := tmp_path / "t.parquet")
    written = EMBEDDED.assign(vector=list(map(str, VECTORS.tolist())))
    for source in (EMBEDDED, path, csv(written)):
        data = explore(source).data
        np.testing.assert_array_equal(data.X, VECTORS)
        np.testing.assert_allclose(data.extras["price"], EMBEDDED["price"])
    np.testing.assert_array_equal(read_table(csv(written[["vector"]])).X, VECTORS)
    assert_code_repeats(explore(path))
    assert explore(EMBEDDED.assign(vector=[None, *VECTORS[1:]])).data.report.dropped == (0,)
    with pytest.raises(ValueError, match="'vector' have different lengths, from 2 to 5"):
        as_dataset(EMBEDDED.assign(vector=[[1, 2], *VECTORS[1:]]), features="vector")


def test_a_folder_of_pictures(photos):
    data = read_table(photos)
    assert data.names == (
        "other/clear.PNG",
        "other/deep.png",
        "other/turned.jpg",
        "other/wide.png",
        "red/wide.png",
    )
    assert list(data.y) == list(data.table["label"]) == [*["other"] * 4, "red"]
    assert (data.images.shape, data.images.dtype) == ((5, 32, 32, 3), np.uint8)
    np.testing.assert_array_equal(data.as_images(data.X), data.images)
    top_right = [[255] * 3, [128] * 3, [255] * 3, [255, 0, 0], [255, 0, 0]]
    np.testing.assert_allclose(data.images[:, 0, -1], top_right, atol=2)
    assert "Left out 'red/broken.jpg': damaged" in str(data.report)
    assert "Left out 'red/notes.txt': not a picture" in str(data.report)


def test_pictures_are_drawn_in_colour(photos):
    view = explore(photos, show="images")
    assert_code_repeats(view)
    still = np.asarray(Image.open(io.BytesIO(still_png(view.scene()))).convert("RGB"))
    assert (still == [255, 0, 0]).all(axis=2).sum() > 500
    gallery = plots.rebuilt_images(view.data, [2], ax=Figure().subplots())
    assert gallery.images[0].get_array().shape == (32, 32, 3)
    assert weights_panel(np.ones(32 * 32 * 3), view.data).marks[0].pixels.shape == (32, 32)


def test_an_anndata_and_its_file(tmp_path):
    adata = cells(COUNTS)
    adata.write_h5ad(path := tmp_path / "cells.h5ad")
    for source in (adata, path):
        view = explore(source, label="cell_type")
        data = view.data
        assert (data.feature_names, data.names) == (tuple(GENES), tuple(SAMPLES))
        np.testing.assert_allclose(data.X, as_dataset(COUNTS).log_normalized().X)
        assert (set(data.extras), data.extras["batch"][2]) == ({"depth", "batch"}, "2")
        assert list(data.table.columns) == list(adata.obs.columns)
        view.controls["method"].value = "X_umap"
        np.testing.assert_array_equal(view.run().frame.embedding, adata.obsm["X_umap"])
        assert_code_repeats(view, source)
    with pytest.raises(ValueError, match="own maps are 'X_umap'"):
        explore(adata, method="X_tsne")


def test_of_many_genes_the_most_variable_are_kept_and_all_count_for_the_size_factors():
    counts = RANDOM.poisson(1, (12, 6000))
    counts[::2, -1] = 300
    view, totals = explore(adata := cells(counts)), counts.sum(axis=1)
    assert "Kept the 2,000 of 6,000 variables" in view.report
    assert view.data.feature_names[-1] == "g5999"
    np.testing.assert_allclose(view.data.X[:, -1], np.log1p(counts[:, -1] * np.median(totals) / totals))
    adata.var["highly_variable"] = np.arange(6000) < 3
    assert as_dataset(adata).feature_names == ("g0", "g1", "g2")


@pytest.mark.parametrize(("suffix", "module"), [("parquet", "pyarrow.parquet"), ("h5ad", "anndata")])
def test_a_damaged_file_and_a_missing_library_are_named(suffix, module, tmp_path, monkeypatch):
    (path := tmp_path / f"t.{suffix}").write_text("a,b")
    with pytest.raises(ValueError, match="damaged"):
        read_table(path)
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(ImportError, match=f"pip install {module.partition('.')[0]}"):
        read_table(path)


def test_a_metric_opens_mds_on_the_values_as_they_are_and_outlives_the_method():
    uneven = COUNTS.assign(g0=COUNTS["g0"] * 1000)
    view = explore(uneven, metric="braycurtis")
    np.testing.assert_array_equal(view.data.X, uneven)
    assert (type(view.estimator), view.estimator.metric) == (MDS, "braycurtis")
    for method in ("PCA", "t-SNE"):
        view.controls["method"].value = method
    assert view.estimator.metric == "braycurtis"
    assert explore(uneven, metric="euclidean").controls["method"].value == "PCA"
    with pytest.raises(ValueError, match="PCA has no metric"):
        explore(uneven, method="PCA", metric="jaccard")


@pytest.mark.parametrize("data", [{1, 2}, iter([1]), Image.new("L", (2, 2))])
def test_anything_else_is_refused_by_its_type(data):
    with pytest.raises(ValueError, match=f"not {type(data).__name__}"):
        explore(data)
