"""What the tests share."""

import importlib.util
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import paretogen

STUDY = {
    "variables": [{"name": "x", "min": 0, "max": 1}, {"name": "n", "type": "int", "min": 1, "max": 4}, {"name": "kind", "choices": ["p", "q"]}],
    "objectives": [{"name": "a", "goal": "min"}, {"name": "b", "goal": "min"}],
    "budget": 30,
}


def needs(*libraries):
    """Skips a test, or a whole module, that lacks a library, unless they are required."""
    for library in libraries:
        if not importlib.util.find_spec(library) and os.environ.get("PARETOGEN_LIBRARIES") != "required":
            raise unittest.SkipTest(f"{library} is not installed")


def simulate(x, n, kind):
    assert isinstance(x, float) and isinstance(n, int)
    return {"a": x, "b": (1 - x) ** 2 + 0.1 * (n - 2) ** 2 + 0.2 * (kind == "q"), "remark": object()}


class Case(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.out = self.folder / "r.db"

    def optimize(self, function, study=STUDY, out=None, **options):
        run = paretogen.optimize(function, study, out=out or self.out, progress=False, **options)
        self.addCleanup(run.close)
        return run

    def start(self, script):
        """Runs a script in a process group of its own, as a terminal does."""
        (self.folder / "main.py").write_text(f"import paretogen\nSTUDY = {STUDY}\n{script}")
        process = subprocess.Popen([sys.executable, "-B", "main.py"], cwd=self.folder, stderr=subprocess.PIPE, text=True, start_new_session=True)
        self.addCleanup(process.kill)
        return process

    def script(self, script, status=0):
        process = self.start(script)
        _, said = process.communicate(timeout=120)
        self.assertEqual(process.returncode, status, said)
        return said

    def statuses(self):
        with paretogen.Run(self.out) as run:
            listed = [row["status"] for row in run.history()]
        return {status: listed.count(status) for status in listed}
