"""The account of how a user's table became a data set."""

from collections.abc import Sequence
from dataclasses import dataclass, field


class AmbiguousTable(ValueError):
    """The table can be read in more than one way. The message names the argument that settles it."""


@dataclass(frozen=True, repr=False)
class Report:
    """What was read, what was left out and why. Its text quotes the user's file: escape it in HTML."""

    rows: int
    used: tuple[str, ...]
    label: str | None = None
    names: str | None = None
    left_out: dict[str, str] = field(default_factory=dict)
    """The reason for each column that was left out."""
    missing: dict[str, int] = field(default_factory=dict)
    """The number of missing cells in each column that has any."""
    notes: tuple[str, ...] = ()
    """What else was done: rows skipped or dropped, cells filled in."""
    is_dissimilarity: bool = False
    dropped: tuple[int, ...] = ()
    """The positions in the table, from 0, of the rows that were dropped."""

    @property
    def changes(self) -> list[str]:
        """One sentence for each way in which the result differs from the table."""
        names: dict[str, list[str]] = {}
        for name, why in self.left_out.items():
            names.setdefault(why, []).append(name)
        return [*(f"Left out {listing(group)}: {why}." for why, group in names.items()), *self.notes]

    def __repr__(self) -> str:
        lines = [f"{self.rows:,} rows, {len(self.used):,} columns used: {listing(self.used)}."]
        lines += ["Read as a table of dissimilarities."] * self.is_dissimilarity
        lines += [
            f"{role}: {name!r}." for role, name in [("Label", self.label), ("Names", self.names)] if name
        ]
        gaps = ", ".join(f"{count:,} in {name!r}" for name, count in list(self.missing.items())[:20])
        lines.append(f"Missing cells: {gaps or 'none'}{', …' * (len(self.missing) > 20)}.")
        return "\n".join([*lines, *self.changes])


def listing(names: Sequence[object], most: int = 20) -> str:
    """Quoted names for a message, cut short if there are many."""
    return ", ".join(map(repr, names[:most])) + (
        f" and {len(names) - most:,} more" if len(names) > most else ""
    )
