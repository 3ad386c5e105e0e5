"""A stochastic simulator: a year of electricity from a mix of sources, under random weather.

The figures are invented. Each call simulates other weather, drawn from PARETOGEN_SEED,
so the outputs are noisy, and yet a whole run can be repeated exactly.
"""

import json
import math
import os
import random
import sys

DAYS = 40
BACKUP_COST, BACKUP_CARBON = 220.0, 900.0


def simulate(wind: float, solar: float, gas: float, weather: random.Random) -> dict[str, float]:
    """Return the cost and the carbon of a megawatt-hour, from a sample of days."""
    shortfall = 0.0
    for day in range(DAYS):
        sun = (1 + 0.6 * math.cos(2 * math.pi * day / DAYS)) * weather.uniform(0.4, 1.6)
        supply = wind * weather.expovariate(1) + solar * sun + gas
        shortfall += max(1 - supply, 0) / DAYS
    return {
        "cost": 60 * wind + 70 * solar + 55 * gas + BACKUP_COST * shortfall,
        "carbon": 12 * wind + 40 * solar + 490 * gas + BACKUP_CARBON * shortfall,
    }


if __name__ == "__main__":
    design = json.loads(sys.stdin.readline())
    seeded = random.Random(int(os.environ["PARETOGEN_SEED"]))
    print(json.dumps(simulate(design["wind"], design["solar"], design["gas"], seeded)))
