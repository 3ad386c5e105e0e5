"""A run lives with the caller's other processes and threads. These need the paretogen command on the PATH."""

import contextlib
import os
import signal
import subprocess
import time
import unittest

from support import STUDY, Case, simulate

import paretogen

POOL = """
import multiprocessing, os, time
pools = []

def function(x, n, kind):
    pools.append(pools[0] if pools else multiprocessing.get_context("fork").Pool(1))
    return {"a": x, "b": pools[0].apply(abs, [x - 1])}
"""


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
