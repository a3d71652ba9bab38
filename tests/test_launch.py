"""The quern program from outside: its title, its keys and its exit."""
import os
import subprocess
import time
import unittest

from support import SQLITE, CliTest

QUERN = os.environ["QUERN"]


class Launch(CliTest):
    def wait_for_title(self, process, pattern):
        deadline = time.monotonic() + 60
        while time.monotonic() < deadline and process.poll() is None:
            found = subprocess.run(
                ["xdotool", "search", "--onlyvisible", "--name", pattern],
                capture_output=True,
                text=True,
            ).stdout.split()
            if found:
                return found[0]
            time.sleep(0.05)
        self.fail(f"no window is titled {pattern}")

    def start(self, *arguments):
        process = subprocess.Popen([QUERN, *arguments], stdin=subprocess.PIPE, env=self.env)
        self.addCleanup(process.kill)
        self.addCleanup(process.stdin.close)
        return process

    def quit(self, process, window):
        subprocess.run(["xdotool", "windowfocus", "--sync", window, "key", "ctrl+q"], check=True)
        self.assertEqual(process.wait(60), 0)

    def test_title_tells_when_the_figures_are_whole(self):
        process = self.start("-")
        process.stdin.write(SQLITE.read_bytes())
        self.wait_for_title(process, "^Loading standard input")
        process.stdin.close()
        self.quit(process, self.wait_for_title(process, "^standard input .* Quern$"))

    def test_quits_while_a_read_is_blocked(self):
        os.mkfifo(self.folder / "stalled")
        process = self.start(self.folder / "stalled")
        self.quit(process, self.wait_for_title(process, "^Loading stalled"))

    def test_without_a_display_it_runs_the_twin(self):
        del self.env["DISPLAY"]
        run = subprocess.run(
            [QUERN, SQLITE, "--limit", "1"], env=self.env, capture_output=True, text=True
        )
        self.assertEqual(run.returncode, 0)
        self.assertIn("no display", run.stderr)
        self.assertIn("sqlite3VdbeExec", run.stdout)


if __name__ == "__main__":
    unittest.main()
