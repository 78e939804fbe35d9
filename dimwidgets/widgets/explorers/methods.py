"""The description of each of our methods. Adding one here adds it to `Explorer` and to `explore`."""

from collections.abc import Mapping
from functools import partial
from numbers import Integral
from typing import Any

import numpy as np

from dimwidgets.datasets import Entry
from dimwidgets.methods.lda import LDA
from dimwidgets.methods.mds import MDS
from dimwidgets.methods.nca.estimator import INITS, NCA
from dimwidgets.methods.nca_scores import OBJECTIVES
from dimwidgets.methods.pca import PCA
from dimwidgets.methods.tsne.estimator import TSNE
from dimwidgets.methods.tsne.sne import SNE
from dimwidgets.methods.umap.estimator import UMAP
from dimwidgets.records import held_out_plan
from dimwidgets.records.mds_plan import MDSPlan, shepard_and_stress
from dimwidgets.records.pca_plan import PCAPlan
from dimwidgets.records.ranks import ranks_of
from dimwidgets.records.subject import Subject
from dimwidgets.widgets.core import controls
from dimwidgets.widgets.explorers.description import Description
from dimwidgets.widgets.explorers.parameters import Limit, Parameter, auto_or, start

STRESSES = {"Kruskal": "kruskal", "Sammon": "sammon", "classical": "classical", "non-metric": "nonmetric"}


def _rank_slider(label: str, rank: int) -> controls.Control:
    return controls.slider(label, rank, 1, rank)


def _pca_rank(wanted: Any, subject: Subject, pca: Mapping[str, Any]) -> Limit:
    full = min(subject.data.X.shape)
    if wanted is not None and not isinstance(wanted, Integral):  # a share, or a rule such as "elbow"
        wanted = ranks_of(subject, pca["standardize"], pca["whiten"]).rank_for(wanted)
    return Limit(min(wanted or full, full), (1, full))


def _nca_rank(wanted: int | None, subject: Subject, nca: Mapping[str, Any]) -> Limit:
    full = subject.data.X.shape[1]
    fixed = full if nca["diagonal"] else len(nca["init"]) if np.ndim(nca["init"]) == 2 else None
    return Limit(fixed or min(wanted or full, full), (1, full), is_locked=fixed is not None)


def _stress(wanted: str, subject: Subject, _: Mapping[str, Any]) -> Limit:
    if wanted == "classical" and not subject.is_complete:
        return Limit("kruskal", why="classical scaling needs every pair, and some are missing")
    return Limit(wanted)


def has_features(entry: Entry) -> bool:
    return not entry.is_dissimilarity


def _has_classes(entry: Entry) -> bool:
    return entry.has_classes and not entry.is_dissimilarity


_DESCRIPTIONS = [
    Description(
        "PCA",
        PCA(2),
        shown=("n_components", "standardize"),
        folded=("whiten",),
        parameters={
            "n_components": Parameter(
                "rank", lambda *a: _rank_slider(*a).add_class("dw-long"), limit=_pca_rank
            ),
            "standardize": Parameter("standardise", controls.switch),
            "whiten": Parameter("whiten", controls.switch),
        },
        plan=PCAPlan,
        switches={"false_neighbours": "false neighbours"},
        accepts=has_features,
    ),
    Description(
        "MDS",
        MDS(),
        shown=("stress", "max_iter"),
        folded=("init", "n_components", "metric"),
        parameters={
            "stress": Parameter("stress", partial(controls.buttons, options=STRESSES), limit=_stress),
            "init": start("classical", "random"),
        },
        loss="stress",
        side_panels=shepard_and_stress,
        plan=MDSPlan,
        accepts=lambda _: True,
        most_rows=MDS.MAX_NONMETRIC_ROWS,
        pace=30.0,
        height=440,
    ),
    Description(
        "SNE",
        SNE(),
        shown=("perplexity", "max_iter"),
        folded=("symmetric", "learning_rate", "early_exaggeration", "init", "n_components", "metric"),
        loss="KL divergence",
        most_rows=2000,
        is_open_ended=True,
    ),
    Description(
        "t-SNE",
        TSNE(),
        shown=("perplexity", "max_iter"),
        folded=("learning_rate", "early_exaggeration", "dof", "init", "n_components", "metric"),
        loss="KL divergence",
        is_open_ended=True,
    ),
    Description(
        "UMAP",
        UMAP(),
        shown=("n_neighbors", "min_dist", "max_iter"),
        folded=("init", "n_components", "metric"),
        parameters={"init": start("spectral", "pca", "random")},
        loss="cross-entropy",
        pace=75.0,
    ),
    Description(
        "LDA",
        LDA(),
        shown=("held_out",),
        plan=held_out_plan.HeldOut,
        runs=held_out_plan.lda_runs,
        accepts=_has_classes,
    ),
    Description(
        "NCA",
        NCA(2),
        shown=("n_components", "objective", "init", "standardize", "max_iter"),
        folded=("diagonal", "penalty", "held_out"),
        parameters={
            "n_components": Parameter("rank", _rank_slider, restarts=True, limit=_nca_rank),
            "objective": Parameter("objective", partial(controls.choice, options=OBJECTIVES)),
            "init": start(*INITS),
            "standardize": Parameter("standardise", controls.switch, restarts=True),
            "diagonal": Parameter("diagonal A", controls.switch, restarts=True),
            "penalty": Parameter("penalty", auto_or(0, 0.0001, 0.001, 0.01, 0.1)),
        },
        plan=held_out_plan.HeldOut,
        runs=held_out_plan.nca_runs,
        accepts=_has_classes,
        most_rows=5000,
        pace=20.0,
    ),
]
METHODS = {description.name: description for description in _DESCRIPTIONS}


def is_ours(estimator: Any) -> bool:
    return any(type(description.estimator) is type(estimator) for description in METHODS.values())
