"""Serve a Python model, or any scikit-learn regressor, as a paretogen plugin."""

from .model import Array, Dataset, Model, Source
from .regressor import Regressor
from .server import serve

__all__ = ["Array", "Dataset", "Model", "Regressor", "Source", "serve"]
