"""What Quern writes replaces a file whole or not at all, and damaged preferences are kept."""
import os
import resource
import subprocess
import unittest

from support import CLI, PROFILES
from terminal import TerminalTest

SHOP = PROFILES / "shared-helper.out"
EXPORT = "export", SHOP, "--view", "flame", "--output"
DAMAGED = "[Quern]\nsource-map=[('/a', '/b'), ('/c' '/d')]\nformulas=[('Twice', '2 Ir')]\n"


def limit_file_size():
    resource.setrlimit(resource.RLIMIT_FSIZE, (20, 20))


class ExportTest(TerminalTest):
    def setUp(self):
        super().setUp()
        self.cli(*EXPORT, "whole.folded")
        self.whole = (self.folder / "whole.folded").read_text()
        self.write("plain.folded", "old").chmod(0o664)
        self.write("far/target", "old")
        (self.folder / "soft.folded").symlink_to("far/target")
        (self.folder / "dangling.folded").symlink_to("far/missing")
        os.link(self.write("far/twin", "old"), self.folder / "hard.folded")
        self.names = [name + ".folded" for name in ("plain", "soft", "dangling", "hard", "new")]

    def list_files(self):
        paths = self.folder.rglob("*")
        return {path: (path.is_symlink(), path.is_file() and path.read_text()) for path in paths}

    def test_a_failure_changes_nothing(self):
        before = self.list_files()
        for name in self.names:
            message = self.refusal(*EXPORT, name, preexec_fn=limit_file_size)
            self.assertIn(f"cannot write {name}: File too large\n", message)
            self.assertEqual(self.list_files(), before)

    def test_links_and_permissions_stay(self):
        for name in self.names:
            self.cli(*EXPORT, name, umask=0o027)
        for name in "plain.folded", "far/target", "far/missing", "hard.folded", "new.folded":
            self.assertEqual((self.folder / name).read_text(), self.whole)
        self.assertEqual((self.folder / "plain.folded").stat().st_mode & 0o777, 0o664)
        self.assertEqual((self.folder / "new.folded").stat().st_mode & 0o777, 0o640)

    def test_standard_output(self):
        (self.folder / "out.folded").symlink_to("/dev/stdout")
        self.assertEqual(self.cli(*EXPORT, "out.folded").stdout, self.whole)
        with open(self.write("log", "before\n"), "a") as log:
            command = [CLI, *EXPORT, self.folder / "out.folded"]
            subprocess.run(command, stdout=log, env=self.env, check=True)
            log.write("after\n")
        self.assertEqual((self.folder / "log").read_text(), f"before\n{self.whole}after\n")

    def test_a_fifo_and_a_full_device(self):
        os.mkfifo(self.folder / "pipe.folded")
        with open(os.open(self.folder / "pipe.folded", os.O_RDONLY | os.O_NONBLOCK)) as pipe:
            self.cli(*EXPORT, "pipe.folded")
            self.assertEqual(pipe.read(), self.whole)
        (self.folder / "full.folded").symlink_to("/dev/full")
        self.assertIn("No space left", self.refusal(*EXPORT, "full.folded"))

    def test_a_loop_of_links(self):
        (self.folder / "loop.folded").symlink_to("loop.folded")
        self.assertIn("symbolic links", self.refusal(*EXPORT, "loop.folded"))


class DamagedPreferencesTest(TerminalTest):
    def setUp(self):
        super().setUp()
        self.settings = self.write(".config/quern/settings.ini", DAMAGED)

    def test_commands_warn_once_and_use_the_rest(self):
        for command in ["top", SHOP], ["annotate", SHOP], ["diff", SHOP, SHOP]:
            run = self.cli(*command, "--event", "Twice")
            cause = f"{self.settings}:2: the value of “source-map” is malformed"
            self.assertEqual(run.stderr.count(cause), 1, run.stderr)
            self.assertIn("Twice", run.stdout)

    def test_the_terminal_says_so_until_they_are_mended(self):
        self.write("far/away/a.c", "the source\n")
        self.browse(self.write("p/a.out", "events: Ir\nfl=/gone/a.c\nfn=f\n1 5\n"), before="cd p;")
        self.expect(r"preferences are damaged.*settings\.ini:2:.*source-map.*1 function")
        self.keys("5")
        self.expect("Press L")
        self.keys("L", "~/far/away", "Enter")
        self.expect("the source.*but not saved")
        self.assertEqual(self.settings.read_text(), DAMAGED)
        self.settings.write_text(DAMAGED.replace("' '", "', '"))
        self.expect_no("damaged")
        self.expect("Press L")
        self.keys("L", "~/far/away", "Enter")
        self.expect("the source.*Remembered")
        self.assertIn("away'), ('/a', '/b'), ('/c', '/d')]\nformulas", self.settings.read_text())
        self.settings.write_text("[Quern]\n\nstray\n")
        self.expect(r"settings\.ini:3:")


if __name__ == "__main__":
    unittest.main()
