"""Find the trade-offs of a costly function in few calls, then ask for the design with the one you want."""

from ._answers import Model
from ._link import ParetogenError, UnmetError
from ._run import Run, Trial, optimize
from ._shown import Explanation, Picture, Rows

__all__ = ["Explanation", "Model", "ParetogenError", "Picture", "Rows", "Run", "Trial", "UnmetError", "optimize"]
