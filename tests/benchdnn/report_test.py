"""Runs scripts/performance_report.py on results whose means are known."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

SCRIPT = Path(__file__).parents[2] / "scripts/performance_report.py"
TIMES = """\
kind,descriptor,threads,kernel,vs_kernel,ratio,share
f32 nhwc inference,ic1,2,libpool:avx2:x,jit:avx2,8,0.1
f32 nhwc inference,ic2,2,libpool:avx2:x,jit:avx2,0.5,0.4
f32 nChw8c backward,ic2,2,libpool:avx2:x,jit:avx2,6.75,0.4
f32 nchw inference,ic3,2,libpool:avx2:x,ref:any,100,0.2
u8 nhwc inference,ic4,2,libpool:avx2:x,jit:avx2,20,0.7
"""
RESULTS = {
    "onednn-ALL-1.csv": TIMES,
    "onednn-ALL-1.txt": "vs: libdnnl.so (<rival> interface)\n",
    "pytorch.md": "PyTorch 2.16.0+cu1: its time\n\n"
    "| 1 thread(s) | A | B | C | D |\n|---|---:|---:|---:|---:|\n"
    "| M5, 1D | 1.25 | 0.50 | - | - |\n",
    "arrays.md": "One thread, batch 1. PyTorch 2.16, OpenCV 5.1.\n"
    "| blur | OpenCV |  | 0.50 | 4.00 u8 | mean 0.8 | yes |\n"
    "| - u8 | 8.0 against 2.0 us |  | 4.00 |  |  |  |\n",
    "cores.txt": "Share of the ideal on 16 cores\nu8 1 0.5 0.5 1\noverall  9  0.92  0.24  1.00\n",
    "arm.txt": "u8 nhwc inference   max    XNNPACK   20   2.38   1.10\n"
    "u8 nchw inference   max    f32 nhwc  20   0.50   0.10\n",
}
EMPTY_PAGE = "".join(
    f"kept\n<!-- {name} -->\nstale\n<!-- /{name} -->\n" for name in ("onednn", "modelled")
)


class ReportTest(unittest.TestCase):
    def setUp(self):
        self.directory = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.docs = self.directory / "docs"
        self.docs.mkdir()
        self.page = self.docs / "performance.md"
        self.readme = self.directory / "README.md"
        (self.docs / "arrays.md").write_text("<!-- arrays --><!-- /arrays -->")
        (self.docs / "pytorch.md").write_text("<!-- models --><!-- /models -->")
        self.page.write_text(EMPTY_PAGE)
        self.readme.write_text("<!-- headline --><!-- /headline -->")

    def report(self, changes=None):
        for name, content in (RESULTS | (changes or {})).items():
            (self.directory / name).write_text(content)
        command = [sys.executable, SCRIPT, "--seed=5", ".", "."]
        return subprocess.run(
            command, cwd=self.directory, capture_output=True, text=True, check=False
        )

    def test_groups_stay_apart_and_count_only_the_jit(self):
        self.assertEqual(self.report().stderr, "")
        page = self.page.read_text()
        self.assertIn("blocked layouts | AVX2 | 6.75 | 0.50 | 3.00 | 33.3% |", page)
        self.assertIn(r"\<rival\>'s JIT", page)
        self.assertNotIn("nchw", page)
        self.assertNotIn("stale", page)
        self.assertEqual(page.count("kept"), 2)
        headline = self.readme.read_text()
        self.assertIn("blocked layouts | 6.75 | 0.50 |\n| u8 in nhwc | 20.00 | 20.00 |", headline)
        labels = list(ElementTree.parse(self.docs / "performance.svg").getroot().itertext())
        self.assertIn("4.25", labels)
        self.assertIn("oneDNN has no JIT", labels)

    def test_other_results_are_speeds(self):
        self.report()
        page = self.page.read_text()
        arrays = (self.docs / "arrays.md").read_text()
        self.assertIn("beside OpenCV 5.1.", arrays)
        self.assertIn("| blur | OpenCV | 2.00 | 0.25 |\n<!--", arrays)
        models = (self.docs / "pytorch.md").read_text()
        self.assertIn("with PyTorch 2.16.0.\n", models)
        self.assertIn("---: |\n| M5, 1D | 1.25 | 0.50 | - | - |\n<!--", models)
        self.assertIn("on 16 cores | 0.92 | 0.24 |", page)
        self.assertIn("u8 max in nhwc | 2.38 | 1.10 |\n<!--", page)

    def test_bad_input_is_named_and_changes_nothing(self):
        for changes, message in [
            ({"onednn-ALL-1.csv": TIMES.replace(",0.7\n", ",\n")}, "timed every problem"),
            ({"onednn-ALL-1.csv": TIMES.replace("jit", "ref")}, "no problem was timed"),
            ({"arm.txt": ""}, "arm.txt holds no results"),
            ({"README.md": "no markers"}, "<!-- headline -->"),
        ]:
            process = self.report(changes)
            self.assertEqual(process.returncode, 2)
            self.assertIn(message, process.stderr)
            self.assertEqual(self.page.read_text(), EMPTY_PAGE)


if __name__ == "__main__":
    unittest.main()
