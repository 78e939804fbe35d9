"""The one rule that tells class labels from a measured quantity."""

import numpy as np

from dimwidgets.arrays import Array

FEW_VALUES, MOST_CLASSES = 12, 100
YEARS = (1500, 2100)


def are_classes(labels: Array) -> bool:
    """Text names classes. So do whole numbers, if there are few different ones or each comes up often.

    Prices hardly repeat, and many different years are a time scale: both are quantities.
    """
    if labels.dtype.kind not in "iuf":
        return True
    values = np.unique(labels[np.isfinite(labels)])
    if (values != values.round()).any():
        return False
    if len(values) <= FEW_VALUES:
        return True
    are_years = YEARS[0] <= values[0] and values[-1] <= YEARS[1]
    return len(values) <= min(MOST_CLASSES, len(labels) // 4) and not are_years
