"""The sampler learns in every kind of study that Optuna allows. Each optimum is known, and random trials would seldom come as near."""

import math
import pickle
import statistics
import warnings

from support import Case, needs

needs("optuna")

import optuna
from optuna.distributions import FloatDistribution
from optuna.trial import TrialState

import paretogen
from paretogen.optuna import Sampler, to_run

optuna.logging.set_verbosity(optuna.logging.ERROR)


def searched(objective, trials, sampler=None, n_jobs=1, **options):
    study = optuna.create_study(sampler=sampler or Sampler(seed=1), **options)
    study.optimize(objective, trials, n_jobs=n_jobs, catch=ZeroDivisionError)
    return study


def bowl(trial):
    return sum((trial.suggest_float(name, 0, 1) - best) ** 2 for name, best in {"x": 0.3, "y": 0.7, "z": 0.2}.items())


def network(trial):
    loss = 0.1 * abs(trial.suggest_int("layers", 1, 3) - 2)
    for i in range(trial.params["layers"]):
        loss += (trial.suggest_float(f"width {i}", 0, 1) - 0.3) ** 2
    if trial.suggest_categorical("solver", ["adam", "sgd", None]) == "sgd":
        return loss + (trial.suggest_float("momentum", 0, 1) - 0.8) ** 2
    return loss + 0.2


