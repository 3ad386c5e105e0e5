"""On examples/yagi and examples/filter, which need nec2c and ngspice: what do curves, cases and levels gain on the plain way?"""

import argparse
import json
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from common import HERE, paretogen
from pymoo.indicators.hv import HV

EXAMPLES = HERE.parents[1] / "examples"
Row = dict[str, float]

# What each study is asked for: the objective to maximise, and the limits.
FILTER_QUESTION = ["stop", "--at-most", "loss=0.4"]
YAGI_QUESTION = ["gain", "--at-most", "boom=1800", "--at-least", "fb=18"]
ATTEMPTS = 5


def filled(template: Path, values: Row) -> str:
    return re.sub(r"\{(\{\w+(?::[^}]*)?\})\}", lambda found: found[1].format(**values), template.read_text())


def worst_corner(design: Row) -> Row:
    corners: list[Row] = []
    for kl in (0.97, 1.03):
        for kc in (0.98, 1.02):
            circuit = filled(EXAMPLES / "filter/case/lp.cir", {**design, "kl": kl, "kc": kc})
            printed = subprocess.run(["ngspice", "-b"], input=circuit, capture_output=True, text=True, check=False).stdout
            corners.append({k: float(v) for k, v in re.findall(r"^(loss|stop|rl)\s*=\s*(\S+)", printed, re.MULTILINE)})
    return {name: worst(corner[name] for corner in corners) for name, worst in (("loss", max), ("stop", min), ("rl", min))}


def worst_frequency(design: Row) -> Row:
    places = np.cumsum([design[f"s{k}"] for k in range(1, 6)]) / 1000
    halves = {f"h{k}": design[f"l{k}"] / 2000 for k in range(6)}
    deck = filled(EXAMPLES / "yagi/yagi.nec", {"segments": 11, "feed": 6, **halves, **{f"x{k + 1}": x for k, x in enumerate(places)}})
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "in").write_text(deck)
        subprocess.run(["nec2c", "-i", "in", "-o", "out"], cwd=folder, check=True)
        printed = Path(folder, "out").read_text()
    front, back = (np.array(re.findall(rf"^ +90\.00 +{angle}\.00 +\S+ +\S+ +(\S+)", printed, re.MULTILINE), float) for angle in (0, 180))
    impedance = np.array(re.findall(r"\(WATTS\)\n(?: +\S+){6} +(\S+) +(\S+)", printed), float) @ np.array([1, 1j])
    reflection = np.abs((impedance - 50) / (impedance + 50)).max()
    return {"gain": front.min(), "fb": (front - back).min(), "swr": (1 + reflection) / (1 - reflection)}


def serve(example: str) -> None:
    """Plays the wrapper that reports only the worst values."""
    for line in sys.stdin:
        print(json.dumps({"filter": worst_corner, "yagi": worst_frequency}[example](json.loads(line))), flush=True)


def wrapped(example: str) -> str:
    """An example's study with that wrapper in place of its cases or its curves."""
    study = (EXAMPLES / example / "study.yaml").read_text()
    study = re.sub(r"^(cases|inputs|outputs|evaluate):.*\n( .*\n)*", "", study, flags=re.MULTILINE)
    study = re.sub(r', formula: "(min|max)\(.*"', "", study)
    return study + "evaluate: " + json.dumps({"command": [sys.executable, "-B", __file__, "serve", example], "persistent": True, "version": "1"})


def runs(example: str, study: str, budgets: list[int], seed: int) -> Iterator[Path]:
    """Yields a folder with study.yaml and study.db, as its run reaches each budget."""
    with tempfile.TemporaryDirectory() as place:
        folder = Path(shutil.copytree(EXAMPLES / example, Path(place) / example, ignore=shutil.ignore_patterns("*.calls", "*.db")))
        (folder / "study.yaml").write_text(study)
        for budget in budgets:
            paretogen(args.binary, "run", str(folder / "study.yaml"), "--seed", str(seed), "--budget", str(budget), "--out", str(folder / "study.db"))
            yield folder


def volume(folder: Path) -> float:
    """The share of a box that the Yagi's front dominates: gain from 8 to 12, fb from 10 to 32, and boom from 980 to 2950."""
    front = json.loads(paretogen(args.binary, "export", str(folder / "study.db"), "--front", "--format", "json"))
    points = [[(12 - row["gain"]) / 4, (32 - row["fb"]) / 22, (row["boom"] - 980) / 1970] for row in front]
    return float(HV(ref_point=np.ones(3))(np.maximum(points, 0))) if points else 0


def verified(folder: Path, question: list[str]) -> tuple[float, float]:
    """Asks a copy of the run until an answer stands its check. Returns that one's true value, and what all calls have cost."""
    copy, value = str(shutil.copy(folder / "study.db", folder / "asked.db")), -np.inf
    for _ in range(ATTEMPTS):
        command = [args.binary, "query", copy, "--study", str(folder / "study.yaml"), "--verify", "--format", "json", "--best", *question]
        asked = subprocess.run(command, capture_output=True, text=True, check=False)
        if asked.returncode == 0:
            value = json.loads(asked.stdout)[0][question[0] + "_actual"]
            break
    return value, json.loads(paretogen(args.binary, "status", copy, "--format", "json"))["cost"]


def curves() -> None:
    for label, study, budgets in (("curves", (EXAMPLES / "yagi/study.yaml").read_text(), [100]), ("worst values", wrapped("yagi"), [100, 200])):
        volumes = np.array([[volume(folder) for folder in runs("yagi", study, budgets, seed)] for seed in seeds])
        for budget, own in zip(budgets, volumes.T):
            print(f"{label:12} {budget:4} calls: hypervolume {np.median(own):.3f}", own.round(2), flush=True)


def report(label: str, example: str, study: str, budgets: list[int], question: list[str], calls_each: int = 1) -> None:
    results = np.array([[verified(folder, question) for folder in runs(example, study, budgets, seed)] for seed in seeds])
    for values, costs in results.transpose(1, 2, 0):
        print(f"{label:12} cost {calls_each * np.median(costs):5.1f}: {question[0]} {np.median(values):.2f}", values.round(2), flush=True)


def cases() -> None:
    report("cases", "filter", (EXAMPLES / "filter/study.yaml").read_text(), [150], FILTER_QUESTION)
    report("all corners", "filter", wrapped("filter"), [37, 75, 112, 150], FILTER_QUESTION, calls_each=4)


def levels() -> None:
    report("levels", "yagi", (EXAMPLES / "yagi/levels.yaml").read_text(), [40], YAGI_QUESTION)
    report("fine alone", "yagi", (EXAMPLES / "yagi/study.yaml").read_text().replace("segments: 11", "segments: 31"), [40, 80, 120, 160], YAGI_QUESTION)


if sys.argv[1:2] == ["serve"]:
    serve(sys.argv[2])
else:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary")
    parser.add_argument("kind", choices=["curves", "cases", "levels"])
    parser.add_argument("--seeds", type=int, default=5)
    args = parser.parse_args()
    seeds = range(1, args.seeds + 1)
    {"curves": curves, "cases": cases, "levels": levels}[args.kind]()
