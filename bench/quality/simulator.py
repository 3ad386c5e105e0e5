"""A user's simulator, as paretogen sees one: simulator.py SUITE_FILE PROBLEM LOG."""

import json
import sys
from pathlib import Path

import numpy as np
from common import load_suite

problem = load_suite(Path(sys.argv[1]))[sys.argv[2]]
names = [f"f{i + 1}" for i in range(problem.m)] + [f"g{i + 1}" for i in range(problem.constraints)]
with open(sys.argv[3], "a", buffering=1) as log:
    for line in sys.stdin:
        design = json.loads(line)
        x = np.array([design[f"x{i + 1}"] for i in range(len(problem.lower))], dtype=float)
        if (x < problem.lower).any() or (x > problem.upper).any():
            sys.exit(f"design outside its bounds: {line}")
        values = problem.evaluate(x[None])[0].tolist()
        print(*x.tolist(), *values, file=log)
        finite = np.isfinite(values).all()
        print(json.dumps(dict(zip(names, values)) if finite else {"error": "no finite result"}), flush=True)
