"""Where labels and thumbnails go, so that none covers another. canvas/placement.js follows the same rules."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from dimwidgets.arrays import Array

GAP = 4  # pixels between a point and an item next to it
FEW_LABELS = 100  # so few can each look for the side that hides the fewest points
RIGHT, UP = np.eye(2)
SIDES = np.array([RIGHT, -RIGHT, UP, -UP])

# Offsets that wind outwards by the golden angle to a distance of 1, and are densest at the start.
_ANGLES = np.arange(2000) * np.pi * (3 - np.sqrt(5))
SPIRAL = np.column_stack([np.cos(_ANGLES), -np.sin(_ANGLES)]) * (_ANGLES / _ANGLES[-1])[:, None]


class Placed(NamedTuple):
    item: int
    centre: Array
    half: Array
    leader: Array | None = None
    """From the point to the edge of an item that has moved aside."""


@dataclass
class Items:
    """All lengths are in pixels, and the most important item comes first."""

    points: Array
    halves: Array
    """Half of each item's width and height."""
    centred: bool
    """Whether an item's first choice is to cover its point."""
    beside: bool
    """Whether an item may also sit next to its point."""
    required: int
    """The first so many move aside where the others would be left out."""
    origin_x: float
    """A required item prefers the side away from here, which keeps a name off its arrow."""


def place_items(items: Items, low: Array, high: Array, reserved: Sequence[Array] = ()) -> list[Placed]:
    """Hand out the room between two corners, first come first served. Items left out are not listed."""
    placed: list[Placed] = []
    taken = np.array(reserved).reshape(-1, 4)  # the centre and the halves of each box that is in use
    for k in range(len(items.points)):
        found = (_place_required if k < items.required else _place_optional)(items, k, low, high, taken)
        if found is not None:
            placed.append(found)
            taken = np.vstack([taken, [*found.centre, *found.half]])
    return placed


def _place_optional(items: Items, k: int, low: Array, high: Array, taken: Array) -> Placed | None:
    point, half = items.points[k], items.halves[k]
    centres = point + SIDES[: 4 * items.beside] * (half + GAP)
    if items.centred:
        centres = np.vstack([point, centres])
    elif len(items.points) <= FEW_LABELS:
        centres = centres[_count_within(items.points, centres, half + GAP / 2 * UP).argsort(kind="stable")]
    fits = ((centres - half >= low) & (centres + half <= high)).all(axis=1)
    covered = _count_within(taken[:, :2], centres, half + taken[:, 2:])
    covered += _count_within(items.points[: items.required], centres, half + GAP * UP)
    free = centres[fits & (covered == 0)]
    return Placed(k, free[0], half) if len(free) else None


def _place_required(items: Items, k: int, low: Array, high: Array, taken: Array) -> Placed | None:
    point, half = items.points[k], items.halves[k]
    if not ((low - 0.5 <= point) & (point <= high + 0.5)).all():  # a point on the very edge is in view
        return None
    outwards = RIGHT if point[0] > items.origin_x - 0.5 else -RIGHT
    home = point if items.centred else point + outwards * (half + GAP)
    centres = (home + np.hypot(*(high - low)) * SPIRAL).clip(low + half, high - half)
    avoided = np.delete(items.points[: items.required], [k] if items.centred else [], axis=0)
    covered = _count_within(taken[:, :2], centres, half + taken[:, 2:])
    covered += _count_within(avoided, centres, half + 0.75 * GAP)
    centre = centres[np.argmax(covered == 0)]  # in a full box the first: overlapping is better than missing
    if np.hypot(*(centre - home)) < GAP:
        return Placed(k, centre, half)
    return Placed(k, centre, half, np.array([point, point.clip(centre - half, centre + half)]))


def _count_within(points: Array, centres: Array, reach: Array) -> Array:
    """For each centre, how many points are nearer than `reach` both across and up."""
    near = abs(points - centres[:, None]) < reach
    return np.asarray((near[..., 0] & near[..., 1]).sum(axis=1))
