"""quern-cli record."""
import json
import unittest

from terminal import TerminalTest


class RecordTest(TerminalTest):
    def test_records_what_every_view_needs(self):
        run = self.cli("record", "--format", "json", "--", "echo", "--limit", "hello")
        (profile,) = self.folder.glob("callgrind.out.*")
        self.assertIn("--limit hello", run.stderr)
        self.assertIn(f"the profile is {profile.name}", run.stderr)
        self.assertEqual(json.loads(run.stdout)["events"], ["Ir"])
        self.assertRegex(profile.read_text(), r"(?s)positions: instr line.*\njcnd=")

    def test_simulations_and_a_name_with_a_percent_sign(self):
        run = self.cli("record", "--cache-sim", "--branch-sim", "-o", "100%p", "--", "false")
        self.assertIn("false exited with status 1", run.stderr)
        self.assertLessEqual({"D1mr", "Bcm"}, set(self.json("info", "100%p")["events"]))

    def test_refusals(self):
        self.assertIn("no program called nonesuch", self.refusal("record", "--", "nonesuch"))
        self.assertIn("name the program", self.refusal("record", status=2))

    def test_interrupting_opens_the_browser(self):
        self.browse("record", "--", "sh", "-c", "echo started; read line")
        self.expect("^started")
        self.keys("C-c")
        self.expect(r"callgrind\.out\.\d+ .*1 Functions.*Self")


if __name__ == "__main__":
    unittest.main()
