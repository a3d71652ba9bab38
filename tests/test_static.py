"""The static quern-cli, alone in an empty folder that is its root. build-aux/test runs this."""
import os
import re
import shlex
import shutil
import subprocess
import unittest

from support import PROFILES, SQLITE, TESTS
from terminal import TerminalTest

CHROOT = ["chroot"] if os.geteuid() == 0 else ["unshare", "--map-root-user", "chroot"]


class StaticTest(TerminalTest):
    def setUp(self):
        super().setUp()
        self.root = self.folder / "root"
        self.root.mkdir()
        shutil.copy(os.environ["QUERN_STATIC"], self.root / "quern-cli")

    def run_inside(self, *arguments, **variables):
        command = [*CHROOT, self.root, "/quern-cli", *arguments]
        env = {"PATH": "/usr/sbin:/usr/bin", "LANG": "C.UTF-8", **variables}
        run = subprocess.run(command, capture_output=True, text=True, env=env)
        self.assertEqual(run.returncode, 0, run.stderr)
        return run.stdout

    def test_commands_answer_like_the_usual_build(self):
        # Not those whose binaries lie outside, and give names there.
        stacks = (file for file in (TESTS / "stacks").iterdir() if "perf" not in file.name)
        for file in PROFILES / "xdebug32-plain.out", PROFILES / "gzip.out.gz", *stacks:
            for folder in self.root, self.folder:
                shutil.copy(file, folder / "a")
            for command in ["top"], ["tree"], ["annotate"], ["diff", "a", "--format", "json"]:
                expected = re.sub(f"{self.folder}/?", "/", self.cli(*command, "a").stdout)
                self.assertEqual(self.run_inside(*command, "a"), expected)

    def test_compression_and_a_web_page(self):
        for tool in "zstd", "xz", "bzip2":
            (self.root / "a").write_bytes(subprocess.check_output([tool, "-c", SQLITE]))
            self.assertIn("20,131,001", self.run_inside("info", "a"))
        self.run_inside("export", "a", "--output", "a.html")
        self.assertIn("sqlite3VdbeExec", (self.root / "a.html").read_text())

    def test_settings_count(self):
        self.write("root/a", "events: Ir\nfl=/gone/a.c\nfn=f\n1 5\n")
        self.write("root/here/a.c", "the source\n")
        self.write("root/.config/quern/settings.ini", "[Quern]\nsource-map=[('/gone', '/here')]\n")
        self.assertIn("the source", self.run_inside("annotate", "a", HOME="/"))

    def test_the_browser(self):
        shutil.copy(SQLITE, self.root / "a")
        self.open_shell(width=120)
        self.enter(f"LC_ALL=x.UTF-8 {shlex.join(CHROOT)} root /quern-cli --no-mine a; echo end $?")
        self.expect("█.*sqlite3VdbeExec.*20,131,001")
        self.keys("/", *"Btree", "Enter", "Down")
        self.expect("/Btree")
        self.keys("q")
        self.expect("end 0")


if __name__ == "__main__":
    unittest.main()
