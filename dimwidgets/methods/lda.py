"""Fisher's linear discriminant analysis.

With the overall mean m, and class c's size n_c and mean m_c:

    B = Σ_c n_c (m_c - m)(m_c - m)ᵀ / n            the covariance between the classes
    W = Σ_c Σ_i∈c (x_i - m_c)(x_i - m_c)ᵀ / n      the covariance within them
    maximise aᵀ B a / aᵀ W a,  so  B a = λ W a,  scaled to aᵀ W a = 1

B has a rank of at most classes - 1, so there are no more directions than that.
A shrinkage s replaces W by (1 - s) W + s diag(W).

To predict, each class is taken for a Gaussian with the covariance W:

    P(c | x) ∝ n_c exp(-(x - m_c)ᵀ W⁻¹ (x - m_c) / 2)

`base/within.py` finds the directions: it whitens W, and takes the principal axes of the whitened class means.
"""

from typing import Any, Self

import numpy as np
from scipy.special import softmax

from dimwidgets.arrays import Array
from dimwidgets.methods.axes import project
from dimwidgets.methods.base.classifier import Classifier
from dimwidgets.methods.base.inputs import MAX_CELLS, as_new_rows, check_number, remember_columns
from dimwidgets.methods.base.progress import progress
from dimwidgets.methods.base.within import WithinClasses, WithinProjection


class LDA(Classifier, WithinProjection):
    """Project onto the directions in which the class means differ most for the classes' spread (Fisher 1936).

    Parameters
    ----------
    n_components : int or None, default=None
        The rank: at most one less than the number of classes, which is what None gives.
    shrinkage : "auto" or float from 0 to 1, default="auto"
        How far the within-class correlations are pulled towards zero. "auto" estimates the share, and
        fades it to 0 at twelve spare rows (rows less classes) a column.
    n_jobs : int or None, default=None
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

    References
    ----------
    - Fisher (1936), The use of multiple measurements in taxonomic problems.
    - Chen, Wiesel, Eldar and Hero (2010), Shrinkage algorithms for MMSE covariance estimation.

    Examples
    --------
    >>> from dimwidgets import LDA, datasets
    >>> wine = datasets.load("wine")
    >>> lda = LDA().fit(wine.X, wine.y)
    >>> lda.transform(wine.X).shape
    (178, 2)
    >>> lda.explained_variance_ratio_.round(2).tolist()
    [0.69, 0.31]
    >>> lda.score(wine.X, wine.y)
    1.0
    """

    def fit(self, X: Any, y: Any = None) -> Self:
        """Find the directions that separate the classes `y`."""
        table, classes, codes = self._validate(X, y)
        rank = self._rank(len(classes), table.shape[1])
        with progress(self):
            within = WithinClasses(table, codes, self.shrinkage, self.n_jobs)
            self.explained_variance_ratio_, self.components_ = within.discriminants(rank)
            self._slopes = within.solve(within.class_means)
        self._intercepts = np.log(within.counts) - (self._slopes * within.class_means).sum(axis=1) / 2
        self.mean_, self.means_ = within.mean, within.mean + within.class_means
        self.classes_, self.shrinkage_ = classes, within.shrinkage
        remember_columns(self, X)
        return self

    def predict(self, X: Any) -> Array:
        """Each row's most probable class. As in scikit-learn, all directions count, whatever the rank."""
        winners = self._log_odds(X).argmax(axis=1)
        return np.asarray(self.classes_[winners])

    def predict_proba(self, X: Any) -> Array:
        """P(c | x) for each row, in the order of `classes_`."""
        return np.asarray(softmax(self._log_odds(X), axis=1))

    def _log_odds(self, X: Any) -> Array:
        """log P(c | x), but for a term that all classes share."""
        rows = as_new_rows(self, X)
        if len(rows) * len(self.classes_) > MAX_CELLS:
            raise ValueError(f"Rows × classes may be at most {MAX_CELLS:,}: use fewer rows at a time.")
        return np.asarray(project(rows, self.mean_, self._slopes, self.n_jobs) + self._intercepts)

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
