"""Two exact indexes over a table's rows: k-means cells for many columns, a KD-tree for few.

Both answer with the sorted keys of `kernels.neighbours`, and with the very same ones.
"""

from itertools import pairwise

import numpy as np
from scipy import linalg, sparse
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from dimwidgets.arrays import Array
from dimwidgets.kernels.forks import cached_property
from dimwidgets.kernels.neighbours import TIE, TILE, Rows, Tiles, measure_candidates, search_tiles
from dimwidgets.kernels.threads import over_blocks, serial_blas

CELL_ROWS = 160  # smaller cells rule out more pairs, larger ones multiply faster
BLOCK_PRODUCTS = 2e10  # multiplications between two chances for Ctrl-C
FEW_TIED = 100  # queries; for no more, comparing every pair is quicker than grouping the rows
SKETCH_AXES, SKETCH_SAMPLE = 127, 1000
SKETCH_SHARE = 0.55  # a sketch that holds less lets too many pairs through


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
    Wide rows, such as pixels, are grouped and sifted by short sketches of them.
    """

    def __init__(self, rows: Rows, n_jobs: int | None, single: bool = False) -> None:
        self.n_jobs = n_jobs
        with serial_blas():
            self.axes = None if single else _sketch_axes(rows)
            sketches = self._sketch(rows.points)
            self.centres = _k_means(sketches[:1] if single else sketches, n_jobs)
            ids, edges, self.cell_of_tile = self._group(sketches, TILE)
            self.tiles = Tiles(rows, sketches[ids], ids.astype(np.uint32), edges)
            self.faces = np.array(over_blocks(self._faces, len(edges) - 1, 1, n_jobs=n_jobs)).T
        gaps = cdist(self.centres, self.centres)
        self.routes = gaps[:, self.cell_of_tile].argsort(axis=1, kind="stable")
        gaps[gaps <= 1e-6 * np.linalg.norm(self.centres, axis=1)] = np.inf  # too short to give a direction
        self.gaps = gaps[:, self.cell_of_tile]

    @property
    def sketches(self) -> Array:
        """Each row's sketch, in the rows' own order."""
        return np.asarray(self.tiles.sketches[self.tiles.ids.argsort()])

    def search(self, queries: Rows, selves: Array, k: int) -> Array:
        """The keys of each query's k nearest rows, other than the row that `selves` names (-1 for none)."""
        found = np.empty((len(selves), k), np.int64)
        room = k + k // 4

        def answer(block: int, _: int) -> None:
            which, home = ids[edges[block] : edges[block + 1]], homes[block]
            some, short, route = take(queries, which), sketches[which], self.routes[home].copy()
            bounds = self._bounds(short, some.lengths, home)
            keys = np.empty((len(which), room + TILE), np.int64)
            search_tiles(some, short, selves[which], bounds, route, self.tiles, k, keys)
            found[which] = np.sort(keys[:, :room])[:, :k]

        with serial_blas():
            most = int(np.clip(BLOCK_PRODUCTS / self.tiles.sketches.size, 1, TILE))
            sketches = self.sketches if queries is self.tiles.rows else self._sketch(queries.points)
            ids, edges, homes = self._group(sketches, most)
            over_blocks(answer, len(homes), 1, n_jobs=self.n_jobs)
        return found

    def _sketch(self, points: Array) -> Array:
        if (axes := self.axes) is None:
            return points
        parts = over_blocks(lambda a, b: _sketch(points[a:b], axes), len(points), 256, n_jobs=self.n_jobs)
        return np.concatenate(parts)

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
        along = self.tiles.sketches[first:last] @ self.centres.T
        return np.asarray((along[:, self.cell_of_tile[tile], None] - along).min(axis=0))

    def _bounds(self, sketches: Array, lengths: Array, home: int) -> Array:
        """Each query's squared distance to the face of each tile, rounded down generously."""
        along = sketches @ self.centres.T
        along -= along[:, [home]]
        ahead = ((self.faces[home] - along.take(self.cell_of_tile, axis=1)) / self.gaps[home]).astype("f")
        ahead -= 1e-5 * np.sqrt(lengths)[:, None]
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
        if (tied := np.flatnonzero(spare <= last * (1 + TIE))).size:
            cells = self.cells if tied.size > FEW_TIED else Cells(self.rows, self.n_jobs, single=True)
            keys[tied, :k] = cells.search(take(queries, tied), selves[tied], k)
        return keys[:, :k]


def _unrounded(rows: Rows) -> Array:
    return np.asarray(rows.points.astype(np.float64) + rows.remainders)


def _sketch(points: Array, axes: Array) -> Array:
    """The coordinates on orthonormal `axes`, and the length of what those miss: no distance grows."""
    exact = points.astype(np.float64)
    along = exact @ axes
    missed = np.einsum("ij,ij->i", exact, exact) - np.einsum("ij,ij->i", along, along)
    return np.hstack([along, np.sqrt(np.maximum(missed, 0))[:, None]], dtype=np.float32)


def _sketch_axes(rows: Rows) -> Array | None:
    """Rough principal axes of a wide table, if they hold most of the distance between near rows."""
    n, p = rows.points.shape
    if n < 2 * SKETCH_SAMPLE or p < 3 * SKETCH_AXES:
        return None
    fitted, held_out = np.random.default_rng(0).choice(n, (2, SKETCH_SAMPLE), replace=False)
    sample = rows.points[fitted] / np.sqrt(rows.lengths[fitted, None] + 1e-12)  # so that no outlier rules
    axes = sample.T @ (sample @ sample[:SKETCH_AXES].T)
    axes = linalg.qr(axes.astype(np.float64), mode="economic", check_finite=False)[0]
    probes, others = np.split(rows.points[held_out], [64])
    steps = probes - others[(probes @ others.T - rows.lengths[held_out[64:]] / 2).argmax(axis=1)]
    held, whole = np.square(steps @ axes).sum(axis=1), np.square(steps).sum(axis=1)
    return axes if np.mean(held >= SKETCH_SHARE * whole) > 0.5 else None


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
