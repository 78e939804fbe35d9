"""Notice when one column's units decide the distances."""

import numpy as np

from dimwidgets.arrays import Array
from dimwidgets.datasets.dataset import Dataset
from dimwidgets.methods.base.inputs import constant_columns

FEW_COLUMNS = 30


def are_counts(values: Array) -> bool:
    return bool((values >= 0).all() and (values == np.rint(values)).all())


def dominant_column(data: Dataset) -> tuple[str, float] | None:
    """The column that supplies most of the squared distances between rows, and its share; None if none does.

    The mean squared distance is twice the sum of the columns' variances, so the shares are those of variance.
    A column dominates if it has more than all the others together, and 10 times as much as a typical other.
    """
    if data.has_one_unit or not data.can_be_scaled:
        return None
    variance = data.X.var(axis=0) * ~constant_columns(data.X)
    top = int(variance.argmax())
    others = np.delete(variance, top)
    if not others.any() or variance[top] <= max(others.sum(), 10 * np.median(others[others > 0])):
        return None
    name = data.feature_names[top] if data.feature_names else str(top)
    return name, float(variance[top] / variance.sum())


def has_mixed_units(data: Dataset) -> bool:
    """Whether one column dominates, or the widest has 10 times the deviation of the narrowest.

    Among many columns, such as pixels, some hardly vary by nature, so there the median column is the measure.
    """
    if data.has_one_unit or not data.can_be_scaled:
        return False
    if data.encoded:
        return True
    deviations = data.X.std(axis=0)[~constant_columns(data.X)]
    if len(deviations) < 2:
        return False
    narrow = deviations.min() if len(deviations) <= FEW_COLUMNS else np.median(deviations)
    return bool(deviations.max() > 10 * narrow) or dominant_column(data) is not None


def units_fact(data: Dataset) -> str:
    """What shows that the units are mixed, as a sentence without its full stop; "" if they are not."""
    if found := dominant_column(data):
        name, share = found
        return f"Column {name!r} alone makes up {min(share, 0.999):.1%} of the squared distances"
    if data.encoded and data.can_be_scaled:
        return "Units set the weight of the measurements against categories or words"
    return "Some columns vary over 10 times as widely as others" if has_mixed_units(data) else ""


def units_warning(data: Dataset) -> str | None:
    """`dominant_column` as a sentence for the reader."""
    if dominant_column(data) is None:
        return None
    return (
        f"{units_fact(data)}, so a map will show little else. "
        "If the columns have different units, standardise them."
    )
