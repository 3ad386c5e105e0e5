"""Variables, outputs and data that are arrays."""

from support import Case, needs

needs("numpy")

import numpy as np

import paretogen

TIMES = np.linspace(0, 2, 40)


def decay(p):
    assert p.dtype == float
    return {"flow": p[0] * np.exp(-p[1] * TIMES), "notes": [1, 2]}


CALIBRATION = {
    "variables": [{"name": "p", "size": 2, "min": np.array([1, 0.1]), "max": np.array([5, 3])}],
    "data": {"seen": decay(np.array([2, 1.5]))["flow"]},
    "outputs": ["flow", {"name": "miss", "formula": "flow - seen"}],
    "objectives": [{"name": "misfit", "goal": "min", "formula": "sqrt(mean(miss^2))"}],
    "budget": 30,
}


class ArraysTest(Case):
    def test_a_calibration_finds_the_truth_and_predicts_its_curve(self):
        run = self.optimize(decay, CALIBRATION)
        for row in run.history():
            np.testing.assert_array_equal(row["flow"], decay(row["p"])["flow"])
            np.testing.assert_array_equal(row["miss"], row["flow"] - CALIBRATION["data"]["seen"])
            self.assertEqual(row["notes"], [1, 2])
        best = run.query(best="misfit")
        np.testing.assert_allclose(best["p"], [2, 1.5], rtol=0.03)
        self.assertEqual((best["flow"].shape, best["flow_sd"].shape), ((40,), (40,)))

        design = {"p": np.array([3, 1.0])}
        guess = run.predict(design)
        np.testing.assert_allclose(guess["flow"], decay(design["p"])["flow"], atol=0.05)
        self.assertTrue(((0 < guess["flow_sd"]) & (guess["flow_sd"] < 0.05)).all())
        with run.fit(self.folder / "r.model") as model:
            for same in (model.predict({**best, **design}), run.predict({"p[0]": 3, "p[1]": 1})):
                np.testing.assert_equal(same, guess)
        with self.assertRaisesRegex(paretogen.ParetogenError, "p has the size 2"):
            run.predict({"p": [1, 2, 3]})

    def test_predicted_curves_lie_in_their_bands(self):
        """Two deviations should hold 95% of the values, also far from the optimum that the run has crowded around."""
        errors = []
        for seed in (1, 2, 3):
            run = self.optimize(decay, {**CALIBRATION, "seed": seed}, out=self.folder / f"{seed}.db")
            for p in np.random.default_rng(seed).uniform([1, 0.1], [5, 3], (40, 2)):
                guess = run.predict({"p": p})
                errors.append(abs(guess["flow"] - decay(p)["flow"]) / guess["flow_sd"])
        self.assertGreater(np.mean(np.less(errors, 2)), 0.85)
        self.assertGreater(np.median(errors), 0.1)  # it is 0.67 for a band that is just wide enough

    def test_a_data_frame_has_a_column_for_each_element(self):
        needs("pandas")
        run = self.optimize(decay, CALIBRATION, budget=8)
        frame = run.to_pandas()
        np.testing.assert_array_equal(frame[["p[0]", "p[1]"]], [row["p"] for row in run.history()])
        np.testing.assert_array_equal(run.predict(frame.iloc[3])["flow"], frame["flow"][3])

    def test_a_wrong_array_is_a_failure_that_names_it(self):
        with paretogen.Run(self.out, CALIBRATION) as run:
            first, second, third = run.ask(3)
            run.tell(first, {"flow": list(decay(first.design["p"])["flow"])})
            run.tell(second, {"flow": np.where(TIMES > 1, np.nan, 1)})
            with self.assertRaisesRegex(paretogen.ParetogenError, "3.*40|40.*3"):
                run.tell(third, {"flow": np.ones(3)})
            run.add({"p": (2, 2)}, decay(np.array([2.0, 2])))
            rows = run.history()
        self.assertEqual([row["status"] for row in rows], ["ok", "failed", "ok"])
        self.assertRegex(rows[1]["error"], '"flow".* 20')
        self.assertEqual(rows[2]["p"].dtype, float)

    def test_arrays_of_integers_and_of_choices(self):
        variables = [
            {"name": "n", "size": 3, "type": "int", "min": 0, "max": 5},
            {"name": "on", "size": 2, "choices": [True, False]},
            {"name": "gap", "size": 1, "min": 0, "max": 1, "when": "n[0] > 2"},
        ]

        def function(n, on, gap):
            assert n.dtype.kind == "i" and all(type(flag) is bool for flag in on) and (gap is None) == (n[0] <= 2)
            return {"a": n.sum() + sum(on)}

        run = self.optimize(function, {"variables": variables, "objectives": [{"name": "a", "goal": "min"}], "budget": 10})
        for row in run.history():
            self.assertEqual(function(row["n"], row["on"], row["gap"])["a"], row["a"])
            self.assertEqual(run.predict(row)["on"], row["on"])

    def test_a_pymoo_problem(self):
        needs("pymoo")
        from pymoo.problems import get_problem

        problem = get_problem("bnh")
        study = {
            "variables": [{"name": "x", "size": problem.n_var, "min": problem.xl, "max": problem.xu}],
            "outputs": ["F", "G"],
            "objectives": [{"name": f"f{i}", "goal": "min", "formula": f"F[{i}]"} for i in range(problem.n_obj)],
            "constraints": [{"name": f"g{i}", "max": 0, "formula": f"G[{i}]"} for i in range(problem.n_ieq_constr)],
        }
        front = self.optimize(lambda x: problem.evaluate(x, return_as_dictionary=True), study, budget=50).front()
        found, truth = np.array([row["F"] for row in front]), problem.pareto_front()
        behind = np.maximum(found[None] - truth[:, None], 0) / np.ptp(truth, axis=0)
        self.assertLess(np.linalg.norm(behind, axis=2).min(1).mean(), 0.012)
