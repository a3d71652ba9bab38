"""Profiles that quern-cli sums up on the machine where they lie, through a real sshd."""
import gzip
import json
import random
import shutil
import subprocess
import unittest

import remote
from remote import FAR, SSHD
from support import CLI, PROFILES, SQLITE, TESTS
from terminal import TerminalTest


def write_detailed_profile(path, n_functions=2000):
    """Few functions with many lines: 5 MB that compress to half, and whose sums are small."""
    costs = random.Random(1)
    with path.open("w") as out:
        out.write("events: Ir\nfl=a.c\n")
        for function in range(n_functions):
            out.write(f"fn=f{function}\n")
            out.writelines(f"{line} {costs.getrandbits(30)}\n" for line in range(1, 200))


class FarTest(TerminalTest):
    def setUp(self):
        super().setUp()
        remote.reset()
        remote.install(f'exec {CLI} "$@"')

    def assert_same(self, command, name, *options):
        def read(location):
            text = self.cli(command, location, *options, "--format", "json").stdout
            # Where a source was looked for does differ.
            return json.loads(text.replace("box:", ""), object_hook=lambda o: {**o, "notice": 0})

        self.assertEqual(read(f"box:{FAR / name}"), read(FAR / name), (command, name))

    def test_every_format_gives_the_local_figures(self):
        files = [*PROFILES.iterdir(), *(TESTS / "stacks").iterdir()]
        (FAR / "all").mkdir()
        for file in files:
            shutil.copy(file, FAR / "all")
        self.assert_same("list", "all")
        self.assertEqual(remote.count_tasks("sum"), len(files))
        for name in "xdebug32-append.out", "perf-two-events.txt", "go-heap.pb.gz", "python.prof":
            self.assert_same("info", f"all/{name}")
            self.assert_same("tree", f"all/{name}")
            self.assert_same("annotate", f"all/{name}")
        self.assert_same("calls", "all/xdebug32-mutual-recursion.out", "--function", "{main}")
        self.assertEqual(remote.count_tasks("fetch"), 0)

    def test_dumps_and_compressed_files_are_added_up(self):
        (FAR / "run").write_bytes(gzip.compress(SQLITE.read_bytes()))
        shutil.copy(SQLITE, FAR / "run.1")
        self.assertEqual(self.top("box:run")["totals"], {"Ir": 2 * 20131001})
        self.assertEqual(remote.count_tasks("sum"), 2)

    def test_the_lines_of_a_later_file_keep_their_callees_and_files(self):
        (FAR / "run.1").write_text("events: Ir\nfl=z.c\nfn=first\n1 1\nfn=second\n1 2\n")
        shutil.copy(PROFILES / "callgrind327-line-jumps-o2.out", FAR / "run")
        self.assert_same("annotate", "run", "--limit", "20")

    def test_lines_come_when_they_are_needed(self):
        write_detailed_profile(FAR / "a.out")
        remote.set_link("drop 200000")
        self.assertEqual(self.top("slow:a.out")["functions"], self.top(FAR / "a.out")["functions"])
        self.assertEqual(remote.count_tasks("fetch"), 0)
        (far,), (near,) = (
            self.json("annotate", each, "-f", "f1234")["sources"]
            for each in ("slow:a.out", FAR / "a.out")
        )
        self.assertEqual(far["lines"], near["lines"])
        self.assertEqual(remote.count_tasks("fetch"), 1)

    def test_the_calls_of_xdebug_come_when_they_are_needed(self):
        # Enough calls to stay on the host even if each time takes only a byte.
        script = "<?php function f($n) { return $n < 2 ? 1 : f($n - 1) + g($n - 2); }"
        self.write("a.php", script + " function g($n) { return f($n); } f(26);")
        settings = "mode=profile", f"output_dir={FAR}", "profiler_output_name=a"
        options = [f"-dxdebug.{each}" for each in (*settings, "use_compression=0")]
        subprocess.run(["php", *options, self.folder / "a.php"], check=True)
        self.assert_same("top", "a")
        self.assertEqual(remote.count_tasks("fetch"), 0)
        self.assert_same("tree", "a", "--min-percent", "5")
        self.assert_same("top", "a", "--hide", "g")
        self.assertGreater(remote.count_tasks("fetch"), 0)

    def test_lines_that_cannot_be_had_are_no_zeros(self):
        write_detailed_profile(FAR / "a.out")
        remote.install(f'[ "$3" != fetch ] && exec {CLI} "$@"')
        for command in ("annotate",), ("export", "--output", "a.html"):
            message = self.cli(*command, "box:a.out", status=1).stderr
            self.assertIn("could not be fetched", message)
        self.assertFalse((self.folder / "a.html").exists())
        self.browse("box:a.out")
        self.expect("2,000 functions")
        self.keys("5")
        self.expect("stayed on the other")
        remote.install(f'exec {CLI} "$@"')
        self.keys("R")
        self.expect_no("stayed on the other")

    def test_without_it_the_plain_way_is_used_with_a_hint(self):
        write_detailed_profile(FAR / "a.out")
        shutil.copy(SQLITE, FAR / "small.out")
        totals = self.top(FAR / "a.out")["totals"]
        for program, hint in (
            (None, r"put quern-cli [\d.]+ into ~/.local/bin on box"),
            ("echo quern-digest 0.0.1-1; exit 2", r"replace quern-cli with version [\d.]+ on box"),
            ("echo 'Unknown option --digest' >&2; exit 2", "replace quern-cli"),
        ):
            remote.install(program)
            run = self.cli("top", "box:a.out", "--format", "json")
            self.assertEqual(json.loads(run.stdout)["totals"], totals)
            self.assertRegex(run.stderr, hint)
            self.assertEqual(self.cli("top", "box:small.out").stderr, "")
        self.browse("box:a.out")
        self.expect("replace quern-cli")
        self.keys("j")
        self.expect("2,000 functions")

    def test_a_garbled_answer_gives_no_wrong_figure(self):
        shutil.copy(SQLITE, FAR / "a.out")
        for damage in "head -c 3000", "tr a b", "tr '\\1' '\\2'", "sed '2,$s/bytes /bytes 9/'":
            remote.install(f'{CLI} "$@" | {damage}')
            self.assertEqual(self.top("box:a.out")["totals"], {"Ir": 20131001}, damage)

    def test_bad_input_has_its_own_message(self):
        (FAR / "a.out").write_text("events: Ir\nfn=f\n1 99999999999999999999\n")
        self.assertIn("box:a.out:3: overflow", self.refusal("top", "box:a.out"))
        (FAR / "a.out").write_text("events: Ir\nfn=f\n1 5\nwhat\n")
        self.assertIn("box:a.out:4: left out a line", self.cli("top", "box:a.out").stderr)

    def test_progress_and_cancelling(self):
        write_detailed_profile(FAR / "a.out")
        remote.install(f'{{ head -c 3000000; while echo; do sleep 0.05; done; }} | {CLI} "$@"\n'
                       f"touch {FAR}/ended")
        self.browse("box:a.out")
        self.expect(r"Loading.* [23]\.\d.MB of 5")
        self.keys("q")
        self.expect("status 0")
        self.wait_for((FAR / "ended").exists)

    def test_a_lost_connection_is_named(self):
        remote.write_large_profile()
        remote.set_link("drop 100000")
        self.assertIn("connection to slow was lost", self.refusal("top", "slow:large.out"))

    def test_nothing_is_left_on_the_host(self):
        write_detailed_profile(FAR / "a.out")
        (FAR / "tmp").mkdir()
        with (SSHD / "prelude").open("a") as prelude:
            prelude.write(f"export TMPDIR={FAR}/tmp\n")
        self.cli("annotate", "box:a.out")
        self.assertGreater(remote.count_tasks("fetch"), 0)
        self.assertEqual(list((FAR / "tmp").iterdir()), [])

    def test_sshfs_gets_the_offer(self):
        write_detailed_profile(FAR / "a b.out")
        advice = self.cli("top", remote.mount(self, "box") / "a b.out").stderr
        self.assertIn(f"opens sooner as box:{FAR}/a b.out\n", advice)
        self.assertEqual(remote.count_tasks("sum"), 0)
        beside = self.write("mountain/a.out", (FAR / "a b.out").read_bytes())
        self.assertEqual(self.cli("top", beside).stderr, "")


if __name__ == "__main__":
    unittest.main()
