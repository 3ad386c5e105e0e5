"""Stand in for the chemist: fill in the results of the designs in a CSV file.

    python3 bench.py week1.csv

The chemistry is invented. The product forms from the reagent, then decays.
"""

import csv
import math
import sys
from pathlib import Path

# Each solvent's effect on the rate, and its price.
SOLVENTS = {"ethanol": (1.0, 2.0), "toluene": (1.6, 5.0), "water": (0.5, 0.5)}


def measure(temperature: float, time: float, catalyst: float, solvent: str) -> tuple[float, float]:
    """Return the yield in per cent, and the cost."""
    speed, price = SOLVENTS[solvent]
    forming = 0.012 * speed * catalyst * math.exp((temperature - 60) / 25)
    decaying = 0.0015 * math.exp((temperature - 60) / 14)
    share = (1 - math.exp(-forming * time)) * math.exp(-decaying * time)
    cost = price + 4 * catalyst + time * (0.02 + 0.0008 * (temperature - 20))
    return round(100 * share, 1), round(cost, 2)


def main(path: Path) -> None:
    """Fill in the file in place."""
    with path.open(newline="", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    for row in rows:
        settings = (float(row["temperature"]), float(row["time"]), float(row["catalyst"]))
        row["yield"], row["cost"] = measure(*settings, row["solvent"])
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
