"""A real shell in a real tmux, with a server of its own."""
import re
import shlex
import subprocess
import time
from pathlib import Path

from support import CLI, CliTest


class TerminalTest(CliTest):
    def tmux(self, *arguments):
        command = ["tmux", "-u", "-f", "/dev/null", "-S", self.folder / "tmux", *arguments]
        run = subprocess.run(command, env=self.env, cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(run.returncode, 0, run.stderr)
        return run.stdout

    def open_shell(self, shell="bash --norc --noprofile", width=80, height=24):
        self.env.update(PS1="$ ", PATH=f"{Path(CLI).parent}:{self.env['PATH']}", HISTFILE="")
        for name in "TMUX", "NO_COLOR", "VISUAL", "EDITOR":
            self.env.pop(name, None)
        terminal = "set", "-g", "default-terminal", "tmux-256color", ";"
        self.tmux(*terminal, "new-session", "-d", "-x", str(width), "-y", str(height), shell)
        self.addCleanup(self.tmux, "kill-server")

    def enter(self, line):
        self.tmux("send-keys", "-l", line + "\n")

    def browse(self, *arguments, before="", is_plain=True, **size):
        arguments = ("--no-mine", "--no-inline", *arguments) if is_plain else arguments
        self.open_shell(**size)
        self.enter(f"clear; {before} quern-cli {shlex.join(map(str, arguments))}; echo status $?")

    def keys(self, *keys):
        for key in keys:
            self.tmux("send-keys", "--", key)
            # Or Escape and the next key would be one.
            time.sleep(0.1 if key == "Escape" else 0)

    def screen(self, *options):
        return self.tmux("capture-pane", "-p", *options)

    def wait_for(self, check):
        deadline = time.monotonic() + 30
        while not check():
            self.assertLess(
                time.monotonic(), deadline, "waited in vain; it shows\n" + self.screen()
            )
            time.sleep(0.02)

    def expect(self, pattern):
        self.wait_for(lambda: re.search(pattern, self.screen(), re.M | re.S))

    def expect_no(self, pattern):
        self.wait_for(lambda: not re.search(pattern, self.screen(), re.M | re.S))

    def show(self, what):
        return self.tmux("display", "-p", what).strip()

    def mouse(self, text, button=0, times=1):
        """Presses a button over the first place that has the text."""
        self.expect(re.escape(text))
        lines = self.screen().splitlines()
        y = next(number for number, line in enumerate(lines) if text in line)
        x = lines[y].index(text)
        if self.show("#{mouse_sgr_flag}") == "1":
            press, release = (f"\x1b[<{button};{x + 1};{y + 1}{end}" for end in "Mm")
        else:
            press, release = (f"\x1b[M{chr(32 + b)}{chr(33 + x)}{chr(33 + y)}" for b in (button, 3))
        self.tmux("send-keys", "-H", *(f"{ord(c):x}" for c in (press + release) * times))
