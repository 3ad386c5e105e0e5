"""Time paretogen beside its peers, and print the tables of bench/README.md.

Each side of a row is a process of its own, on one thread. It reads a job, sets it
up, and then does the work once for every seed that it is sent. The sides take turns.
"""

from __future__ import annotations

import argparse
import json
import math
import operator
import os
import platform
import random
import statistics
import subprocess
import sys
import tempfile
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

HERE = Path(__file__).resolve().parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "paretogen"

PAGMO = ("python=3.13", "pygmo=2.19.7")
SCIPY = ("python=3.10", "pymoo=0.6.1.5", "scikit-learn=1.7.2", "optuna=4.8", "scipy=1.15.2", "numpy", "libblas=*=*openblas")
TORCH = ("python=3.12", "pytorch-cpu", "numpy")

Job = dict[str, object]


@dataclass(frozen=True)
class Sample:
    """One timing, in seconds. The check shows that both sides did the same work."""

    wall: float
    cpu: float
    check: float | None = None
    peak_bytes: int = 0


Timer = Callable[[int], Sample]
Side = Callable[[Job], AbstractContextManager[Timer]]


def environment(threads: int = 1) -> dict[str, str]:
    # Where these two are set, they tie OpenBLAS to slow kernels.
    inherited = {k: v for k, v in os.environ.items() if k not in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")}
    limits = ("GOMAXPROCS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")
    return inherited | dict.fromkeys(limits, str(threads))


@contextmanager
def worker(arguments: list[str], job: Job, threads: int = 1) -> Iterator[Timer]:
    with subprocess.Popen(arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=environment(threads)) as process:

        def ask(message: object) -> str:
            assert process.stdin and process.stdout
            print(json.dumps(message), file=process.stdin, flush=True)
            reply: str = process.stdout.readline()
            return reply or sys.exit(f"{arguments[-1]} failed at {job['work']}")

        ask(job)
        yield lambda seed: Sample(**json.loads(ask(seed)))


def peer(packages: tuple[str, ...]) -> Side:
    def start(job: Job) -> AbstractContextManager[Timer]:
        # The folder's name depends on the packages, so that changing one installs afresh.
        prefix = CACHE / f"peers-{zlib.crc32(' '.join(packages).encode()):08x}"
        if not (prefix / "installed").exists():
            print("Installing", *packages, file=sys.stderr)
            create = ["micromamba", "create", "--yes", "--quiet", "--prefix", str(prefix), "--channel", "conda-forge"]
            subprocess.run([*create, *packages], check=True, stdout=sys.stderr)
            (prefix / "installed").touch()
        return worker([str(prefix / "bin" / "python"), str(HERE / "peers.py")], job)

    return start


def library(threads: int = 1) -> Side:
    return lambda job: worker([str(HERE.parent / "bin" / "ours")], job, threads)


@contextmanager
def command(job: Job) -> Iterator[Timer]:
    """Time `paretogen run` from start to exit, with a new run file."""

    def run(seed: int) -> Sample:
        algorithm: Job = {"population": job["population"]}
        if job["work"] == "nsga2":
            algorithm |= {"operators": ["sbx"], "screen": False}
        problem = {"name": "zdt1", "variables": job["variables"]}
        with tempfile.TemporaryDirectory() as folder:
            study, log = Path(folder, "study.yaml"), Path(folder, "log")
            study.write_text(json.dumps({"problem": problem, "budget": job["budget"], "seed": seed, "algorithm": algorithm}))
            with log.open("w") as output:
                start = time.perf_counter()
                process = subprocess.Popen([HERE.parent / "bin" / "paretogen", "run", study], stdout=output, stderr=output, env=environment())
                _, status, usage = os.wait4(process.pid, 0)
                process.returncode = os.waitstatus_to_exitcode(status)
                wall = time.perf_counter() - start
            if process.returncode:
                sys.exit(log.read_text())
        return Sample(wall, usage.ru_utime + usage.ru_stime, peak_bytes=usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024))

    yield run


def search(work: str, budget: int, population: int, variables: int = 30) -> Job:
    return {"work": work, "budget": budget, "population": population, "variables": variables}


def uniform(rows: int, columns: int, seed: int = 1) -> list[list[float]]:
    rng = random.Random(seed)
    return [[rng.random() for _ in range(columns)] for _ in range(rows)]


