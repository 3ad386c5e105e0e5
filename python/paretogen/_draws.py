"""Random numbers for a call in another process. Each such process starts with a copy of the same generators, and would repeat their draws."""

import contextlib
import gc
import hashlib
import os
import pickle
import random
import sys
from dataclasses import dataclass, field
from typing import Any

# The processes whose generators are their own by now.
_parted: set[int] = set()


@dataclass(frozen=True)
class Draws:
    """What sets one call's random numbers apart, and the process that runs the search."""

    call: str
    origin: int = field(default_factory=os.getpid)

    def part(self) -> None:
        """Reseeds every generator of Python and NumPy, once in each process but the search's own."""
        if os.getpid() == self.origin or os.getpid() in _parted:
            return
        _parted.add(os.getpid())
        bits = getattr(sys.modules.get("numpy.random"), "BitGenerator", ())
        legacy = getattr(sys.modules.get("numpy.random"), "RandomState", ())
        for value in gc.get_objects():
            if issubclass(type(value), (random.Random, bits, legacy)):  # isinstance would wake a lazy proxy
                with contextlib.suppress(NotImplementedError, TypeError):  # it has no state, or takes no seed
                    self._reseed(value)

    def _reseed(self, generator: Any) -> None:
        if isinstance(generator, random.Random):
            generator.seed(self._seed(generator.getstate()))
        elif hasattr(generator, "state"):
            generator.state = type(generator)(self._seed(generator.state)).state
        else:  # a RandomState draws from one of the above, but keeps a normal number in hand
            generator.set_state({**generator.get_state(legacy=False), "has_gauss": 0})

    def _seed(self, state: Any) -> int:
        """It follows from the old state, so that a seeded script can be repeated."""
        return int.from_bytes(hashlib.sha256(pickle.dumps((self.call, state))).digest(), "big")
