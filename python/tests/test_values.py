"""What goes to and from a function keeps its type and its meaning."""

import enum
import importlib.util
import math

from support import STUDY, Case, needs, simulate

import paretogen

OBJECTIVES = STUDY["objectives"]
X = {"name": "x", "min": 0, "max": 1}
CONDITIONAL = {"variables": [X, {"name": "c", "choices": ["p", "q"]}, {"name": "y", "min": 0, "max": 1, "when": 'c == "q"'}], "objectives": OBJECTIVES, "budget": 14}


class Alloy(enum.Enum):
    TIN = 1
    LEAD = 2


class ValuesTest(Case):
    def test_choices_are_the_callers_objects(self):
        choices = {"flag": [True, False], "norm": [None, "l2"], "size": [16, 32, 0.5], "alloy": list(Alloy), "shape": [(8,), (8, 8)]}
        study = {"variables": [X] + [{"name": name, "choices": listed} for name, listed in choices.items()], "objectives": OBJECTIVES, "budget": 16}
        given = []

        def function(x, **design):
            given.append(design)
            return {"a": x, "b": 1 - x + design["flag"]}

        def check(rows, names=tuple(choices)):
            self.assertTrue(rows)
            for row in rows:
                for name in names:
                    self.assertIn(repr(row[name]), map(repr, choices[name]))

        run = self.optimize(function, study)
        check(given + run.history() + run.front() + [run.query(best="b"), *run.densify(2)])
        self.assertEqual([row["flag"] for row in run.history()], [design["flag"] for design in given])
        self.assertIs(run.query(best="b")["flag"], False)
        with self.assertRaises(paretogen.UnmetError) as caught:
            run.query(best="a", at_most={"b": -1})
        check([caught.exception.closest])
        design = {"x": 0.5, "flag": True, "norm": None, "size": 16.0, "alloy": Alloy.LEAD, "shape": (8, 8)}
        self.assertEqual({name: run.predict(design)[name] for name in design}, design)
        with paretogen.Run(self.out) as reopened:
            check(reopened.history(), ["flag", "norm", "size"])
        with paretogen.Run(self.out, {**study, "budget": 20}) as by_hand:
            trials = by_hand.ask(4)
            check([trial.design for trial in trials])
            by_hand.tell(trials[0], function(**trials[0].design))
            self.assertEqual(by_hand.history()[-1]["shape"], trials[0].design["shape"])

    def test_a_choice_may_be_infinite_or_nan(self):
        study = {"variables": [X, {"name": "clip", "choices": [1.0, math.inf, math.nan]}], "objectives": OBJECTIVES, "budget": 9}
        run = self.optimize(lambda x, clip: {"a": x, "b": 1 - x + math.isnan(clip)}, study)
        self.assertEqual({repr(row["clip"]) for row in run.history()}, {"1.0", "inf", "nan"})
        for text in ("inf", "nan"):
            self.assertEqual(repr(run.predict({"x": 0.5, "clip": float(text)})["clip"]), text)

    def test_an_absent_variable_is_none_or_its_default(self):
        def needs(x, c, y):
            assert (y is None) == (c == "p")
            return {"a": x, "b": 1 - x + (y or 0)}

        def defaults(x, c, y=0.25):
            return {"a": x, "b": 1 - x + y}

        for function in (needs, defaults):
            run = self.optimize(function, CONDITIONAL, self.out.with_name(function.__name__))
            self.assertEqual({(row["status"], row["c"]) for row in run.history()}, {("ok", "p"), ("ok", "q")})
        row = next(row for row in run.history() if row["c"] == "p")
        rows = [row, {**row, "y": math.nan}]
        if importlib.util.find_spec("pandas"):
            rows += [frame.iloc[row["id"] - 1] for frame in (run.to_pandas(), run.to_pandas().convert_dtypes())]
        for design in rows:
            self.assertAlmostEqual(run.predict(design)["b"], row["b"], delta=0.01)
        with self.assertRaisesRegex(paretogen.ParetogenError, "no value for x"):
            run.predict({**row, "x": math.nan})
        with self.assertRaisesRegex(paretogen.ParetogenError, '"xx" is not a variable'):
            run.predict({**row, "xx": 1})
        with self.assertRaisesRegex(paretogen.ParetogenError, "finite"):
            run.query(best="a", at_most={"b": math.nan})

    def test_an_odd_output_costs_no_result(self):
        needs("numpy")
        import numpy

        loop = []
        loop.append(loop)
        odd = {"counts": [{numpy.int64(1): 2, (1, 2): 3}], "long": numpy.ones(2, numpy.longdouble), "wave": numpy.clongdouble(1j), "loop": loop, (0, 1): 4}
        (row,) = self.optimize(lambda **design: {"a": numpy.longdouble(0.5), "b": 1, **odd}, budget=1).history()
        self.assertEqual((row["status"], row["a"], list(row["long"]), row["(0, 1)"]), ("ok", 0.5, [1, 1], 4))
        self.assertEqual(row["counts"], [{"1": 2, "(1, 2)": 3}])

    def test_any_name_will_do(self):
        study = {"variables": [{**X, "name": "𝜎"}, {**X, "name": "µ"}], "objectives": [{"name": "𝜀", "goal": "min"}], "budget": 3}
        run = self.optimize(eval("lambda 𝜎, µ: {'𝜀': 𝜎 + µ}"), study)
        self.assertEqual([row["𝜀"] for row in run.history()], [row["𝜎"] + row["µ"] for row in run.history()])

    def test_a_mistaken_tell_stores_nothing(self):
        with paretogen.Run(self.out, STUDY) as run:
            trial, other = run.ask(2)
            for outputs, message in [({"A": 1, "b": 2}, 'lacks "a"; it gave "A"'), ({"a": "1,5", "b": 2}, "not a finite number"), ({"a": None, "b": 2}, "null")]:
                with self.assertRaisesRegex(paretogen.ParetogenError, message):
                    run.tell(trial, outputs)
            other.design["X"] = 0.5
            with self.assertRaisesRegex(paretogen.ParetogenError, '"X" is not a variable'):
                run.tell(other, {"a": 1, "b": 2})
            self.assertEqual(run.history(), [])
            run.tell(other.id, {"a": math.nan, "b": 2})
            self.assertEqual(run.history()[0]["status"], "failed")

    def test_a_series_serves_as_a_dict(self):
        needs("pandas")
        run = self.optimize(simulate, budget=12)
        row = run.to_pandas().iloc[0]
        values = row[["a", "b"]]
        self.assertEqual(run.query(near=values, at_most=values + 1), run.query(near=dict(values), at_most=dict(values + 1)))
        with paretogen.Run(None, STUDY) as other:
            other.add(row[["x", "n", "kind"]], values)
            self.assertEqual(other.history()[0]["b"], row["b"])

    def test_a_wrong_argument_is_named(self):
        with self.assertRaisesRegex(paretogen.ParetogenError, "budget.* 0 allows no evaluation"):
            self.optimize(simulate, budget=0)
        run = self.optimize(simulate, budget=2)
        with self.assertRaisesRegex(paretogen.ParetogenError, "near .* cannot be a list"):
            run.query(near=[1, 2])
        row = run.history()[0]
        with self.assertRaisesRegex(paretogen.ParetogenError, 'nothing was stored: "a" is an output'):
            run.add(row, row)

    def test_what_was_made_is_stored_and_can_be_corrected(self):
        with paretogen.Run(self.out, STUDY) as run:

            def rows():
                return [(row["x"], row["a"], row["status"]) for row in run.history()]

            (trial,) = run.ask()
            trial.design["x"] = 0.125
            run.tell(trial, simulate(**trial.design))
            with self.assertRaisesRegex(paretogen.ParetogenError, "replace=True"):
                run.tell(trial, {"a": 7, "b": 1})
            run.tell(trial, {"a": 7, "b": 1}, replace=True)
            self.assertEqual(rows(), [(0.125, 0.125, "replaced"), (0.125, 7, "ok")])
            run.retract(trial)
            self.assertEqual((rows()[-1][2], run.front()), ("retracted", []))
            run.retract(trial.id, undo=True)
            self.assertEqual(rows()[-1], (0.125, 7, "ok"))
