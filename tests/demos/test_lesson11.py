from scipy.sparse.csgraph import connected_components

from dimwidgets import quality
from dimwidgets.demos import demo


def test_few_neighbours_break_the_graph_into_pieces():
    view = demo("umap-digits")
    pieces = {}
    for count in (3, 15):
        view.controls["n_neighbors"].value = count
        view.restart()
        pieces[count] = connected_components(view.frame.objective.graph.weights)[0]
    assert pieces[3] > 3 * pieces[15]


def test_the_informed_starts_are_circles_already():
    view = demo("start-decides")
    order = [quality.distance_correlation(view.data.X, frame.embedding) for frame in view.frame.frames]
    assert min(order[:2]) > 0.95
    assert max(order[2:]) < 0.1
