"""What the methods that learn a matrix share."""

from typing import Any

from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import Tags

from dimwidgets.arrays import Array
from dimwidgets.methods.axes import project
from dimwidgets.methods.base.inputs import as_new_rows


class Linear(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """An estimator that maps a raw row x to `components_ @ (x - mean_)`."""

    components_: Array
    mean_: Array
    n_jobs: int | None
    _needs_labels = True

    def transform(self, X: Any) -> Array:
        """Project any rows."""
        return project(as_new_rows(self, X), self.mean_, self.components_, self.n_jobs)

    @property
    def _n_features_out(self) -> int:
        return len(self.components_)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = self._needs_labels
        tags.input_tags.sparse = True
        return tags
