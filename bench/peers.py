"""The peers' side of compare.py. Each workload imports its own peer, since no environment has them all."""

from __future__ import annotations

import json
import sys
import time
import warnings
from collections.abc import Callable
from itertools import pairwise
from typing import Any

import numpy as np

Job = dict[str, Any]
# A workload's timed part takes a seed. Its result goes to the check, which is not timed.
Workload = tuple[Callable[[int], Any], Callable[[Any], float]]


def zdt1_igd(objectives: Any) -> float:
    """Return the IGD of the non-dominated points, against 1000 points of the true front."""
    points = np.asarray(objectives)
    front = points[[not ((points <= p).all(axis=1) & (points < p).any(axis=1)).any() for p in points]]
    f1 = np.linspace(0, 1, 1000)
    return float(np.mean([np.linalg.norm(front - p, axis=1).min() for p in np.column_stack([f1, 1 - np.sqrt(f1)])]))


def nsga2(job: Job) -> Workload:
    import pygmo

    def run(seed: int) -> Any:
        first = pygmo.population(pygmo.zdt(1, job["variables"]), job["population"], seed=seed)
        generations = job["budget"] // job["population"] - 1  # pagmo does not count the first population
        return pygmo.algorithm(pygmo.nsga2(generations, cr=0.9, eta_c=15, m=1 / job["variables"], eta_m=20, seed=seed)).evolve(first)

    return run, lambda last: zdt1_igd(last.get_f())


def nsga3(job: Job) -> Workload:
    from pymoo.algorithms.moo.nsga3 import NSGA3
    from pymoo.optimize import minimize
    from pymoo.problems import get_problem
    from pymoo.util.ref_dirs import get_reference_directions as directions

    layers = directions("multi-layer", directions("das-dennis", 10, n_partitions=3), directions("das-dennis", 10, n_partitions=2, scaling=0.5))
    problem = get_problem("dtlz2", n_var=job["variables"], n_obj=10)
    return (
        lambda seed: minimize(problem, NSGA3(layers, pop_size=job["population"]), ("n_eval", job["budget"]), seed=seed),
        lambda result: float(np.linalg.norm(result.pop.get("F"), axis=1).mean()),
    )


def default(job: Job) -> Workload:
    return tpe(job)


def low(job: Job) -> Workload:
    return pymoo_nsga2(job)


def unscreened(job: Job) -> Workload:
    return pymoo_nsga2(job)


def pymoo_nsga2(job: Job) -> Workload:
    from pymoo.algorithms.moo.nsga2 import NSGA2
    from pymoo.optimize import minimize
    from pymoo.problems import get_problem

    problem = get_problem("zdt1", n_var=job["variables"])
    return lambda seed: minimize(problem, NSGA2(pop_size=100), ("n_eval", job["budget"]), seed=seed), lambda result: zdt1_igd(result.F)


def tpe(job: Job) -> Workload:
    import optuna

    optuna.logging.set_verbosity(optuna.logging.ERROR)

    def zdt1(trial: Any) -> tuple[float, float]:
        first, *rest = (trial.suggest_float(f"x{j}", 0, 1) for j in range(job["variables"]))
        g = 1 + 9 * sum(rest) / len(rest)
        return first, g - (first * g) ** 0.5

    def run(seed: int) -> Any:
        study = optuna.create_study(directions=["minimize", "minimize"], sampler=optuna.samplers.TPESampler(seed=seed))
        study.optimize(zdt1, n_trials=job["budget"])
        return study

    return run, lambda study: zdt1_igd([trial.values for trial in study.trials])


def sort(job: Job) -> Workload:
    from pymoo.util.nds.non_dominated_sorting import NonDominatedSorting

    # pymoo's best order sort can be faster, but it ranks ties wrongly.
    sorter, points = NonDominatedSorting(method="efficient_non_dominated_sort"), np.array(job["x"])
    return lambda _: sorter.do(points, strategy="sequential"), len


def hypervolume(job: Job) -> Workload:
    import pygmo

    points = np.array(job["x"])
    return lambda _: pygmo.hypervolume(points).compute([1.1] * points.shape[1]), float


def fit(job: Job) -> Workload:
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.gaussian_process import GaussianProcessRegressor, kernels

    warnings.simplefilter("ignore", ConvergenceWarning)
    x, outputs = np.array(job["x"]), np.array(job["y"])
    kernel = kernels.ConstantKernel() * kernels.RBF(np.ones(x.shape[1])) + kernels.WhiteKernel(1e-2)

    def likelihood(models: Any) -> float:
        # scikit-learn's is that of the standardised values. This is in the data's own units.
        return float(sum(m.log_marginal_likelihood_value_ - len(y) * np.log(y.std()) for m, y in zip(models, outputs)))

    return lambda _: [GaussianProcessRegressor(kernel, normalize_y=True).fit(x, y) for y in outputs], likelihood


def predict(job: Job) -> Workload:
    models, queries = fit(job)[0](0), np.array(job["queries"])
    return lambda _: [m.predict(queries, return_std=True) for m in models], lambda results: float(np.mean([mean for mean, _ in results]))


def network(job: Job) -> Workload:
    import torch

    torch.set_num_threads(1)
    torch.set_default_dtype(torch.float64)
    x = torch.tensor(job["x"])
    widths = [x.shape[1], *[200] * 5, x.shape[1]]

    def run(seed: int) -> Any:
        torch.manual_seed(seed)
        layers = [part for a, b in pairwise(widths) for part in (torch.nn.Linear(a, b), torch.nn.Tanh())]
        model = torch.nn.Sequential(*layers[:-1])
        adam = torch.optim.Adam(model.parameters(), lr=0.003, fused=True)
        for _ in range(job["budget"]):
            adam.zero_grad()
            loss = torch.nn.functional.mse_loss(model(x), x)
            loss.backward()
            adam.step()
        return loss.detach()

    run(0)  # the first optimiser imports more of PyTorch
    return run, float


def product(job: Job) -> Workload:
    x = np.array(job["x"])
    other, result = x.copy(), np.empty_like(x)
    return lambda _: np.matmul(x, other, out=result), lambda c: float(c[-1, -1])


def cholesky(job: Job) -> Workload:
    x = np.array(job["x"])
    covariance = x @ x.T + np.eye(len(x))
    return lambda _: np.linalg.cholesky(covariance), lambda factor: float(factor[-1, -1])


def main() -> None:
    workloads = (nsga2, nsga3, default, low, unscreened, sort, hypervolume, fit, predict, network, product, cholesky)
    job = json.loads(sys.stdin.readline())
    run, check = {w.__name__: w for w in workloads}[job["work"]](job)
    loops = job.get("loops", 1)
    print("ready", flush=True)
    for line in sys.stdin:
        wall, cpu = time.perf_counter(), time.process_time()
        for _ in range(loops):
            result = run(int(line))
        wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
        print(json.dumps({"wall": wall / loops, "cpu": cpu / loops, "check": check(result)}), flush=True)


if __name__ == "__main__":
    main()
