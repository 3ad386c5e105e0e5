"""What does the search gain or lose through Python? It needs Linux, the installed package, Optuna, and for `time` also PyTorch.

    sampler.py fronts     the Optuna sampler's IGD+ against the command's, on paired seeds
    sampler.py time       its processor time against that of Optuna's GPSampler
    sampler.py overhead   the processor time of a trial as a study grows, and of an ask and a tell as a run file does
"""

import argparse
import json
import os
import shutil
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from pathlib import Path

import numpy as np
import optuna
import paretogen
from common import HERE, baseline_path, igd_plus, load_suite, run_study
from paretogen.optuna import Sampler
from problems import Matrix, Problem

SUITE = HERE / "physics.py"
BUDGET = 100


def processor_time() -> float:
    """That of this process and its children, whether or not they have ended."""
    own = os.times()
    ticks = 0
    for children in Path("/proc/self/task").glob("*/children"):
        for child in children.read_text().split():
            ticks += sum(map(int, Path("/proc", child, "stat").read_text().rpartition(")")[2].split()[11:13]))
    return time.process_time() + own.children_user + own.children_system + ticks / os.sysconf("SC_CLK_TCK")


class Script:
    """A user's Optuna script for a problem."""

    def __init__(self, problem: Problem, sampler: Callable[..., optuna.samplers.BaseSampler], seed: int) -> None:
        self.problem = problem
        self.values: list[Matrix] = []
        self.simulated = 0.0
        limits = (lambda trial: trial.user_attrs["limits"]) if problem.constraints else None
        self.study = optuna.create_study(directions=["minimize"] * problem.m, sampler=sampler(seed=seed, constraints_func=limits))

    def objective(self, trial: optuna.Trial) -> list[float]:
        x = [trial.suggest_float(f"x{i + 1}", low, high) for i, (low, high) in enumerate(zip(self.problem.lower, self.problem.upper))]
        start = time.process_time()
        self.values.append(self.problem.evaluate(np.array([x]))[0])
        self.simulated += time.process_time() - start
        trial.set_user_attr("limits", self.values[-1][self.problem.m :].tolist())
        return list(self.values[-1][: self.problem.m].tolist())

    def run(self, trials: int) -> float:
        """Returns the processor time of all but the simulator."""
        start = processor_time() - self.simulated
        self.study.optimize(self.objective, trials)
        return processor_time() - self.simulated - start


def score(name: str, problem: Problem, values: Matrix) -> float:
    return igd_plus(problem, values, np.array(json.loads(baseline_path(SUITE).read_text())[name]["front"]))


def fronts(problems: dict[str, Problem], seeds: range) -> None:
    command = shutil.which("paretogen") or sys.exit("the paretogen command is not on the PATH")
    logs = []
    for name, problem in problems.items():
        scores = []
        for seed in seeds:
            script = Script(problem, Sampler, seed)
            script.run(BUDGET)
            with tempfile.TemporaryDirectory() as folder:
                own = run_study(command, SUITE, name, problem, BUDGET, seed, Path(folder))[:, len(problem.lower) :]
            scores.append([score(name, problem, values) for values in (np.array(script.values), own)])
        logs.append(np.log(scores) @ [1, -1])
        sampler, own = np.exp(np.log(scores).mean(0))
        print(f"{name:12} IGD+ {sampler:.4g} for the sampler, {own:.4g} for the command: ratio {sampler / own:.2f}", flush=True)
    mean, error = np.mean(logs), np.sqrt(np.var(logs, axis=1, ddof=1).sum() / len(seeds)) / len(logs)
    print(f"geometric mean {np.exp(mean):.3f}, from {np.exp(mean - 2 * error):.3f} to {np.exp(mean + 2 * error):.3f} by two standard errors")


def times(problems: dict[str, Problem], seeds: range) -> None:
    def gp(**options: object) -> optuna.samplers.BaseSampler:
        return optuna.samplers.GPSampler(deterministic_objective=True, **options)

    Script(next(iter(problems.values())), gp, 0).run(11)  # so that no import is timed
    for name, problem in problems.items():
        for seed in seeds:
            scripts = [Script(problem, sampler, seed) for sampler in (Sampler, gp)]
            ours, theirs = (script.run(BUDGET) for script in scripts)
            scores = " and ".join(f"{score(name, problem, np.array(script.values)):.3g}" for script in scripts)
            print(f"{name:12} seed {seed}: {ours:.2f} s against {theirs:.1f} s, a share of {ours / theirs:.3f}; IGD+ {scores}", flush=True)


def overhead(problems: dict[str, Problem], seeds: range) -> None:
    steps, trials = 10, 500
    for name, problem in problems.items():
        script = Script(problem, Sampler, seeds[0])
        print(f"{name}, ms for a trial in each {trials}:", *(f"{1000 * script.run(trials) / trials:.1f}" for _ in range(steps)), flush=True)

    # The plainest search leaves only the cost of the link and the file.
    study = {"problem": {"name": "zdt1"}, "algorithm": {"operators": ["sbx"], "screen": False}}
    with paretogen.Run(study=study) as run:

        def by_hand() -> float:
            start = processor_time()
            for _ in range(trials):
                (trial,) = run.ask()
                x = list(trial.design.values())
                run.tell(trial, {"f1": x[0], "f2": sum(x[1:]) - x[0]})
            return processor_time() - start

        print(f"ms for an ask and a tell in each {trials}:", *(f"{1000 * by_hand() / trials:.1f}" for _ in range(steps)))


if __name__ == "__main__":
    parts = {"fronts": fronts, "time": times, "overhead": overhead}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--only", nargs="+", help="the problems, in place of all")
    parser.add_argument("--seeds", type=int, default=10)
    args = parser.parse_args()
    warnings.simplefilter("ignore")
    optuna.logging.disable_default_handler()
    suite = load_suite(SUITE)
    parts[args.part]({name: suite[name] for name in args.only or suite}, range(1, args.seeds + 1))
