"""A map's quality, as gauges for a run and as words for a caption."""

from collections.abc import Mapping

from dimwidgets import quality
from dimwidgets.arrays import Array
from dimwidgets.widgets.explorers.runs import Run

FEWEST_ROWS = 5
WORDING = {
    "neighbour_recall": "neighbours kept {:.0%}",
    "trustworthiness": "trustworthiness {:.2f}",
    "distance_correlation": "rank correlation of distances {:.2f}",
    "knn_accuracy": "kNN accuracy {:.0%}",
}


def recall(run: Run, embedding: Array, count: int) -> float:
    neighbours = run.neighbours
    return (
        float("nan") if neighbours is None else float(quality.neighbour_recall(neighbours, embedding, count))
    )


def all_scores(run: Run, embedding: Array, count: int) -> dict[str, float]:
    neighbours = run.neighbours
    if neighbours is None or run.subject.n_rows < FEWEST_ROWS:
        return {}
    return dict(quality.scores(neighbours, embedding, run.subject.classes, count))


def in_words(scores: Mapping[str, float]) -> str:
    return " · ".join(text.format(scores[name]) for name, text in WORDING.items() if name in scores)
