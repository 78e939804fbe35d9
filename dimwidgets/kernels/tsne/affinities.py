"""From distances to the probabilities P of SNE and t-SNE."""

import numpy as np

from dimwidgets.arrays import Array
from dimwidgets.kernels.elementary import exp32, f32
from dimwidgets.kernels.jit import inlined, kernel

ENTROPY_TOLERANCE = 2e-6  # nats, so also the relative error of the perplexity


@inlined
def _gaussian(squared: Array, nearest: np.float32, beta: np.float32, p: Array) -> tuple[float, float]:
    """Fill p_j ∝ exp(-beta d_j²); return its entropy H and the slope -dH / d log(beta)."""
    for j in range(len(p)):
        p[j] = exp32(-min(beta * (squared[j] - nearest), f32(100)))  # the shift keeps it from underflowing
    # The sums have their own loop: one that also writes adds in another order when short arrays lie close.
    total = first = second = f32(0)
    for j in range(len(p)):
        weight, energy = p[j], min(beta * (squared[j] - nearest), f32(100))
        total += weight
        first += weight * energy
        second += weight * energy * energy
    for j in range(len(p)):
        p[j] /= total
    mean, mean_square = float(first / total), float(second / total)
    return np.log(float(total)) + mean, mean_square - mean * mean


@kernel
def calibrate(start: int, stop: int, squared: Array, perplexity: float, p: Array, betas: Array) -> None:
    """For each row of sorted squared distances, find the beta = 1 / (2σ²) that gives the perplexity.

    Newton's method on log(beta), with bisection whenever it leaves the interval known to hold the answer.
    """
    for i in range(start, stop):
        row = squared[i]
        gap = row[min(int(perplexity), len(row) - 1)] - row[0]
        gap = gap if gap > 0 else row[-1] - row[0]
        low, high = -80.0, 80.0
        log_beta = min(max(np.log(3.0 / gap), low), high) if gap > 0 else 0.0
        for _ in range(100):
            betas[i] = np.exp(log_beta)
            entropy, slope = _gaussian(row, row[0], f32(betas[i]), p[i])
            excess = entropy - np.log(perplexity)
            if abs(excess) < ENTROPY_TOLERANCE or high - low < 1e-6 or gap == 0:
                break
            low, high = (log_beta, high) if excess > 0 else (low, log_beta)
            log_beta += min(max(excess / max(slope, 1e-12), -2.0), 2.0)
            if not low < log_beta < high:
                log_beta = (low + high) / 2


@inlined
def _transposed(indices: Array) -> tuple[Array, Array]:
    """For each row, the places in `indices` where others chose it as a neighbour: a counting sort."""
    n, k = indices.shape
    starts = np.empty(n + 2, np.uint32)
    for i in range(n + 2):
        starts[i] = 0
    for i in range(n):
        for slot in range(k):
            starts[indices[i, slot] + 2] += 1
    for i in range(n):
        starts[i + 2] += starts[i + 1]
    choices = np.empty(n * k, np.uint32)
    for i in range(n):
        for slot in range(k):
            j = indices[i, slot] + 1
            choices[starts[j]] = i * k + slot
            starts[j] += 1
    return starts, choices


@kernel
def symmetrise(indices: Array, p: Array, starts: Array, columns: Array, joint: Array, slots: Array) -> None:
    """p_ij = (p(j|i) + p(i|j)) / 2n as compressed sparse rows; `joint` arrives as zeros, `slots` as -1."""
    n, k = indices.shape
    choice_starts, choices = _transposed(indices)
    share = f32(0.5 / n)
    end = 0
    for i in range(n):
        begin = starts[i] = end
        for slot in range(k):
            j = indices[i, slot]
            columns[end], joint[end], slots[j] = j, share * p[i, slot], end
            end += 1
        for edge in range(choice_starts[i], choice_starts[i + 1]):
            j = choices[edge] // np.uint32(k)
            is_new = slots[j] < begin  # otherwise i and j chose each other, and the pair has a place
            place = end if is_new else slots[j]
            columns[place] = j
            joint[place] += share * p[j, choices[edge] - j * np.uint32(k)]
            end += is_new
    starts[n] = end