class SamplerTest(Case):
    def test_every_kind_of_parameter_is_learned(self):
        def objective(trial):
            rate = trial.suggest_float("rate", 1e-6, 1, log=True)
            gap = trial.suggest_float("gap", 0.1, 2.1, step=0.1)
            count = trial.suggest_int("count", 3, 33, step=3)
            size = trial.suggest_int("size", 1, 1000, log=True)
            kind = trial.suggest_categorical("kind", [1, "1", None, 2.5])
            trial.suggest_int("seed", 0, 2**63)
            trial.suggest_float("fixed", 2, 2)
            return -((math.log10(rate) + 4) ** 2) / 9 - (gap - 0.7) ** 2 - (count - 12) ** 2 / 200 - math.log10(size / 30) ** 2 / 2 - (kind != "1")

        study = searched(objective, 60, direction="maximize")
        self.assertGreater(study.best_value, -0.01)
        self.assertEqual([study.best_params[name] for name in ("gap", "count", "kind")], [0.7, 12, "1"])
        for trial in study.trials:
            for name, distribution in trial.distributions.items():
                self.assertTrue(distribution._contains(distribution.to_internal_repr(trial.params[name])), name)

    def test_a_seed_repeats_a_study(self):
        first, again, other = ([t.params for t in searched(bowl, 16, Sampler(seed=seed)).trials] for seed in (1, 1, 2))
        self.assertEqual(first, again)
        self.assertNotEqual(first[-1], other[-1])

    def test_parameters_that_only_some_trials_have(self):
        study = searched(network, 60)
        self.assertLess(study.best_value, 0.003)
        with to_run(study) as run:
            for row in [run.query(best="value"), run.predict({"layers": 1, "width 0": 0.5, "solver": None})]:
                self.assertEqual(row["momentum"] is None, row["solver"] != "sgd")
                self.assertEqual([row[f"width {i}"] is None for i in range(3)], [i >= row["layers"] for i in range(3)])

    def test_a_parameter_whose_presence_no_rule_tells(self):
        def objective(trial):
            x = trial.suggest_float("x", 0, 1)
            return (x - 0.7) ** 2 + ((trial.suggest_float("y", 0, 1) - 0.2) ** 2 if x > 0.4 else 0.1)

        study = searched(objective, 40)
        self.assertLess(study.best_value, 3e-4)
        with self.assertWarnsRegex(UserWarning, "which trials have y"), to_run(study) as run:
            self.assertEqual(len(run.history()), 40)

    def test_a_range_that_is_edited(self):
        def within(low, high):
            return lambda trial: bowl(trial) + (trial.suggest_float("w", low, high) - 2.3) ** 2

        study = searched(within(0, 1), 15)
        for low, high in [(2, 3), (2.25, 2.5)]:
            study.optimize(within(low, high), 20)
            values = [trial.params["w"] for trial in study.trials[-20:]]
            self.assertTrue(low <= min(values) and max(values) <= high)
        self.assertLess(study.best_value, 1e-3)

    def test_parameters_that_are_held_for_a_while(self):
        def objective(trial):
            return network(trial) + (trial.suggest_float("x", 0, 1) - trial.suggest_float("y", 0, 1)) ** 2 + (trial.params["y"] - 0.2) ** 2

        sampler = Sampler(seed=1)
        study = searched(objective, 20, sampler)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", optuna.exceptions.ExperimentalWarning)
            study.sampler = optuna.samplers.PartialFixedSampler({"y": 0.9, "layers": 1, "solver": "adam"}, sampler)
        study.optimize(objective, 25)
        self.assertLess(min(trial.value for trial in study.trials[20:]), 0.1 + 0.2 + 0.49 + 0.003)
        study.sampler = sampler
        study.optimize(objective, 40)
        self.assertLess(study.best_value, 0.25)

    def test_a_range_that_depends_on_another_parameter(self):
        def objective(trial):
            x = trial.suggest_float("x", 0.1, 1)
            return (x - 0.6) ** 2 + (trial.suggest_float("y", 0, x) - 0.4) ** 2

        study = searched(objective, 50)
        self.assertTrue(all(trial.params["y"] <= trial.params["x"] for trial in study.trials))
        self.assertLess(study.best_value, 3e-4)

    def test_directions_and_constraints(self):
        def objective(trial):
            x, y = trial.suggest_float("x", 0, 1), trial.suggest_float("y", 0, 1)
            trial.set_user_attr("slack", 1 - x**2 - y**2)
            return x, -y

        sampler = Sampler(seed=1, constraints_func=lambda trial: [trial.user_attrs["slack"], -math.inf])
        study = searched(objective, 50, sampler, directions=["minimize", "maximize"])
        radii = [math.hypot(*trial.values) for trial in study.best_trials]
        self.assertGreater(len(radii), 15)
        self.assertGreaterEqual(min(radii), 1)
        self.assertLess(statistics.median(radii), 1.01)

        with to_run(study, self.out) as run:
            self.assertEqual({row["id"] - 1 for row in run.front()}, {trial.number for trial in study.best_trials})
            self.assertEqual([row["slack"] for row in run.history()], [trial.user_attrs["slack"] for trial in study.trials])
            self.assertAlmostEqual(run.query(best="values_1", at_most={"values_0": 0.6})["y"], 0.8, delta=0.02)

    def test_failed_and_pruned_trials_are_avoided(self):
        for error in (ZeroDivisionError, optuna.TrialPruned, math.inf, math.nan):

            def objective(trial, error=error):
                if trial.suggest_float("x", 0, 1) > 0.5:
                    if isinstance(error, float):
                        return error
                    raise error
                return bowl(trial)

            with self.subTest(error=error):
                study = searched(objective, 40)
                self.assertLess(study.best_value, 1e-3)
                self.assertLess(sum(trial.params["x"] > 0.5 for trial in study.trials[20:]), 5)

    def test_a_run_has_the_trials_that_were_pruned_before_their_last_parameter(self):
        def objective(trial):
            solver = trial.suggest_categorical("solver", ["adam", "sgd"])
            if trial.suggest_float("x", 0, 1) > 0.5:
                raise optuna.TrialPruned
            momentum = trial.suggest_float("momentum", 0, 1) if solver == "sgd" else 0
            return (trial.suggest_float("y", 0, 1) - 0.5) ** 2 - trial.params["x"] + 0.1 * momentum

        study = searched(objective, 30)
        with self.assertWarnsRegex(UserWarning, "random values for the rest"), to_run(study) as run:
            rows = run.history()
            self.assertLess(run.query(best="value")["x"], 0.55)
        self.assertEqual([(row["x"], row["status"] == "failed") for row in rows], [(trial.params["x"], trial.value is None) for trial in study.trials])
        self.assertEqual([row["momentum"] is None for row in rows], [trial.params["solver"] == "adam" for trial in study.trials])

    def test_an_infinite_attribute_is_kept_and_breaks_a_limit_on_it(self):
        def objective(trial):
            x = trial.suggest_float("x", 0, 1)
            trial.set_user_attr("price", 10 * x if x < 0.6 else math.inf)
            return -x

        study = searched(objective, 10)
        with to_run(study) as run:
            self.assertEqual([float(row["price"]) for row in run.history()], [trial.user_attrs["price"] for trial in study.trials])
            self.assertLess(run.query(best="value", at_most={"price": 9})["x"], 0.6)

    def test_a_limit_on_an_attribute_that_some_trials_lack_warns(self):
        def objective(trial):
            x = trial.suggest_float("x", 0, 1)
            if x < 0.6:
                trial.set_user_attr("price", 10 * x)
            return -x

        with to_run(searched(objective, 10)) as run, self.assertWarnsRegex(UserWarning, "no number for price"):
            run.query(best="value", at_most={"price": 9})

    def test_hyperband_hides_no_trial(self):
        def objective(trial):
            for step in range(9):
                trial.report(bowl(trial) + 1 / (step + 1), step)
                if trial.should_prune():
                    raise optuna.TrialPruned
            return bowl(trial)

        study = searched(objective, 40, pruner=optuna.pruners.HyperbandPruner(1, 9), study_name="brackets")
        self.assertIn(TrialState.PRUNED, [trial.state for trial in study.trials])
        self.assertLess(study.best_value, 3e-3)

    def test_enqueued_and_added_trials_teach(self):
        study = optuna.create_study(sampler=Sampler(seed=1))
        study.add_trials(searched(bowl, 30, optuna.samplers.RandomSampler(1)).trials)
        study.add_trial(optuna.create_trial(state=TrialState.FAIL))
        study.add_trial(optuna.create_trial(params={"x": 0.5}, distributions={"x": FloatDistribution(0, 1)}, state=TrialState.PRUNED))
        study.enqueue_trial({"x": 0.9, "y": 0.9, "z": 0.9})
        study.enqueue_trial({"x": 1.5})
        with self.assertWarnsRegex(UserWarning, "out of range"):
            study.optimize(bowl, 7)
        self.assertEqual([trial.params["x"] for trial in study.trials[32:34]], [0.9, 1.5])
        self.assertLess(study.best_value, 1e-3)
        with self.assertWarnsRegex(UserWarning, "1 of the 39 trials are left out"):
            to_run(study).close()

    def test_trials_at_a_time(self):
        study = searched(bowl, 48, n_jobs=4)
        self.assertLess(study.best_value, 3e-3)
        batch = [study.ask() for _ in range(6)]
        self.assertEqual(len({bowl(trial) for trial in batch}), 6)

    def test_a_running_trial_of_another_process_is_not_repeated(self):
        storage = f"sqlite:///{self.folder / 'optuna.db'}"
        searched(bowl, 15, storage=storage, study_name="shared")
        first, second = (optuna.load_study(study_name="shared", storage=storage, sampler=Sampler(seed=1)) for _ in range(2))
        self.assertNotEqual(bowl(first.ask()), bowl(second.ask()))

    def test_a_study_goes_on_when_it_is_loaded_or_unpickled(self):
        storage = f"sqlite:///{self.folder / 'optuna.db'}"
        searched(bowl, 14, storage=storage, study_name="bowl")
        loaded = optuna.load_study(study_name="bowl", storage=storage, sampler=Sampler(seed=1))
        for study in (loaded, pickle.loads(pickle.dumps(searched(bowl, 14)))):
            study.optimize(bowl, 8)
            self.assertLess(study.best_value, 1e-3)

    def test_one_sampler_serves_several_studies(self):
        sampler = Sampler(seed=1)
        searched(bowl, 15, sampler, study_name="same")
        self.assertGreater(searched(bowl, 20, sampler, study_name="same", direction="maximize").best_value, 1.5)

    def test_a_finite_space_is_tried_whole_and_then_again(self):
        study = searched(lambda trial: trial.suggest_int("n", 1, 4) * trial.suggest_categorical("sign", [-1, 1]), 14)
        self.assertEqual(len({trial.value for trial in study.trials[:9]}), 8)

    def test_to_run_keeps_objects_and_overwrites_only_on_request(self):
        study = searched(lambda trial: trial.suggest_categorical("value", [True, False]) + trial.suggest_float("id", 0, 1), 6)
        to_run(study, self.out).close()
        with self.assertRaisesRegex(paretogen.ParetogenError, "replace=True"):
            to_run(study, self.out)
        to_run(study, self.out, replace=True).close()
        with paretogen.Run(self.out) as run:
            self.assertEqual([(row["value"], row["value_"]) for row in run.history()], [(trial.params["value"], trial.value) for trial in study.trials])
        self.out.write_text("notes")
        with self.assertRaisesRegex(paretogen.ParetogenError, "not a paretogen run file"):
            to_run(study, self.out, replace=True)
        self.assertEqual(self.out.read_text(), "notes")
        with self.assertRaisesRegex(paretogen.ParetogenError, "no finished trial"):
            to_run(optuna.create_study())
