"""How does the time of telling results from Python grow with their number? It needs the command on the PATH, and the package."""

import tempfile
import time
from pathlib import Path

import paretogen

STUDY = {
    "variables": [{"name": f"x{i}", "min": 0, "max": 1} for i in range(5)],
    "objectives": [{"name": "a", "goal": "min"}, {"name": "b", "goal": "min"}],
    "algorithm": {"operators": ["sbx"], "screen": False},
}


def seconds(count: int, at_a_time: int) -> float:
    """The time of the tells alone."""
    total = 0.0
    with tempfile.TemporaryDirectory() as folder, paretogen.Run(Path(folder, "run.db"), STUDY) as run:
        for _ in range(count // at_a_time):
            trials = run.ask(at_a_time)
            start = time.perf_counter()
            for trial in trials:
                run.tell(trial, {"a": trial.design["x0"], "b": sum(trial.design.values())})
            total += time.perf_counter() - start
    return total


for label, few, many in [("all at once", 100, 1000), ("100 at a time", 100, 100), ("one at a time", 1, 1)]:
    small, large = seconds(100, few), seconds(1000, many)
    print(f"asked {label}: 100 tells take {small:.2f} s, and 1,000 take {large / small:.1f} times that")
