"""Windows of other processes, by their titles."""
import subprocess
import time

from support import CliTest


def xdotool(*words):
    return subprocess.run(["xdotool", *words], capture_output=True, text=True).stdout.split()


class DesktopTest(CliTest):
    def wait_for(self, find, what):
        deadline = time.monotonic() + 30
        while not (found := find()):
            self.assertLess(time.monotonic(), deadline, f"waited in vain for {what}")
            time.sleep(0.05)
        return found

    def find_windows(self, title):
        return xdotool("search", "--onlyvisible", "--name", title)

    def wait_for_title(self, title):
        return self.wait_for(lambda: self.find_windows(title), title)[0]

    def press(self, title, *words):
        xdotool("windowfocus", "--sync", self.wait_for_title(title), "sleep", "0.3", *words)

    def answer(self, title, key):
        """On a busy machine, a dialog may be up before it takes keys."""

        def has_closed():
            for window in (windows := self.find_windows(title)):
                xdotool("windowfocus", window, "sleep", "0.3", "key", key, "sleep", "0.3")
            return not windows

        self.wait_for_title(title)
        self.wait_for(has_closed, f"the end of {title}")

    def close(self, title):
        self.press(title, "key", "ctrl+q")
        self.wait_for(lambda: not self.find_windows(title), f"the end of {title}")
