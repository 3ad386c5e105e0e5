"""With one objective and 100 evaluations, is paretogen's best value as good as that of Optuna's GP sampler?

Each problem keeps its first objective and its constraints. Optuna's results are read from the suite's .single.jsonl.
With --record they are added to it, which needs: pytorch-cpu optuna=4.8 scipy greenlet.
"""

import argparse
import json
import sys
import tempfile
import warnings
from pathlib import Path

import numpy as np
from common import HERE, feasible_objectives, load_suite, run_study
from problems import Matrix, Problem

BUDGET = 100
TIE = 1e-4  # a relative difference that counts as none


def best(problem: Problem, values: Matrix) -> float:
    return float(feasible_objectives(problem, values)[:, 0].min(initial=np.inf))


def optuna_gp(problem: Problem, seed: int) -> float:
    import optuna

    warnings.simplefilter("ignore")
    optuna.logging.disable_default_handler()
    history: list[Matrix] = []

    def objective(trial: optuna.Trial) -> float:
        x = [trial.suggest_float(f"x{i}", lo, hi) for i, (lo, hi) in enumerate(zip(problem.lower, problem.upper, strict=True))]
        history.append(problem.evaluate(np.array([x]))[0])
        return float(history[-1][0])

    limits = (lambda trial: history[trial.number][problem.m :].tolist()) if problem.constraints else None
    sampler = optuna.samplers.GPSampler(seed=seed, deterministic_objective=True, constraints_func=limits)
    optuna.create_study(sampler=sampler).optimize(objective, BUDGET)
    return best(problem, np.array(history))


def ours(name: str, problem: Problem, seed: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        first: dict[str, object] = {"objectives": [{"name": "f1", "goal": "min"}]}
        rows = run_study(args.binary, args.suite.resolve(), name, problem, BUDGET, seed, Path(folder), first)
    return best(problem, rows[:, len(problem.lower) :])


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("binary")
parser.add_argument("--suite", type=Path, default=HERE / "physics.py")
parser.add_argument("--seeds", type=int, default=5)
parser.add_argument("--only", nargs="*")
parser.add_argument("--record", action="store_true", help="run Optuna on the seeds that the file lacks, and stop")
parser.add_argument("--share", type=float, default=0, help="fail unless no worse on this share of the problems")
args = parser.parse_args()

path = args.suite.with_suffix(".single.jsonl")
problems = {name: problem for name, problem in load_suite(args.suite).items() if name in (args.only or [name])}
recorded = {(r["problem"], r["seed"]): r["best"] for r in map(json.loads, path.read_text().splitlines() if path.exists() else [])}
if args.record:
    for seed in range(1, args.seeds + 1):
        for name in (name for name in problems if (name, seed) not in recorded):
            record = {"problem": name, "seed": seed, "best": optuna_gp(problems[name], seed)}
            with path.open("a") as out:
                print(json.dumps(record), file=out)
    sys.exit()

level = 0
print(f"{'problem':14}{'paretogen':>14}{'Optuna':>14}")
for name, problem in problems.items():
    own = np.median([ours(name, problem, seed) for seed in range(1, args.seeds + 1)])
    rival = np.median([value for (whose, _), value in recorded.items() if whose == name])
    worse = own > rival + TIE * abs(rival)
    level += int(not worse)
    print(f"{name:14}{own:14.6g}{rival:14.6g}{'  worse' if worse else ''}", flush=True)
print(f"no worse on {level} of {len(problems)}")
sys.exit(int(level < args.share * len(problems)))
