"""Runs scripts/performance_report.py on results whose means are known."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

SCRIPT = Path(__file__).parents[2] / "scripts/performance_report.py"
RESULTS = """\
kind,name,descriptor,alg,mb,threads,kernel,vs_kernel,ratio,ratio2,share
first,net.a,ic1,max,1,2,libpool:avx2:x,jit:avx2,8,1,0.1
first,net|b,ic2,max,8,2,libpool:avx2:x,jit:avx2,0.5,4,0.4
second,net.c,ic3,max,1,2,libpool:avx2:x,ref:any,100,2,0.2
first,ic4,ic4,max,1,2,libpool:avx2:x,jit:avx2,3,0.9,0.7
"""
EMPTY_PAGE = "before\n<!-- table -->\nstale\n<!-- /table -->\nafter\n"


class ReportTest(unittest.TestCase):
    def setUp(self):
        self.directory = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.page = self.directory / "page.md"
        self.readme = self.directory / "readme.md"
        self.page.write_text(EMPTY_PAGE)
        self.readme.write_text("<!-- headline --><!-- /headline -->")

    def report(self, results=RESULTS):
        (self.directory / "run.csv").write_text(results)
        options = ["--readme=readme.md", "--seeds=5", "--earlier-name=<old>"]
        command = [sys.executable, SCRIPT, *options, "page.md", "oneDNN", "run.csv"]
        return subprocess.run(
            command, cwd=self.directory, capture_output=True, text=True, check=False
        )

    def test_means_count_only_the_jit_and_have_the_worst_beside_them(self):
        self.assertEqual(self.report().stderr, "")
        page = self.page.read_text()
        for expected in [
            "| second | - | 2.00x (2.00x) | 0.20 | - | - | - |",
            "| **All** | 2.00x (0.50x) | 2.00x (1.00x) | 0.20 | 3.00x (3.00x) | 0.90x (0.90x) |",
            r"1 of 3 problems are below 0.85x. The worst is net\|b (first, max, batch 8)",
            "--seed=5",
        ]:
            self.assertIn(expected, page)
        self.assertNotIn("stale", page)
        headline = self.readme.read_text()
        self.assertIn("**2.0 times** on networks' layers (at worst 0.50 times)", headline)
        self.assertIn("**3.0 times** on random layers", headline)
        labels = list(ElementTree.parse(self.directory / "page.svg").getroot().itertext())
        self.assertIn("2.29x (0.50x)", labels)
        self.assertIn("over <old>", labels)

    def test_an_earlier_build_is_optional(self):
        self.report(RESULTS.replace("ratio2", "unrelated"))
        self.assertIn("| **All** | 2.00x (0.50x) | 0.20 | 3.00x", self.page.read_text())

    def test_bad_input_is_named_and_changes_nothing(self):
        self.assertIn("timed every problem", self.report(RESULTS.replace(",0.7", ",")).stderr)
        self.assertIn("no problem was timed", self.report(RESULTS.replace("jit", "ref")).stderr)
        self.readme.write_text("no markers")
        process = self.report()
        self.assertEqual(process.returncode, 2)
        self.assertIn("<!-- headline -->", process.stderr)
        self.assertEqual(self.page.read_text(), EMPTY_PAGE)


if __name__ == "__main__":
    unittest.main()
