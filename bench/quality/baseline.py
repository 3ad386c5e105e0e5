"""Records each problem's reference front and pymoo's IGD+ against evaluations: baseline.py SUITE_FILE.

The curve is, at each mark, the better of two populations (40 and 100; median of 5 seeds each).
NSGA-II serves two objectives, NSGA-III more. Every design evaluated so far counts, not only the population.
"""

import json
import sys
from pathlib import Path

import numpy as np
from common import MARKS, baseline_path, feasible_objectives, igd_plus, load_suite
from problems import Matrix, Problem
from pymoo.algorithms.moo.nsga2 import NSGA2
from pymoo.algorithms.moo.nsga3 import NSGA3
from pymoo.core.problem import Problem as PymooProblem
from pymoo.optimize import minimize
from pymoo.util.ref_dirs import get_reference_directions

DIVISIONS = {40: {3: 7, 4: 4, 5: 3, 8: 2}, 100: {3: 12, 4: 6, 5: 4, 8: 2}}


def pymoo_history(problem: Problem, population: int, seed: int, budget: int) -> Matrix:
    history = []

    class Wrapped(PymooProblem):  # type: ignore[misc]  # pymoo ships no types
        def _evaluate(self, x: Matrix, out: dict[str, Matrix], **_: object) -> None:
            history.append(problem.evaluate(x))
            values = np.nan_to_num(history[-1], nan=1e12, posinf=1e12)
            out["F"] = values[:, : problem.m]
            if problem.constraints:
                out["G"] = values[:, problem.m :]

    if problem.m == 2:
        algorithm = NSGA2(pop_size=population)
    else:
        directions = get_reference_directions("das-dennis", problem.m, n_partitions=DIVISIONS[population][problem.m])
        algorithm = NSGA3(directions, pop_size=population)
    wrapped = Wrapped(
        n_var=len(problem.lower), n_obj=problem.m, n_ieq_constr=problem.constraints, xl=problem.lower, xu=problem.upper
    )
    minimize(wrapped, algorithm, ("n_eval", budget), seed=seed)
    return np.vstack(history)


def spread_front(points: Matrix, size: int = 400) -> Matrix:
    """The non-dominated points, thinned by repeatedly taking the one farthest from those taken."""
    rest, kept = points[np.argsort((points / np.ptp(points, axis=0)).sum(1))], []
    while len(rest):
        kept.append(rest[0])
        rest = rest[(rest < rest[0]).any(1)]
    front = np.array(kept)
    scaled = front / np.ptp(front, axis=0)
    taken: list[int] = []
    distance = np.full(len(front), np.inf)
    while len(taken) < min(size, len(front)):
        taken.append(int(distance.argmax()))
        distance = np.minimum(distance, np.linalg.norm(scaled - scaled[taken[-1]], axis=1))
    return front[taken]


def record(problem: Problem) -> dict[str, object]:
    runs = {size: [pymoo_history(problem, size, seed, MARKS[-1]) for seed in range(5)] for size in DIVISIONS}
    if problem.front:
        front = spread_front(problem.front())
    else:
        pooled = [run[-4000:] for run in runs[100]] + [pymoo_history(problem, 100, 9, 100000)[-15000:]]
        front = spread_front(feasible_objectives(problem, np.vstack(pooled)))
    curves = [np.median([[igd_plus(problem, r[:k], front) for k in MARKS] for r in rs], axis=0) for rs in runs.values()]
    short = np.vectorize(lambda v: float(f"{v:.8g}"))
    return {"igd_plus": short(np.min(curves, axis=0)).tolist(), "front": short(front).tolist()}


if __name__ == "__main__":
    suite = Path(sys.argv[1])
    baseline_path(suite).write_text(json.dumps({n: record(p) for n, p in load_suite(suite).items()}, separators=(",", ":")))
