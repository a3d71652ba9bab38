"""quern-cli record."""
import json
import os
import re
import signal
import subprocess
import time
import unittest

from support import CLI, PROGRAMS, by_name
from terminal import TerminalTest


class RecordTest(TerminalTest):
    def setUp(self):
        super().setUp()
        self.scratch = self.folder / "100% scratch"
        self.scratch.mkdir()
        self.env["TMPDIR"] = str(self.scratch)

    def build(self):
        command = ["cc", "-g", "-O1", "-D_GNU_SOURCE", PROGRAMS / "family.c", "-o", "app"]
        subprocess.run(command, cwd=self.folder, check=True)

    def record(self, *command, options=(), status=0):
        passed = [f"--valgrind-option={option}" for option in options]
        return self.cli("record", "-o", "out", *passed, "--", *command, status=status).stderr

    def measure_alone(self, *command, options=()):
        """The file that Valgrind writes by itself."""
        valgrind = ["valgrind", "-q", "--tool=callgrind", "--callgrind-out-file=alone", *options]
        subprocess.run([*valgrind, *command], cwd=self.folder, env=self.env, check=True)
        return (self.folder / "alone").read_text()

    def measure_work(self):
        text = self.measure_alone("./app", "plain", options=["--toggle-collect=work"])
        return int(re.search(r"^totals: (\d+)", text, re.M)[1])

    def assert_work(self, calls, unit, *choice):
        document = self.top("out", *choice)
        work = by_name(document)["work"]
        self.assertEqual(document["warnings"], [])
        self.assertEqual((work["calls"], work["self"]["Ir"]), (calls, calls * unit))

    def parts(self):
        return self.json("info", "out")["parts"]

    def start(self, *arguments):
        run = subprocess.Popen(
            [CLI, "record", *arguments], cwd=self.folder, env=self.env, text=True,
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE,
            start_new_session=True,
        )
        self.addCleanup(run.communicate)
        return run, int(run.stdout.readline())

    def test_work_counts_once_however_a_process_starts(self):
        self.build()
        unit = self.measure_work()
        for way, calls, n_parts in [
            ("fork", 4, 3), ("exec", 2, 2), ("fork-exec", 3, 3), ("vfork", 2, 3), ("spawn", 2, 3),
            ("spawnp", 2, 3), ("system", 2, 4), ("daemon", 2, 2), ("thread-fork", 5, 4),
        ]:
            with self.subTest(way):
                self.assertNotIn("warning", self.record("./app", way))
                self.assert_work(calls, unit)
                self.assertEqual(len(self.parts()), n_parts)
        self.assertEqual(list(self.scratch.iterdir()), [])
        self.assertEqual({path.name for path in self.folder.glob("*out*")}, {"out"})

    def test_joined_dumps_give_the_figures_of_one(self):
        self.build()
        self.measure_alone("./app", "system")
        self.record("./app", "system", options=["--trace-children=no"])
        ours, theirs = by_name(self.top("out", "--part", "1")), by_name(self.top("alone"))
        for name in "main", "work":
            for key in "calls", "self", "approximate":
                self.assertEqual(ours[name][key], theirs[name][key])
        self.assertEqual(ours["work"]["inclusive"], theirs["work"]["inclusive"])

    def test_wrappers_are_followed_and_parts_are_named(self):
        self.build()
        unit = self.measure_work()
        shim = '#!/bin/sh\ncd /\nexec /usr/bin/env A=1 "$OLDPWD/app" "$@"\n'
        self.write("shim", shim).chmod(0o755)
        self.record("./shim", "plain")
        parts = self.parts()
        app = f"{self.folder}/app plain"
        commands = ["./shim plain", f"/usr/bin/env A=1 {app}", app]
        self.assertEqual([part["command"] for part in parts], commands)
        self.assertRegex(self.cli("info", "out").stdout, r"Command +Trigger\n.*shim plain")
        self.assert_work(1, unit, "--part", "3")
        for part in parts:
            self.assertEqual(self.top("out", "--part", str(part["part"]))["totals"], part["totals"])

    def test_options_of_valgrind(self):
        self.build()
        unit = self.measure_work()
        self.record("./app", "thread-fork")
        self.assert_work(1, unit, "--thread", "2")
        self.record("./app", "thread-fork", options=["--separate-threads=no"])
        self.assert_work(5, unit)
        self.assertEqual(len(self.parts()), 3)
        self.record("./app", "fork-exec", options=["--dump-every-bb=30000", "--combine-dumps=yes"])
        self.assert_work(3, unit)
        self.assertGreater(len(self.parts()), 3)
        self.record("./app", "fork", options=["--toggle-collect=work", "--separate-callers=1"])
        document = self.top("out", "--split")
        self.assertEqual(document["totals"], {"Ir": 4 * unit})
        self.assertIn("work'main", by_name(document))

    def test_what_callgrind_cannot_keep_is_said(self):
        self.build()
        self.assertIn("may count twice", self.record("./app", "clone"))
        for way, options, words in [
            ("killed-child", [], "ended without a dump"),
            ("thread-exec", [], "lost the work of its other threads"),
        ]:
            self.assertIn(words, self.record("./app", way, options=options))
            self.cli("diff", "out", "out", "--fail-above", "1", status=1)

    def test_an_idle_daemon_is_left_running(self):
        self.build()
        unit = self.measure_work()
        run, daemon = self.start("-o", "out", "--", "./app", "idle-daemon")
        self.assertEqual(run.wait(60), 0)
        os.kill(daemon, signal.SIGKILL)
        self.assertIn(f"Process {daemon} is still running", run.stderr.read())
        self.assert_work(2, unit)

    def test_a_broken_run_fails_and_keeps_its_profile(self):
        self.assertIn("by signal 6", self.record("sh", "-c", "ulimit -c 0; kill -6 $$", status=1))
        self.assertTrue(self.parts()[0]["complete"])
        self.record("sh", "-c", "kill -INT $$", status=1)
        self.cli("record", "--check", "-o", "out", "--", "true")
        self.cli("record", "--check", "-o", "out", "--", "false", status=1)
        self.assertEqual(self.parts()[0]["command"], "false")

    def test_signals_from_the_user(self):
        for send, number, options, status in [
            (os.killpg, signal.SIGINT, [], 0),
            (os.killpg, signal.SIGINT, ["--check"], 1),
            (os.kill, signal.SIGTERM, [], -signal.SIGTERM),
        ]:
            self.write("out", "old")
            run, _ = self.start(*options, "-o", "out", "--", "sh", "-c", "echo $$; read line")
            self.assertEqual((self.folder / "out").read_text(), "old")
            send(run.pid, number)
            self.assertEqual(run.wait(60), status)
            self.assertTrue(self.parts()[0]["complete"])

    def test_a_dump_from_outside_shows_at_once(self):
        run, pid = self.start("--", "sh", "-c", "echo $$; while [ ! -e done ]; do :; done")
        self.addCleanup(self.write, "done", "")
        profile = self.folder / f"callgrind.out.{pid}"
        subprocess.run(["callgrind_control", "-d", str(pid)], env=self.env, capture_output=True)
        deadline = time.monotonic() + 60
        while profile.stat().st_size == 0 and time.monotonic() < deadline:
            time.sleep(0.02)
        self.assertEqual([part["complete"] for part in self.json("info", profile)["parts"]], [True])

    def test_the_output_is_checked_first_and_replaced_last(self):
        for output in "absent/out", ".", "/dev/null":
            self.assertIn("Cannot write", self.refusal("record", "-o", output, "--", "echo", "ran"))
        kept = self.write("kept", "old")
        (self.folder / "out").symlink_to(kept)
        self.assertIn("wrote no profile", self.record("true", options=["--nonesuch"], status=1))
        self.assertEqual(kept.read_text(), "old")
        self.record("true")
        self.assertIn("cmd:  true", kept.read_text())

    def test_records_what_every_view_needs(self):
        run = self.cli("record", "--format", "json", "--", "echo", "--limit", "hello")
        (profile,) = self.folder.glob("callgrind.out.*")
        self.assertIn("--limit hello", run.stderr)
        self.assertIn(f"the profile is {profile.name}", run.stderr)
        self.assertEqual(json.loads(run.stdout)["events"], ["Ir"])
        self.assertRegex(profile.read_text(), r"(?s)positions: instr line.*\njcnd=")

    def test_simulations_and_a_name_with_a_percent_sign(self):
        run = self.cli("record", "--cache-sim", "--branch-sim", "-o", "100%p", "--", "false")
        self.assertIn("false exited with status 1", run.stderr)
        self.assertLessEqual({"D1mr", "Bcm"}, set(self.json("info", "100%p")["events"]))

    def test_refusals(self):
        self.assertIn("no program called nonesuch", self.refusal("record", "--", "nonesuch"))
        self.assertIn("name the program", self.refusal("record", status=2))
        for option in "true", "--", "--tool=memcheck", "--callgrind-out-file=x":
            self.assertIn(f"“{option}”", self.record("true", options=[option], status=2))

    def test_interrupting_opens_the_browser(self):
        self.browse("record", "--", "sh", "-c", "echo started; read line")
        self.expect("^started")
        self.keys("C-c")
        self.expect(r"callgrind\.out\.\d+ .*1 Functions.*Self")


if __name__ == "__main__":
    unittest.main()
