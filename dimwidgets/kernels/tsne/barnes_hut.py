"""t-SNE's repulsion in O(n log n): from far away, a cell of points acts as one heavy point.

Barnes and Hut (1986), brought to t-SNE by van der Maaten (2014). As in Barnes (1990), a group of nearby
points shares one walk through the tree, so that the sum over what the walk found is a plain vector loop.

The tree is an array of nodes in depth-first order. A node holds the points `order[FIRST:LAST]`, its first
child is the next node, and SKIP is the node that follows all of its descendants.
"""

import numpy as np

from dimwidgets.arrays import Array
from dimwidgets.kernels.elementary import f32
from dimwidgets.kernels.jit import inlined, kernel
from dimwidgets.kernels.tsne.repulsion import repel

FIRST, LAST, SKIP = 0, 1, 2  # the columns of `nodes`
LOW, HIGH, CENTRE, SIZE = 0, 3, 6, 9  # the columns of `cells`: three vectors and the squared diagonal
LEAF = 12  # the most points in a leaf
GROUP = 96  # the most points that share a walk
LANES = 64  # a sum whose length is a multiple of this has no slow remainder


@inlined
def _extent(values: Array, order: Array, first: int, last: int) -> tuple[np.float32, np.float32, np.float32]:
    """The lowest, the highest and the mean of a node's values."""
    low = high = values[order[first]]
    total = f32(0)
    for place in range(np.uint64(first), np.uint64(last)):
        value = values[order[place]]
        low, high, total = min(low, value), max(high, value), total + value
    return low, high, total / f32(last - first)


@inlined
def _split(Y: Array, dims: int, order: Array, first: int, last: int) -> int:
    """Cut a node's box across its longest side; return where the second half starts in `order`."""
    longest, side, cut = 0, f32(0), f32(0)
    for axis in range(dims):
        low, high, _ = _extent(Y[axis], order, first, last)
        if high - low > side:
            longest, side, cut = axis, high - low, f32(0.5) * (low + high)
    middle = first
    for place in range(first, last):
        row = order[place]
        order[place], order[middle] = order[middle], row
        middle += Y[longest, row] < cut
    return middle if first < middle < last else (first + last) // 2  # equal points have no side to cut


@kernel
def grow_tree(Y: Array, dims: int, order: Array, nodes: Array, groups: Array) -> tuple[int, int]:
    """Fill `nodes` and `groups`, rearrange `order`, and return how many nodes and groups there are."""
    ends = np.empty(len(order) + 1, np.int64)  # a stack: where the nodes that wait for their turn end
    ends[0], waiting = len(order), 1
    first = grouped = n_nodes = n_groups = 0
    while waiting:
        last = ends[waiting - 1]
        nodes[n_nodes, FIRST], nodes[n_nodes, LAST] = first, last
        if first >= grouped and last - first <= GROUP:
            groups[n_groups], grouped = n_nodes, last
            n_groups += 1
        n_nodes += 1
        if last - first > LEAF:
            ends[waiting] = _split(Y, dims, order, first, last)
            waiting += 1
        else:
            while waiting and ends[waiting - 1] == last:
                waiting -= 1
            first = last
    for node in range(n_nodes - 1, -1, -1):
        is_leaf = nodes[node, LAST] - nodes[node, FIRST] <= LEAF
        nodes[node, SKIP] = node + 1 if is_leaf else nodes[nodes[node + 1, SKIP], SKIP]
    return n_nodes, n_groups


@kernel
def measure_cells(Y: Array, dims: int, order: Array, nodes: Array, cells: Array) -> None:
    """Each node's box and centre of mass, children first; `cells` arrives as zeros."""
    for node in range(len(nodes) - 1, -1, -1):
        first, last = nodes[node, FIRST], nodes[node, LAST]
        for axis in range(dims):
            if last - first <= LEAF:
                low, high, centre = _extent(Y[axis], order, first, last)
            else:
                left, right = cells[node + 1], cells[nodes[node + 1, SKIP]]
                share = f32(nodes[node + 1, LAST] - first) / f32(last - first)
                low = min(left[LOW + axis], right[LOW + axis])
                high = max(left[HIGH + axis], right[HIGH + axis])
                centre = share * left[CENTRE + axis] + (f32(1) - share) * right[CENTRE + axis]
            cells[node, LOW + axis], cells[node, HIGH + axis], cells[node, CENTRE + axis] = low, high, centre
            cells[node, SIZE] += (high - low) * (high - low)


@inlined
def _squared_gap(cells: Array, node: int, group: int) -> np.float32:
    """From a node's centre to the nearest place in the group's box."""
    total = f32(0)
    for axis in range(3):
        centre = cells[node, CENTRE + axis]
        gap = centre - min(max(centre, cells[group, LOW + axis]), cells[group, HIGH + axis])
        total += gap * gap
    return total


@inlined
def _add(sources: Array, count: int, x: float, y: float, z: float, mass: float) -> int:
    place = np.uint64(count)
    sources[0, place], sources[1, place], sources[2, place], sources[3, place] = x, y, z, mass
    return count + 1


@inlined
def _add_points(sources: Array, count: int, Y: Array, order: Array, first: int, last: int) -> int:
    for place in range(np.uint64(first), np.uint64(last)):
        row = order[place]
        count = _add(sources, count, Y[0, row], Y[1, row], Y[2, row], 1.0)
    return count


@inlined
def _list_sources(
    group: int, Y: Array, order: Array, nodes: Array, cells: Array, angle: float, core: float, sources: Array
) -> int:
    """List what repels a group: its own points, then each cell that looks small from there, or its points."""
    own = nodes[group, FIRST]
    count = _add_points(sources, 0, Y, order, own, nodes[group, LAST])
    node = 0
    while node < len(nodes):
        first, last = nodes[node, FIRST], nodes[node, LAST]
        if first <= own < last:
            node = nodes[node, SKIP] if node == group else node + 1
        elif cells[node, SIZE] < angle * angle * (_squared_gap(cells, node, group) + core):
            x, y, z = cells[node, CENTRE], cells[node, CENTRE + 1], cells[node, CENTRE + 2]
            count = _add(sources, count, x, y, z, float(last - first))
            node = nodes[node, SKIP]
        else:
            if last - first <= LEAF:
                count = _add_points(sources, count, Y, order, first, last)
            node += 1
    while count % LANES:
        count = _add(sources, count, 0.0, 0.0, 0.0, 0.0)
    return count


@kernel
def repel_groups(
    start: int,
    stop: int,
    groups: Array,
    order: Array,
    nodes: Array,
    cells: Array,
    Y: Array,
    dof: np.float32,
    is_3d: bool,
    angle: float,
    out: Array,
) -> None:
    """As `repel`, for the points of these groups, with far points lumped together; `out` follows `order`."""
    sources, sums = np.empty((4, len(order) + LANES), np.float32), np.empty((4, GROUP), np.float32)
    core = 0.25 * min(float(dof), 1.0)  # w is flat near d = 0, so a tiny cell is small from anywhere
    for group in groups[start:stop]:
        count = _list_sources(group, Y, order, nodes, cells, angle, core, sources)
        first, last = nodes[group, FIRST], nodes[group, LAST]
        repel(0, last - first, sources, count, dof, is_3d, sums)
        for row in range(4):
            for place in range(first, last):
                out[row, place] = sums[row, place - first]