def sorting(objectives: int) -> Job:
    return {"work": "sort", "x": uniform(10_000, objectives), "loops": 3}


def hypervolume(points: int, objectives: int, loops: int) -> Job:
    rng = random.Random(1)
    normal = [[abs(rng.gauss(0, 1)) for _ in range(objectives)] for _ in range(points)]
    return {"work": "hypervolume", "x": [[v / math.hypot(*p) for v in p] for p in normal], "loops": loops}


def regression(work: str) -> Job:
    """Twelve noisy sines of random mixtures of six inputs."""
    rng, x = random.Random(3), uniform(161, 6)
    mixtures = [[rng.gauss(0, 1) for _ in range(6)] for _ in range(12)]
    y = [[math.sin(sum(a * b for a, b in zip(w, row))) + rng.gauss(0, 0.05) for row in x] for w in mixtures]
    return {"work": work, "x": x, "y": y, "queries": uniform(5005, 6, seed=2)}


def square(work: str) -> Job:
    return {"work": work, "x": uniform(512, 512), "loops": 20}


@dataclass(frozen=True)
class Row:
    """One comparison. The target, if any, is the least ratio of the peer's time to ours."""

    name: str
    work: str
    job: Callable[[], Job]
    peer: str
    theirs: Side
    target: float | None
    check: str = ""
    ours: Side = field(default=library())
    slow: bool = False  # timed once, whatever the repeats
    # accepts compares our check with the peer's. The row is missed unless it holds.
    accepts: Callable[[float, float], bool] | None = None


ROWS = (
    Row("nsga2-100", "NSGA-II, ZDT1, 100 x 250", lambda: search("nsga2", 25_000, 100), "pagmo", peer(PAGMO), 3, "IGD"),
    Row("nsga2-1000", "NSGA-II, ZDT1, 1000 x 50", lambda: search("nsga2", 50_000, 1000), "pagmo", peer(PAGMO), 10, "IGD"),
    Row("command", "The same as a command, with its run file", lambda: search("nsga2", 50_000, 1000), "pagmo", peer(PAGMO), None, ours=command),
    Row("nsga3", "NSGA-III, DTLZ2, 10 objectives, 276 x 100", lambda: search("nsga3", 27_600, 276, 19), "pymoo", peer(SCIPY), 15, "mean radius"),
    Row("sort-3", "Sort 10,000 points, 3 objectives", lambda: sorting(3), "pymoo", peer(SCIPY), 5, "fronts", accepts=operator.eq),
    Row("sort-10", "Sort 10,000 points, 10 objectives", lambda: sorting(10), "pymoo", peer(SCIPY), 3, "fronts", accepts=operator.eq),
    Row("hypervolume-3", "Hypervolume, 1000 points, 3 objectives", lambda: hypervolume(1000, 3, 100), "pagmo", peer(PAGMO), 1, "volume", accepts=math.isclose),
    Row("hypervolume-5", "Hypervolume, 300 points, 5 objectives", lambda: hypervolume(300, 5, 5), "pagmo", peer(PAGMO), 1, "volume", accepts=math.isclose),
    Row("hypervolume-8", "Hypervolume, 100 points, 8 objectives", lambda: hypervolume(100, 8, 1), "pagmo", peer(PAGMO), 1, "volume", accepts=math.isclose),
    Row("gp-fit", "Fit 12 GPs, 161 points, 6 inputs", lambda: regression("fit"), "scikit-learn", peer(SCIPY), 5, "log likelihood", accepts=operator.ge),
    Row("gp-predict", "Their means and deviations at 5,005 points", lambda: regression("predict"), "scikit-learn", peer(SCIPY), None, "mean"),
    Row("network", "Train the 5 x 200 network, 200 steps", lambda: {"work": "network", "x": uniform(64, 10), "budget": 200}, "PyTorch", peer(TORCH), 0.7),
    Row("product", "Matrix product, n = 512", lambda: square("product"), "OpenBLAS", peer(SCIPY), 0.7, "last entry", accepts=math.isclose),
    Row("cholesky", "Cholesky, n = 512", lambda: square("cholesky"), "OpenBLAS", peer(SCIPY), 0.7, "last entry", accepts=math.isclose),
    Row("default", "The default search, ZDT1, 300 evaluations", lambda: search("default", 300, 50), "Optuna's TPE", peer(SCIPY), 3, "IGD", slow=True),
    Row("threads", "The same on two threads", lambda: search("default", 300, 50), "one thread", library(), 1.5, "IGD", ours=library(2), accepts=operator.eq),
    Row("unscreened", "Inverse models without a surrogate, ZDT1, 10,000 evaluations", lambda: search("unscreened", 10_000, 100), "pymoo's NSGA-II", peer(SCIPY), 1, "IGD", accepts=operator.le),
    Row("long", "The search with low effort, ZDT1, 100,000 evaluations", lambda: search("low", 100_000, 50), "pymoo's NSGA-II", peer(SCIPY), None, "IGD", slow=True, accepts=operator.le),
)

