"""Runs the program as a user does. Arguments: benchdnn-lite, libpool, a faulty library, oracles."""

import csv
import os
import pty
import shlex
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
RARE_TAGS = "--tag=chwn,aBx32b,ABx16a16b,ABx4b16a4b,dacb,dbac,Acdb16a,axb:any"
POST_OPS = "--attr-post-ops=tanh+linear:2:1,add:f32:per_oc+relu:0.5+mul:s8:per_tensor"


def run(*arguments, **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, **options}
    return subprocess.run([PROGRAM, *arguments], check=False, **options)


class ProgramTest(unittest.TestCase):
    def setUp(self):
        directory = tempfile.TemporaryDirectory()
        self.addCleanup(directory.cleanup)
        self.directory = Path(directory.name)

    def batch(self, text):
        path = self.directory / "list"
        path.write_text(text)
        return f"--batch={path}"

    def results(self, *arguments, status=0):
        path = self.directory / "results.csv"
        process = run(f"--csv={path}", *arguments)
        self.assertEqual(process.returncode, status, process.stdout + process.stderr)
        return list(csv.DictReader(path.read_text().splitlines())), process.stdout

    def test_models_scaling(self):
        process = run("--mode=S", "--cores=8", "--max-ms-per-prb=1", "ic1ih4kh2", "ic64ih112kh3")
        self.assertEqual(process.returncode, 0, process.stderr)
        rows = [line.split("|") for line in process.stdout.splitlines() if " mb2 max" in line]
        self.assertEqual([row[1].split()[0] for row in rows], ["1", "8"])
        self.assertIn("Share of the ideal on 8 cores", process.stdout)
        self.assertEqual(run("--mode=S", "--tag=nhwc", "--dt=s64", "ic1ih4kh2").returncode, 3)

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

    def test_any_tag_is_laid_out_as_the_libraries_do(self):
        for library in LIBPOOL, *ORACLES:
            if "mkldnn" not in Path(library).name:  # it lacks some of these tags
                self.assert_all_pass(f"--lib={library}", PASSES, RARE_TAGS, "mb17ic19ih5kh3sh2ph1")

    def test_a_log_is_replayed(self):
        layers = [PASSES, "--tag=nhwc,nChw8c", *SHAPES[:2], "--dir=FWD_I", POST_OPS, SHAPES[2]]
        original, _ = self.results(*layers)
        for library in LIBPOOL, *ORACLES:
            log = run(f"--lib={library}", *layers, env={**os.environ, "ONEDNN_VERBOSE": "1"}).stdout
            if "MKL-DNN" in log:
                continue
            rows, _ = self.results(self.batch(log))
            for column in "descriptor", "type", "layout", "pass", "alg":
                self.assertEqual([row[column] for row in rows], [row[column] for row in original])
            self.assertIn("add:f32:2+relu:0.5+mul:s8:31", rows[-1]["problem"])

    def test_a_replay_weighs_each_layer_by_its_calls(self):
        layers = ["--dir=FWD_I", "ic64ih56kh3", "ic64ih56kh3", "ic64ih56kh3", "ic32ih28kh2"]
        log = run(*layers, env={**os.environ, "ONEDNN_VERBOSE": "1"}).stdout
        rows, output = self.results("--mode=P", "--quick", f"--vs={LIBPOOL}", self.batch(log))
        self.assertEqual([row["calls"] for row in rows], ["3", "1"])
        lines = output.split("4 of the log's 4 pooling calls:\n")[1].splitlines()
        for line, column in (lines[1], "time_us"), (lines[2], "vs_time_us"):
            total = sum(int(row["calls"]) * float(row[column]) for row in rows) / 1000
            self.assertAlmostEqual(float(line.split()[0]), total, delta=0.001 + total * 1e-5)

    def test_what_cannot_run_is_skipped_with_its_reason(self):
        problems = "mb999999ic999999iw1kw1 --tag=aBx7b ic2iw4kw2 --reset ic2iw4kw2 --conv =A1,x"
        rows, output = self.results(self.batch(problems), status=3)
        self.assertIn("4 problems: 1 passed, 0 unchecked, 3 skipped", output)
        self.assertIn("GiB", rows[0]["reason"])
        self.assertEqual(rows[1]["reason"], "the library has no tag aBc7b")
        self.assertEqual(rows[3]["descriptor"], "'=A1,x")

    def test_the_csv_does_not_overwrite_a_list(self):
        inner = self.directory / "inner"
        inner.write_text("ic2iw4kw2")
        (self.directory / "link").symlink_to(inner)
        process = run(self.batch("--batch=inner"), f"--csv={self.directory}/link")
        self.assertEqual((process.returncode, inner.read_text()), (2, "ic2iw4kw2"))
        self.assertIn("would overwrite", process.stderr)

    def test_problems_paste_back_from_the_csv(self):
        rows, _ = self.results(POST_OPS, 'ic2iw4kw2n"a b"', "--reset", "ic3iw4kw2", "2x3x4")
        cells = [row["problem"] for row in rows]
        self.assertTrue(all(cell[0].isalpha() for cell in cells))
        for pasted in cells, shlex.split(" ".join(cells)), [self.batch("\n".join(cells))]:
            self.assertEqual([row["problem"] for row in self.results(*pasted)[0]], cells)

    def test_a_failed_write_is_an_error(self):
        for argument in "ic2iw4kw2", "--help":
            with open("/dev/full", "w") as full:
                process = run(argument, stdout=full)
            self.assertEqual(process.returncode, 2)
            self.assertIn("cannot write to standard output", process.stderr)
        process = run(f"--csv={self.directory}/csv", "ic2iw4kw2", preexec_fn=lambda: os.close(1))
        self.assertEqual(process.returncode, 2)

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
            (["--dt=u8", "--dir=BWD_D", "ic2iw4kw2"], 3, "1 skipped"),
            (["--alg=avg_np", "ic2iw4kw2pw2"], 3, "wholly in the padding"),
            ([], 2, "no problems"),
            (["--batch=/dev/null"], 2, "the list holds none"),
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
        self.assertIn(worst["problem"].removeprefix("pool --reset "), output.split("Slowest")[-1])

    def test_a_skipped_kernel_is_named_but_not_timed(self):
        timing = ["--mode=P", "--quick", f"--vs={LIBPOOL}"]
        rows, _ = self.results(*timing, "--skip-impl=ref,LibPool", "ic2iw4kw2")
        self.assertEqual((rows[0]["vs_kernel"], rows[0]["vs_time_us"]), (rows[0]["kernel"], ""))

    def test_a_list_chooses_the_kernels_that_are_timed(self):
        timing = ["--mode=P", "--quick", f"--vs={LIBPOOL}"]
        options = ["--skip-impl=pool", "--impl=jit,pool", "--impl=jit", "--reset"]
        batch = self.batch("\n".join(f"{option} ic2iw4kw2" for option in options))
        rows, _ = self.results(*timing, batch)
        self.assertEqual([bool(row["vs_time_us"]) for row in rows], [False, True, False, True])
        rows, _ = self.results(*timing, "--impl=jit", batch)
        self.assertEqual({row["vs_time_us"] for row in rows}, {""})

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
