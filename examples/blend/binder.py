"""A made-up model of a binder's strength, with the scatter of a crushing test."""

import json
import random
import sys

for line in sys.stdin:
    x = json.loads(line)
    scatter = random.Random(x["PARETOGEN_SEED"])
    clinker, slag, ash, silica = x["clinker"], x["slag"], x["ash"], x["silica"]
    carbon = 8.5 * clinker + 0.8 * slag + 0.1 * ash + 3 * silica
    active = (0.4 * slag + 0.25 * ash + 1.2 * silica) * min(clinker / 60, 1)
    strength = 0.5 * clinker + active + scatter.gauss(0, 1)
    print(json.dumps({"carbon": carbon, "strength": strength}), flush=True)
