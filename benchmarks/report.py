"""The tables and the chart of docs/performance.md."""

import re
from pathlib import Path

from matplotlib.figure import Figure

from dimwidgets.drawing.colours import BLUE, ORANGE

PAGE = Path(__file__).parent.parent / "docs" / "performance.md"

Rows = list[dict[str, str]]


def markdown(rows: Rows) -> str:
    lines = [rows[0].keys(), ["---"] * len(rows[0]), *(row.values() for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def store(section: str, table: str) -> None:
    """The page keeps each table after a comment that names it."""
    before, mark, after = PAGE.read_text().partition(f"<!-- {section} -->\n")
    if not mark:
        raise ValueError(f"{PAGE.name} has no place for {section!r}.")
    PAGE.write_text(f"{before}{mark}{table}\n" + re.sub(r"\A(\|.*\n)*", "", after))


def stored_rows() -> Rows:
    rows = []
    for table in re.findall(r"(?:^\|.*\n)+", PAGE.read_text(), re.MULTILINE):
        header, _, *lines = [line[2:-2].split(" | ") for line in table.splitlines()]
        rows += [dict(zip(header, line, strict=True)) for line in lines]
    return rows


def draw_chart() -> None:
    """Every race's ratio against its target; time and memory against the number of rows."""
    rows = stored_rows()
    figure = Figure(figsize=(10, 5.5), layout="constrained")
    axes = figure.subplot_mosaic("AAB;AAC")
    for race in [row for row in rows if "Target" in row]:
        method = race["Method"].partition(",")[0] if race["Target"] == "1" else race["Method"]
        name = f"{method}, target {race['Target']}×"
        ratio = race["Ratio"]
        axes["A"].plot(
            float(ratio.split()[0]), [name], "o", color=ORANGE if "missed" in ratio else BLUE, alpha=0.7
        )
        axes["A"].plot(float(race["Target"]), [name], "k|", markersize=14)
    axes["A"].set(
        xscale="log", xlabel="times as fast as the fastest peer (one dot a data set; | is the target)"
    )
    axes["A"].invert_yaxis()
    for ax, column in [(axes["B"], "Fit, s"), (axes["C"], "Peak memory, MB")]:
        for method, colour in [("TSNE", BLUE), ("UMAP", ORANGE)]:
            points = [
                (int(r["Rows"].replace(",", "")), float(r[column]))
                for r in rows
                if column in r and r["Method"] == method
            ]
            ax.plot(*zip(*points, strict=True), "o-", color=colour, label=method)
        ax.set(xlabel="rows", ylabel=column, xlim=0, ylim=0)
        ax.legend(frameon=False)
    figure.savefig(PAGE.with_suffix(".png"), dpi=100)
