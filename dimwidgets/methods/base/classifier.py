"""What KNN and LDA share as classifiers."""

from typing import Any

import numpy as np
from sklearn.base import ClassifierMixin

from dimwidgets.labels import matched
from dimwidgets.methods.base.inputs import check_label_count


class Classifier(ClassifierMixin):
    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The share of the rows whose label is predicted."""
        predicted, labels = self.predict(X), np.asarray(matched(y, X), dtype=object).ravel()
        check_label_count(labels, len(predicted))
        return float(np.average(predicted == labels, weights=matched(sample_weight, X)))
