"""Fisher's linear discriminant analysis."""

from typing import Any, Self

from dimwidgets.methods.base.inputs import check_number, remember_columns
from dimwidgets.methods.base.progress import progress
from dimwidgets.methods.base.within import WithinClasses, WithinProjection


class LDA(WithinProjection):
    """Project onto the directions in which the class means differ most for the classes' spread (Fisher 1936).

    Parameters
    ----------
    n_components : int or None
        The rank: at most one less than the number of classes, which is what None gives.
    shrinkage : "auto" or float from 0 to 1
        How far the within-class correlations are pulled towards zero. "auto" leaves them alone when
        there are at least two spare rows (rows less classes) a column, and otherwise estimates the share.
    n_jobs : int or None
        Threads; None means every core. The result does not depend on it.

    Attributes
    ----------
    components_ : array of shape (n_components, n_features_in_)
        The directions on the raw columns, scaled to unit variance within the classes.
    explained_variance_ratio_ : array of shape (n_components,)
        Each direction's share of the variance between the classes.
    mean_ : array of shape (n_features_in_,)
        What `transform` subtracts first.
    classes_, means_ : arrays
        The labels as written, and each one's mean row.
    shrinkage_ : float
        The shrinkage that was used.
    """

    def fit(self, X: Any, y: Any = None) -> Self:
        """Find the directions that separate the classes `y`."""
        table, classes, codes = self._validate(X, y)
        rank = self._rank(len(classes), table.shape[1])
        with progress(self):
            within = WithinClasses(table, codes, self.shrinkage, self.n_jobs)
            self.explained_variance_ratio_, self.components_ = within.discriminants(rank)
        self.mean_, self.means_ = within.mean, within.mean + within.class_means
        self.classes_, self.shrinkage_ = classes, within.shrinkage
        remember_columns(self, X)
        return self

    def _rank(self, n_classes: int, p: int) -> int:
        if self.n_components is None:
            return min(n_classes - 1, p)
        check_number(f"With {p:,} feature(s), n_components", self.n_components, 1, p, whole=True)
        if self.n_components >= n_classes:
            raise ValueError(
                f"The means of {n_classes} classes span only {n_classes - 1} direction(s), so LDA cannot "
                f"give n_components={self.n_components}. Ask for fewer, or use NCA, which has no such limit."
            )
        return self.n_components
