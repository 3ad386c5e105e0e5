"""After a run, how much closer does `paretogen query` get to a wished-for point than the nearest design of the run's front?

The wishes are 60 points of the reference front. Each answer is evaluated on the true problem. The error is the
root mean square distance to the wish, with objectives scaled by the front's range; an infeasible answer scores
twice the nearest non-dominated design's error. Coverage is the share of predicted objectives within two stated
deviations; it counts as 0 when the deviations are padded (their median is over 5 times the error).
"""

import argparse
import csv
import io
import json
import sys
import tempfile
from pathlib import Path

import numpy as np
from common import (
    HERE,
    baseline_path,
    feasible_objectives,
    load_suite,
    paretogen,
    run_study,
)

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("binary")
parser.add_argument("--suite", type=Path, default=HERE / "problems.py")
parser.add_argument("--budget", type=int, default=300)
parser.add_argument("--seeds", type=int, default=3)
parser.add_argument("--only", nargs="*")
parser.add_argument("--mean", type=float, default=0, help="fail below this geometric mean")
parser.add_argument("--worst", type=float, default=0, help="fail if any problem is below this")
parser.add_argument("--coverage", type=float, default=0, help="fail below this share")
args = parser.parse_args()

baseline = json.loads(baseline_path(args.suite).read_text())
gains, z_scores = {}, []
print(f"{'problem':14}{'nearest':>10}{'query':>10}{'closer':>8}")
for name, problem in load_suite(args.suite).items():
    if args.only and name not in args.only:
        continue
    d, objectives = len(problem.lower), [f"f{i + 1}" for i in range(problem.m)]
    front = np.array(baseline[name]["front"])
    span, errors = np.ptp(front, axis=0), []
    for seed in range(1, args.seeds + 1):
        wishes = np.random.default_rng(seed).permutation(front)[:60]
        with tempfile.TemporaryDirectory() as tmp:
            rows = run_study(args.binary, args.suite.resolve(), name, problem, args.budget, seed, Path(tmp))
            np.savetxt(f"{tmp}/wishes.csv", wishes, delimiter=",", header=",".join(objectives), comments="")
            table = paretogen(args.binary, "query", f"{tmp}/run.db", "--near-file", f"{tmp}/wishes.csv", "--format", "csv")
            if len(np.loadtxt(f"{tmp}/calls.txt")) != args.budget:
                sys.exit(f"{name}: query called the simulator without --verify")
        answers = list(csv.DictReader(io.StringIO(table)))
        values = problem.evaluate(np.array([[float(a[f"x{i + 1}"]) for i in range(d)] for a in answers]))
        evaluated = feasible_objectives(problem, rows[:, d:])
        evaluated = evaluated[[not ((evaluated <= e).all(1) & (evaluated < e).any(1)).any() for e in evaluated]]
        nearest = np.linalg.norm((evaluated[None] - wishes[:, None]) / span, axis=2).min(1)
        miss = np.linalg.norm((values[:, : problem.m] - wishes) / span, axis=1)
        miss = np.where((values[:, problem.m :] <= 0).all(1) & np.isfinite(miss), miss, 2 * nearest)
        errors.append([np.sqrt(np.mean(nearest**2)), np.sqrt(np.mean(miss**2))])
        z_scores += [
            max(abs(float(a[f]) - v[i]), 1e-4 * span[i]) / max(float(a[f + "_sd"]), 1e-4 * span[i])
            for a, v in zip(answers, values) if a["source"] == "predicted"
            for i, f in enumerate(objectives)
        ]
    before, after = np.median(errors, axis=0)
    gains[name] = before / after
    print(f"{name:14}{before:10.4f}{after:10.4f}{gains[name]:7.1f}x", flush=True)

mean, worst = np.exp(np.mean(np.log(list(gains.values())))), min(gains, key=gains.__getitem__)
coverage = np.mean(np.array(z_scores) <= 2) if z_scores and np.median(z_scores) >= 0.2 else 0.0
print(f"answers are {mean:.2f}x closer (geometric mean); worst {gains[worst]:.2f}x on {worst}; coverage {coverage:.0%}")
sys.exit(int(mean < args.mean or gains[worst] < args.worst or coverage < args.coverage))