# Each base is run as it is, and with ten times each of its sizes.
SCALES = {"scale-textbook": search("nsga2", 25_000, 100), "scale-default": search("default", 150, 50, 10)}


def duration(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds >= 0.9995 else f"{1000 * seconds:.3g} ms"


def median(samples: list[Sample]) -> Sample:
    checks = [s.check for s in samples if s.check is not None]
    wall, cpu = statistics.median(s.wall for s in samples), statistics.median(s.cpu for s in samples)
    return Sample(wall, cpu, statistics.median(checks) if checks else None)


def print_cells(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def print_header(*titles: str) -> None:
    print()
    print_cells(*titles)
    print("|---" * len(titles) + "|")


def compare(row: Row, repeats: int) -> None:
    job = row.job()
    with row.theirs(job) as time_theirs, row.ours(job) as time_ours:
        pairs = [(time_theirs(seed), time_ours(seed)) for seed in range(1, 2 if row.slow else repeats + 1)]
    theirs, ours = median([p[0] for p in pairs]), median([p[1] for p in pairs])
    ratio, check = theirs.wall / ours.wall, ""
    if row.check and theirs.check is not None and ours.check is not None:
        passed = row.accepts is None or row.accepts(ours.check, theirs.check)
        check = f"{row.check} {theirs.check:.5g} / {ours.check:.5g}" + ("" if passed else ", missed")
    print_cells(
        row.name, row.work, row.peer,
        f"{duration(theirs.wall)} ({duration(theirs.cpu)})", f"{duration(ours.wall)} ({duration(ours.cpu)})",
        f"{ratio:.2f} ({theirs.cpu / ours.cpu:.2f})", "" if row.target is None else f"{row.target:g}" + ("" if ratio >= row.target else ", missed"),
        check,
    )


def scale(name: str) -> None:
    base = SCALES[name]
    for job in [base, *(base | {size: 10 * int(str(base[size]))} for size in ("budget", "variables", "population"))]:
        with command(job) as run:
            sample = run(1)
        print_cells(name, f"{job['budget']:,}", job["variables"], job["population"],
                    f"{duration(sample.wall)} ({duration(sample.cpu)})", f"{sample.peak_bytes / 1e6:.0f} MB")


def main() -> None:
    names = [*SCALES, *(row.name for row in ROWS)]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", help=f"names, or their beginnings (default: all): {', '.join(names)}")
    parser.add_argument("--repeats", type=int, default=3, help="timings of each side of a row (default: 3)")
    arguments = parser.parse_args()
    wanted = tuple(arguments.rows) or ("",)
    if arguments.repeats < 1:
        parser.error("--repeats must be at least 1")
    for start in wanted:
        if not any(name.startswith(start) for name in names):
            parser.error(f"no row is called {start}; choose from {', '.join(names)}")

    print(f"{platform.system()} on {platform.machine()}, {os.cpu_count()} processors, load {os.getloadavg()[0]:.1f}")
    # These come first because a child's peak memory starts from its parent's, which the other rows' data raise.
    if scales := [name for name in SCALES if name.startswith(wanted)]:
        print_header("Row", "Evaluations", "Variables", "Population", "Wall (CPU)", "Peak memory")
        for name in scales:
            scale(name)
    if rows := [row for row in ROWS if row.name.startswith(wanted)]:
        print_header("Row", "Work", "Peer", "Peer: wall (CPU)", "paretogen: wall (CPU)", "Ratio", "Target", "Check: peer / paretogen")
        for row in rows:
            compare(row, arguments.repeats)


if __name__ == "__main__":
    main()
