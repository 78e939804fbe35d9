"""What the methods that move the points of a map share: MDS, SNE, t-SNE and UMAP."""

from typing import Any

from scipy import sparse
from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import Tags

from dimwidgets.arrays import Array
from dimwidgets.methods.base.frames import Iterative
from dimwidgets.methods.base.inputs import as_new_rows


class Embedding(ClassNamePrefixFeaturesOutMixin, TransformerMixin, Iterative):
    """An estimator whose result is the map itself, `embedding_`."""

    embedding_: Array
    metric: str
    _map_dtype = "float64"

    def fit_transform(self, X: Any, y: Any = None) -> Array:
        """Run to the end, and return the map."""
        return self.fit(X).embedding_

    def _new_rows(self, X: Any) -> Any:
        """Checked rows for `transform`. Sparse distances stay sparse, as their absent pairs are not 0."""
        rows = as_new_rows(self, X)
        return X if self.metric == "precomputed" and sparse.issparse(X) else rows

    @property
    def _n_features_out(self) -> int:
        return int(self.embedding_.shape[1])

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.input_tags.pairwise = tags.input_tags.positive_only = self.metric == "precomputed"
        tags.transformer_tags.preserves_dtype = [self._map_dtype]
        return tags
