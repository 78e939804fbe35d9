"""How far `shrinkage="auto"` pulls the within-class correlations towards zero."""

import numpy as np

from dimwidgets.arrays import Array
from dimwidgets.methods.axes import project

SCARCE, AMPLE = 2, 12  # spare rows a column: between these, the shrinkage fades to nothing
DOUBT = 0.15  # about the share of Fisher's ratio that shrinkage may cost at two spare rows a column
LESSER = np.geomspace(1, 1e-6, 100)  # the shares of the shrinkage that are compared
FLAT = 1e-7  # an axis with less variance holds only rounding


def auto_shrinkage(variances: Array, axes: Array, means: Array, n_rows: int, p: int) -> float:
    """The shrinkage for a within-class correlation matrix of `p` columns, given as its principal axes.

    `means` has each class's mean, times the root of its size.
    """
    spare, real = n_rows - len(means), variances > FLAT
    if spare >= AMPLE * p:
        return 0.0
    within, between = variances[real], (project(means, None, axes) ** 2).sum(axis=0)[real] / n_rows
    # If the means too lie on those axes, the other columns only repeat these, and must change nothing.
    are_collinear = real.any() and between.sum() > (1 - FLAT) * np.vdot(means, means) / n_rows
    rank = len(within) if are_collinear else p
    shrinkage = _shrinkage(within * rank / p, between * rank / p, spare, rank, len(means))
    # The same effect on variances that are p / rank times as large.
    return shrinkage * p / (shrinkage * p + (1 - shrinkage) * rank)


def _shrinkage(within: Array, between: Array, spare: int, p: int, n_classes: int) -> float:
    """From the variances within and between the classes along each axis."""
    shrinkage = _oracle(within, spare, p) * float(np.clip((AMPLE - spare / p) / (AMPLE - SCARCE), 0, 1))
    if spare <= p or not len(within):  # too few rows to tell a thin direction from one that none has shown
        return shrinkage
    # Shrinkage swamps a thin direction, such as the difference of two like columns.
    # Where the classes part along one, less is taken.
    ratios = _fisher_ratios(shrinkage * LESSER, within, between, spare, n_classes)
    # The estimates count for nothing at one spare row a column, and nor does a ratio that chance would give.
    trust, chance = np.exp(-DOUBT * p / (spare - p)), np.sqrt(p * (n_classes - 1)) / spare
    return float(shrinkage * LESSER[np.argmax(ratios + chance >= trust * (ratios.max() + chance))])


def _oracle(variances: Array, spare: int, p: int) -> float:
    """The oracle-approximating shrinkage of Chen, Wiesel, Eldar and Hero (2010)."""
    squares, trace = (variances**2).sum(), variances.sum()
    structure = (spare + 1) * (squares - trace**2 / p)
    return float(min(1, (squares + trace**2) / structure)) if structure > 0 else 1.0


def _fisher_ratios(shrinkages: Array, within: Array, between: Array, spare: int, n_classes: int) -> Array:
    """For each shrinkage, an estimate of Fisher's ratio, between over within the classes, on new rows.

    The fitted rows flatter both. As in generalised cross-validation, new rows spread more by a factor of
    1 / (1 - degrees of freedom / rows), and a part of the means' distance is their own noise.
    """
    s = shrinkages[:, None]
    weights = 1 / ((1 - s) * within + s)
    inflation = 1 / (1 - ((1 - s) * within * weights).sum(axis=1) / spare)
    noise = (n_classes - 1) / spare * inflation * (within * weights).sum(axis=1)
    signal = np.maximum((between * weights).sum(axis=1) - noise, 0)
    spread = inflation**2 * (between * within * weights**2).sum(axis=1)
    return np.asarray(signal**2 / np.where(spread > 0, spread, 1))
