"""Why one point sits where it does."""

from dataclasses import dataclass

from dimwidgets.arrays import Array


@dataclass(frozen=True)
class Explanation:
    """One row's view of the data and of the map, as `frame.explain(row)` returns it.

    Attributes
    ----------
    sigma : float
        The width of the row's neighbourhood, in the units of the data.
    p, q : ndarray of shape (n_rows,)
        The row's similarity to each other row in the data and in the map. Each sums to 1.
    attraction, repulsion : ndarray of shape (n_components,)
        The forces on the point. Their sum is minus the gradient of the loss.
    """

    sigma: float
    p: Array
    q: Array
    attraction: Array
    repulsion: Array
