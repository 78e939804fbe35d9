"""Whatever a user hands to a widget, as a Dataset."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from dimwidgets.datasets.catalogue import load
from dimwidgets.datasets.dataset import Dataset


def as_dataset(data: Any, y: Any = None, label: str | None = None) -> Dataset:
    """A Dataset from a catalogue name, a Dataset, a DataFrame, or an array with its labels `y`."""
    if isinstance(data, str):
        data = load(data)
    elif isinstance(data, pd.DataFrame):
        y = y if label is None else data[label]
        table = data if label is None else data.drop(columns=label)
        data = Dataset(
            table.to_numpy(float), feature_names=tuple(map(str, table)), label_name=label or "label"
        )
    elif not isinstance(data, Dataset):
        data = Dataset(np.array(data.toarray() if sparse.issparse(data) else data, dtype=float))
    result: Dataset = data if y is None else replace(data, y=np.asarray(y))
    return result
