"""German for people, and no change for programs."""
import re
import subprocess
import tempfile
import unittest

from support import PROFILES, SQLITE, TESTS, CliTest

ROOT = TESTS.parent
XDEBUG = PROFILES / "xdebug32-plain.out"


class GermanTest(CliTest):
    @classmethod
    def setUpClass(cls):
        cls.locales = tempfile.TemporaryDirectory()
        cls.addClassCleanup(cls.locales.cleanup)
        place = cls.locales.name + "/de_DE.UTF-8"
        subprocess.run(["localedef", "-i", "de_DE", "-f", "UTF-8", place], check=True)

    def speak_german(self):
        self.env.update(LOCPATH=self.locales.name, LC_ALL="de_DE.UTF-8", LANGUAGE="de")

    def test_text_is_german(self):
        self.speak_german()
        text = self.cli("top", SQLITE).stdout
        self.assertIn("1.207 Funktionen", text)
        self.assertRegex(text, r"17\.245\.592 +85,7\s%")
        self.assertIn("diese Datei gibt es nicht", self.refusal("top", "nonesuch"))

    def write_for_programs(self):
        cut = self.write("cut.out", SQLITE.read_bytes()[:200000] + b"\nnonsense\n")
        rates = TESTS.parent / "data/example/callgrind.out.wordcount"
        results = [
            self.cli(*command, "--format", form).stdout
            for form in ("json", "csv")
            for command in (
                ["top", rates, "-e", "D1rate,CEst"],
                ["top", cut, "--group", "cycle"],
                ["info", cut],
                ["info", XDEBUG],
                ["calls", SQLITE, "-f", "sqlite3_step"],
                ["tree", XDEBUG],
                ["annotate", SQLITE, "-f", "do_lookup_x"],
                ["annotate", rates],
            )
        ]
        for view, name in ("graph", "a.dot"), ("flame", "a.folded"):
            self.cli("export", SQLITE, "--view", view, "--output", name)
            results.append((self.folder / name).read_text())
        return results

    def test_json_csv_and_dot_do_not_change(self):
        english = self.write_for_programs()
        self.speak_german()
        for german, expected in zip(self.write_for_programs(), english):
            self.assertEqual(german, expected)

    def test_template_and_translation_are_complete(self):
        def list_messages(text):
            run = subprocess.run(
                ["msgcat", "--no-wrap", "-"], input=text, capture_output=True, text=True, check=True
            )
            return set(re.findall(r'^msgid (?:".*"\n)+', run.stdout, re.M))

        found = subprocess.check_output([ROOT / "build-aux/extract-messages", "-"], text=True)
        template = ROOT / "po/quern.pot"
        self.assertEqual(list_messages(found), list_messages(template.read_text()))
        for command in ["msgcmp", "po/de.po", template], ["msgfmt", "-co", "/dev/null", "po/de.po"]:
            run = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
            self.assertEqual(run.returncode, 0, run.stderr)


if __name__ == "__main__":
    unittest.main()
