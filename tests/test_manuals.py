"""The man page and the completions know all that --help does."""
import re
import subprocess
import unittest

from support import TESTS
from terminal import TerminalTest

DATA = TESTS.parent / "data"
COMPLETIONS = DATA / "completions"


class ManualTest(TerminalTest):
    def test_nothing_is_missing(self):
        usage = self.cli("--help").stdout
        options = re.findall(r"^ +(?:-., )?--([a-z-]+)", usage, re.M)
        commands = re.findall(r"^  ([a-z]+) +[A-Z]", usage, re.M)
        self.assertGreater(len(options), 25)
        self.assertIn("annotate", commands)
        for path, option_form, command_form in [
            (DATA / "quern-cli.1", r" -{}\b", r"It Cm {}\n"),
            (COMPLETIONS / "_quern-cli", r"--{}\b", "'{}:"),
            (COMPLETIONS / "quern-cli.fish", "-l {} ", "-a {} "),
            (COMPLETIONS / "quern-cli", "", r"commands='[a-z ]*\b{}\b"),
        ]:
            for form, words in (option_form, options), (command_form, commands):
                for word in words if form else []:
                    self.assertTrue(re.search(form.format(word), path.read_text()), (path, word))

    def test_man_pages_are_well_formed(self):
        for page in DATA.glob("*.1"):
            run = subprocess.run(["mandoc", "-Tlint", "-Wwarning", page], capture_output=True)
            self.assertEqual((run.returncode, run.stdout), (0, b""))

    def complete_in(self, shell, setup):
        self.write("callgrind.out.7", "")
        self.open_shell(shell, width=120)
        self.enter(setup + "; clear; echo ready")
        self.expect("^ready")
        self.keys("quern-cli anno", "Tab")
        self.expect("annotate")
        self.keys("callg", "Tab")
        self.expect(r"callgrind\.out\.7")
        self.keys("--synt", "Tab")
        self.expect("--syntax")
        self.keys("in", "Tab")
        self.expect(r"quern-cli annotate callgrind\.out\.7 --syntax[ =]intel")
        self.keys("C-u", "quern-cli list --sort to", "Tab")
        self.expect("list --sort total")

    def test_bash(self):
        setup = f". /usr/share/bash-completion/bash_completion; . {COMPLETIONS}/quern-cli"
        self.complete_in("bash --norc --noprofile", setup)

    def test_zsh(self):
        self.complete_in("zsh -f", f"fpath+={COMPLETIONS}; autoload compinit; compinit -uD")

    def test_fish(self):
        self.complete_in("fish --no-config", f"source {COMPLETIONS}/quern-cli.fish")


if __name__ == "__main__":
    unittest.main()
