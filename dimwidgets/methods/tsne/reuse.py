"""Forces that change slowly are reused for several steps of a large t-SNE run.

Molecular dynamics does the same with its long-range forces (Streett and others, 1978).
"""

import numpy as np

from dimwidgets.arrays import Array
from dimwidgets.kernels.tsne.strong_edges import strong_edges
from dimwidgets.methods.tsne.divergence import Divergence

WEAK_REFRESH = 8  # the pull of P's weak edges is recomputed every this many steps


class ReusedForces:
    """The forces at steps 0, 1, 2, ... of one run. If `objective.refresh` is 1, none is reused."""

    def __init__(self, objective: Divergence, dims: int) -> None:
        self._objective, self._dims = objective, dims
        self._repel = objective.repulsion_for_run()
        self._strong = strong_edges(objective.affinities.edges) if objective.refresh > 1 else None
        self._weak: Array = np.empty(0)
        self._repulsion: Array = np.empty(0)

    def attraction(self, step: int, Y: Array) -> tuple[Array, Array]:
        """The pull on each point, and its degree. Most edges are weak and long, so theirs changes slowly."""
        sums = self._objective.attraction(Y, self._dims, self._strong)
        if self._strong is not None:
            if step % WEAK_REFRESH == 0:
                self._weak = self._objective.attraction(Y, self._dims) - sums
            sums += self._weak
        return sums[:3], sums[3]

    def repulsion(self, step: int, Y: Array) -> Array:
        """The push on each point, recomputed every `objective.refresh` steps."""
        if step % self._objective.refresh == 0:
            self._repulsion = self._repel(Y, self._dims)[0]
        return self._repulsion
