"""The one type that shipped sets, generators and the user's own tables share."""

from dataclasses import dataclass, field

from dimwidgets.arrays import Array


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """Rows of numbers, and what is known about them."""

    X: Array
    """One row an item; or, if `is_dissimilarity`, a square table with NaN for a missing pair."""
    y: Array | None = None
    """Labels as written: text, whole numbers or a continuous value."""
    feature_names: tuple[str, ...] | None = None
    names: tuple[str, ...] | None = None
    """One name a row."""
    images: Array | None = None
    """One grey uint8 picture a row, as it should look: 0 is black, 255 white."""
    credit: str = ""
    title: str = "data"
    label_name: str = "label"
    is_dissimilarity: bool = False
    extras: dict[str, Array] = field(default_factory=dict)
    """Further facts with one entry a row, such as a subtype or a generator's true coordinates."""

    def __repr__(self) -> str:
        rows, columns = self.X.shape
        shape = (
            f"{rows} × {rows} dissimilarities" if self.is_dissimilarity else f"{rows} rows, {columns} columns"
        )
        return f"Dataset({self.title!r}: {shape})"
