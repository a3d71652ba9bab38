"""--baseline in calls, tree, annotate, loops and export. The truth is each profile by itself."""
import csv
import os
import subprocess
import time
import unittest
from xml.etree import ElementTree

from support import CliTest, by_name

OLD = """volatile long sink;
__attribute__((noinline)) static void gone(void)
{
    sink = 12345;
}
__attribute__((noinline)) static void small(int n) { sink += n; }
__attribute__((noinline)) static void work(void)
{
    for (int i = 0; i < 1000; i++)
        sink += i;
    sink *= sink;
    gone();
    for (int i = 0; i < 300; i++)
        small(i);
}
int main(void) { work(); return 0; }
"""
NEW = """volatile long sink;
__attribute__((always_inline)) inline static void small(int n) { sink += n; }
__attribute__((noinline)) static void work(void)
{
    for (int i = 0; i < 70; i++)
        sink ^= i;
    /* The same loops, further down. */
    for (int i = 0; i < 1000; i++)
        sink += i;
    for (int i = 0; i < 600; i++)
        small(i);
}
int main(void) { work(); return 0; }
"""
SVG = "{http://www.w3.org/2000/svg}"
BOTH = ("--baseline", "old.out", "new.out")


def side(figures, name):
    return figures[name]["Ir"]


def write_calls(**callees):
    text = "events: Ir\nfn=main\n1 10\n"
    text += "".join(f"cfn={name}\ncalls={n} 1\n1 {cost}\n" for name, (n, cost) in callees.items())
    return text + "".join(f"fn={name}\n1 {cost}\n" for name, (_, cost) in callees.items())


class BuildsTest(CliTest):
    def record(self, name, source):
        path = self.write(f"{name}/app.c", source)
        subprocess.run(["cc", "-g", "-O1", path, "-o", path.with_name("app")], check=True)
        self.cli("record", "-o", f"{name}.out", "--", path.with_name("app"))

    def code(self, *arguments):
        document = self.json("annotate", *arguments)
        return document["instructions"] if "--asm" in arguments else document["sources"][0]["lines"]

    def test_two_builds(self):
        self.record("old", OLD)
        self.record("new", NEW)
        self.check_sums()
        self.check_lines_and_instructions()
        self.check_loops()
        self.check_inlining()
        self.check_old_code_that_was_overwritten()

    def check_sums(self):
        for function in "work", "gone":
            row = by_name(self.json("diff", "old.out", "new.out", "-n", "0"))[function]
            for form in (), ("--asm",):
                code = self.code(*BOTH, "-f", function, *form)
                for name in "old", "new":
                    total = sum(side(line["self"], name) for line in code)
                    self.assertEqual(total, side(row["self"], name), (function, form, name))

    def check_lines_and_instructions(self):
        lines = {line["text"].strip(): line for line in self.code(*BOTH, "-f", "work")}
        kept, removed = lines["sink += i;"], lines["sink *= sink;"]
        self.assertEqual((kept["line"], kept["self"]["old"]), (9, kept["self"]["new"]))
        self.assertEqual((removed["removed"], removed["line"]), (True, 11))
        code = self.code(*BOTH, "-f", "work", "--asm")
        self.assertIn("imul", [row["text"].split()[0] for row in code if row["removed"]])
        loop = [row for row in code if side(row["self"], "new") == 1000]
        self.assertGreater(len(loop), 3)
        self.assertEqual({side(row["self"], "old") for row in loop}, {1000})
        text = self.cli("annotate", *BOTH, "-f", "gone").stdout
        self.assertRegex(text, r"This is its old code(.|\n)*-100% +4 +sink = 12345")

    def check_loops(self):
        loops = self.json("loops", *BOTH, "-f", "work")["loops"]
        self.assertCountEqual(
            [(loop["line"], loop["status"], *loop["turns"].values()) for loop in loops],
            [(5, "new", 0, 70), (8, "matched", 1000, 1000), (10, "matched", 300, 600)],
        )
        back = self.json("loops", "--baseline", "new.out", "old.out", "-f", "work")["loops"]
        self.assertIn((5, "vanished"), [(loop["line"], loop["status"]) for loop in back])

    def check_inlining(self):
        self.assertIn("--inline matches it", self.cli("diff", "old.out", "new.out").stdout)
        for old, new, mark in ("old.out", "new.out", "now"), ("new.out", "old.out", "was"):
            report = self.cli("diff", old, new, "--inline").stdout
            self.assertRegex(report, f"{mark} inlined +small")

    def check_old_code_that_was_overwritten(self):
        for name in "app.c", "app":
            path = self.write(f"old/{name}", (self.folder / "new" / name).read_bytes())
            os.utime(path, (time.time() + 3600,) * 2)
        for form in (), ("--asm",):
            work, gone = (self.code(*BOTH, "-f", name, *form) for name in ("work", "gone"))
            self.assertEqual({row["self"]["old"] for row in work}, {None})
            self.assertEqual({row["text"] for row in gone}, {None})
        report = self.cli("annotate", *BOTH, "-f", "work", "--asm").stdout
        self.assertIn("takes both binaries", report)


