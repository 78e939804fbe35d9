"""What SNE and t-SNE have in common: everything but the similarity Q in the map."""

from collections.abc import Iterator
from copy import copy
from typing import Any

import numpy as np
from sklearn.utils import check_random_state

from dimwidgets.arrays import Array
from dimwidgets.methods.affinities import Affinities, count_neighbours, reachable_perplexity
from dimwidgets.methods.base.embedding import Embedding
from dimwidgets.methods.base.frames import Frame
from dimwidgets.methods.base.inputs import check_choice, check_number, check_number_or_auto, check_size
from dimwidgets.methods.base.starts import given_start
from dimwidgets.methods.neighbours import Neighbours
from dimwidgets.methods.tsne.descent import ForceFrame, descend
from dimwidgets.methods.tsne.divergence import Divergence
from dimwidgets.methods.tsne.schedule import Schedule

START_SPREAD = 0.01  # so small that all similarities in the first map are about equal


def default_perplexity(n_rows: int) -> float:
    """30, or less where 3 × 30 neighbours would be more rows than there are."""
    return min(30.0, max(1.0, (n_rows - 1) / 3))


class NeighbourEmbedding(Embedding):
    """A map whose similarities Q match the data's similarities P. A subclass supplies `_divergence`."""

    MAX_ROWS: int
    n_components: int
    perplexity: float | None
    early_exaggeration: float
    learning_rate: float | str
    affinities: str
    init: Any
    random_state: Any
    n_jobs: int | None
    _map_dtype = "float32"

    def _divergence(self, affinities: Affinities) -> Divergence:
        raise NotImplementedError

    def objective(self, X: Any) -> Divergence:
        """What a run on `X` minimises: it has `.loss(map)`, `.gradient(map)` and `.affinities`."""
        return self._objective_on(self._validate(X))

    def steps(self, X: Any, y: Any = None, *, start: Frame | None = None) -> Iterator[ForceFrame]:
        """The frames of a run; see `Iterative.steps`. `X` may be a `Neighbours`, whose search is reused."""
        neighbours = self._validate(X)
        random = check_random_state(self.random_state)
        shape = (neighbours.n_rows, self.n_components)
        start = given_start(start, self.init, ("pca", "random"), shape, random)
        return copy(self)._run(neighbours, start, random)  # the run keeps its parameters if ours change

    def _run(self, neighbours: Neighbours, start: Frame | None, random: Any) -> Iterator[ForceFrame]:
        start = start or Frame(0, self._first_map(neighbours, random))  # before P fills the memory
        objective = self._objective_on(neighbours)
        rate = None if self.learning_rate == "auto" else float(self.learning_rate)
        schedule = Schedule(objective, start, float(self.early_exaggeration), rate)
        yield from descend(objective, start, self.max_iter, schedule)

    def _validate(self, X: Any) -> Neighbours:
        check_size(X, type(self).__name__, self.MAX_ROWS)
        check_number("n_components", self.n_components, 1, 3, whole=True)
        check_number("max_iter", self.max_iter, 0, whole=True)
        check_number("early_exaggeration", self.early_exaggeration, 1)
        check_number_or_auto("learning_rate", self.learning_rate, 1e-6, 1e9)
        check_choice("affinities", self.affinities, ("nearest", "exact"))
        neighbours = Neighbours.of(X, self.metric, self.n_jobs)
        count_neighbours(neighbours, self._perplexity_on(neighbours), self.affinities == "exact")
        return neighbours

    def _perplexity_on(self, neighbours: Neighbours) -> float:
        if self.perplexity is None:
            return default_perplexity(neighbours.distinct.most_neighbours + 1)
        return reachable_perplexity(neighbours, self.perplexity)

    def _objective_on(self, neighbours: Neighbours) -> Divergence:
        perplexity, exact = self._perplexity_on(neighbours), self.affinities == "exact"
        return self._divergence(Affinities(neighbours, perplexity, exact=exact, n_jobs=self.n_jobs))

    def _first_map(self, neighbours: Neighbours, random: Any) -> Array:
        if self.init == "random":
            return np.asarray(random.normal(0, START_SPREAD, (neighbours.n_rows, self.n_components)))
        scores = neighbours.distinct.principal_scores(self.n_components).astype(float)
        # Medians and a clip, or one far outlier would squeeze all other rows into a dot.
        scores -= np.median(scores, axis=0)
        sizes = np.abs(scores).max(1)
        scores = np.clip(scores / np.median(sizes[sizes > 0]), -20, 20)
        # No force would ever lift the map off a line, or part rows that a symmetry has put in one place.
        scores += np.random.default_rng(0).normal(0, np.where(scores.any(0), 1e-3, 0.1), scores.shape)
        return np.asarray(START_SPREAD * scores[neighbours.copies.groups])

    def _keep(self, last: ForceFrame) -> None:
        self.kl_divergence_ = last.loss
        self.embedding_ = last.embedding
        self.perplexity_ = last.objective.affinities.perplexity
        self.sigmas_ = last.objective.affinities.sigmas
