"""Without a surrogate, what do the inverse models add to the genetic operators?

Both sides have `screen: false`, and are run by the same binary. The gain is the control's IGD+ over that of the operators under test.
"""

import argparse
import json
import tempfile
from pathlib import Path

import numpy as np
from common import HERE, baseline_path, igd_plus, load_suite, run_study
from problems import Matrix

COUNTS, FLOOR = [3000, 10000], 0.001  # the reference fronts are no more exact than the floor
GENETIC = ["sbx", "de", "jump"]

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("binary")
parser.add_argument("--suite", type=Path, default=HERE / "large.py")
parser.add_argument("--seeds", type=int, default=10)
parser.add_argument("--only", nargs="*")
parser.add_argument("--models", nargs="*", default=["invgp", "dae", "walkpull"], help="the operators that join the genetic ones")
args = parser.parse_args()
suite, baseline = load_suite(args.suite), json.loads(baseline_path(args.suite).read_text())


def errors(name: str, operators: list[str]) -> Matrix:
    """Returns the median IGD+ at each count."""
    problem, front, curves = suite[name], np.array(baseline[name]["front"]), []
    more: dict[str, object] = {"algorithm": {"screen": False, "operators": operators}}
    for seed in range(1, args.seeds + 1):
        with tempfile.TemporaryDirectory() as folder:
            rows = run_study(args.binary, args.suite.resolve(), name, problem, COUNTS[-1], seed, Path(folder), more)
        curves.append([igd_plus(problem, rows[:n, len(problem.lower) :], front) for n in COUNTS])
    medians: Matrix = np.maximum(np.median(curves, axis=0), FLOOR)
    return medians


gains = []
for name in args.only or suite:
    gains.append(errors(name, GENETIC) / errors(name, GENETIC + args.models))
    print(f"{name:14}", *(f"{gain:6.2f}x" for gain in gains[-1]), flush=True)
print("gain over genetic operators:", ", ".join(f"{g:.2f}x at {n}" for g, n in zip(np.exp(np.log(gains).mean(0)), COUNTS)))
