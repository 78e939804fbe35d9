"""Two to four runs side by side: what is measured, and where it goes."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from dimwidgets.drawing.scene import Layout, Panel
from dimwidgets.methods.base.frames import Frame
from dimwidgets.widgets.explorers import scores
from dimwidgets.widgets.explorers.runs import Run, parts
from dimwidgets.widgets.timeline.tape import Gauges

READINGS = 40  # each costs a neighbour search in every map
TWO_ROWS_HEIGHT = 540


def gauges(runs: Sequence[Run], count: int) -> Gauges:
    """Losses of different methods or perplexities do not compare; the share of neighbours kept does."""

    def recalls(joint: Frame) -> dict[str, float]:
        return {
            run.title: scores.recall(run, f.embedding, count)
            for run, f in zip(runs, parts(joint), strict=True)
        }

    def final(joint: Frame) -> dict[str, float]:
        each = [scores.all_scores(run, f.embedding, count) for run, f in zip(runs, parts(joint), strict=True)]
        return {f"{k} {name}": value for k, found in enumerate(each) for name, value in found.items()}

    return Gauges(recalls, final, READINGS)


def layout(maps: Sequence[Panel], recalls: Panel) -> Layout:
    recalls = replace(recalls, ylim=(0, 1.03))  # room for a curve that runs along 1
    if len(maps) == 3:
        return [[maps[0], maps[2]], [maps[1], recalls]]
    return [maps[::2], maps[1::2], replace(recalls, width=0.7)]


def captions(runs: Sequence[Run], reading: Mapping[str, float]) -> list[str]:
    lines = []
    for k, run in enumerate(runs):
        found = {name: reading[f"{k} {name}"] for name in scores.WORDING if f"{k} {name}" in reading}
        lines.append(
            f"{run.title}: {scores.in_words({'neighbour_recall': reading.get(run.title, 0)} | found)}"
        )
    return lines
