"""On examples/opamp, which needs ngspice: does a focus pay, and does p_within match the yield of real runs?"""

import argparse
import json
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from common import HERE, paretogen

EXAMPLE = HERE.parents[1] / "examples" / "opamp"
START, FOCUSED, UNFOCUSED, PARTS = 100, 50, 150, 200
LEAST = {"gain": 60.0, "ugf": 2e7}
MOST = {"power": 1e-4}
Row = dict[str, float]


def run(folder: Path, seed: int, budget: int, out: str, study: str = "study.yaml") -> list[Row]:
    paretogen(args.binary, "run", str(folder / study), "--seed", str(seed), "--budget", str(budget), "--out", str(folder / out))
    rows: list[Row] = json.loads(paretogen(args.binary, "export", str(folder / out), "--format", "json"))
    return rows


def within(rows: list[Row]) -> list[Row]:
    return [r for r in rows if r["feasible"] and all(r[k] >= v for k, v in LEAST.items()) and all(r[k] <= v for k, v in MOST.items())]


def volume(rows: list[Row]) -> float:
    """The share of a box that the designs within the focus dominate: 100 dB of gain, and two decades of the others."""
    points = np.array([[(r["gain"] - LEAST["gain"]) / 100, np.log10(r["ugf"] / LEAST["ugf"]) / 2, np.log10(MOST["power"] / r["power"]) / 2] for r in within(rows)])
    draws = np.random.default_rng(0).random((200_000, 3))
    covered = np.zeros(len(draws), bool)
    for point in points:
        covered |= (draws <= point).all(1)
    return float(covered.mean())


def focus(folder: Path, seed: int) -> list[float]:
    (folder / "focus.yaml").write_text((folder / "study.yaml").read_text() + f"focus: {json.dumps({'at_least': LEAST, 'at_most': MOST})}\n")
    before = run(folder, seed, START, "plain.db")
    shutil.copy(folder / "plain.db", folder / "focus.db")
    runs = [before, run(folder, seed, START + FOCUSED, "focus.db", "focus.yaml"), run(folder, seed, START + UNFOCUSED, "plain.db")]
    return [volume(rows) for rows in runs] + [1e6 * min((r["power"] for r in within(rows)), default=np.inf) for rows in runs]


def real_yield(design: Row, names: list[str], tolerance: float) -> float:
    circuit, rng, good = (EXAMPLE / "case" / "opamp.cir").read_text(), np.random.default_rng(1), 0
    for _ in range(PARTS):
        text = circuit
        for name in names:
            text = text.replace("{{" + name + "}}", repr(float(design[name] * (1 + tolerance * rng.uniform(-1, 1)))))
        printed = subprocess.run(["ngspice", "-b"], input=text, capture_output=True, text=True, check=False).stdout
        found = {k: float(v) for k, v in re.findall(r"^(gain|ugf|pm|power)\s*=\s*(\S+)", printed, re.MULTILINE)}
        good += len(found) == 4 and len(within([{**found, "feasible": found["pm"] >= 60}]))
    return good / PARTS


def yields(folder: Path, out: str) -> list[tuple[float, float]]:
    """The predicted and the real yield of the least power: as a plain query answers it, and as one with a tolerance does."""
    names = re.findall(r"name: (\w+), min: \S+, max", (folder / "study.yaml").read_text())
    limits = ["--at-least", ",".join(f"{k}={v}" for k, v in LEAST.items()), "--at-most", f"power={MOST['power']}", "--format", "json"]
    tolerance, pairs = ["--tolerance", ",".join(f"{name}=2%" for name in names)], []
    for more in ([], tolerance):
        design = json.loads(paretogen(args.binary, "query", str(folder / out), "--best", "power", *limits, *more))[0]
        setting = ",".join(f"{name}={design[name]!r}" for name in names)
        predicted = json.loads(paretogen(args.binary, "predict", str(folder / out), "--set", setting, *limits, *tolerance))[0]
        pairs.append((predicted["p_within"], real_yield(design, names, 0.02)))
    return pairs


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("binary")
parser.add_argument("--seeds", type=int, default=5)
args = parser.parse_args()

results, misses = [], []
print("seed  volume at 100, +50 focused, +150 plain | least power, µW | p_within and real yield")
for seed in range(1, args.seeds + 1):
    with tempfile.TemporaryDirectory() as place:
        folder = Path(shutil.copytree(EXAMPLE, Path(place) / "opamp", ignore=shutil.ignore_patterns("*.calls", "*.db")))
        results.append(focus(folder, seed))
        pairs = yields(folder, "plain.db") + yields(folder, "focus.db")
    misses += [abs(p - real) for p, real in pairs]
    print(f"{seed:4}", *(f"{v:7.3g}" for v in results[-1]), "|", *(f"{p:.2f}/{real:.2f}" for p, real in pairs), flush=True)
medians = np.median(results, axis=0)
print("median", *(f"{v:7.3g}" for v in medians), f"| yields miss by {np.mean(misses):.2f} on average, and {max(misses):.2f} at most")
sys.exit(int(medians[1] < medians[2] or max(misses) > 0.15))
