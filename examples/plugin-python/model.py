"""A paretogen plugin: a scikit-learn pipeline that maps preferences to designs."""

from paretogen_plugin import Regressor, serve
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures

pipeline = make_pipeline(PolynomialFeatures(degree=3), Ridge(alpha=1e-3))
serve(lambda: Regressor(pipeline))
