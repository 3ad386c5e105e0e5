"""The adapter for scikit-learn."""

from typing import Any

import numpy as np

from .model import Array, Dataset

# By default, scikit-learn's neighbours and cross-validation need this many rows.
_LEAST_ROWS = 5


class Regressor:
    """Makes a model of a scikit-learn regressor or pipeline, which is left unchanged.

    Every random_state is set from the host's seed, and predictions are clipped to
    [0, 1]. A regressor of one output is cloned for each variable. With fewer than
    five rows to learn from, the answer is the design of the nearest one.
    """

    def __init__(self, estimator: Any) -> None:
        from sklearn.base import clone  # only this class needs scikit-learn

        self._template = clone(estimator)
        self._fitted: list[Any] = []

    def fit(self, data: Dataset) -> None:
        """Fit clones of the estimator."""
        from sklearn.base import clone
        from sklearn.neighbors import KNeighborsRegressor

        if len(data.w) < _LEAST_ROWS:
            self._fitted = [KNeighborsRegressor(n_neighbors=1).fit(data.w, data.x)]
            return
        seeds = {
            name: data.seed % 2**32
            for name in self._template.get_params()
            if name.rpartition("__")[2] == "random_state"
        }

        def fitted(target: Array) -> Any:
            return clone(self._template).set_params(**seeds).fit(data.w, target)

        if data.x.shape[1] > 1:
            try:
                self._fitted = [fitted(data.x)]
                return
            except ValueError:
                pass  # It takes one output. Any other cause is raised again below.
        self._fitted = [fitted(column) for column in data.x.T]

    def predict(self, w: Array) -> Array:
        """Return a design for each preference."""
        columns = [estimator.predict(w) for estimator in self._fitted]
        designs: Array = np.column_stack(columns).clip(0.0, 1.0)
        return designs
