"""NCA's random choice of a neighbour, p_ij ∝ exp(-d_ij) with d_ij = |y_i - y_j|², one row i at a time.

`Y` is float32 with one coordinate a row, shape (rank, n), so that the loops over j vectorise.
"""

import numpy as np

from dimwidgets.arrays import Array
from dimwidgets.kernels.elementary import exp32, f32
from dimwidgets.kernels.jit import inlined, kernel

EXPECTED, LOG, PAIRWISE = range(3)
FAR = f32(1e37)  # a row's distance to itself, which makes p_ii = 0
FAR_BITS = FAR.view(np.int32)
NEGLIGIBLE = 1e-12
CUTOFF = f32(30)  # a row so much farther than the nearest has no chance
LANES = 64  # a loop whose length is a multiple of this has no slow remainder


@inlined
def _chance(gap: np.float32) -> np.float32:
    """exp(-gap), cut off before its products can become subnormal numbers, which are slow."""
    return f32(exp32(-gap) * f32(gap < CUTOFF))


@kernel
def _distances(Y: Array, i: int, first: int, d: Array) -> None:
    """Fill `d` with d_ij for the rows j from `first` on."""
    for j in range(len(d)):
        d[j] = 0
    for c in range(len(Y)):
        here, others = Y[c, i], Y[c, first:]
        for j in range(len(d)):
            d[j] += (here - others[j]) * (here - others[j])


@inlined
def _strip(Y: Array, i: int, d: Array) -> tuple[int, int]:
    """The range of rows that row i could pick, if they are sorted by their first coordinate."""
    x, first = Y[0], max(0, min(i - LANES // 2, len(d) - LANES))
    last = min(len(d), first + LANES)
    _distances(Y, i, first, d[: last - first])
    d[i - first] = FAR
    bits, nearest = d.view(np.int32), FAR_BITS
    for j in range(last - first):
        nearest = min(nearest, bits[j])
    reach = np.int32(nearest).view(np.float32) + CUTOFF
    while first > 0 and (x[i] - x[first]) ** 2 <= reach:
        first = max(0, first - LANES)
    while last < len(d) and (x[last - 1] - x[i]) ** 2 <= reach:
        last = min(len(d), last + LANES)
    return first, last


@kernel
def _nearest(d: Array, codes: Array, own: int) -> tuple[np.float32, np.float32]:
    """The least distance to a friend (a row of class `own`) and to a foe (any other row)."""
    # Non-negative floats sort as their bits do, and only a minimum of integers vectorises.
    bits = d.view(np.int32)
    friend = foe = FAR_BITS
    for j in range(len(d)):
        distance = bits[j]
        friend = min(friend, distance if codes[j] == own else FAR_BITS)
        foe = min(foe, FAR_BITS if codes[j] == own else distance)
    return np.int32(friend).view(np.float32), np.int32(foe).view(np.float32)


@kernel
def _score(d: Array, i: int, codes: Array, objective: int) -> float:
    """Return row i's score, and overwrite each distance d_ij with the score's slope in d_ij."""
    own = codes[i]
    pairs, pair_distances = 0, 0.0
    if objective == PAIRWISE:
        for j in range(len(d)):
            friend = (codes[j] == own) & (j != i)
            pairs += friend
            pair_distances += d[j] * f32(friend)
    d[i] = FAR

    # Friends and foes are each measured from their own nearest, so neither sum can underflow.
    to_friend, to_foe = _nearest(d, codes, own)
    if to_friend == FAR:  # a class of one has nothing to gain
        for j in range(len(d)):
            d[j] = 0
        return 0.0
    friends = foes = f32(0)
    for j in range(len(d)):
        chance = _chance(d[j] - (to_friend if codes[j] == own else to_foe))
        friends += chance * f32(codes[j] == own)  # a branch here would keep the loop from vectorising
        foes += chance * f32(codes[j] != own)
        d[j] = chance
    log_friends, log_foes = np.log(np.float64(friends)) - to_friend, np.log(np.float64(foes)) - to_foe
    log_total = np.logaddexp(log_friends, log_foes)
    right, wrong = np.exp(log_friends - log_total), np.exp(log_foes - log_total)  # p_i⁺ and p_i⁻

    # The slope, summed over all friends and over all foes; each takes its share of its group's chance.
    if objective == EXPECTED:
        score, on_friends, on_foes = right, -right * wrong, right * wrong
    elif objective == LOG:
        score, on_friends, on_foes = log_friends - log_total, -wrong, wrong
    else:
        score, on_friends, on_foes = -pair_distances - pairs * log_total, pairs * right, pairs * wrong
    per_friend = f32(on_friends / friends if abs(on_friends) > NEGLIGIBLE else 0)
    per_foe = f32(on_foes / foes if on_foes > NEGLIGIBLE else 0)
    pull = f32(objective == PAIRWISE)
    for j in range(len(d)):
        d[j] = d[j] * per_friend - pull if codes[j] == own else d[j] * per_foe
    d[i] = 0
    return float(score)


@kernel
def score_rows(
    start: int, stop: int, Y: Array, codes: Array, objective: int, scores: Array, gradient: Array
) -> None:
    """Fill `scores[start:stop]`, and add half the gradient of their sum with respect to Y.

    The rows must be sorted by their first coordinate. A logarithm needs even the faintest chances.
    """
    work = np.empty(len(codes), np.float32)
    for i in range(start, stop):
        first, last = _strip(Y, i, work) if objective == EXPECTED else (0, len(codes))
        slope = work[: last - first]
        _distances(Y, i, first, slope)
        scores[i] = _score(slope, i - first, codes[first:last], objective)
        for c in range(len(Y)):
            here, others, theirs, total = Y[c, i], Y[c, first:], gradient[c, first:], f32(0)
            for j in range(len(slope)):
                force = slope[j] * (here - others[j])
                total += force
                theirs[j] -= force
            gradient[c, i] += total


@kernel
def slopes_from_products(
    start: int, products: Array, norms: Array, codes: Array, objective: int, scores: Array
) -> None:
    """The same scores from the products y_i·y_j of some rows, which are overwritten with the slopes."""
    for row in range(len(products)):
        d, norm = products[row], norms[start + row]
        for j in range(len(d)):
            d[j] = abs(norm + norms[j] - f32(2) * d[j])  # rounding can leave twins just below 0
        scores[start + row] = _score(d, start + row, codes, objective)


@kernel
def row_entropies(start: int, stop: int, Y: Array, entropies: Array) -> None:
    """-Σ_j p_ij log p_ij for each row i."""
    d = np.empty(len(entropies), np.float32)
    one_class = np.zeros(len(d), np.int32)
    for i in range(start, stop):
        _distances(Y, i, 0, d)
        d[i] = FAR
        nearest, _ = _nearest(d, one_class, one_class[i])
        total = gaps = f32(0)
        for j in range(len(d)):
            gap = min(d[j] - nearest, FAR)
            total += _chance(gap)
            gaps += _chance(gap) * gap
        entropies[i] = np.log(total) + gaps / total
