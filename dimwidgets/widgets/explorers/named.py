"""The explorer under each method's name, and with several methods at once."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from dimwidgets.records import held_out_plan
from dimwidgets.records.fits import in_order_of
from dimwidgets.widgets.core.board import Shelf
from dimwidgets.widgets.explorers.description import Description
from dimwidgets.widgets.explorers.dials import LETTERS
from dimwidgets.widgets.explorers.entrant import Entrant, entrant_for
from dimwidgets.widgets.explorers.explorer import Explorer
from dimwidgets.widgets.explorers.methods import METHODS
from dimwidgets.widgets.explorers.parameters import PARAMETERS

SLIDERS = ("perplexity", "n_neighbors", "min_dist")


class PCAExplorer(Explorer):
    """The rank moves the scores, the scree plot, the variance explained and the rebuilt images together.

    `n_components` is anything that `PCA` takes, such as 0.9, and sets where the slider opens.
    `false_neighbours=True` opens with those marked. The other arguments are those of `Explorer`.
    """

    method = "PCA"


class MDSExplorer(Explorer):
    """MDS, live. Drag a point and let go, and the optimiser goes on from there. See `Explorer`."""

    method, default_data = "MDS", "eurodist"


class SNEExplorer(Explorer):
    """SNE, live. Click a point for its sigma, its P against its Q, and its forces. See `Explorer`."""

    method = "SNE"


class TSNEExplorer(Explorer):
    """t-SNE, live. Click a point for its sigma, its P against its Q, and its forces. See `Explorer`."""

    method = "t-SNE"


class UMAPExplorer(Explorer):
    """UMAP, live. See `Explorer`."""

    method = "UMAP"


class NCAExplorer(Explorer):
    """NCA, live, with the weights of A and kNN's training and test error.

    The share `held_out` of the rows is kept from NCA and drawn hollow; a new seed draws a new split.
    `frame.embedding` holds every row, `frame.components` is A, and `frame.errors` has the errors.
    The other arguments are those of `Explorer`.
    """

    method, default_data = "NCA", "wine"


class LDAExplorer(Explorer):
    """LDA's first two directions and their weights. The arguments are those of `NCAExplorer`."""

    method, default_data = "LDA", "wine"


class LinearCompare(Explorer):
    """PCA, LDA and NCA side by side, fitted to the same rows and tested on the others.

    "standardise" applies to PCA and NCA; LDA does not depend on units. LDA has at most one direction fewer
    than there are classes, so two classes give a strip. The arguments are those of `NCAExplorer`.
    """

    default_data = "wine"
    method = replace(
        METHODS["NCA"],
        shown=("standardize",),
        folded=("n_components", "objective", "init", "penalty", "max_iter", "held_out"),
        plan=held_out_plan.BesideRivals,
        runs=held_out_plan.with_rivals,
        height=310,
    )


class Compare(Explorer):
    """Two to four methods, settings or seeds side by side, with linked hover and selection and their scores.

    >>> Compare("wine", runs=[TSNE(perplexity=3), TSNE(perplexity=100)])
    >>> Compare("digits", runs={"mine": Z, "Isomap": Isomap(), "t-SNE": TSNE()})

    `runs` holds anything that `Explorer` takes as its method. `sliders` names the parameters that get their
    usual control. Runs that agree on a parameter share one control under its name; otherwise each has its
    own: "perplexity_A", "perplexity_B" and so on. The other arguments are those of `Explorer`.
    """

    most_rows = 5000

    def _line_up(
        self, opening: dict[str, Any], data: Any
    ) -> tuple[Description, list[Entrant], Mapping[str, Shelf]]:
        runs = opening.pop("runs", ())
        if not 2 <= len(runs) <= len(LETTERS):
            raise ValueError(f"Compare takes two to four runs, not {len(runs)}.")
        methods = runs.values() if isinstance(runs, Mapping) else runs
        entrants = [entrant_for(in_order_of(data, method)) for method in methods]
        names = list(map(str, runs)) if isinstance(runs, Mapping) else [entrant.name for entrant in entrants]
        for entrant, name, letter in zip(entrants, names, LETTERS, strict=False):
            entrant.name = name if len(set(names)) == len(names) else f"{name} {letter}"
        sliders = opening.pop("sliders", SLIDERS)
        for name in sliders:
            if name not in PARAMETERS and not any(entrant.key(name) for entrant in entrants):
                raise ValueError(f"There is no control for {name!r}, as none of the runs has that parameter.")
        return Description("comparison", None), entrants, dict.fromkeys(sliders, "main")
