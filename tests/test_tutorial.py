"""The tutorial and the worked examples of the manual give the figures that they state."""
import re
import subprocess
import unittest
from pathlib import Path

from support import CLI, TESTS, CliTest, by_name

DOCS = TESTS.parent / "docs"


def block(name, own, *calls):
    lines = "".join(f"cfn={callee}\ncalls=4 1\n2 {cost}\n" for callee, cost in calls)
    return f"fn={name}\n1 {own}\n{lines}"


class Manual(CliTest):
    def test_the_tutorial(self):
        text = (DOCS / "tutorial.md").read_text()
        self.write("shout.c", re.search(r"```c\n(.*?)```", text, re.S)[1])
        self.env["PATH"] = f"{Path(CLI).parent}:{self.env['PATH']}"
        _, listing, _, change, _ = (
            subprocess.check_output(["sh", "-ec", step], cwd=self.folder, env=self.env, text=True)
            for step in re.findall(r"```sh\n(.*?)```", text, re.S)
        )
        self.assertRegex(listing, r" 9\d\.\d% +15 .*strlen\(s\)(.*\n){1,3}.*% in strlen\n")
        self.assertRegex(change, r"in total: .* -9\d\.\d%\)\n\n.*\n.* shout ")

    def test_recursion(self):
        levels = block("f", 20, ("f'2", 70)) + block("f'2", 40, ("f'2", 50), ("leaf", 30))
        body = block("main", 10, ("f", 90)) + levels + block("leaf", 30)
        path = self.write("a", f"creator: callgrind-3.19.0\nevents: Ir\n{body}totals: 100\n")
        row = by_name(self.top(path))["f"]
        figures = row["self"]["Ir"], row["inclusive"]["Ir"], row["approximate"]
        self.assertEqual(figures, (60, 90, False))

    def test_estimated_paths(self):
        body = block("load", 0, ("copy", 60)) + block("save", 0, ("copy", 20))
        body += block("copy", 40, ("memcpy", 40)) + block("memcpy", 40)
        nodes = self.json("tree", self.write("a", "events: Ir\n" + body))["tree"]
        shown = [(n["name"], "≈" * n["estimated"] + str(n["cost"]["Ir"])) for n in nodes[1:]]
        stated = re.findall(r"^ {4,}(\w+) +(≈?\d+)$", (DOCS / "paths.md").read_text(), re.M)
        self.assertEqual(shown, stated)

    def test_my_code(self):
        body = "ob=app\nfl=a.c\n"
        for name, own, called in ("parse", 10, 50), ("print", 25, 15):
            body += f"fn={name}\n1 {own}\ncob=/lib/libc.so.6\ncfn=malloc\ncalls=1 1\n2 {called}\n"
        path = self.write("a", f"events: Ir\n{body}ob=/lib/libc.so.6\nfn=malloc\n1 65\n")
        costs = {row["name"]: row["self"]["Ir"] for row in self.top(path, "--mine")["functions"]}
        self.assertEqual(costs, {"parse": 60, "print": 40})
        self.assertIn("83.3% in malloc", self.cli("calls", path, "--mine", "-f", "parse").stdout)

    def test_every_link_leads_somewhere(self):
        def list_anchors(page):
            titles = re.findall(r"^#+ (.*)", page.read_text(), re.M)
            return [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles]

        for page in DOCS.parent / "README.md", *DOCS.glob("*.md"):
            for name, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text()):
                target = page.parent / name if name else page
                self.assertTrue(target.exists(), (page.name, name))
                if anchor:
                    self.assertIn(anchor, list_anchors(target), page.name)


if __name__ == "__main__":
    unittest.main()
