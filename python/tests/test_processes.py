"""A run lives with the caller's other processes and threads."""

import contextlib
import os
import select
import signal
import subprocess
import time
import unittest
from concurrent.futures import ProcessPoolExecutor

from support import STUDY, Case, needs, simulate

import paretogen

POOL = """
import multiprocessing, os, time
pools = []

def function(x, n, kind):
    pools.append(pools[0] if pools else multiprocessing.get_context("fork").Pool(1))
    return {"a": x, "b": pools[0].apply(abs, [x - 1])}
"""


def placed(**design):
    time.sleep(0.02)
    return {**simulate(**design), "process": os.getpid()}


def crashing(**design):
    if design["n"] == 4:
        os._exit(3)
    return simulate(**design)


@unittest.skipIf(os.name == "nt", "these fork, and send signals")
class ProcessesTest(Case):
    def wait_for(self, happened):
        deadline = time.monotonic() + 120
        while not happened():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.01)

    def test_closing_does_not_wait_for_a_forked_pool(self):
        self.script(POOL + 'with paretogen.Run("r.db", STUDY) as run:\n    run.ask()\n    run.optimize(function, 3)\n')
        self.assertEqual(self.statuses(), {"ok": 3})

    def test_a_forked_child_does_not_keep_a_dead_run_locked(self):
        process = self.start("""
import os, time

def function(x, n, kind):
    if os.fork() == 0:
        time.sleep(120)
    os._exit(0)

paretogen.optimize(function, STUDY, out="r.db")
""")
        self.addCleanup(process.stderr.close)
        self.addCleanup(os.killpg, process.pid, signal.SIGKILL)
        process.wait()
        self.wait_for(lambda: not self.out.with_name("r.db.lock").exists())
        self.assertEqual(len(self.optimize(simulate, budget=2).history()), 2)

    def test_the_function_can_read_its_run(self):
        with paretogen.Run(self.out, STUDY) as run:
            run.optimize(lambda **design: {**simulate(**design), "seen": len(run.history())}, 16, progress=False)
            self.assertEqual(run.history()[-1]["seen"], 15)

    def test_ctrl_c_in_a_solver_is_no_failure(self):
        script = """
import os, subprocess

def function(x, n, kind):
    if not os.path.exists("quick"):
        if n % 2:
            subprocess.run(["sh", "-c", "echo >> started; exec sleep 120"], check=True)
        elif subprocess.run(["sh", "-c", "echo >> started; exec sleep 120"]).returncode:
            raise RuntimeError("no output")
    return {"a": x, "b": 1 - x}

paretogen.optimize(function, {**STUDY, "evaluate": {"workers": 4}}, out="r.db", budget=8)
"""
        process = self.start("import signal\nsignal.signal(signal.SIGINT, signal.default_int_handler)\n" + script)
        started = self.folder / "started"
        self.wait_for(lambda: started.exists() and len(started.read_text()) == 4)
        os.killpg(process.pid, signal.SIGINT)
        self.assertIn("KeyboardInterrupt", process.communicate(timeout=60)[1])
        self.assertEqual(self.statuses(), {})
        (self.folder / "quick").touch()
        self.script(script)
        self.assertEqual(self.statuses(), {"ok": 8})

    def test_a_solver_that_is_killed_is_called_again(self):
        commands = ["exit 1", "true", "kill -TERM $$"]

        def function(**design):
            with contextlib.suppress(IndexError):
                subprocess.run(["sh", "-c", commands.pop()], check=True)
            return simulate(**design)

        with self.assertWarnsRegex(UserWarning, "interrupted"):
            rows = self.optimize(function, budget=3).history()
        self.assertEqual([row["status"] for row in rows].count("failed"), 1)
        self.assertIn("exit status 1", next(row["error"] for row in rows if row["error"]))

    def test_an_executor_has_the_calls_and_gives_the_workers(self):
        with ProcessPoolExecutor(2) as executor:
            rows = self.optimize(placed, executor=executor, budget=20).history()
        self.assertEqual(len({row["process"] for row in rows} - {os.getpid()}), 2)
        threaded = self.optimize(placed, out=self.folder / "threads.db", workers=2, budget=20).history()
        self.assertEqual([row["x"] for row in rows], [row["x"] for row in threaded])

    def test_an_executor_that_cannot_call_blames_no_design(self):
        for function, message in [(lambda **design: {}, "top of a module"), (crashing, "give a timeout")]:
            with ProcessPoolExecutor(2) as executor, self.assertRaisesRegex(paretogen.ParetogenError, message):
                self.optimize(function, executor=executor)
            self.assertNotIn("failed", self.statuses())

    def test_an_executor_that_is_shut_down_is_named(self):
        executor = ProcessPoolExecutor(1)
        executor.shutdown()
        with self.assertRaisesRegex(paretogen.ParetogenError, "keep it open"):
            self.optimize(simulate, executor=executor)

    def test_calls_in_other_processes_draw_other_numbers(self):
        needs("numpy")
        self.script("""
import multiprocessing, random, time
from concurrent.futures import ProcessPoolExecutor
import numpy

modern = numpy.random.default_rng(1)
plain = random.Random(1)
numpy.random.seed(1)
numpy.random.normal()

def function(x, n, kind):
    time.sleep(0.02)
    return {"a": x, "b": n, "draws": [modern.random(), plain.random(), numpy.random.normal()], "own": numpy.random.default_rng(1).random()}

def draws(**options):
    rows = paretogen.optimize(function, STUDY, budget=6, progress=False, **options).history()
    assert len({draw for row in rows for draw in row["draws"]}) == 18, (options, rows)
    assert len({row["own"] for row in rows}) == 1
    return [list(row["draws"]) for row in rows]

if __name__ == "__main__":
    assert draws(timeout=60) == draws(timeout=60)
    draws(timeout=60, workers=2)
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as executor:
        draws(executor=executor)
""")

    def test_a_timeout_makes_a_crash_a_failure(self):
        with ProcessPoolExecutor(2) as executor:
            rows = self.optimize(crashing, executor=executor, timeout=60, budget=12).history()
        self.assertEqual([row["error"] for row in rows], ["its process exited with the status 3" if row["n"] == 4 else None for row in rows])

    def test_a_timeout_ends_the_call_and_its_solver(self):
        reader, writer = os.pipe()

        def function(**design):
            if design["n"] == 4:
                subprocess.run(["sleep", "120"], stdout=writer, check=True)
            return simulate(**design)

        rows = self.optimize(function, {**STUDY, "evaluate": {"timeout": "2s", "workers": 4}}, budget=8).history()
        self.assertEqual([row["status"] for row in rows], ["timeout" if row["n"] == 4 else "ok" for row in rows])
        self.assertIn("it took longer than 2 s", [row["error"] for row in rows])
        os.close(writer)
        self.assertTrue(select.select([reader], [], [], 30)[0], "a solver still holds the pipe")
        os.close(reader)
        with self.assertRaisesRegex(paretogen.ParetogenError, "give the seconds"):
            self.optimize(function, timeout="2s")

    def test_a_timed_call_does_not_outlive_a_killed_run(self):
        process = self.start("""
import os, signal, time

def function(x, n, kind):
    os.kill(os.getppid(), signal.SIGKILL)
    time.sleep(120)

paretogen.optimize(function, STUDY, out="r.db", timeout=100)
""")
        process.communicate(timeout=60)  # which waits for all that hold its standard error
        self.assertEqual(self.statuses(), {})

    def test_a_timeout_where_processes_are_spawned(self):
        script = """
import multiprocessing

def function(x, n, kind):
    return {"a": x, "b": n}

if __name__ == "__main__":
    multiprocessing.set_start_method("spawn")
    paretogen.optimize(FUNCTION, STUDY, out="r.db", budget=2, timeout=60)
"""
        self.assertIn("top of a module", self.script(script.replace("FUNCTION", "lambda **design: {}"), status=1))
        self.script(script.replace("FUNCTION", "function"))
        self.assertEqual(self.statuses(), {"ok": 2})
