"""Random keys, clicks and sizes in the terminal, from a seed. QUERN_MONKEY=N tries N others."""
import os
import random
import shutil
import unittest

from support import PROFILES, TESTS
from terminal import TerminalTest

# All but those that quit, or leave the screen to another program.
KEYS = [*"123456789jjjkhlgGbsomIHCFDu.eprx%*iwztafBnN/[]+-TRc?O<>", "Space", "Tab", "BTab"]
KEYS += ["Enter", "Down", "Escape"] * 4 + ["BSpace", "NPage"]
N_OTHERS = int(os.environ.get("QUERN_MONKEY", 0))


class Monkey(TerminalTest):
    def take_step(self, dice):
        width, height = map(int, self.show("#{pane_width} #{pane_height}").split())
        choice = dice.randrange(10)
        if choice == 0:
            size = dice.choice((10, 30, 61, 80, 200)), dice.choice((3, 8, 24, 60))
            self.tmux("resize-window", "-x", str(size[0]), "-y", str(size[1]))
        elif choice < 3:
            button = dice.choice((0, 0, 64, 65))
            place = f"{button};{dice.randint(1, width)};{dice.randint(1, height)}"
            self.tmux("send-keys", "-l", f"\x1b[<{place}M\x1b[<{place}m")
        else:
            self.tmux("send-keys", "--", *dice.choices(KEYS, k=6))

    def go_wild(self, profile, *options):
        # Alone in its folder, so that the list of profiles has no other.
        path = self.write("profiles/a.out", b"")
        shutil.copy(profile, path)
        self.open_shell()
        for seed in range(N_OTHERS > 0, N_OTHERS + 1):
            status = self.write("status", "")
            self.enter(f"clear; quern-cli {path} {' '.join(map(str, options))}; echo $? >status")
            self.expect(r"\d functions? ")
            dice = random.Random(f"{profile.name} {seed}")
            for _ in range(60):
                self.take_step(dice)
            self.tmux("resize-window", "-x", "120", "-y", "30")
            self.assertEqual(self.show("#{alternate_on}"), "1", (seed, self.screen()))
            # The first ends a menu or a prompt.
            self.wait_for(lambda: status.read_text() or self.keys("Escape", "q"))
            self.assertEqual(status.read_text(), "0\n", (seed, self.screen()))
            self.assertEqual(self.show("#{alternate_on}#{cursor_flag}#{mouse_any_flag}"), "010")
            self.keys("C-e", "C-u")
        self.assertEqual(path.read_bytes(), profile.read_bytes())

    def test_source_and_instructions(self):
        example = TESTS.parent / "data/example"
        self.go_wild(example / "callgrind.out.wordcount", "--source-dir", example)

    def test_a_comparison(self):
        baseline = PROFILES / "callgrind327-line-jumps-o2.out"
        self.go_wild(PROFILES / "callgrind327-instr-jumps.out", "--baseline", baseline)

    def test_parts(self):
        self.go_wild(PROFILES / "xdebug32-append.out")

    def test_samples(self):
        self.go_wild(TESTS / "stacks/perf-two-events.txt")


if __name__ == "__main__":
    unittest.main()
