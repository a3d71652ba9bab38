"""The tree and export commands."""
import csv
import json
import subprocess
import unittest
from xml.etree import ElementTree

from support import PROFILES, SQLITE, CliTest

SHOP = PROFILES / "shared-helper.out"
NAMES = ['a<b>"c', "back\\slash\\N\\", "x;y &amp; z", "esc\x1b[31m"]
HOSTILE = "events: Ir\nfn=main\n1 10\n" + "".join(f"cfn={n}\ncalls=1 1\n1 100\n" for n in NAMES)
HOSTILE += "".join(f"fn={name}\n1 100\n" for name in NAMES)
PRINTABLE = [name.replace("\x1b", "\\x1b") for name in NAMES]


def run(*command):
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


class TreeTest(CliTest):
    def test_text(self):
        lines = self.cli("tree", SHOP, "--function", "load").stdout.splitlines()
        self.assertEqual(
            [line.split("  shop.c")[0].split("  memcpy.S")[0].rstrip() for line in lines[3:6]],
            [
                " 700 70.0%   100 10.0%      1  load",
                " 600 60.0%  ≈150 15.0%     30    copy",
                "≈450 45.0%  ≈450 45.0%             memcpy",
            ],
        )
        self.assertIn("--separate-callers", lines[-1])

    def test_json_has_every_event(self):
        tree = self.json("tree", SHOP)["tree"]
        self.assertEqual([node["depth"] for node in tree], [0, 1, 2, 3, 4, 2, 3, 4])
        self.assertEqual(tree[0]["kind"], "profile")
        self.assertEqual(tree[6]["cost"], {"Ir": 200, "Dr": 9})
        self.assertEqual((tree[6]["calls"], tree[6]["estimated"]), (10, False))
        self.assertEqual(tree[7]["cost"], {"Ir": 150, "Dr": 6})
        self.assertEqual((tree[7]["calls"], tree[7]["estimated"]), (None, True))

    def test_inverted_and_least_cost(self):
        options = ["--inverted", "-f", "copy", "--min-percent", "30", "--format", "csv"]
        rows = csv.DictReader(self.cli("tree", SHOP, *options).stdout.splitlines())
        self.assertEqual(
            [(row["name"], row["cost Ir"]) for row in rows],
            [("copy", "800"), ("load", "600"), ("main", "600")],
        )

    def test_xdebug_is_measured_from_a_pipe(self):
        profile = (PROFILES / "xdebug32-plain.out").read_bytes()
        tree = self.json("tree", "-", "--min-percent", "0", input=profile)["tree"]
        self.assertGreater(len(tree), 10)
        self.assertFalse(any(node["estimated"] for node in tree))

    def costs(self, *arguments):
        nodes = self.json("tree", *arguments)["tree"]
        return [(n["name"], *n["cost"].values(), n["estimated"]) for n in nodes if n["name"]]

    def test_a_root_whose_calls_claim_too_much_gives_way(self):
        path = self.write(
            "a",
            "events: T\nfn=serve\n1 100\ncfn=fetch\ncalls=1 0\n0 9900\n"
            "fn=fetch\n1 900\nfn=tally\n1 3000\n",
        )
        self.assertEqual(self.costs(path)[:2], [("tally", 3000, False), ("serve", 1000, True)])

    def test_a_cut_file_keeps_the_costs_of_its_calls(self):
        path = self.write(
            "a",
            "creator: callgrind-3.19.0\nevents: Ir\nsummary: 1000\nfn=main\n1 10\n"
            "cfn=load\ncalls=1 5\n1 90\ncfn=lost\ncalls=1 5\n1 900\n"
            "fn=load\n1 90\nfn=under_lost\n1 500\n",
        )
        self.assertEqual(
            self.costs(path), [("main", 1000, False), ("lost", 900, False), ("load", 90, False)]
        )

    def test_each_root_is_its_figure_in_the_list(self):
        for path in PROFILES / "callgrind327-recs1.out", PROFILES / "rubyprof14-wall.out":
            document = self.top(path, "--sort", "inclusive")
            rows = [row for row in document["functions"] if row["approximate"]][:6]
            self.assertTrue(rows)
            for row, direction in [(row, way) for row in rows for way in ([], ["--inverted"])]:
                root = self.json("tree", path, "-f", row["name"], *direction)["tree"][0]
                self.assertEqual((root["cost"], root["estimated"]), (row["inclusive"], True))

    def test_the_limit_of_depth_is_named(self):
        chain = "".join(f"fn=f{i}\ncfn=f{i + 1}\ncalls=1 0\n0 9\n" for i in range(300))
        path = self.write("a", f"events: Ir\n{chain}fn=f300\n0 9\n")
        self.assertRegex(self.cli("tree", path).stdout.splitlines()[-1], "100% +deeper calls$")
        self.cli("export", path, "--view", "flame", "-o", "a.folded")
        self.assertRegex((self.folder / "a.folded").read_text(), r";f24\d;\[deeper\] 9\n$")

    def test_folded_stacks_say_when_they_are_estimates(self):
        options = ["--view", "flame", "-o", "a.folded"]
        self.assertIn("80.0% of the cost is on estimated",
                      self.cli("export", SHOP, *options).stderr)
        self.assertEqual(self.cli("export", PROFILES / "xdebug32-plain.out", *options).stderr, "")

    def test_callers_that_add_up_to_more_are_marked(self):
        for path, name, marked in [
            (SQLITE, "sqlite3_step", ["sqlite3_exec"]),
            (PROFILES / "xdebug32-mutual-recursion.out", "expr", ["atom"]),
        ]:
            document = self.json("calls", path, "-f", name)
            event = document["events"][0]
            callers = document["callers"]
            self.assertEqual([call["name"] for call in callers if call["overlaps"]], marked)
            self.assertLessEqual(
                sum(call["cost"][event] for call in callers if not call["recursive"]),
                document["function"]["inclusive"][event],
            )
            text = self.cli("calls", path, "-f", name).stdout
            self.assertIn(f"{marked[0]} (partly recursive)", text)

    def test_without_calls(self):
        path = self.write("a.out", "events: Ir\nfl=a.c\nfn=f\n1 5\n")
        self.assertIn("no calls", self.cli("tree", path).stderr)
        self.assertEqual(self.json("tree", path)["tree"], [])

    def test_usage(self):
        self.assertIn("percentage", self.refusal("tree", SHOP, "--min-percent", "x", status=2))
        self.assertIn("takes no --inverted", self.refusal("top", SHOP, "--inverted", status=2))


