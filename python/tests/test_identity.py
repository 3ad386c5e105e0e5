"""The results of two functions never share a front."""

import functools
import json
import subprocess
import sys

from support import STUDY, Case, needs, simulate

import paretogen
from paretogen._link import _bundled

SCRIPT = """
import tempfile, time
import helper

SCALE = 1.0
GAINS = {"p": 0.0, "q": 0.5}
STARTED = time.time()
WORK = tempfile.mkdtemp(dir=".")
calls = []

class Model:
    def __init__(self, gain):
        self.gain = gain
    def loss(self, x):
        return self.gain * (1 - x)

model = Model(gain=2)

def bend(x, by=3):
    return round(x * by, ndigits=9)

def function(x, n, kind):
    "A docstring."
    import late
    calls.append((STARTED, WORK))
    return {"a": SCALE * x, "b": model.loss(x) + bend(x) + GAINS[kind] + helper.offset() + late.OFFSET + 11}

run = paretogen.optimize(function, STUDY, out="r.db", budget=3, progress=False)
"""

CLOSURE = """
import logging, re, tempfile, threading
from concurrent.futures import ThreadPoolExecutor
import numpy, pandas
from pymoo.core.problem import Problem
from pymoo.problems import get_problem

class Own(Problem):
    def _evaluate(self, x, out):
        out["F"] = x + 5

def main():
    series = pandas.Series({"load": 1})
    frame = pandas.DataFrame({"gain": [0.5, 0.25], "name": ["p", "q"]})
    problem = get_problem("dtlz4", n_var=3, n_obj=2, alpha=100)
    own = Own(n_var=1)
    live = [numpy.random.default_rng(), numpy.random.rand, tempfile.TemporaryDirectory(), threading.Lock(), ThreadPoolExecutor(), logging.getLogger("a"), re.compile("a")]

    def function(x, n, kind):
        problem.calls = getattr(problem, "calls", 0) + len(live)
        a = series["load"] * frame.values[0, 0] + frame["gain"].sum() + own.evaluate(numpy.array([x]))[0]
        return {"a": a, "b": problem.evaluate(numpy.full(3, x))[0]}

    paretogen.optimize(function, STUDY, out="r.db", budget=2, progress=False)

main()
"""


