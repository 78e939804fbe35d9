"""Two exact indexes over a table's rows: k-means cells for many columns, a KD-tree for few.

Both answer with the sorted keys of `kernels.neighbours`, and with the very same ones.
"""

from functools import cached_property
from itertools import pairwise

import numpy as np
from scipy import sparse
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from dimwidgets.arrays import Array
from dimwidgets.kernels.neighbours import TILE, Rows, Tiles, measure_candidates, search_tiles
from dimwidgets.kernels.threads import over_blocks, serial_blas

CELL_ROWS = 160  # smaller cells rule out more pairs, larger ones multiply faster
BLOCK_PRODUCTS = 2e10  # multiplications between two chances for Ctrl-C


def take(rows: Rows, which: Array | slice) -> Rows:
    return Rows(*(part[which] for part in rows))


def as_keys(squared: Array) -> Array:
    """Float32 squared distances, each joined with its column."""
    keys = squared.view(np.int32).astype(np.int64)
    keys <<= 32
    keys |= np.arange(squared.shape[-1])
    return keys


def split_keys(keys: Array) -> tuple[Array, Array]:
    """The rows and the squared distances that the keys hold."""
    return keys.astype(np.int32), (keys >> 32).astype(np.int32).view(np.float32)


class Cells:
    """Rows grouped round k-means centres, so that a query can skip most groups unseen.

    Along the line from the query's own centre to a tile's centre, the tile begins at some place, its face.
    No row of the tile is nearer to the query than that face is. A `single` cell skips nothing.
    """

    def __init__(self, rows: Rows, n_jobs: int | None, single: bool = False) -> None:
        self.n_jobs = n_jobs
        with serial_blas():
            self.centres = _k_means(rows.points[:1] if single else rows.points, n_jobs)
            ids, edges, self.cell_of_tile = self._group(rows.points, TILE)
            # Untouched zeros take no memory, and whole numbers such as pixels leave no remainders.
            rest = rows.remainders[ids] if rows.remainders.any() else np.zeros(rows.points.shape, np.float32)
            self.tiles = Tiles(Rows(rows.points[ids], rest, rows.lengths[ids]), ids, edges)
            self.faces = np.array(over_blocks(self._faces, len(edges) - 1, 1, n_jobs=n_jobs)).T
        gaps = cdist(self.centres, self.centres)
        self.routes = gaps[:, self.cell_of_tile].argsort(axis=1, kind="stable")
        gaps[gaps <= 1e-6 * np.linalg.norm(self.centres, axis=1)] = np.inf  # too short to give a direction
        self.gaps = gaps[:, self.cell_of_tile]

    def search(self, queries: Rows, selves: Array, k: int) -> Array:
        """The keys of each query's k nearest rows, other than the row that `selves` names (-1 for none)."""
        found = np.empty((len(selves), k), np.int64)
        room = k + k // 4

        def answer(block: int, _: int) -> None:
            which, home = ids[edges[block] : edges[block + 1]], homes[block]
            some, route = take(queries, which), self.routes[home].copy()
            keys = np.empty((len(which), room + TILE), np.int64)
            search_tiles(some, selves[which], self._bounds(some, home), route, self.tiles, k, keys)
            found[which] = np.sort(keys[:, :room])[:, :k]

        with serial_blas():
            most = int(np.clip(BLOCK_PRODUCTS / self.tiles.rows.points.size, 1, TILE))
            ids, edges, homes = self._group(queries.points, most)
            over_blocks(answer, len(homes), 1, n_jobs=self.n_jobs)
        return found

    def _group(self, points: Array, most: int) -> tuple[Array, Array, Array]:
        """The rows in order of their cell, cut into runs of at most `most`, and the cell of each run."""
        homes = _homes(points, self.centres, self.n_jobs)
        ids = homes.argsort(kind="stable").astype(np.int32)
        edges = [0]
        for first, last in pairwise([0, *np.bincount(homes).cumsum().tolist()]):
            runs = -((first - last) // most)
            edges += [first + (last - first) * (run + 1) // runs for run in range(runs)]
        return ids, np.array(edges), homes[ids[edges[:-1]]]

    def _faces(self, tile: int, _: int) -> Array:
        """For each centre a, the least y·(c - a) over the rows y of a tile whose own centre is c."""
        first, last = self.tiles.edges[tile : tile + 2]
        along = self.tiles.rows.points[first:last] @ self.centres.T
        return np.asarray((along[:, self.cell_of_tile[tile], None] - along).min(axis=0))

    def _bounds(self, queries: Rows, home: int) -> Array:
        """Each query's squared distance to the face of each tile, rounded down generously."""
        along = queries.points @ self.centres.T
        along -= along[:, [home]]
        ahead = ((self.faces[home] - along.take(self.cell_of_tile, axis=1)) / self.gaps[home]).astype("f")
        ahead -= 1e-6 * np.sqrt(queries.lengths)[:, None]
        return np.asarray(0.999 * np.maximum(ahead, 0) ** 2)


class Tree:
    """A KD-tree proposes one row more than is needed; where that one ties with the last, cells decide."""

    def __init__(self, rows: Rows, n_jobs: int | None) -> None:
        self.rows, self.n_jobs = rows, n_jobs
        self.tree = KDTree(_unrounded(rows), leafsize=24, balanced_tree=False)

    @cached_property
    def cells(self) -> Cells:
        return Cells(self.rows, self.n_jobs)

    def search(self, queries: Rows, selves: Array, k: int) -> Array:
        """As `Cells.search`."""
        if k > 32 or k + 2 > self.tree.n:  # the tree's heap is slow to hold many
            return self.cells.search(queries, selves, k)

        def answer(start: int, stop: int) -> Array:
            some = take(queries, slice(start, stop))
            candidates = np.ascontiguousarray(self.tree.query(_unrounded(some), k + 2)[1])
            keys = np.empty(candidates.shape, np.int64)
            measure_candidates(some, selves[start:stop], candidates, self.rows, keys)
            return np.sort(keys)

        keys = np.concatenate(over_blocks(answer, len(selves), 1024, n_jobs=self.n_jobs))
        last, spare = split_keys(keys[:, k - 1 : k + 1])[1].T
        if (tied := np.flatnonzero(spare <= last * 1.00002)).size:
            keys[tied, :k] = self.cells.search(take(queries, tied), selves[tied], k)
        return keys[:, :k]


def _unrounded(rows: Rows) -> Array:
    return np.asarray(rows.points.astype(np.float64) + rows.remainders)


def _homes(points: Array, centres: Array, n_jobs: int | None) -> Array:
    """Each row's nearest centre. A wrong one costs time but not exactness, so float32 will do."""
    columns = centres.T.astype(np.float32)
    half = (columns**2).sum(axis=0) / 2

    def nearest(start: int, stop: int) -> Array:
        return np.asarray((points[start:stop] @ columns - half).argmax(axis=1))

    return np.concatenate(over_blocks(nearest, len(points), 1024, n_jobs=n_jobs))


def _k_means(points: Array, n_jobs: int | None) -> Array:
    """Rough centres: a few of Lloyd's steps on a sample."""
    count = max(1, min(len(points) // CELL_ROWS, int(1.5 * len(points) ** 0.5)))
    sample = points[np.random.default_rng(0).permutation(len(points))[: 24 * count]]
    centres = sample[:count].astype(np.float64)
    for _ in range(3):
        _, homes, sizes = np.unique(_homes(sample, centres, n_jobs), return_inverse=True, return_counts=True)
        centres = sparse.coo_array((1 / sizes[homes], (homes, np.arange(len(sample))))) @ sample
    return centres
