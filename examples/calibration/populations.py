"""Solves the Lotka-Volterra equations, as a simulator for paretogen. It never sees the measurements."""

import json
import math
import sys
from itertools import pairwise

STEPS = 200  # from one time to the next


def simulate(
    birth: float, death: float, coupling: list[float], start: list[float], times: list[float]
) -> dict[str, list[float]]:
    """Returns both populations at each time, by leapfrog steps, which keep the cycles closed."""
    hares, lynx = start
    curves = {"hares": [hares], "lynx": [lynx]}
    for before, after in pairwise(times):
        step = (after - before) / STEPS
        for _ in range(STEPS):
            hares *= math.exp(step / 2 * (birth - coupling[0] * lynx))
            lynx *= math.exp(step * (coupling[1] * hares - death))
            hares *= math.exp(step / 2 * (birth - coupling[0] * lynx))
        curves["hares"].append(hares)
        curves["lynx"].append(lynx)
    return curves


if __name__ == "__main__":
    for line in sys.stdin:
        print(json.dumps(simulate(**json.loads(line))), flush=True)