class IdentityTest(Case):
    def write_modules(self):
        (self.folder / "helper.py").write_text("def offset():\n    return 0\n")
        (self.folder / "late.py").write_text("OFFSET = 0\n")

    def test_an_edit_of_any_part_is_refused_by_name(self):
        self.write_modules()
        self.script(SCRIPT)
        for old, new, part in [
            ("+ 11", "+ 12", "the function,"),
            ("x * by", "x + by", "the function bend"),
            ("ndigits=9", "ndigits=2", "the function bend"),
            ("by=3", "by=4", "the value of by"),
            ("SCALE = 1.0", "SCALE = 2.0", "the value of SCALE"),
            ('"q": 0.5', '"q": 0.6', "the value of GAINS"),
            ("gain=2", "gain=3", "the value of model"),
            ("model = Model(gain=2)", "model = Model(gain=2)\nmodel.gain = 3", "the value of model"),
            ("(1 - x)", "(2 - x)", "the function loss"),
        ]:
            with self.subTest(edit=new):
                said = self.script(SCRIPT.replace(old, new), status=1)
                self.assertIn(f"has changed, in {part}", said)
                self.assertIn('simulator="changed"', said)
        for name in ("helper.py", "late.py"):
            (self.folder / name).write_text((self.folder / name).read_text().replace("0", "1"))
            self.assertIn(name, self.script(SCRIPT, status=1))
            self.write_modules()
        self.assertEqual(self.statuses(), {"ok": 3})

    def test_the_rest_of_the_script_may_change(self):
        self.write_modules()
        self.script(SCRIPT)
        edited = SCRIPT.replace("budget=3", "budget=5").replace('"A docstring."', '"Another."\n    # a comment\n')
        self.script(f"def unused():\n    pass\n{edited}run.front()\n")
        self.assertEqual(self.statuses(), {"ok": 5})

    def test_a_librarys_object_counts_by_what_it_holds(self):
        needs("pandas", "pymoo")
        self.script(CLOSURE)
        script = CLOSURE.replace("budget=2", "budget=3")
        self.script(script)
        for old, new in [('"load": 1', '"load": 2'), ("0.25", "0.75"), ("alpha=100", "alpha=1"), ("x + 5", "x + 6")]:
            script = script.replace(old, new)
        said = self.script(script, status=1)
        for part in ("the value of series", "the value of frame", "the value of problem['alpha']", "the function _evaluate"):
            self.assertIn(part, said)
        self.assertEqual(self.statuses(), {"ok": 3})

    def test_a_count_does_not_hide_the_settings_beside_it(self):
        state = {"load": 1, "calls": 0, "log": [], "solver": [{"steps": 5, "calls": 0}]}

        def function(**design):
            state["calls"] += 1
            state["solver"][0]["calls"] += 1
            state["log"].append(design)
            return simulate(**design)

        for budget in (2, 4):
            self.optimize(function, budget=budget)
        state["log"].reverse()
        self.optimize(function, budget=5)
        state["load"] = 2
        state["solver"][0]["steps"] = 6
        with self.assertRaisesRegex(paretogen.ParetogenError, r"state\['load'\] and the value of state\['solver'\]\[0\]\['steps'\]"):
            self.optimize(function, budget=6)

    def test_the_users_word_decides(self):
        calls = []

        def shifted(offset, **design):
            calls.append(design)
            return {**simulate(**design), "a": design["x"] + offset}

        def run(offset, budget, **options):
            return self.optimize(functools.partial(shifted, offset=offset), budget=budget, **options)

        run(0, 4)
        run(0, 5)
        with self.assertRaisesRegex(paretogen.ParetogenError, "the value of offset"):
            run(1e-30, 6)
        run(1e-30, 6, simulator="same")
        for _ in range(2):
            with self.assertWarnsRegex(UserWarning, "earlier simulator"):
                front = run(10, 10, simulator="changed").front()
        self.assertGreaterEqual(min(row["a"] for row in front), 10)
        self.assertEqual((len(calls), self.statuses()), (10, {"superseded": 6, "ok": 4}))
        with self.assertRaisesRegex(paretogen.ParetogenError, '"same"'):
            run(10, 10, simulator="sam")

    def test_a_version_stands_in_for_the_function(self):
        def version(text):
            return {**STUDY, "evaluate": {"version": text}}

        self.optimize(simulate, version("1"), budget=2)
        self.optimize(lambda **design: simulate(**design), version("1"), budget=3)
        with self.assertRaisesRegex(paretogen.ParetogenError, "evaluate.version"):
            self.optimize(simulate, version("2"), budget=4)
        with paretogen.Run(self.out, {**version("2"), "budget": 5}) as run:
            with self.assertRaisesRegex(paretogen.ParetogenError, "evaluate.version"):
                run.ask()
            with self.assertWarnsRegex(UserWarning, "earlier simulator"):
                self.assertEqual(len(run.ask(9, simulator="changed")), 2)

    def test_a_run_of_another_simulator_is_refused(self):
        (self.folder / "sim.py").write_text('print(\'{"a": 1, "b": 2}\')\n')
        (self.folder / "r.yaml").write_text(json.dumps({**STUDY, "budget": 2, "evaluate": {"command": [sys.executable, "sim.py"]}}))
        subprocess.run([_bundled() or "paretogen", "run", "r.yaml"], cwd=self.folder, check=True, capture_output=True)
        for study in (STUDY, self.folder / "r.yaml"):
            with self.assertRaisesRegex(paretogen.ParetogenError, "has changed, in evaluate.command"):
                self.optimize(simulate, study, budget=4)
