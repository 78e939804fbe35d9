"""The array type that annotations use throughout, and the one shuffle that keeps positions out of results."""

from functools import lru_cache
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]


@lru_cache(maxsize=16)
def shuffle(count: int) -> Array:
    """0 to `count` - 1 in a random order. It is the same array each time: never write to it."""
    return np.random.default_rng(271_828).permutation(count)  # a common seed could undo a user's shuffle
