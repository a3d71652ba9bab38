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

    def close(self, title):
        self.press(title, "key", "ctrl+q")
        self.wait_for(lambda: not self.find_windows(title), f"the end of {title}")
