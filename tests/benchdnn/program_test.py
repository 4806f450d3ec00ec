"""Runs the program as a user does. Arguments: benchdnn-lite, libpool, a faulty library, oracles."""

import csv
import os
import pty
import statistics
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

PROGRAM, LIBPOOL, FAULTY, *ORACLES = sys.argv[1:]
SHAPES = ["--alg=max,avg_p,avg_np", "ic16ih9kh3sh2ph1", "ic32id4od3kd2sd2pd1"]
PASSES = "--dir=FWD_I,FWD_D,BWD_D"
TAGS = "--tag=nchw,nhwc,nChw4c,nChw8c,nChw16c"
POST_OPS = "--attr-post-ops=tanh+linear:2:1,add:f32:per_oc+relu:0.5+mul:s8:per_tensor"


def run(*arguments):
    return subprocess.run([PROGRAM, *arguments], capture_output=True, text=True, check=False)


class ProgramTest(unittest.TestCase):
    def results(self, *arguments):
        with tempfile.TemporaryDirectory() as directory:
            path = Path(directory, "results.csv")
            process = run(f"--csv={path}", *arguments)
            self.assertEqual(process.returncode, 0, process.stdout + process.stderr)
            return list(csv.DictReader(path.read_text().splitlines())), process.stdout

    def assert_all_pass(self, *arguments):
        rows, _ = self.results(*arguments)
        self.assertEqual({row["result"] for row in rows}, {"passed"})

    def test_the_definition_agrees_with_real_libraries(self):
        for oracle in ORACLES:
            self.assert_all_pass(f"--lib={oracle}", PASSES, TAGS, *SHAPES, "--dtag=axb", "2x3x5x7")

    def test_libpool_passes_through_every_abi(self):
        for library in [], [f"--lib={LIBPOOL}"], [f"--lib={LIBPOOL}", "--abi=1"]:
            self.assert_all_pass(*library, PASSES, TAGS, "--dt=f32,bf16,f16", *SHAPES)
        for library in [], [f"--lib={LIBPOOL}"]:
            self.assert_all_pass(*library, "--dt=f32,u8,s8,s32", TAGS, POST_OPS, *SHAPES)
        self.assert_all_pass("--dt=f64,u8:f32", "--tag=nhwc:nChw8c", "ic19iw20kw4dw1pw2")

    def test_every_shipped_list_is_accepted(self):
        for name in "table", "table_held_out", "table_random", "no_cliffs", "scaling", "reorders":
            rows, _ = self.results("--mode=I", "--max-ms-per-prb=1", f"--batch={name}")
            self.assertGreater(len(rows), 50)

    def test_the_tables_have_the_same_sixteen_rows(self):
        kinds = []
        for name in "table", "table_held_out", "table_random":
            rows, _ = self.results("--mode=I", "--max-ms-per-prb=1", "--count=2", f"--batch={name}")
            kinds.append({(row["type"], row["layout"], row["pass"], row["mb"]) for row in rows})
            self.assertEqual({row["alg"] for row in rows if row["pass"] == "training"}, {"max"})
        self.assertEqual(len(kinds[0]), 2 * 16)
        self.assertEqual(kinds[1:], [kinds[0]] * 2)

    def test_random_layers_are_checked(self):
        self.assert_all_pass(PASSES, "--mb=1", "--random=1,3")

    def test_a_wrong_result_fails_the_run(self):
        process = run(f"--lib={FAULTY}", "ic2iw4kw2")
        self.assertEqual(process.returncode, 1)
        self.assertIn("dst element 0", process.stdout)

    def test_exit_status_and_message(self):
        for arguments, status, message in [
            (["--dt=u8", "--dir=BWD_D", "ic2iw4kw2"], 3, "refused"),
            ([], 2, "no problems"),
            (["--mode=X", "ic2iw4kw2"], 2, "--mode"),
            (["--match=(", "ic2iw4kw2"], 2, "regular expression"),
            (["--lib=libm.so.6", "ic2iw4kw2"], 2, "lacks the pooling calls"),
            (["--csv=/dev/full", "ic2iw4kw2"], 2, "cannot write"),
            (["--vs-abi=1", "--vs-abi=2", "ic2iw4kw2"], 2, "once for each --vs"),
            (["--batch=/"], 2, "cannot read"),
        ]:
            process = run(*arguments)
            self.assertEqual(process.returncode, status, arguments)
            self.assertIn(message, process.stdout + process.stderr)

    def test_the_summary_follows_from_the_rows(self):
        timing = ["--mode=P", "--max-ms-per-prb=3", f"--vs={LIBPOOL}"]
        rows, output = self.results(*timing, "--match=avg", "--match=id4", "--mb=1,3", *SHAPES)
        self.assertEqual([row["mb"] for row in rows], ["1", "3", "1", "3"])
        ratios = [float(row["vs_time_us"]) / float(row["time_us"]) for row in rows]
        shares = [float(row["limit_us"]) / float(row["time_us"]) for row in rows]
        overall = next(line for line in output.splitlines() if line.startswith("overall")).split()
        self.assertAlmostEqual(float(overall[2]), statistics.geometric_mean(ratios), delta=0.006)
        self.assertEqual(overall[3], "-")  # libpool has no JIT
        self.assertAlmostEqual(float(overall[5]), statistics.geometric_mean(shares), delta=0.0006)
        self.assertAlmostEqual(float(overall[7]), min(ratios), delta=0.006)

    def test_each_rival_has_its_columns_and_summary(self):
        # The faulty library does nothing, so it always wins.
        rivals = [f"--vs={LIBPOOL}", f"--vs={FAULTY}"]
        rows, output = self.results("--mode=P", "--quick", *rivals, "--mb=1,2", "ic64ih56kh3")
        overall = [line.split() for line in output.splitlines() if line.startswith("overall")]
        self.assertEqual(len(overall), 2)
        for words, number in zip(overall, ["", "2"], strict=True):
            ratios = [float(row[f"vs{number}_time_us"]) / float(row["time_us"]) for row in rows]
            self.assertAlmostEqual(float(words[2]), statistics.geometric_mean(ratios), delta=0.006)
            self.assertEqual(int(words[8]), sum(ratio < 0.85 for ratio in ratios))
        self.assertEqual(overall[1][8], "2")
        worst = min(rows, key=lambda row: float(row["ratio2"]))
        self.assertEqual(overall[1][9], worst["descriptor"])
        self.assertIn(worst["problem"].lstrip("'"), output.split("Slowest")[-1])

    def test_a_skipped_kernel_is_named_but_not_timed(self):
        timing = ["--mode=P", "--quick", f"--vs={LIBPOOL}"]
        rows, _ = self.results(*timing, "--skip-impl=ref,LibPool", "ic2iw4kw2")
        self.assertEqual((rows[0]["vs_kernel"], rows[0]["vs_time_us"]), (rows[0]["kernel"], ""))

    def test_a_name_stays_text_in_csv(self):
        rows, _ = self.results('ic2iw4kw2n"=A1,{}"')
        self.assertEqual(rows[0]["name"], "'=A1,{}")

    def test_progress_shows_on_a_terminal_only(self):
        self.assertEqual(run("ic2iw4kw2").stderr, "")
        screen, terminal = pty.openpty()
        subprocess.run([PROGRAM, "ic2iw4kw2"], stdout=subprocess.PIPE, stderr=terminal, check=True)
        os.close(terminal)
        self.assertIn(b"[1/1]", os.read(screen, 1000))
        os.close(screen)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
