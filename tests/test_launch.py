"""The quern program from outside: its title, its keys, its questions and its exit."""
import os
import shutil
import subprocess
import unittest

import remote
from desktop import DesktopTest
from support import SQLITE, TESTS

QUERN = os.environ["QUERN"]


class Launch(DesktopTest):
    def setUp(self):
        super().setUp()
        remote.reset()

    def start(self, *arguments):
        process = subprocess.Popen([QUERN, *arguments], stdin=subprocess.PIPE, env=self.env)
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        self.addCleanup(process.stdin.close)
        return process

    def quit(self, process, title):
        self.close(title)
        self.assertEqual(process.wait(60), 0)

    def test_title_tells_when_the_figures_are_whole(self):
        process = self.start("-")
        process.stdin.write(SQLITE.read_bytes())
        self.wait_for_title("^Loading standard input")
        process.stdin.close()
        self.quit(process, "^standard input .* Quern$")

    def test_closing_keeps_damaged_preferences(self):
        text = "[Quern]\nwindow-width=860\nstray\nsysroot='/below'\n"
        settings = self.write(".config/quern/settings.ini", text)
        self.quit(self.start(SQLITE), "sqlite.* Quern$")
        self.assertEqual(settings.read_text(), text)

    def test_an_approximate_figure_in_a_narrow_window(self):
        self.write(".config/quern/settings.ini", "[Quern]\nwindow-width=860\n")
        self.quit(self.start(TESTS / "widths/main-in-cycle.out"), "^main-in-cycle.* Quern$")

    def test_quits_while_a_read_is_blocked(self):
        os.mkfifo(self.folder / "stalled")
        self.quit(self.start(self.folder / "stalled"), "^Loading stalled")

    def test_a_stalled_mount_holds_up_neither_cancel_nor_quit(self):
        remote.write_large_profile()
        path = remote.mount(self, "slow") / "large.out"
        remote.set_link("stall 300000")
        process = self.start(path)
        self.addCleanup(remote.set_link, "")
        self.press("^Loading large", "key", "ctrl+period")
        self.close("^Quern$")
        # The kernel keeps the process until its read is answered.
        remote.set_link("")
        self.assertEqual(process.wait(60), 0)

    def test_a_mount_offers_the_quicker_way(self):
        (remote.FAR / "a.out").write_text("events: Ir\nfn=main\n" + "1 1\n" * 1_200_000)
        process = self.start(remote.mount(self, "box") / "a.out")
        self.press("^a.out .* Quern$", "key", "alt+s", until=lambda: remote.logins() > 1)
        self.quit(process, "^a.out .* Quern$")

    def test_ssh_asks_in_dialogs(self):
        shutil.copy(SQLITE, remote.FAR / "a.out")
        process = self.start("new:a.out")
        self.press("^Trust This Host", "key", "alt+t")
        self.quit(process, "^new:a.out .* Quern$")
        for host in "locked", "guest@box", "behind":
            process = self.start(f"{host}:a.out")
            self.wait_for_title("^Loading")
            self.press("^Log In$", "key", "ctrl+a", *"open", "space", *"sesame", "Return")
            self.quit(process, f"^{host}:a.out .* Quern$")

    def test_cancelling_the_load_ends_the_question(self):
        process = self.start("locked:a.out")
        self.wait_for_title("^Log In$")
        self.press("^Loading", "key", "ctrl+period")
        self.wait_for(lambda: not self.find_windows("^Log In$"), "the question to go")
        self.quit(process, "^Quern$")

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
