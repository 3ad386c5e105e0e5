"""What a model is given, and what it must do."""

from dataclasses import dataclass
from typing import Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[np.float64]


@dataclass(frozen=True)
class Dataset:
    """Places on the front, and the designs that reach them."""

    w: Array
    """One preference a row."""
    x: Array
    """One design a row, with values in [0, 1]."""
    seed: int
    """The only source of chance that a fit may use. It is below 2**64."""
    quick: bool
    """Marks one of the many fits during a run, where speed matters most."""
    noise: float = 0.0
    """If positive, the deviation by which each value of x is thought to stray from the Pareto set. A model should then smooth."""
    refined: bool = False
    """Marks designs that were refined through a surrogate after a run. A model should keep to them closely."""


@dataclass(frozen=True)
class Source:
    """The front of a related problem."""

    name: str
    w: Array
    x: Array
    columns: list[int]
    """For each column of x, the target's column of the same meaning, or -1."""


class Model(Protocol):
    """Maps a preference to a design. Each instance is fitted once.

    These further methods are used if they exist:

        variance(w) -> Array       the variance of each value that predict returns
        residuals() -> Array       each training design minus its held-out prediction
        sample(w, seed) -> Array   a random design for each preference
        pull(x) -> Array           for each design, a nearby one on the learned set
        set_sources(sources)       related problems, given before fit
        state() -> bytes           what the next fit may start from, by way of...
        warm_start(state)          ...this, before fit; ignore a state that does not suit

    A state is kept in the run file, which may be a stranger's: never unpickle it.
    """

    def fit(self, data: Dataset, /) -> object:
        """Learn from the data. The result is ignored."""

    def predict(self, w: Array, /) -> Array:
        """Return one design, with values in [0, 1], for each row of w."""
