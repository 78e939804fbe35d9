"""What an explorer tells about the selected rows."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from typing import Any

import numpy as np
import pandas as pd

from dimwidgets import quality
from dimwidgets.arrays import Array
from dimwidgets.drawing.colours import AMBER, BLUE, label_text
from dimwidgets.drawing.scene import Difference, Selection
from dimwidgets.methods.neighbours import Neighbours
from dimwidgets.records.contrast import Contrast
from dimwidgets.records.look import Look, column_of
from dimwidgets.records.subject import Subject

RANKED, LISTED = 8, 4  # columns in the ranking, and of those in the table of rows
LONGEST_CELL = 300  # characters
BINS, MOST_LEVELS = 24, 8
_keys = count()


def contrast_of(subject: Subject) -> Contrast:
    return subject.kept("contrast", lambda: Contrast(subject.columns))


def rest_of(subject: Subject, group: Array, pinned: Array) -> Array:
    """What a group is set against: the pinned rows, or else all others."""
    return np.setdiff1d(pinned if pinned.size else np.arange(subject.n_rows), group, assume_unique=True)


def explain(subject: Subject, truth: Neighbours | None, look: Look) -> Selection:
    """The last answer is kept, as every frame of a running map asks again."""
    # While the reader guesses the classes, nothing may give them away.
    secret = subject.data.label_name if look.colour == "none" and subject.data.y is not None else None
    question = look.selected.tobytes(), look.pinned.tobytes(), truth, secret
    last: dict[Any, Selection] = subject.kept("selection", dict)
    if (answer := last.get(question)) is None:
        answer = _explain(subject, truth, look.selected, look.pinned, secret)
        last.clear()
        last[question] = answer
    return replace(answer, colour=column_of(subject, look.colour) or "")


def _explain(
    subject: Subject, truth: Neighbours | None, group: Array, pinned: Array, secret: str | None
) -> Selection:
    if not group.size:
        return Selection(next(_keys), f"{_rows(len(pinned))} pinned. Select another group to contrast.", True)
    data, contrast, rest = subject.data, contrast_of(subject), rest_of(subject, group, pinned)
    ranking = contrast.between(group, rest) if rest.size else pd.DataFrame({"effect": []})
    has_pixels = data.images is not None and data.images[0].size == data.X.shape[1]
    is_unlisted = ranking.index.isin([secret, *(contrast.columns.features if has_pixels else ())])
    ranking = ranking[~is_unlisted & (ranking["effect"] != 0)][:RANKED]
    label = [data.label_name] if data.y is not None and secret is None else []
    against = f"{len(rest):,} pinned" if pinned.size else f"the other {len(rest):,}"
    return Selection(
        next(_keys),
        f"{_rows(len(group))} selected" + f", against {against}" * bool(rest.size),
        bool(pinned.size),
        "" if truth is None or not rest.size else _cohesion(truth, group, subject.n_neighbors),
        [_difference(contrast, str(name), line, group, rest) for name, line in ranking.iterrows()],
        None if data.images is None or not rest.size else _images(data.images, group, rest),
        group,
        _table(subject, group, [*label, *ranking.index[:LISTED]]),
    )


def _rows(n: int) -> str:
    return f"{n:,} row{'s' * (n != 1)}"


def _cohesion(truth: Neighbours, group: Array, k: int) -> str:
    if len(group) < 2:
        return ""
    found = quality.cohesion(truth, group, k)
    pieces = f" They fall into {found.pieces} pieces that no neighbours link." * (found.pieces > 1)
    return (
        f"In the data itself, {found.share:.0%} of their {found.n_neighbors} nearest neighbours are in the "
        f"group; by chance, {found.chance:.0%} would be.{pieces}"
    )


def _difference(contrast: Contrast, name: str, line: Any, group: Array, rest: Array) -> Difference:
    if (levels := contrast.levels.get(name)) is not None:
        shares = np.array([levels.shares(group), levels.shares(rest)])
        shown = np.argsort(-shares.sum(axis=0) - 2 * (np.array(levels.names) == line.level))[:MOST_LEVELS]
        text = f"{line.level}: {line.group:.0%} against {line.rest:.0%}"
        return Difference(
            name, line.effect, text, shares[:, shown].tolist(), ", ".join(levels.names[k] for k in shown)
        )
    values = contrast.columns[name].astype(float)
    both = [own[np.isfinite(own)] for own in (values[group], values[rest])]
    if np.mean(values == 0) > 0.5 and np.nanmin(values) == 0:  # words and counts, whose mean says little
        p, q = (float(np.mean(own > 0)) for own in both)
        text = f"present in {p:.0%} against {q:.0%}"
        return Difference(name, line.effect, text, [[1 - p, p], [1 - q, q]], "absent, present")
    # Each group's own quantiles: far outliers must not squeeze the picture, nor a small group fall outside.
    ends = np.array([np.quantile(own, [0.01, 0.99]) for own in both])
    low, high = ends.min(), ends.max()
    bars = [(np.histogram(own.clip(low, high), BINS, (low, high))[0] / len(own)).tolist() for own in both]
    text = f"mean {_number(line.group)} against {_number(line.rest)}"
    return Difference(name, line.effect, text, bars, f"from {_number(low)} to {_number(high)}")


def _number(value: float) -> str:
    return f"{value:,.0f}" if 1000 <= abs(value) < 1e15 else f"{value:.3g}"


def _images(images: Array, group: Array, rest: Array) -> dict[str, Array]:
    """By their captions, each as a stack of one RGB picture: the group's mean, the rest's, the difference."""
    means = [images[rows].mean(axis=0, dtype=np.float32) for rows in (group, rest)]
    first, second = (np.broadcast_to(np.atleast_3d(mean), (*mean.shape[:2], 3)) for mean in means)
    more = (first - second) / (np.abs(first - second).max() or 1)
    if images.ndim == 4:
        difference = {"difference, on grey": 127.5 * (1 + more)}
    else:
        amber, blue = (np.frombuffer(bytes.fromhex(colour[1:]), np.uint8) for colour in (AMBER, BLUE))
        tint = (np.where(more > 0, amber, blue) - 255.0) * np.abs(more)
        difference = {"darker (blue), lighter (amber)": 255 + tint}
    pictures = {"mean, selected": first, "mean, the others": second} | difference
    return {caption: picture[None].round().astype(np.uint8) for caption, picture in pictures.items()}


def _table(subject: Subject, group: Array, names: Sequence[str]) -> dict[str, list[str]]:
    data, columns = subject.data, subject.columns
    table = {"row": list(map(str, subject.rows[group].tolist()))}
    table |= {"name": [data.names[row] for row in group]} if data.names else {}
    identifiers = data.report.identifiers if data.report else ()
    for name in dict.fromkeys([*identifiers, *names]):
        values = (columns.written[name] if name in columns.written else columns[name])[group]
        cells = np.where(pd.isna(values), "", values.astype(object))
        table[f"{name} (yours)" if name in table else name] = list(map(_cell, cells))
    return table


def _cell(value: Any) -> str:
    """Enough digits for an identifier, and not so many that undoing the standardising shows."""
    is_long = isinstance(value, float) and abs(value) > 1e5
    return f"{value:.12g}" if is_long else label_text(value)[:LONGEST_CELL]
