"""Runs the commands in the manual's `console` blocks, and looks for the lines shown below each."""

import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROGRAMS = Path(os.environ.get("DOCDYN_BIN", ROOT / "build/bin")).resolve()


def sessions(page):
    for block in re.findall(r"^```console\n(.*?)^```", (ROOT / page).read_text(), re.MULTILINE | re.DOTALL):
        for step in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
            command, *shown = step.splitlines()
            yield command, [line.split() for line in shown if line.strip() not in ("", "...")]


class Sessions(unittest.TestCase):
    def check(self, page):
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "examples").symlink_to(ROOT / "examples")
            environment = os.environ | {"PATH": f"{PROGRAMS}:{os.environ['PATH']}"}
            steps = list(sessions(page))
            self.assertTrue(steps)
            for command, shown in steps:
                done = subprocess.run(
                    ["bash", "-c", command], cwd=folder, env=environment, capture_output=True, text=True, check=False
                )
                self.assertEqual(done.returncode, 0, f"{command}\n{done.stderr}")
                printed = [line.split() for line in (done.stdout + done.stderr).splitlines()]
                for line in shown:
                    self.assertIn(line, printed, f"{command}\n{done.stdout}")

    def test_readme(self):
        self.check("README.md")

    def test_tutorial(self):
        self.check("docs/tutorial.md")


if __name__ == "__main__":
    unittest.main()
