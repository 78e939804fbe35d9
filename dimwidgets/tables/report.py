"""The account of how a user's table became a data set."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any


class AmbiguousTable(ValueError):
    """The table can be read in more than one way. Each remedy is an argument, its value, and when it fits."""

    def __init__(self, cause: str, *remedies: tuple[str, Any, str]) -> None:
        advice = ", or ".join(f"{name}={value!r} {when}" for name, value, when in remedies)
        super().__init__(f"{cause} Pass {advice}." if remedies else cause)
        self.remedies = remedies


@dataclass(frozen=True, repr=False)
class Report:
    """What was read, what was left out and why. Its text quotes the user's file: escape it in HTML."""

    rows: int
    used: tuple[str, ...]
    label: str | None = None
    names: str | None = None
    left_out: dict[str, str] = field(default_factory=dict)  # the reason for each column
    missing: dict[str, int] = field(default_factory=dict)  # the count of gaps in each column that has any
    notes: tuple[str, ...] = ()  # what else was done: rows skipped or dropped, cells filled in
    is_dissimilarity: bool = False
    dropped: tuple[int, ...] = ()  # which of the rows that were read, counted from 0
    positions: Sequence[int] = ()  # where each row that was read stands in the user's table
    doubts: dict[str, str] = field(default_factory=dict)  # what each doubtful column looks like
    identifiers: tuple[str, ...] = ()  # the extras that trace a row to its source

    @property
    def changes(self) -> list[str]:
        """One sentence for each way in which the result differs from the table, and for each doubt."""
        sure = {name: why for name, why in self.left_out.items() if name not in self.doubts}
        names = {why: [name for name in sure if sure[name] == why] for why in dict.fromkeys(sure.values())}
        left_out = [f"Left out {listing(group)}: {why}." for why, group in names.items()]
        return [*left_out, *self.notes, *map(self.doubt, self.doubts)]

    def doubt(self, name: str) -> str:
        fate = "is a feature" if name in self.used else "was left out"
        return f"Doubtful: {name!r} looks like {self.doubts[name]}, and {fate}."

    def __repr__(self) -> str:
        columns = f"{len(self.used):,} column{'s' * (len(self.used) != 1)}"
        lines = [f"{self.rows:,} rows, {columns} used: {listing(self.used)}."]
        lines += ["Read as a table of dissimilarities."] * self.is_dissimilarity
        roles = {"Label": self.label, "Names": self.names}
        lines += [f"{role}: {name!r}." for role, name in roles.items() if name]
        gaps = ", ".join(f"{count:,} in {name!r}" for name, count in list(self.missing.items())[:20])
        lines.append(f"Missing cells: {gaps or 'none'}{', …' * (len(self.missing) > 20)}.")
        return "\n".join([*lines, *self.changes])


def listing(names: Sequence[object], most: int = 20) -> str:
    """Quoted names for a message, cut short if there are many."""
    return ", ".join(map(repr, names[:most])) + f" and {len(names) - most:,} more" * (len(names) > most)
