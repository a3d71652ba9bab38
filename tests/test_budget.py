"""quern-cli check."""
import gzip
import os
import re
import subprocess
import textwrap
import unittest
from pathlib import Path
from xml.etree import ElementTree

from support import CLI, TESTS, CliTest

MANUAL = (TESTS.parent / "docs/budgets.md").read_text()
BENCH = """#include <stdlib.h>
#include <string.h>
void *volatile sink;
static inline void keep(int n)
{
    for (int i = 0; i < n; i++)
        free(sink = malloc(64));
}
__attribute__((noinline)) void parse_request(void) { keep(%d); }
__attribute__((noinline)) void render(void) { for (long i = 0; i < 900000; i++) sink = (void *)i; }
int main(int argc, char **argv) { strcmp(argv[1], "parse") ? render() : parse_request(); }
"""


def profile(own=100, work=900, calls=3, name="work"):
    return (
        f"events: Ir Dr\nfl=a.c\nfn=main\n1 {own} 10\ncfn={name}\ncalls={calls} 5\n2 {work} 40\n"
        f"fn={name}\n5 {work} 40\ntotals: {own + work} 50\n"
    )


class BudgetTest(CliTest):
    def setUp(self):
        super().setUp()
        self.write("old.out", profile())
        self.write("new.out", profile(work=920, calls=4))

    def check(self, budget, *arguments, status=0):
        self.write("budget", budget)
        arguments = arguments or ("--baseline", "old.out", "new.out")
        document = self.json("check", "--budget", "budget", *arguments, status=status)
        self.assertEqual(document["passed"], status == 0)
        self.assertEqual(bool(document["errors"]), status in (1, 2))
        return document

    def error(self, *arguments, status):
        return "\n".join(self.check(*arguments, status=status)["errors"])

    def test_each_rule_holds_up_to_its_bound(self):
        for keys, passing, failing, figures in [
            ("max=", 1020, 1019, (None, "Ir", 1000, 1020)),
            ("max-growth=", "2%", "1.99", (None, "Ir", 1000, 1020)),
            ("event=Dr\nmax=", 50, 49, (None, "Dr", 50, 50)),
            ("function=work\nmax=", 920, 919, ("work", "Ir", 900, 920)),
            ("function=work\nmax-growth=", "2.3%", "2.2%", ("work", "Ir", 900, 920)),
            ("function=work\nmax-calls=", 4, 3, ("work", "calls", 3, 4)),
        ]:
            for bound, status in (passing, 0), (failing, 3):
                (row,) = self.check(f"[lean]\n{keys}{bound}\n", status=status)["checks"]
                self.assertEqual((row["function"], row["event"], row["old"], row["new"]), figures)
                self.assertEqual((row["limit"], row["profile"]), ("lean", "new.out"))
                self.assertEqual(row["passed"], status == 0)
        self.assertIsNone(self.check("[a]\nmax=1020", "new.out")["checks"][0]["old"])

    def test_a_rate(self):
        for name, misses in ("old.out", 2), ("new.out", 3):
            self.write(name, f"events: Ir Bc Bcm Bi Bim\nfn=f\n1 900 100 {misses} 0 0\n")
        self.check("[a]\nevent=Brate\nmax=3%\nmax-growth=50%")
        rows = self.check("[a]\nevent=Brate\nmax=2.9%\nmax-growth=49%", status=3)["checks"]
        results = [(row["old"], row["new"], row["passed"]) for row in rows]
        self.assertEqual(results, [(0.02, 0.03, False)] * 2)

    def test_benchmarks_are_paired_by_name(self):
        self.write("old/large.out.gz", gzip.compress(profile(work=90000).encode()))
        self.write("new/large.out", profile(work=90000))
        self.write("old/small.out", profile())
        self.write("new/small.out", profile(work=1170))
        self.write("new/README", "These are the benchmarks.\n")
        self.cli("diff", "old", "new", "--fail-above", "10")
        sides = ("--baseline", "old", "new")
        rows = self.check("[all]\nmax-growth=10%", *sides, status=3)["checks"]
        self.assertEqual(
            [(row["profile"], row["passed"]) for row in rows],
            [("large.out", True), ("small.out", False)],
        )
        self.assertEqual(rows[1]["causes"][0]["function"], "work")
        self.check("[large]\nprofiles=l*.out\nmax-growth=10%", *sides)
        self.check("[one]\nmax-growth=10%", "--baseline", "old", "new/large.out")

    def test_what_is_missing_or_cut_never_passes(self):
        budget, sides = "[all]\nmax-growth=50%", ("--baseline", "old", "new")
        for side, other, complaint in [
            ("old", "new", "b.out is missing from the baseline"),
            ("new", "old", "b.out is missing: only the baseline"),
        ]:
            for name in "old/a.out", "new/a.out", f"{other}/b.out":
                self.write(name, profile())
            self.assertIn(complaint, self.error(budget, *sides, status=1))
            for broken in "", "rubbish\n", profile().replace("5 900", "5 9"):
                self.write(f"{side}/b.out", broken)
                self.assertIn("b.out", self.error(budget, *sides, status=1))
            (self.folder / side / "b.out").unlink()
            (self.folder / other / "b.out").unlink()
        self.write("new/a.out", "pid: 6\n" + profile())
        self.write("new/a.out.7", "pid: 7\n" + profile(work=99999))
        self.assertIn("--alone", self.error("[a]\nmax=1000", "new", status=1))
        self.check("[a]\nmax=1000", "new", "--alone", status=3)
        self.assertIn("absent", self.error("[a]\nmax=1", "absent", status=1))
        (self.folder / "empty").mkdir()
        self.assertIn("empty", self.error("[a]\nmax=1", "empty", status=1))

    def test_a_limit_that_matches_nothing_never_passes(self):
        for keys, complaint in [
            ("profiles=x*\nmax=9999", "no profile is called “x*”"),
            ("function=wor\nmax=9999", "no profile has a function “wor”"),
            ("event=Bc\nmax=9999", "there is no event “Bc”"),
            ("max=5%", "the event is no rate"),
        ]:
            message = self.error(f"# A comment\n[lean]\n{keys}", status=2)
            self.assertIn("budget:2: [lean]", message)
            self.assertIn(complaint, message)
        self.assertIn("needs --baseline", self.error("[a]\nmax-growth=1", "new.out", status=2))
        self.write("new.out", profile(name="work_faster"))
        self.assertIn("only the old", self.error("[a]\nfunction=work\nmax=9999", status=2))
        self.write("samples", "main;work 5\n")
        budget = "[a]\nfunction=work\nmax-calls=1"
        self.assertIn("does not count calls", self.error(budget, "samples", status=2))

    def test_a_bad_budget_names_its_line(self):
        for budget, complaint in [
            ("", "budget: there is no limit"),
            ("max=1", "budget:1: a limit starts with its name"),
            ("[a]\nmax=1\n[a]\nmax=9", "budget:3: there is already a limit"),
            ("[a]\nmax=1\nmax=9", "budget:3: this limit already has max"),
            ("[a]\n\nmax_growth=1", "budget:3: “max_growth” is no key"),
            ("[a]\nmax=1 # one", "budget:2: max takes a number"),
            ("[a]\nmax=-1", "budget:2: max takes a number"),
            ("[a]\nmax", "budget:2: this is neither"),
            ("[a]\nevent=Ir", "budget:1: “a” limits nothing"),
            ("[a]\nmax-calls=1", "budget:1: “a” has max-calls"),
            ("#" * 2_000_000, "at most 1 MiB"),
        ]:
            self.assertIn(complaint, self.error(budget, status=1))

    def test_a_budget_as_editors_write_it(self):
        self.write("new.out", profile(name="App\\next"))
        budget = "\ufeff[a]\r\n\r\n  function = App\\next \r\nmax = 900\r\n"
        self.assertEqual(self.check(budget, "new.out")["checks"][0]["function"], "App\\next")

    def test_every_format_keeps_text_as_text(self):
        name = '<b>|`"&\x1b'
        self.write("new.out", profile(name=name))
        self.write("budget", "[<a> | b]\nmax=999\n[c]\nmax=1000\n[d]\nfunction=no\nmax=1\n")

        def write(form):
            run = self.cli("check", "--budget=budget", "new.out", "--format", form, status=2)
            return run.stdout

        suite = ElementTree.fromstring(write("junit")).find("testsuite")
        self.assertEqual([suite.get(key) for key in ("tests", "failures", "errors")], list("311"))
        self.assertEqual(suite[0].get("name"), "<a> | b (max)")
        self.assertIn('<b>|`"&\\x1b', suite[0].find("failure").text)
        self.assertIn("| FAILED | 1,000 | 999 | `<a> \\| b` |", write("markdown"))
        self.assertIn("no profile has a function", write("markdown"))
        self.assertRegex(write("text"), r"^Not passed(.|\n)*FAILED +1,000 +999 +<a> \| b\n +ok")
        self.assertNotIn("\x1b", write("text"))

    def commit(self, turns):
        self.write("bench.c", BENCH % turns)
        git = ["git", "-C", self.folder, "-c", "user.name=Test", "-c", "user.email=test@invalid"]
        for words in ["init"], ["add", "bench.c", "Makefile"], ["commit", "-m", "Bench"]:
            subprocess.run(git + words, check=True, capture_output=True, env=self.env)

    def test_the_recipes_of_the_manual(self):
        self.write("Makefile", "bench: bench.c\n\tcc -O2 -g bench.c -o bench\n")
        budget = re.search(r"```ini\n(.*?)```", MANUAL, re.S)[1]
        heap = "[heap]\nprofiles=parse*\nfunction=malloc\nmax-calls=1500"
        self.write("budget.ini", budget + heap)
        self.commit(1000)
        self.commit(2000)
        scripts = re.findall(r"(?:run:|-) \|\n(( +).*\n(?:\2.*\n)*)", MANUAL)
        self.assertEqual(len(scripts), 2)
        env = {
            **self.env,
            "PATH": f"{Path(CLI).parent}:{os.environ['PATH']}",
            "BASE": "HEAD~",
            "CI_MERGE_REQUEST_DIFF_BASE_SHA": "HEAD~",
            "GITHUB_STEP_SUMMARY": "summary.md",
        }
        for script, _ in scripts:
            script = "rm -rf base old new profile.html\n" + textwrap.dedent(script)
            run = subprocess.run(
                ["sh", "-ec", script], cwd=self.folder, env=env, capture_output=True
            )
            self.assertEqual(run.returncode, 3, run.stderr)
            self.assertIn("parse_request", (self.folder / "profile.html").read_text())
        summary = (self.folder / "summary.md").read_text()
        self.assertIn("2 of 5 checks failed", summary)
        self.assertRegex(summary, r"`bench.c:7`  \+1,000 calls .*`free\(sink = malloc")
        failures = ElementTree.parse(self.folder / "budget.xml").findall(".//failure")
        self.assertEqual(len(failures), 2)
        for failure in failures:
            self.assertRegex(failure.text, r"\n  keep .*\n    bench.c:7 ")


if __name__ == "__main__":
    unittest.main()
