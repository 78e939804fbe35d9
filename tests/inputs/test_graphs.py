"""A sparse matrix of distances is a neighbour graph: an absent pair is unknown, and not 0."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy import sparse
from sklearn.neighbors import KNeighborsTransformer, kneighbors_graph
from sklearn.pipeline import make_pipeline

from dimwidgets import MDS, TSNE, explore, quality
from tests.inputs.cases import NEIGHBOURLY, X, Y, agreement, each, make

CLOUD = np.random.default_rng(0).normal(size=(150, 3)) * [1, 1, 0.3]
GRAPH = kneighbors_graph(CLOUD, 25, mode="distance")


@each([*NEIGHBOURLY, "kruskal", "sammon", "nonmetric"])
@pytest.mark.parametrize("graph", [GRAPH, GRAPH.maximum(GRAPH.T).tocoo()], ids=["one way", "symmetric"])
def test_a_graph_gives_a_faithful_map(name, graph):
    embedding = make(name, metric="precomputed", max_iter=300).fit_transform(graph)
    assert quality.trustworthiness(CLOUD, embedding) > 0.9


@each(["tsne", "umap"])
def test_a_graph_in_pieces_is_mapped_and_takes_new_rows(name):
    search = KNeighborsTransformer(n_neighbors=16)
    pipeline = make_pipeline(search, make(name, metric="precomputed")).fit(X[:-1])
    assert agreement(np.r_[pipeline[-1].embedding_, pipeline.transform(X[-1:])], Y) == 1


def test_recall_is_that_of_the_table_and_ranks_are_refused():
    picture = CLOUD[:, :2]
    recall = quality.neighbour_recall(CLOUD, picture)
    assert quality.scores(GRAPH, picture, metric="precomputed") == {"neighbour_recall": recall}
    with pytest.raises(ValueError, match="sparse graph"):
        quality.trustworthiness(GRAPH, picture, metric="precomputed")


def test_the_graph_is_left_as_it_was():
    graph = GRAPH.copy()
    TSNE(metric="precomputed", max_iter=0).fit(graph)
    assert_array_equal(graph.toarray(), GRAPH.toarray())


@pytest.mark.parametrize(
    ("method", "graph", "message"),
    [
        (TSNE(perplexity=40), GRAPH, "sparse graph, perplexity must be .* to 25"),
        (TSNE(), sparse.block_diag([GRAPH, [[0]]]), "sparse.*Row 150 has 0 known neighbours"),
        (MDS(stress="classical"), GRAPH, "absent from a sparse matrix"),
        (MDS(), sparse.block_diag([GRAPH, GRAPH]), "2 disconnected groups.*sparse"),
    ],
)
def test_refusals(method, graph, message):
    with pytest.raises(ValueError, match=message):
        method.set_params(metric="precomputed").fit(graph)


@pytest.mark.parametrize("method", [None, "t-SNE", "UMAP"])
def test_an_explorer_does_not_take_absent_pairs_for_zeros(method):
    view = explore(GRAPH, method=method).run()
    assert quality.trustworthiness(CLOUD, view.frame.embedding) > 0.9
    exec(view.code(), names := {"X": GRAPH})
    assert_array_equal(names["embedding"], view.frame.embedding)


def test_a_square_sparse_table_can_be_declared_to_hold_features():
    assert_array_equal(explore(GRAPH, dissimilarity=False, scaling="none").data.X, GRAPH.toarray())
