"""A run searches, answers, and is interrupted."""

import importlib.util
import math
import os
import signal
import threading
import time
from unittest import mock

from support import STUDY, Case, simulate

import paretogen


class RunTest(Case):
    def test_answers_are_true(self):
        run = self.optimize(simulate)
        self.assertEqual(len(run.history()), 30)
        for row in run.front():
            self.assertEqual(row["b"], simulate(float(row["x"]), row["n"], row["kind"])["b"])
        answer = run.query(best="a", at_most={"b": 0.25})
        self.assertEqual((answer["n"], answer["kind"]), (2, "p"))
        self.assertAlmostEqual(answer["x"], 0.5, delta=0.05)
        self.assertAlmostEqual(run.predict({"x": 0.3, "n": 2, "kind": "p"})["b"], 0.49, delta=0.02)
        self.assertEqual(len(run.densify(3)), 3)
        with self.assertRaises(paretogen.UnmetError) as caught:
            run.query(best="a", at_most={"b": -1})
        self.assertLess(caught.exception.closest["b"], 0.05)
        for wrong, message in [({"best": "c"}, "not an objective"), ({"best": 3}, "best has the wrong type")]:
            with self.assertRaisesRegex(paretogen.ParetogenError, message):
                run.query(**wrong)
        if importlib.util.find_spec("pandas"):
            self.assertEqual(list(run.to_pandas()["id"]), list(range(1, 31)))

    def test_exceptions_are_recorded(self):
        def fragile(x, n, kind):
            return {"a": 1 / (n != 4), "b": math.nan if x > 0.9 else x}

        rows = self.optimize(fragile).history()
        self.assertEqual([row["status"] == "failed" for row in rows], [row["n"] == 4 or row["x"] > 0.9 for row in rows])
        self.assertIn("ZeroDivisionError: division by zero", [row["error"] for row in rows])
        with self.assertRaisesRegex(paretogen.ParetogenError, "unexpected keyword argument"):
            self.optimize(lambda y: {}, out=self.out.with_name("other.db"))
        with self.assertRaisesRegex(paretogen.ParetogenError, '^study: objective "a": goal'):
            self.optimize(simulate, {**STUDY, "objectives": [{"name": "a"}]})

    def test_ctrl_c_loses_nothing(self):
        # A job that a shell starts in the background ignores the signal.
        self.addCleanup(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, signal.default_int_handler))
        for workers in (1, 3):
            done, study = [], {**STUDY, "evaluate": {"workers": workers}}

            def interrupted(done=done, **design):
                if len(done) >= 17 and None not in done:
                    done.append(None)
                    signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
                time.sleep(0.01)
                done.append(design)
                return simulate(**design)

            with self.subTest(workers=workers):
                out = self.out.with_name(f"{workers}.db")
                with self.assertRaises(KeyboardInterrupt):
                    self.optimize(interrupted, study, out)
                with paretogen.Run(out) as run:
                    self.assertEqual(len(run.history()), len([design for design in done if design]))
                resumed, whole = self.optimize(interrupted, study, out), self.optimize(simulate, study, out.with_suffix(".whole"))
                self.assertEqual(len([design for design in done if design]), 30)
                self.assertEqual([row["x"] for row in resumed.history()], [row["x"] for row in whole.history()])

    def test_ask_and_tell(self):
        with paretogen.Run(self.out, {**STUDY, "budget": 5}) as run:
            trials = run.ask(2) + run.ask(2)
            self.assertEqual([trial.id for trial in trials], [1, 2, 3, 4])
            run.tell(trials[1], simulate(**trials[1].design))
            run.tell(3, ValueError("spilt"))
            with self.assertRaisesRegex(paretogen.ParetogenError, "99"):
                run.tell(99, {"a": 1, "b": 2})
        with paretogen.Run(self.out, {**STUDY, "budget": 5}) as run:
            self.assertEqual([trial.id for trial in run.ask(9)], [1, 4, 5])
            self.assertEqual([(row["id"], row["status"]) for row in run.history()], [(2, "ok"), (3, "failed")])

    def test_a_missing_command_says_how_to_install_it(self):
        with mock.patch.dict(os.environ, {"PATH": ""}), mock.patch("paretogen._link._bundled", lambda: None), self.assertRaisesRegex(paretogen.ParetogenError, "go install"):
            self.optimize(simulate)
