"""From rows to densities: Gaussian bumps and bins."""

import numpy as np
from scipy.ndimage import gaussian_filter

from dimwidgets.arrays import Array

MOST_BINS = 10_000
REACH = 4  # bandwidths; a bump has all but vanished that far from its row


def usual_bandwidth(values: Array) -> float:
    """The rule of thumb of Silverman (1986), Density Estimation for Statistics and Data Analysis."""
    deviation, box = values.std(), np.ptp(np.percentile(values, [25, 75])) / 1.34
    spread = (min(deviation, box) or deviation) if np.ptp(values) else abs(values[0]) / 100 or 1
    return float(0.9 * spread * len(values) ** -0.2)


def kernel_density(table: Array, bandwidths: Array, cells: int) -> tuple[Array, list[Array]]:
    """The density on a grid, and the grid's edges. Blurring fine counts costs the same for any n."""
    low, high = table.min(axis=0) - REACH * bandwidths, table.max(axis=0) + REACH * bandwidths
    cell = (high - low) / cells
    counts = _shared_counts((table - low) / cell - 0.5, cells)
    blurred = gaussian_filter(counts, bandwidths / cell, mode="constant", truncate=REACH)
    return blurred / (len(table) * cell.prod()), list(np.linspace(low, high, cells + 1).T)


def _shared_counts(places: Array, cells: int) -> Array:
    """Each row is shared among the cells round it, by nearness; rounding to one cell would shift its bump."""
    counts, below = np.zeros((cells,) * places.shape[1]), np.floor(places).astype(int)
    for corner in np.ndindex((2,) * places.shape[1]):
        shares = (1 - abs(below + corner - places)).prod(axis=1)
        np.add.at(counts, tuple((below + corner).clip(0, cells - 1).T), shares)
    return counts


def bin_edges(values: Array, width: float, origin: float = 0.0) -> Array:
    """Edges at `origin` plus multiples of `width`. A value on an edge belongs to the bin on its right."""
    if np.ptp(values) > MOST_BINS * width:
        raise ValueError(f"A bin width of {width:g} gives more than {MOST_BINS:,} bins. Make it wider.")
    first, last = np.floor((np.array([values.min(), values.max()]) - origin) / width)
    slack = 1e-9  # of a bin: in floating point 3 × 0.1 lies just above 0.3
    edges = origin + width * (np.arange(first - 1, last + 3) - slack)
    start, stop = np.searchsorted(edges, [values.min(), values.max()], side="right")
    return np.asarray(edges[start - 1 : stop + 1])
