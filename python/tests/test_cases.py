"""Cases, levels, the baseline, units and inputs."""

import contextlib
import io
import pickle
import random

from support import Case

import paretogen

STRUT = {
    "variables": [{"name": "width", "min": 1, "max": 4, "unit": "mm"}, {"name": "depth", "min": 1, "max": 4}],
    "cases": {"load": [1, 3], "wet": [False, True]},
    "fidelity": {"name": "mesh", "values": ["coarse", "fine"], "cost": [1, 5]},
    "objectives": [{"name": "price", "goal": "min", "over": "mean"}, {"name": "sag", "goal": "min", "unit": "mm"}],
    "constraints": [{"name": "stress", "max": 2}],
    "baseline": {"width": 4, "depth": 1.5},
    "budget": 40,
}
WORST = "load=3 wet=true"


def strut(width, depth, load=1, wet=False, mesh="fine"):
    assert type(load) is int and type(wet) is bool
    force, bias = load + 0.5 * wet, {"coarse": 0.8, "fine": 1}[mesh]
    return {"price": width + depth + force, "sag": bias * force / (width * depth), "stress": bias * force / width}


def truth(row):
    """The mean force is 2.25, and the worst 3.5."""
    width, depth = row["width"], row["depth"]
    return {"price": width + depth + 2.25, "sag": 3.5 / (width * depth), "stress": 3.5 / width}


