"""How many times more evaluations does pymoo need to match the front that paretogen finds with its defaults?

A saving is capped where pymoo's recorded curve ends, at 20,000 evaluations.
"""

import argparse
import json
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from common import HERE, MARKS, baseline_path, igd_plus, load_suite, run_study

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("binary")
parser.add_argument("--suite", type=Path, default=HERE / "problems.py")
parser.add_argument("--budget", type=int, default=300)
parser.add_argument("--seeds", type=int, default=5)
parser.add_argument("--only", nargs="*")
parser.add_argument("--with", dest="more", type=json.loads, help="further study settings, as a JSON object")
parser.add_argument("--mean", type=float, default=0, help="fail below this geometric mean")
parser.add_argument("--worst", type=float, default=0, help="fail if any problem is below this")
args = parser.parse_args()

baseline = json.loads(baseline_path(args.suite).read_text())
savings = {}
print(f"{'problem':14}{'IGD+':>10}{'pymoo':>10}{'saving':>8}{'s/run':>7}")
for name, problem in load_suite(args.suite).items():
    if args.only and name not in args.only:
        continue
    front, curve = np.array(baseline[name]["front"]), np.array(baseline[name]["igd_plus"])
    scores, start = [], time.time()
    for seed in range(1, args.seeds + 1):
        with tempfile.TemporaryDirectory() as folder:
            rows = run_study(args.binary, args.suite.resolve(), name, problem, args.budget, seed, Path(folder), args.more)
        scores.append(igd_plus(problem, rows[:, len(problem.lower) :], front))
    score = float(np.median(scores))
    savings[name] = np.exp(np.interp(-np.log(score), -np.log(curve), np.log(MARKS))) / args.budget
    peer = np.exp(np.interp(np.log(args.budget), np.log(MARKS), np.log(curve)))
    print(f"{name:14}{score:10.4f}{peer:10.4f}{savings[name]:7.1f}x{(time.time() - start) / args.seeds:7.1f}", flush=True)

mean, worst = np.exp(np.mean(np.log(list(savings.values())))), min(savings, key=savings.__getitem__)
print(f"saving at {args.budget} evaluations: {mean:.2f}x (geometric mean); worst {savings[worst]:.2f}x on {worst}")
sys.exit(int(mean < args.mean or savings[worst] < args.worst))
