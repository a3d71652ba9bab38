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

    def press(self, title, *words, until=None):
        """Again until the window has gone, or @until holds: with no window manager, a window may be
        up before it takes keys, and one that comes later takes the focus."""

        def is_done():
            if until() if until else not self.find_windows(title):
                return True
            for window in self.find_windows(title):
                xdotool("windowfocus", window, "sleep", "0.3", *words)
                time.sleep(0.3)
            return False

        self.wait_for_title(title)
        self.wait_for(is_done, f"{title} to take {words}")

    def close(self, title):
        self.press(title, "key", "ctrl+q")