class MadeUpTest(CliTest):
    def setUp(self):
        super().setUp()
        old = write_calls(kept=(2, 500), gone=(1, 300), shrunk=(7, 9000), tiny=(1, 2))
        new = write_calls(kept=(3, 900), fresh=(4, 100), shrunk=(7, 1), tiny=(1, 3))
        self.write("old.out", old)
        self.write("new.out", new)

    def test_a_vanished_name_is_no_piece_of_another(self):
        self.write("new.out", write_calls(gone_faster=(1, 1)))
        self.assertEqual(self.json("calls", *BOTH, "-f", "gone")["function"]["status"], "vanished")

    def test_calls(self):
        callees = by_name(self.json("calls", *BOTH, "-f", "main"), "callees")
        self.assertEqual(callees["gone"]["calls"], {"old": 1, "new": 0})
        self.assertEqual(callees["kept"]["cost"], {"old": {"Ir": 500}, "new": {"Ir": 900}})

    def test_the_tree_has_the_paths_of_both_sides(self):
        root, *nodes = self.json("tree", *BOTH, "-f", "main")["tree"]
        self.assertEqual(
            {row["name"]: (side(row["cost"], "old"), side(row["cost"], "new")) for row in nodes},
            {"kept": (500, 900), "fresh": (0, 100), "gone": (300, 0), "shrunk": (9000, 1)},
        )
        self.assertEqual((side(root["cost"], "old"), side(root["cost"], "new")), (9812, 1014))
        self.assertRegex(self.cli("tree", *BOTH).stdout, r"-300 +-100% .* gone")

    def export(self, view, name):
        self.cli("export", *BOTH, "--view", view, "-o", name)
        return (self.folder / name).read_text()

    def test_the_call_graph_and_its_heading(self):
        dot = self.export("graph", "a.dot").replace("\\\n", "")
        for words in r"2 → 3 calls\n+80.0%", r"1 → 0 calls\n-100%", "old.out → new.out":
            self.assertIn(words, dot)
        self.assertIn("Ir in total: 9,812 → 1,014", dot)

    def test_svg_has_text_and_tooltips(self):
        self.write("new.out", write_calls(**{"a<b>&amp;</svg>": (1, 500), "kept": (1, 490)}))
        for view in "flame", "treemap", "graph":
            picture = ElementTree.fromstring(self.export(view, "a.svg"))
            texts = [text.text for text in picture.iter(SVG + "text")]
            tips = [title.text.split("\n")[0] for title in picture.iter(SVG + "title")]
            self.assertIn("old.out → new.out", texts)
            for name in "a<b>&amp;</svg>", "kept", "main":
                self.assertIn(name, texts, view)
                self.assertIn(name, tips, view)
            self.assertEqual(list(picture.iter(SVG + "symbol")), [])

    def test_folded_stacks_have_both_counts(self):
        lines = self.export("flame", "a.folded").splitlines()
        for line in "main 10 10", "main;gone 300 0", "main;fresh 0 100":
            self.assertIn(line, lines)

    def test_an_export_spares_the_baseline(self):
        before = self.write("old.html", write_calls()).read_text()
        self.refusal("export", "--baseline", "old.html", "new.out", "-o", "old.html")
        self.assertEqual((self.folder / "old.html").read_text(), before)

    def test_ratios(self):
        for name, f, g in ("old.out", "100 2", "100 9"), ("new.out", "200 4", "100 12"):
            self.write(name, f"events: Ir Bc Bcm Bi Bim\nfn=f\n1 9 {f} 0 0\nfn=g\n1 9 {g} 0 0\n")
        report = ("diff", "old.out", "new.out", "-e", "Brate")
        rate = self.json(*report)["functions"][0]["self"]
        self.assertEqual((rate["old"]["Brate"], rate["new"]["Brate"]), (0.09, 0.12))
        text = self.cli(*report).stdout
        self.assertRegex(text, r"9.0% +12.0% +\+3 pp \+33.3% .* g")
        self.assertNotRegex(text, r" f\b")
        row = next(csv.DictReader(self.cli(*report, "--format", "csv").stdout.splitlines()))
        self.assertEqual(row["change self Brate"], "0.03")

    def test_noise(self):
        self.write("old.out", "main;calm 100\nmain;wild 100\nmain;idle 9000\n")
        self.write("new.out", "main;calm 130\nmain;wild 131\nmain;idle 9000\n")
        document = self.json("diff", "old.out", "new.out")
        self.assertTrue(document["totals_within_noise"])
        rows = by_name(document)
        noise = [rows[name]["self_within_noise"] for name in ("calm", "wild", "idle")]
        self.assertEqual(noise, [True, False, False])
        self.assertIn("+61 · within the noise", self.cli("diff", "old.out", "new.out").stdout)
        tree = self.cli("tree", *BOTH).stdout
        self.assertRegex(tree, r"\+31 \+31.0% .* wild\n +\+30 +noise .* calm")


if __name__ == "__main__":
    unittest.main()
