"""SNE."""

from typing import Any

from dimwidgets import datasets


def some_digits(count: int) -> dict[str, Any]:
    """An explorer's arguments for a sample of the digits, on which SNE's sums over all pairs stay brisk."""
    return {
        "data": datasets.load("digits").sample(count),
        "origin": f'data = datasets.load("digits").sample({count})',
        "choices": [],
    }
