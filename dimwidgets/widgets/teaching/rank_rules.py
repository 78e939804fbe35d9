"""Three rules for the rank, on data whose true rank is known."""

from dataclasses import replace
from typing import Any

import numpy as np

from dimwidgets.arrays import Array
from dimwidgets.drawing.colours import ORANGE
from dimwidgets.drawing.marks import Rule
from dimwidgets.drawing.scene import Layout
from dimwidgets.methods.pca import PCA, cross_validated_rank, cross_validation_curve, elbow_rank, share_rank
from dimwidgets.plots.components import cumulative_panel, scree_panel, validation_panel
from dimwidgets.widgets.core import controls
from dimwidgets.widgets.core.view import View

ROWS, COLUMNS = 300, 30
STRONGEST, WEAKEST = 4.0, 2.0  # standard deviations of the signal along its directions


def planted(rank: int, noise: float, seed: int = 0) -> Array:
    """Rows that vary along `rank` directions, with noise of one size in every column."""
    random = np.random.default_rng(seed)
    directions = np.linalg.qr(random.normal(size=(COLUMNS, COLUMNS)))[0]
    signal, errors = random.normal(size=(2, ROWS, COLUMNS))
    spreads = np.linspace(STRONGEST, WEAKEST, rank)
    return np.asarray((signal[:, :rank] * spreads) @ directions[:rank] + noise * errors)


class RankRules(View):
    """The controls are "true_rank" and "noise"; `picks` has each rule's answer."""

    height = 280

    def __init__(self, **opening: Any) -> None:
        super().__init__()
        self.add("true_rank", controls.slider("true rank", 4, 1, 10))
        self.add("noise", controls.slider("noise", 0.8, 0.1, 4.0, 0.1))
        self.changed("noise")
        self.open_with(opening)

    def changed(self, name: str) -> None:
        X = planted(self["true_rank"], self["noise"])
        self._shares, self._errors = PCA().fit(X).explained_variance_ratio_, cross_validation_curve(X)
        self.picks = {
            "elbow": elbow_rank(self._shares),
            "90% rule": share_rank(self._shares),
            "cross-validation": cross_validated_rank(self._errors),
        }

    def panels(self) -> Layout:
        truth = Rule(x=self["true_rank"], colour=ORANGE)
        panels = [
            replace(scree_panel(self._shares, self.picks["elbow"]), ylabel="% of variance"),
            replace(cumulative_panel(self._shares), ylabel="cumulative %"),
            replace(validation_panel(self._errors), ylabel="error on hidden cells"),
        ]
        return [  # the titles say all that a key would
            replace(
                panel,
                marks=[replace(m, label="") for m in (*panel.marks, truth)],
                title=f"{rule} picks {rank}",
            )
            for panel, (rule, rank) in zip(panels, self.picks.items(), strict=True)
        ]

    def caption(self) -> str:
        return f"simulated: {ROWS} rows, {COLUMNS} columns · the orange line marks the true rank"
