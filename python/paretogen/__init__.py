"""Find the trade-offs of a costly function in few calls, then ask for the design with the one you want."""

from ._link import ParetogenError, UnmetError
from ._run import Run, Trial, optimize

__all__ = ["ParetogenError", "Run", "Trial", "UnmetError", "optimize"]
