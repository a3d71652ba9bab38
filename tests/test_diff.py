"""quern-cli diff."""
import csv
import gzip
import itertools
import os
import shutil
import subprocess
import unittest

from support import PROFILES, SQLITE, CliTest, by_name

PROGRAM = """
volatile int sink;
__attribute__((noinline)) static void parse(void) { for (int i = 0; i < 200000; i++) sink += i; }
__attribute__((noinline)) static void check(void) { for (int i = 0; i < TURNS; i++) sink ^= i; }
int main(void) { parse(); check(); return 0; }
"""


def change(figures, event="Ir"):
    return figures["new"][event] - figures["old"][event]


class DiffTest(CliTest):
    def sides(self, old, new, events=("Ir", "Ir")):
        """Each side is a list of (object, file, name, cost)."""
        for name, rows, event in zip(("old", "new"), (old, new), events):
            blocks = "".join("ob={}\nfl={}\nfn={}\n1 {}\n".format(*row) for row in rows)
            self.write(name, f"events: {event}\n{blocks}")

    def diff(self, *arguments, **options):
        return self.json("diff", "--limit", "0", *(arguments or ("old", "new")), **options)

    def pairs(self):
        rows = self.diff()["functions"]
        return sorted((row["self"]["old"]["Ir"], row["self"]["new"]["Ir"]) for row in rows)

    def test_a_planted_regression_built_in_two_folders(self):
        for folder, turns in ("old", 1000), ("new", 300000):
            source = self.write(f"{folder}-build/src/app.c", PROGRAM)
            program = source.parent / f"app-{folder}"
            subprocess.run(
                ["cc", "-g", "-O1", f"-DTURNS={turns}", source, "-o", program], check=True
            )
            self.cli("record", "-o", folder, "--", program)
        document = self.diff()
        rows = by_name(document)
        self.assertEqual(document["functions"][0]["name"], "check")
        self.assertIn("old-build", rows["check"]["was"]["file"])
        self.assertEqual({row["status"] for row in document["functions"]}, {"matched"})
        self.assertEqual(change(rows["parse"]["self"]), 0)
        self.assertEqual(change(rows["main"]["inclusive"]), change(rows["check"]["self"]))
        self.assertEqual(rows["check"]["calls"], {"old": 1, "new": 1})
        gate = ("diff", "old", "new", "--fail-above", "5")
        self.assertIn("Ir in total", self.cli(*gate, status=3).stderr)
        self.assertIn("in check and its callees", self.cli(*gate, "-f", "check", status=3).stderr)
        self.cli(*gate, "-f", "parse")
        self.cli("diff", "new", "old", "--fail-above", "0")

    def test_a_profile_against_itself_shows_no_change(self):
        profiles = sorted(PROFILES.glob("*.out"))
        self.assertGreater(len(profiles), 3)
        for path, options in itertools.product(profiles, ((), ("--split",))):
            with self.subTest(path.name, options=options):
                rows = self.diff(path, path, *options)["functions"]
                self.assertEqual(len(rows), len(self.top(path, *options)["functions"]))
                for row, key in itertools.product(rows, ("self", "inclusive", "calls")):
                    self.assertEqual(row[key]["old"], row[key]["new"])
        self.assertIn("No function has changed.", self.cli("diff", SQLITE, SQLITE).stdout)

    def test_changes_add_up_and_swapping_negates_them(self):
        self.cli("record", "-o", "new", "--", "ls")
        shutil.copy(SQLITE, self.folder / "old")
        forth, back = self.diff(), self.diff("new", "old")
        statuses = {row["status"] for row in forth["functions"]}
        self.assertEqual(statuses, {"matched", "new", "vanished"})
        changes = [change(row["self"]) for row in forth["functions"]]
        self.assertEqual(sum(changes), change(forth["totals"]))
        self.assertEqual(list(map(abs, changes)), sorted(map(abs, changes), reverse=True))
        for key in "self", "inclusive":
            self.assertEqual(
                sorted(change(row[key]) for row in forth["functions"]),
                sorted(-change(row[key]) for row in back["functions"]),
            )

    def test_what_a_build_changes_does_not_part_a_function(self):
        cases = [
            (("/a/app", "/a/src/x.c", "f"), ("/b/c/app2", "/b/c/lib/x.c", "f")),
            (("/l/libz.so.1.2.11", "z.c", "f"), ("/l/libz.so.1.3", "z.c", "f")),
            (("/l/libc-2.31.so", "z.c", "f"), ("/l/libc.so.6", "???", "f")),
            (("app", "C:\\w\\x.c", "f"), ("app", "/w/x.c", "f")),
        ]
        names = [
            ("f.isra.0", "f.constprop.1.isra.0"),
            ("f.llvm.123", "f"),
            ("f(int) [clone .isra.0]", "f(int)"),
            ("m::f::h0123456789abcdef", "m::f::hfedcba9876543210"),
            ("require::/srv/1/a.php", "require::/home/me/a.php"),
            ("A->{closure:/srv/1/a.php:3-9}", "A->{closure:/srv/2/a.php:5-11}"),
            ("_RNvCs9sOIzXyOz7d_6ledger6settle", "_RNvCsf9IGN686HEB_6ledger6settle"),
            ("ledger::book::post", "_ZN6ledger4book4post17h5d1c09e7a3b24f68E"),
            ("tally /srv/1/shop.py:20", "tally /home/me/shop.py:22"),
            ("<lambda>:7", "<lambda>:9"),
            ("work (app.py:7)", "work (app.py:9)"),
            ("main::__ANON__[a.pl:7]", "main::__ANON__[a.pl:9]"),
            ("class@anonymous/a/x.php:3$0->run", "class@anonymous/b/x.php:5$1->run"),
            ("#<Class:0x000055d0c0a1>#call", "#<Class:0x00007f3e22b8>#call"),
            ("int score<int>(Record, int)", "long score<int>(Record const&, int) const"),
        ]
        cases += [(("app", "a.cpp", "all(Records)"),
                   ("app", "stl_vector.h", "all(Records const&)"))]
        cases += [(("app", "x.c", old), ("app", "x.c", new)) for old, new in names]
        for old, new in cases:
            with self.subTest(old=old):
                self.sides([(*old, 1)], [(*new, 2)])
                self.assertEqual(self.pairs(), [(1, 2)])

    def test_namesakes_stay_apart(self):
        self.sides(
            [("app", "/a/net/u.c", "f", 1), ("app", "/a/db/u.c", "f", 2)],
            [("app", "/b/db/u.c", "f", 20), ("app", "/b/net/u.c", "f", 10)],
        )
        self.assertEqual(self.pairs(), [(1, 10), (2, 20)])
        self.sides(
            [("app", "/a/net/u.c", "f", 1), ("app", "/a/db/u.c", "g", 2)],
            [("app", "/b/db/u.c", "f", 10), ("app", "/b/net/u.c", "h", 20)],
        )
        self.assertEqual(self.pairs(), [(0, 20), (1, 10), (2, 0)])
        self.sides(
            [("app", "a.c", "init", 1), ("app", "b.c", "init", 2)],
            [("app", "a.c", "init", 10), ("app", "c.c", "init", 20)],
        )
        self.assertEqual(self.pairs(), [(0, 20), (1, 10), (2, 0)])
        for old, new in [
            (("app", "???", "0x0000000000001050"), ("app", "???", "0x0000000000001060")),
            (("app", "a.erl", "shop:tally/1"), ("app", "a.erl", "shop:tally/2")),
            (("libx.so", "???", "init"), ("liby.so", "???", "init")),
            (("app", "a.c", "f.partition"), ("app", "a.c", "f")),
        ]:
            self.sides([(*old, 1)], [(*new, 2)])
            self.assertEqual(self.pairs(), [(0, 2), (1, 0)])

    def test_closures_that_take_each_other_s_lines_stay_in_order(self):
        def closures(first, costs):
            names = [f"{{closure:/srv/a.php:{line}-{line}}}" for line in range(first, first + 3)]
            return [("???", "a.php", name, cost) for name, cost in zip(names, costs)]

        self.sides(closures(9, [5, 1, 3]), closures(10, [50, 10, 30])[::-1])
        self.assertEqual(self.pairs(), [(1, 10), (3, 30), (5, 50)])

    def test_overloads_and_instances_find_their_own(self):
        self.sides(
            [("app", "a.cpp", "f(int)", 1), ("app", "a.cpp", "f(Record)", 2)],
            [("app", "a.cpp", "f(Record const&)", 20), ("app", "a.cpp", "f(int)", 10)],
        )
        self.assertEqual(self.pairs(), [(1, 10), (2, 20)])
        self.sides(
            [("app", "a.rs", "f::h" + "1" * 16, 5), ("app", "a.rs", "f::h" + "2" * 16, 700)],
            [("app", "a.rs", "f::h" + "3" * 16, 701), ("app", "a.rs", "f::h" + "4" * 16, 5)],
        )
        self.assertEqual(self.pairs(), [(5, 5), (700, 701)])

    def test_events_go_by_name_and_times_are_converted(self):
        self.sides([("a", "a.c", "f", "1 2")], [("a", "a.c", "f", "5 7 9")], ("A B", "B C A"))
        self.assertEqual(self.diff()["totals"], {"old": {"A": 1, "B": 2}, "new": {"A": 9, "B": 5}})
        self.assertIn("these can: B, A", self.refusal("diff", "old", "new", "-e", "C", status=2))
        self.sides([("a", "a.c", "f", 2)], [("a", "a.c", "f", 1500)], ("cpu(s)", "cpu(ms)"))
        self.assertEqual(
            self.diff()["totals"], {"old": {"cpu(ms)": 2000}, "new": {"cpu(ms)": 1500}}
        )
        self.assertIn("-25.0%", self.cli("diff", "old", "new").stdout)
        self.sides([("a", "a.c", "f", 2)], [("a", "a.c", "f", 3)], ("A", "B"))
        self.assertIn("no event in common: old has A", self.refusal("diff", "old", "new"))

    def test_the_limit_is_exact(self):
        self.sides([("a", "a.c", "f", 1000)], [("a", "a.c", "f", 1000), ("a", "a.c", "g", 7)])
        self.cli("diff", "old", "new", "--fail-above", "0.7")
        self.cli("diff", "old", "new", "--fail-above", "0.69%", status=3)
        self.cli("diff", "old", "new", "--fail-above", "1000", "-f", "g", status=3)
        self.cli("diff", "new", "old", "--fail-above", "0", "-f", "g")

    def test_each_named_function_is_judged(self):
        self.sides(
            [("a", "a.c", "f", 100), ("a", "a.c", "g", 100)],
            [("a", "a.c", "f", 200), ("a", "a.c", "g", 100)],
        )
        for first, last in "fg", "gf":
            gate = ("old", "new", "-f", first, "-f", last, "--fail-above", "2")
            run = self.cli("diff", *gate, status=3)
            self.assertRegex(run.stdout, f"in {first} and its.*\\n.*in {last} and its")
            self.assertRegex(run.stderr, r"\A.*in f and its callees.*\n\Z")
            document = self.diff(*gate, status=3)
            self.assertEqual([row["name"] for row in document["named_functions"]], [first, last])
            self.assertEqual(document["function"]["name"], last)
        self.assertEqual(self.json("calls", "old", "-f", "f", "-f", "g")["function"]["name"], "g")

    def test_a_cut_side_never_passes_the_gate(self):
        whole = SQLITE.read_bytes()
        packed = gzip.compress(whole)
        for content, cause in [
            (whole[: whole.index(b"\nfn=", len(whole) // 2) + 1], "without its “totals:” line"),
            (whole.replace(b"\ntotals: ", b"\ntotals: 1"), "but the costs add up to"),
            (packed[:-2000], "is cut, so costs are missing"),
        ]:
            self.write("cut", content)
            for side, paths in ("new", (SQLITE, "cut")), ("old", ("cut", SQLITE)):
                with self.subTest(cause, side=side):
                    run = self.cli("diff", *paths, "--fail-above", "2", status=1)
                    self.assertIn(cause, run.stderr)
                    self.assertIn(f"the {side} profile is not whole: cut is", run.stderr)
                    self.cli("diff", *paths, "--fail-above", "2", "-f", "nonesuch", status=1)

    def test_figures_of_a_cut_side_are_marked(self):
        body = "events: Ir\nfn=main\n1 {}\ncfn=f\ncalls={} 1\n1 50\nfn=f\n1 50\ntotals: 150\n"
        self.write("whole", body.format(100, 9))
        self.write("cut", body.format(40, 5))
        text = self.cli("diff", "whole", "cut").stdout
        self.assertRegex(text, r"\AThe new profile is cut.*\nIr in total: 150 → ≈90 \(≈-60")
        self.assertRegex(text, r" 100 +≈40 +≈-60 +-60.0% .* main")
        calls = self.cli("diff", "whole", "cut", "--sort", "calls").stdout
        self.assertRegex(calls, r" 9 +≈5 +≈-4 ")
        markdown = self.cli("diff", "cut", "whole", "--format", "markdown").stdout
        self.assertRegex(markdown, r"\A\*\*The old profile is cut.*\n\n> .*add up to 90")
        self.assertRegex(markdown, r"\| ≈40 \| 100 \| ≈\+60 \|")
        self.assertIn("Both profiles are cut", self.cli("diff", "cut", "cut").stdout)
        for new, is_cut in ("cut", True), ("whole", False):
            document = self.diff("whole", new)
            self.assertEqual(document["complete"], {"old": True, "new": not is_cut})
            marks = {(row["approximate"], row["self_approximate"]) for row in document["functions"]}
            self.assertEqual(marks, {(is_cut, is_cut)})
            output = self.cli("diff", "whole", new, "--format", "csv").stdout
            marks = {row["approximate"] for row in csv.DictReader(output.splitlines())}
            self.assertEqual(marks, {str(is_cut).lower()})

    def test_text_csv_and_markdown(self):
        name = "<b>`x`|@me"
        self.sides(
            [("a", "a.c", "f", 1000), ("a", "a.c", "gone", 30), ("a", "a.c", "same", 70)],
            [("a", "a.c", "f", 1500), ("a", "a.c", name, 2), ("a", "a.c", "same", 70)],
        )
        text = self.cli("diff", "old", "new").stdout
        self.assertIn("Ir in total: 1,100 → 1,572 (+472 · +42.9%)", text)
        self.assertRegex(text, r"1,000 +1,500 +\+500 +\+50\.0% .* f .*\n.*-100% .*vanished +gone")
        self.assertNotIn("same", text)
        output = self.cli("diff", "old", "new", "--format", "csv").stdout
        rows = [(r["status"], r["change self Ir"]) for r in csv.DictReader(output.splitlines())]
        self.assertEqual(
            rows, [("matched", "500"), ("vanished", "-30"), ("new", "2"), ("matched", "0")]
        )
        markdown = self.cli("diff", "old", "new", "--format", "markdown").stdout
        self.assertIn("| `` <b>`x`\\|@me `` |", markdown)
        table = [line.replace("\\|", "") for line in markdown.splitlines() if line.startswith("|")]
        self.assertEqual([line.count("|") for line in table], [12] * 5)

    def test_groups_follow_their_functions(self):
        self.sides(
            [("/a/libz.so.1", "z.c", "f", 10), ("/a/libz.so.1", "z.c", "gone", 5)]
            + [("/a/libx.so", "x.c", "x", 7)],
            [("/b/libz.so.2", "z.c", "f", 40), ("/b/liby.so", "y.c", "y", 1)],
        )
        groups = self.diff("old", "new", "--group", "object")["groups"]
        self.assertEqual(
            [(g["name"], g["self"]["old"]["Ir"], g["self"]["new"]["Ir"]) for g in groups],
            [("/b/libz.so.2", 15, 40), ("/a/libx.so", 7, 0), ("/b/liby.so", 0, 1)],
        )
        self.cli("record", "-o", "new", "--", "ls")
        for kind in "object", "file", "class", "cycle":
            document = self.diff(SQLITE, "new", "--group", kind)
            changes = [change(group["self"]) for group in document["groups"]]
            self.assertEqual(sum(changes), change(document["totals"]))

    def test_a_baseline_off_a_terminal_is_a_diff(self):
        self.sides([("a", "a.c", "f", 2)], [("a", "a.c", "f", 3)])
        expected = self.cli("diff", "old", "new").stdout
        self.assertEqual(self.cli("--baseline", "old", "new").stdout, expected)
        self.assertIn("takes no", self.refusal("top", "--baseline", "old", "new", status=2))

    def test_the_new_side_is_read_without_waiting_for_the_old(self):
        for name in "old", "new":
            os.mkfifo(self.folder / name)
        script = 'cat "$0" >new && cat "$0" >old'
        writer = subprocess.Popen(["sh", "-c", script, SQLITE], cwd=self.folder)
        self.addCleanup(writer.wait)
        self.addCleanup(writer.kill)
        self.assertEqual(self.diff()["functions"], self.diff(SQLITE, SQLITE)["functions"])

    def test_a_bad_old_side_is_reported_first_and_at_once(self):
        os.mkfifo(self.folder / "silent")
        for new in "silent", "absent", SQLITE:
            message = self.refusal("diff", "missing", new)
            self.assertIn("missing", message)
            self.assertNotIn("absent", message)

    def test_wrong_usage(self):
        self.assertIn("two profiles", self.refusal("diff", SQLITE, status=2))
        self.assertIn("two profiles", self.refusal("diff", "-", "-", status=2))
        self.assertIn("for diff", self.refusal("top", SQLITE, "--format", "markdown", status=2))
        self.assertIn("takes no", self.refusal("top", SQLITE, "--fail-above", "1", status=2))
        self.assertIn("nonesuch", self.refusal("diff", SQLITE, SQLITE, "-f", "nonesuch", status=2))
        self.assertIn("missing", self.refusal("diff", SQLITE, "missing"))


if __name__ == "__main__":
    unittest.main()
