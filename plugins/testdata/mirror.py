"""A model with every ability, whose answers show what it was given."""

import sys

import numpy as np
from paretogen_plugin import Array, Dataset, Source, serve

print("hello", end="")


class Mirror:
    def __init__(self) -> None:
        self.seen: list[object] = []

    def set_sources(self, sources: list[Source]) -> None:
        self.seen += [(s.name, s.w.shape, s.x.shape, s.columns) for s in sources]

    def warm_start(self, state: bytes) -> None:
        self.seen.append(state)

    def fit(self, data: Dataset) -> None:
        if len(data.w) == 1:
            raise ValueError("too few rows")
        if len(data.w) == 2:
            sys.exit("giving up")
        self.seen += [data.seed, data.quick, data.noise, data.refined]
        self.x = data.x

    def state(self) -> bytes:
        return repr(self.seen).encode()

    def predict(self, w: Array) -> Array:
        return self.x[: len(w)]

    def variance(self, w: Array) -> Array:
        return w

    def residuals(self) -> Array:
        return -self.x

    def sample(self, w: Array, seed: int) -> Array:
        return np.full_like(w, 1 / seed)

    def pull(self, x: Array) -> Array:
        x /= 2  # arguments are the model's to change
        return x


serve(Mirror)
