"""Every view of the terminal at many widths: a figure is whole and keeps its mark."""
import fcntl
import os
import re
import struct
import termios
import unittest

from support import TESTS
from terminal import TerminalTest

WIDTHS = 30, 34, 41, 52, 64, 80, 101, 138, 140, 171
ONE_PANE, WIDEST, HEIGHT = 120, 300, 30
FIGURE = re.compile(r"≈?[-+<]?\d(?:[\d,.]*\d)?%?")
CUT_FIGURE = re.compile(r"(?:[\d≈→+][,.]?(?: [KM]i?)?)…")
VIEWS = {
    "2": "Callee",
    "3": "Top-down|Bottom-up",
    "4": "▏main",
    "5": "first",
    "6": "0x10|[^,]10 ",
    "7": r"\[●\]",
    "1": "1 of . functions",
}


class WidthTest(TerminalTest):
    def draw_at(self, width):
        """Without the title, the tabs, the status and the footer."""
        # tmux holds quick resizes back, so the pane stays wide and its terminal is told instead.
        fcntl.ioctl(self.terminal, termios.TIOCSWINSZ, struct.pack("4H", HEIGHT, width, 0, 0))
        lines = []

        def is_drawn():
            lines[:] = self.screen().splitlines()
            return width - len(lines[0]) in (0, 1) and "q quit" in lines[-1]

        self.wait_for(is_drawn)
        # A listing's calls and places scroll sideways, as the code does.
        return re.sub(r"  → .*|code\.txt:.*", "", "\n".join(lines[2:-2]))

    def check_view(self):
        """Returns the screens."""
        screens = [self.draw_at(width) for width in WIDTHS]
        whole = set(FIGURE.findall(self.draw_at(WIDEST)))
        self.assertTrue(whole)
        for screen in screens:
            self.assertNotRegex(screen, CUT_FIGURE)
            self.assertNotRegex(screen, r"\d\n[KM]iB")
            self.assertLessEqual(set(FIGURE.findall(screen)), whole, screen)
        self.draw_at(ONE_PANE)
        return screens

    def check(self, arguments, percent, value, views=VIEWS):
        """The function list has the first text at every width, and the second after "%"."""
        self.browse(*arguments, before=f"cd {TESTS / 'widths'};", width=WIDEST, height=HEIGHT)
        self.terminal = os.open(self.show("#{pane_tty}"), os.O_RDWR | os.O_NOCTTY)
        self.addCleanup(os.close, self.terminal)
        self.expect("leaf")
        self.draw_at(ONE_PANE)
        for expected in percent, value:
            self.expect(re.escape(expected))
            for screen in self.check_view():
                self.assertIn(expected, screen)
            self.keys("%")
        self.keys("/", "main", "Enter")
        for _ in percent, value:
            for key, sign in views.items():
                self.keys(key)
                self.expect(sign)
                self.check_view()
            self.keys("%")

    def test_exact(self):
        self.check(["exact.out"], "88.9%", "888,888", {"8": r"\[x\]", **VIEWS})

    def test_approximate(self):
        self.check(["approximate.out"], "≈56.3%", "≈500,000")

    def test_slight(self):
        self.check(["slight.out"], "≈<0.1%", "≈38")

    def test_negative(self):
        self.check(["negative.out"], "≈-98.3%", "≈-1,017 KiB")

    def test_compared(self):
        sides = ["--baseline", "approximate-old.out", "approximate.out"]
        self.check(sides, "+499,970 +1,666,567%", "30 → 500,000")

    def test_compared_negative(self):
        sides = ["--baseline", "negative-old.out", "negative.out"]
        self.check(sides, "-1,021 KiB", "-1,006 KiB → 2.00 MiB")


if __name__ == "__main__":
    unittest.main()
