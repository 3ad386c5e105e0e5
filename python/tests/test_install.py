"""The package installs as users install it, and the manual's examples run. `make test-python` sets up what these need."""

import os
import re
import runpy
import subprocess
import sys
import unittest.mock
import zipfile
from pathlib import Path

from support import Case, needs

ROOT = Path(__file__).parents[2]
BARE, GO = os.environ.get("PARETOGEN_BARE"), os.environ.get("PARETOGEN_GO")


def examples(page):
    return re.findall(r"```python\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)


class InstallTest(Case):
    def call(self, *arguments, status=0, **environment):
        done = subprocess.run(arguments, cwd=self.folder, env={**os.environ, **environment}, capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done.stdout + done.stderr

    def test_the_manuals_examples(self):
        needs("optuna", "pymoo", "pandas")
        self.assertIn("60/60 evaluations", self.call(sys.executable, "-W", "error::UserWarning", "-c", "\n".join(examples("python.md"))))
        self.call(sys.executable, "-W", "error::UserWarning", "-c", "\n".join(examples("optuna.md")))
        self.assertLessEqual({"bracket.db", "front.png", "bracket.model", "beam.db"}, set(os.listdir(self.folder)))

    def test_importing_takes_no_library(self):
        self.call(sys.executable, "-c", "import sys, paretogen; assert not {'numpy', 'optuna', 'pandas'} & set(sys.modules)")

    @unittest.skipUnless(BARE, "there is no bare environment")
    def test_the_wheel_is_all_that_is_needed(self):
        python, command = Path(BARE, "bin", "python"), Path(BARE, "bin", "paretogen")
        self.assertIn("No module named 'numpy'", self.call(python, "-c", "import numpy", status=1))
        self.assertIn("designs are on the front", self.call(python, "-c", examples("python.md")[0]))
        self.assertIn("thickness", self.call(command, "query", "bracket.db", "--best", "mass"))
        self.assertIn("pip install optuna", self.call(python, "-c", "import paretogen.optuna", status=1))
        self.call(python, "-c", """
import paretogen
study = {"variables": [{"name": "x", "size": 2, "min": 0, "max": 1}], "objectives": [{"name": "a", "goal": "min"}], "budget": 3}
rows = paretogen.optimize(lambda x: {"a": sum(x), "kind": type(x).__name__}, study).history()
assert [(row["kind"], type(row["x"])) for row in rows] == [("list", list)] * 3
""")
        for package in ("paretogen", "paretogen_plugin"):
            self.assertTrue(list(Path(BARE).glob(f"lib/*/site-packages/{package}/py.typed")))

    @unittest.skipUnless(GO and (ROOT / ".git").exists(), "this needs Go and a clone")
    def test_a_git_url_is_built_or_says_what_is_missing(self):
        install = [sys.executable, "-m", "pip", "install", "--no-index", "--no-cache-dir", "--target", "site", f"git+{ROOT.as_uri()}"]
        self.assertIn("Go is not on the PATH", self.call(*install, status=1))
        self.call(*install, PATH=os.pathsep.join([os.environ["PATH"], os.path.dirname(GO)]))
        ask = "import paretogen; print(paretogen.Run(study={'problem': {'name': 'zdt1'}}).ask()[0].id, paretogen._link._bundled())"
        self.assertEqual(self.call(sys.executable, "-c", ask, PYTHONPATH="site").split(), ["1", str(self.folder.resolve() / "site" / "bin" / "paretogen")])

    def test_pip_takes_each_platforms_wheel_only_there(self):
        platforms = {
            "linux/amd64": ["manylinux_2_17_x86_64", "musllinux_1_1_x86_64"],
            "linux/arm64": ["manylinux2014_aarch64"],
            "darwin/amd64": ["macosx_13_0_x86_64"],
            "darwin/arm64": ["macosx_15_0_arm64"],
            "windows/amd64": ["win_amd64"],
        }
        for target in platforms:
            command = self.folder / ("paretogen.exe" if "windows" in target else "paretogen")
            command.write_text(target)
            with unittest.mock.patch.object(sys, "argv", ["", target, str(command), str(self.folder)]):
                runpy.run_path(str(ROOT / "python" / "backend" / "paretogen_build.py"), run_name="__main__")
        for target, tags in platforms.items():
            for tag in tags:
                self.call(sys.executable, "-m", "pip", "download", "--no-index", "--find-links", ".", "--only-binary", ":all:", "--platform", tag, "--dest", tag, "paretogen")
                (wheel,) = (self.folder / tag).iterdir()
                with zipfile.ZipFile(wheel) as archive:
                    self.assertEqual([archive.read(name).decode() for name in archive.namelist() if "/scripts/" in name], [target])
