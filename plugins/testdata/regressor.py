"""Serves the scikit-learn regressor that the argument names."""

import sys

from paretogen_plugin import Regressor, serve
from sklearn.ensemble import RandomForestRegressor
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVR

estimators = {
    "one output": SVR(epsilon=0.01),
    "random": make_pipeline(RandomForestRegressor(n_estimators=3)),
}
serve(lambda: Regressor(estimators[sys.argv[1]]))