class CasesTest(Case):
    def check(self, row, within=1e-12):
        self.assertFalse({"load", "wet", "mesh"} & set(row))
        for name, value in truth(row).items():
            self.assertAlmostEqual(row[name], value, delta=within, msg=row)

    def check_front(self, run):
        calls, front = run.history(), run.front()
        self.assertGreater(len(front), 1)
        for row in front:
            self.check(row)
            own = {call["case"] for call in calls if (call["width"], call["depth"], call["mesh"]) == (row["width"], row["depth"], "fine")}
            self.assertEqual((len(own), row["sag_case"], row["price_case"]), (4, WORST, None))
        return front

    def test_results_are_designs_and_the_history_is_calls(self):
        with contextlib.redirect_stderr(io.StringIO()) as bar:
            run = paretogen.optimize(strut, STRUT, out=self.out)
        self.addCleanup(run.close)
        calls = run.history()
        spent = sum({"coarse": 0.2, "fine": 1}[call["mesh"]] for call in calls)
        self.assertTrue(39 < spent < 40.001 and len(calls) > 40)
        self.assertIn(f"{spent:.1f}/40 spent on {len(calls)} evaluations", bar.getvalue())
        self.assertEqual([call["baseline"] for call in calls[:5]], [True] * 4 + [None])
        self.assertIn(f"{len(calls)} calls", pickle.loads(pickle.dumps(calls))._repr_html_())
        front = self.check_front(run)
        self.assertEqual(front.units, {"width": "mm", "sag": "mm"})
        self.assertRegex(run._repr_html_(), r"<img.*<th>sag \(mm\)</th>")

        today = truth(STRUT["baseline"])
        answer = run.query(best="price", no_worse_than="baseline")
        self.assertLess(truth(answer)["sag"], today["sag"] + 0.01)
        self.assertGreater(answer["price_gain"], 0.3)
        coarse = next(call for call in calls if call["mesh"] == "coarse" and call["feasible"])
        for row in (answer, run.predict(coarse), run.predict(front[0]), *run.densify(3)):
            self.check(row, 0.08)
            self.assertAlmostEqual(row["sag_gain"], today["sag"] - row["sag"])
        self.assertLessEqual(run.query(best="price", no_worse_than=front[1])["sag"], front[1]["sag"])

        cases = run.by_case(front[0])
        self.assertEqual([(row["case"], row["governs"]) for row in cases if row["governs"]], [(WORST, "sag, stress")])
        for row in cases:
            self.assertEqual((row["source"], row["sag"]), ("evaluated", strut(row["width"], row["depth"], row["load"], row["wet"])["sag"]))
        self.assertEqual(run.predict(cases[0]), run.predict(front[0]))
        self.assertEqual(set(run.explain().importance["sag"]), {"width", "depth"})

        run.fit(self.folder / "r.model").close()
        with paretogen.Model(self.folder / "r.model") as model:
            self.assertEqual(model.query(best="price", no_worse_than="baseline"), answer)
            self.assertEqual(model.by_case(answer), run.by_case(answer))
            self.assertEqual(set(model.design({"price": 7, "sag": 0.6})), {"width", "depth"})
        for wrong in (lambda: run.predict({**answer, "load": 1}), lambda: run.query(best="sag", given={"load": 1}), lambda: run.front({"mesh": "coarse"})):
            self.assertRaisesRegex(paretogen.ParetogenError, "no part of a design", wrong)

    def test_a_noisy_front_names_the_case_of_its_curve(self):
        noise = random.Random(1)

        def function(width, depth, load):
            return {"price": width * depth + noise.gauss(0, 0.01), "sag": load / (width * depth) + noise.gauss(0, 0.01), "stress": 0, "shape": [load, width]}

        study = {key: value for key, value in STRUT.items() if key != "fidelity"} | {"cases": {"load": [1, 3]}, "outputs": ["shape"], "noisy": True}
        study["objectives"] = [{"name": name, "goal": "min"} for name in ("price", "sag")]
        run = self.optimize(function, study, budget=40)
        for row in run.front():
            self.assertEqual((row["shape_case"], row["sag_case"]), (f"load={row['shape'][0]:g}", "load=3"))
        self.assertEqual(run.predict(run.front()[0])["source"], "evaluated")

    def test_ask_and_tell_give_the_search_of_optimize(self):
        study = {**STRUT, "budget": 24}
        with paretogen.Run(self.folder / "told.db", study) as run:
            while trials := run.ask():
                run.tell(trials[0], strut(**trials[0].design))
            self.assertEqual(run.history(), self.optimize(strut, study).history())

    def test_added_calls_are_free_and_complete_a_design(self):
        study = {**STRUT, "conditions": [{"name": "span", "min": 1, "max": 2}], "budget": 8}
        del study["baseline"]
        design = {"width": 2, "depth": 2, "span": 1.5}
        with paretogen.Run(self.out, study) as run:
            first = run.ask(2, given={"span": 1.25})
            self.assertEqual([trial.design["span"] for trial in first], [1.25] * 2)
            self.assertRaisesRegex(paretogen.ParetogenError, "load, wet, mesh; .* one call", run.add, design, strut(2, 2))
            for mesh in ("coarse", "fine"):
                for case in ({"load": load, "wet": wet, "mesh": mesh} for load in (1, 3) for wet in (False, True)):
                    run.add(design | case, strut(2, 2, **case))
                if mesh == "coarse":
                    self.assertWarnsRegex(UserWarning, "no front yet", lambda: self.assertEqual(run.front(), []))
            (row,) = run.front()
            self.check(row)
            self.assertRaisesRegex(paretogen.ParetogenError, "has no baseline", run.query, best="sag", given={"span": 1}, no_worse_than="baseline")
            while trials := first or run.ask(3):
                first = []
                for trial in trials:
                    run.tell(trial, strut(**{name: value for name, value in trial.design.items() if name != "span"}))
            costs = [call["call_cost"] for call in run.history()]
        self.assertEqual(costs[2:10], [0] * 8)
        self.assertTrue(7 < sum(costs) < 8.001, costs)

    def test_a_run_resumes_and_gains_cases_and_levels(self):
        plain = {key: value for key, value in STRUT.items() if key not in ("cases", "fidelity")} | {"cases": {"load": [1, 3]}}
        self.assertRaisesRegex(paretogen.ParetogenError, "cannot complete one design", self.optimize, strut, plain, budget=1)
        before = self.optimize(strut, plain, budget=12).history()
        cases = [{"name": WORST if load + wet == 4 else f"{load}/{wet}", "load": load, "wet": wet} for load in (1, 3) for wet in (False, True)]
        study = {**STRUT, "cases": [*cases, {"was": {"wet": False}}], "fidelity": {**STRUT["fidelity"], "was": "fine"}}
        self.optimize(strut, study, callback=lambda call: call["id"] >= 20)
        run = self.optimize(strut, study)
        calls = run.history()
        self.assertEqual([(call["sag"], call["wet"], call["mesh"]) for call in calls[:12]], [(call["sag"], False, "fine") for call in before])
        self.assertEqual(len({(call["width"], call["depth"], call["case"], call["mesh"]) for call in calls}), len(calls))
        self.check_front(run)

    def test_a_function_gets_the_inputs_that_it_takes(self):
        study = {
            "variables": [{"name": "x", "min": 0, "max": 1}, {"name": "coat", "choices": [None, "zinc"]}],
            "cases": {"load": range(1, 3)},
            "data": {"times": [1, 2]},
            "inputs": {"half": "x / 2", "steps": "times * half * load"},
            "objectives": [{"name": "a", "goal": "min"}],
            "baseline": {"x": 1, "coat": None},
            "budget": 6,
        }

        def function(x, coat, load, steps):
            return {"a": steps[1]}

        calls = self.optimize(function, study).history()
        self.assertEqual([call["a"] for call in calls], [call["x"] * call["load"] for call in calls])
        self.assertEqual((len(calls), calls[0]["coat"], calls[0]["baseline"]), (6, None, True))
        study["inputs"]["half"] = "x / 3"
        self.assertRaisesRegex(paretogen.ParetogenError, "the input half", self.optimize, function, study, budget=8)
