"""The tree behind t-SNE's fast repulsion."""

import numpy as np

from dimwidgets.arrays import Array
from dimwidgets.kernels.threads import over_blocks
from dimwidgets.kernels.tsne.barnes_hut import SIZE, grow_tree, measure_cells, repel_groups
from dimwidgets.methods.tsne.divergence import even_block

ANGLE = 0.6  # a cell acts as one point when its diagonal is less than this share of its distance
USES_PER_TREE = 8
POINTS_PER_BLOCK = 1200


class Tree:
    """Sums the repulsion for the successive maps of one run.

    The cells are measured afresh for each map, so an old division of the points is as accurate as a new one.
    It only slows down as the points drift, and is therefore replaced now and then.
    """

    def __init__(self, dof: float, n_jobs: int | None) -> None:
        self._dof, self._n_jobs = np.float32(dof), n_jobs
        self._angle = ANGLE / min(max(dof, 1), 4) ** 0.5  # a light tail changes faster across a cell
        self._uses = 0

    def sums(self, Y: Array, dims: int) -> Array:
        """Rows 0 to 2 hold the push on each point before normalising, and row 3 its Σ_j w_ij."""
        if self._uses % USES_PER_TREE == 0:
            self._grow(Y, dims)
        self._uses += 1
        n, count = Y.shape[1], len(self._groups)
        cells, sums = np.zeros((len(self._nodes), SIZE + 1), np.float32), np.empty((4, n), np.float32)
        measure_cells(Y, dims, self._order, self._nodes, cells)
        inputs = (self._groups, self._order, self._nodes, cells, Y, self._dof, dims == 3, self._angle, sums)
        over_blocks(repel_groups, count, even_block(count, n, POINTS_PER_BLOCK), *inputs, n_jobs=self._n_jobs)
        return sums.take(self._places, axis=1)

    def _grow(self, Y: Array, dims: int) -> None:
        n = Y.shape[1]
        self._order = np.arange(n, dtype=np.uint32)
        nodes, groups = np.empty((2 * n, 3), np.int32), np.empty(n, np.int32)
        n_nodes, n_groups = grow_tree(Y, dims, self._order, nodes, groups)
        self._nodes, self._groups = nodes[:n_nodes], groups[:n_groups]
        self._places = np.empty(n, np.intp)
        self._places[self._order] = np.arange(n)
