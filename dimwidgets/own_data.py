"""One line from a table to a map."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from dimwidgets.widgets.workbench.bench import Workbench


def explore(
    data: Any = None, label: Any = None, y: Any = None, *, method: Any = None, **options: Any
) -> "Workbench":
    """Map your own data with any method, and see what was read.

    Parameters
    ----------
    data : path, DataFrame, AnnData, array, square table of dissimilarities, Dataset, data set's name, or None
        A path may be a folder of pictures. None offers an upload button.
    label : str, int, False or None
        The column to colour by, which is then no feature. None takes one that looks like classes, if any.
    y : array-like, optional
        One label a row, in place of `label`. A Series is matched to a DataFrame by its index.
    method : str, estimator, function or array, optional
        The name of a method of the course, such as "t-SNE", or anything that `widgets.Explorer` takes.
        Also the key of a map in an AnnData's `obsm`. By default PCA, or MDS for dissimilarities or a metric.
    metric : str, optional
        One of scipy's, such as "braycurtis", for every method that has a metric.
    scaling : {"standardize", "none", "log", "counts"}, optional
        By default, columns are standardised if their spreads suggest different units.
        "counts" is size factors and then log(1 + x), and the default for an AnnData of raw counts.
    missing : {"drop", "impute", "refuse"}, optional
        By default, incomplete rows are dropped, unless they are more than half of all.
    **options
        Those of `datasets.read_table`, such as `features` and `text`, and the method's parameters:
        a value sets one, and (low, high) or a list makes a control for it.

    Returns
    -------
    Workbench
        A widget with `controls`, `run`, `frame`, `selected`, `save` and `code`, like any explorer.
    """
    from dimwidgets.widgets.workbench.bench import Workbench  # only now: it loads matplotlib and ipywidgets

    if isinstance(y, str) and label is None:
        label, y = y, None
    elif y is None and not isinstance(label, str) and hasattr(label, "__len__"):
        label, y = None, label  # explore(X, y), as the explorers have it
    if y is not None and (label is not None or data is None):
        raise ValueError("y labels the rows of data: give it with data, and without label.")
    return Workbench(data, y, method, options | {"label": label})