class ExportTest(CliTest):
    def export(self, profile, view, name, *options):
        self.cli("export", profile, "--view", view, "--output", name, *options)
        return self.folder / name

    def test_folded_stacks(self):
        self.assertEqual(
            self.export(SHOP, "flame", "a.folded").read_text().splitlines(),
            ["main 100", "main;load 100", "main;load;copy 150", "main;load;copy;memcpy 450"]
            + ["main;save;copy 50", "main;save;copy;memcpy 150"],
        )

    def test_folded_stacks_add_up_to_the_total(self):
        n_checked = 0
        for profile in sorted(PROFILES.iterdir()):
            info = self.json("info", profile)
            if not self.json("tree", profile)["tree"]:
                continue
            for options in [], ["--inverted"]:
                lines = self.export(profile, "flame", "a.folded", *options).read_text().split("\n")
                total = sum(int(line.rsplit(" ", 1)[1]) for line in lines[:-1])
                self.assertEqual(total, info["totals"][info["events"][0]], profile.name)
            n_checked += 1
        self.assertGreater(n_checked, 15)

    def test_formats(self):
        for view in "graph", "flame", "treemap":
            options = ["--function", "sqlite3_step"]
            png = self.export(SQLITE, view, "a.PNG", *options)
            self.assertEqual(png.read_bytes()[:4], b"\x89PNG")
            svg = ElementTree.parse(self.export(SQLITE, view, "a.svg", *options))
            self.assertGreater(len(list(svg.iter())), 100)
            text = run("pdftotext", self.export(SQLITE, view, "a.pdf", *options), "-")
            self.assertIn("sqlite3VdbeExec", text)
            self.assertIn("20,131,001 instructions", text)

    def test_names_stay_text(self):
        profile = self.write("a.out", HOSTILE)
        for view in "graph", "flame", "treemap":
            ElementTree.parse(self.export(profile, view, "a.svg"))
            text = run("pdftotext", self.export(profile, view, "a.pdf"), "-")
            for name in PRINTABLE:
                self.assertIn(name, text)
        graph = json.loads(run("dot", "-Tjson", self.export(profile, "graph", "a.dot")))
        labels = [[op["text"] for op in n["_ldraw_"] if "text" in op] for n in graph["objects"]]
        self.assertEqual([label[0] for label in labels], ["main", *PRINTABLE])
        self.assertEqual(labels[0][1], "100% inclusive · 2.4% self")
        self.assertEqual(graph["edges"][0]["label"], "1 call\\n24.4%")
        self.assertIn("main;x:y &amp: z 100", self.export(profile, "flame", "a.folded").read_text())

    def test_recursive_edges_are_dashed(self):
        text = self.export(PROFILES / "recursion.out", "graph", "a.dot", "--sideways").read_text()
        self.assertIn("style=dashed", text)
        self.assertIn("rankdir=LR", text)

    def test_without_calls(self):
        path = self.write("a.out", "events: Ir\nfl=a.c\nfn=f\n1 5\nfl=b.c\nfn=g\n1 5\n")
        self.assertIn("b.c", run("pdftotext", self.export(path, "treemap", "a.pdf"), "-"))
        self.assertIn("no calls", self.refusal("export", path, "--view", "flame", "-o", "b.svg"))
        self.assertFalse((self.folder / "b.svg").exists())

    def test_refusals(self):
        flame = ["export", SHOP, "--view", "flame"]
        self.assertIn("needs --output", self.refusal(*flame, status=2))
        self.assertIn(".pdf, .folded", self.refusal(*flame, "-o", "a.dot", status=2))
        self.assertIn("cannot write", self.refusal(*flame, "-o", "no/such/folder.svg"))

    def test_never_writes_over_the_profile(self):
        profile = self.write("profile.svg", SHOP.read_bytes())
        (self.folder / "link.svg").symlink_to(profile)
        message = self.refusal("export", profile, "--view", "flame", "-o", "link.svg")
        self.assertIn("never changes a profile", message)
        self.assertEqual(profile.read_bytes(), SHOP.read_bytes())


if __name__ == "__main__":
    unittest.main()
