"""The 16 problems of the evaluation-saving suite.

Every synthetic optimum is moved off the centre and off the bounds of the box,
because averaging or clipping alone solves the textbook forms.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from pymoo.problems import get_problem
from pymoo.util.ref_dirs import get_reference_directions

Matrix: TypeAlias = NDArray[Any]


@dataclass(frozen=True)
class Problem:
    lower: Matrix
    upper: Matrix
    m: int
    evaluate: Callable[[Matrix], Matrix]  # columns: m objectives, then constraints (feasible: <= 0)
    constraints: int = 0
    front: Callable[[], Matrix] | None = None  # None: pooled from long runs by baseline.py


def simplex(m: int) -> Matrix:
    return np.asarray(get_reference_directions("das-dennis", m, n_partitions={2: 299, 3: 24, 4: 11, 5: 7, 8: 4}[m]))


def sphere(m: int) -> Matrix:
    return np.asarray(simplex(m) / np.linalg.norm(simplex(m), axis=1, keepdims=True))


def stock(name: str, front: Callable[[], Matrix] | None = None, **settings: int) -> Problem:
    p = get_problem(name, **settings)
    values = ["F", "G"] if p.n_ieq_constr else ["F"]

    def evaluate(x: Matrix) -> Matrix:
        out = p.evaluate(x, return_values_of=values, return_as_dictionary=True)
        return np.hstack([out[v] for v in values])

    return Problem(p.xl, p.xu, p.n_obj, evaluate, p.n_ieq_constr, front)


def moved(base: Problem, optimum: float, seed: int = 7) -> Problem:
    """Moves the distance variables' optimum (0 or 0.5 in base) to a random place inside the unit box."""
    k = base.m - 1
    centre = np.random.default_rng(seed).uniform(0.15, 0.85, len(base.lower) - k)

    def evaluate(x: Matrix) -> Matrix:
        offset = x[:, k:] - centre
        return base.evaluate(np.hstack([x[:, :k], offset + optimum if optimum else abs(offset)]))

    def front() -> Matrix:
        if base.front:
            return base.front()
        position = np.random.default_rng(0).random((20000, k))
        return base.evaluate(np.hstack([position, np.full((len(position), len(centre)), optimum)]))

    return Problem(base.lower, base.upper, base.m, evaluate, front=front)


def wfg(number: int, m: int) -> Problem:
    return stock(f"wfg{number}", lambda: sphere(m) * 2 * np.arange(1, m + 1), n_var=12, n_obj=m, k=4)


def curved(pareto_set: Callable[[Matrix, Matrix], Matrix], d: int = 10) -> Problem:
    """Li and Zhang's construction: the Pareto set is x_j = pareto_set(x_1, j)."""
    j = np.arange(2, d + 1)

    def evaluate(x: Matrix) -> Matrix:
        miss = (x[:, 1:] - pareto_set(x[:, :1], j)) ** 2
        return np.asarray(np.c_[x[:, 0] + 2 * miss[:, j % 2 == 1].mean(1), 1 - np.sqrt(x[:, 0]) + 2 * miss[:, j % 2 == 0].mean(1)])

    t = np.linspace(0, 1, 300)
    return Problem(np.r_[0, -np.ones(d - 1)], np.ones(d), 2, evaluate, front=lambda: np.c_[t**2, 1 - t])


def spiral(x: Matrix, j: Matrix) -> Matrix:
    angle = (6 * np.pi * x + j * np.pi / 10) / 3
    return 0.8 * x * np.where(j % 2, np.cos(angle), np.sin(angle))


def surface(d: int, lower: float, upper: float, *objectives: str) -> Problem:
    """Polynomial response surfaces. A term is 'variables:coefficient'; '114:2' is 2 x1 x1 x4."""
    terms = [[([int(i) - 1 for i in t.split(":")[0]], float(t.split(":")[1])) for t in o.split()] for o in objectives]
    return Problem(
        np.full(d, lower), np.full(d, upper), len(terms),
        lambda x: np.stack([sum(c * x[:, i].prod(1) for i, c in o) for o in terms], 1),
    )


def truss(x: Matrix) -> Matrix:
    r = np.sqrt(2)
    return np.asarray(np.c_[200 * (x @ [2, r, 0, 1] + np.sqrt(x[:, 2])), 0.01 * ((1 / x) @ [2, 2 * r, -2 * r, 2])])


SUITE = {
    "dtlz1-3": moved(stock("dtlz1", lambda: simplex(3) / 2, n_var=7, n_obj=3), 0.5),
    "dtlz2-3": moved(stock("dtlz2", lambda: sphere(3), n_var=12, n_obj=3), 0.5),
    "dtlz2-8": moved(stock("dtlz2", lambda: sphere(8), n_var=12, n_obj=8), 0.5),
    "dtlz7-3": moved(stock("dtlz7", n_var=12, n_obj=3), 0),
    "zdt1": moved(stock("zdt1"), 0),
    "zdt3": moved(stock("zdt3"), 0),
    "wfg4-3": wfg(4, 3),
    "wfg6-3": wfg(6, 3),
    "wfg9-3": wfg(9, 3),
    "sine": curved(lambda x, j: np.sin(4 * np.pi * x + j * np.pi / 10)),
    "spiral": curved(spiral),
    # RE21, RE34 and RE37 of Tanabe and Ishibuchi (2020).
    "truss": Problem(np.sqrt([1, 2, 2, 1]), np.full(4, 3.0), 2, truss),
    "crash": surface(
        5, 1, 3,
        ":1640.2823 1:2.3573285 2:2.3220035 3:4.5688768 4:7.7213633 5:4.4559504",
        ":6.5856 1:1.15 2:-1.0427 3:.9738 4:.8364 11:-.1106 14:-.3695 15:.0861 24:.3628 33:-.3437 44:.1764",
        ":-.0551 1:.0181 2:.1024 3:.0421 12:-.0073 22:-.0241 23:.024 24:-.0118 34:-.0204 35:-.008 44:.0109",
    ),
    "injector": surface(
        4, 0, 1,
        ":.692 1:.477 2:-.687 3:-.08 4:-.065 11:-.167 12:-.0129 13:-.0634 14:-.0521 22:.0796 23:-.0257 24:.00156"
        " 33:.0877 34:.00198 44:.0184",
        ":.153 1:-.322 2:.396 3:.424 4:.0226 11:.175 12:.0185 13:-.251 14:.0134 22:-.0701 23:.179 24:.0296"
        " 33:.015 34:.0752 44:.0192",
        ":.37 1:-.205 2:.0307 3:.108 4:1.019 11:-.135 12:.0141 13:.208 14:.353 22:.0998 23:-.0301 33:-.226 34:-.0497"
        " 44:-.423 112:.202 113:-.281 122:-.342 123:-.281 144:-.184 223:-.245 233:.281",
    ),
    "carside": stock("carside"),
    "welded-beam": stock("welded_beam"),
}
