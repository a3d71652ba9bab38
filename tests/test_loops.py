"""Loops and control flow, in machine code and in a listing that is text."""
import re
import subprocess
import unittest

from recording import find_line, record
from support import PROGRAMS, SQLITE, CliTest

LOOPS = PROGRAMS / "loops.c"
LOGSTAT = PROGRAMS / "logstat.cpp"

LISTING = """define sum(n) {
entry:
  i = 0
test:
  br i >= n, done
  total += i
  call log(total)
  br test
done:
  ret total
}
"""
# Its instructions weigh differently, so only the jumps count executions.
STEPS = """positions: instr line
events: Ir
ob=prog.ir
fl=prog.src
fn=sum
3 1 4
5 2 66
jcnd=2/22 10 5
5 2
6 3 100
7 4 20
cfn=log
calls=20 20 9
7 4 400
8 2 20
jump=20 5 2
8 2
10 5 6
fn=log
20 9 400
"""


def describe(loop):
    return loop["line"], loop["depth"], loop["entries"], loop["turns"]


class Loops(CliTest):
    def loops(self, *arguments):
        return self.json("loops", *arguments)["loops"]

    def test_turns_and_nesting(self):
        # Without optimisation, a loop's head is its test, which runs once more than its body.
        profile = record(LOOPS, "cc -O0 -g")
        outer, inner = self.loops(profile, "-f", "triangle")
        self.assertEqual(describe(outer), (find_line(LOOPS, "int i = 0"), 1, 1, 101))
        self.assertEqual(describe(inner), (find_line(LOOPS, "int j = 0"), 2, 100, 5050))
        rows = self.json("annotate", profile, "--asm", "-f", "triangle")["instructions"]
        self.assertEqual(
            inner["self"]["Ir"], sum(row["self"]["Ir"] for row in rows if row["self"]["Ir"] >= 4950)
        )
        self.assertIn(
            "5,050 turns in 100 runs · 101 × 51, looks quadratic",
            self.cli("annotate", profile, "-f", "triangle").stdout,
        )
        self.assertIn(
            "5,050 turns", self.cli("annotate", profile, "--asm", "-f", "triangle").stdout
        )

    def test_a_loop_belongs_to_the_function_that_was_inlined(self):
        profile = record(LOOPS, "cc -O0 -g")
        line = find_line(LOOPS, "while (n--")
        self.assertEqual(self.loops(profile, "--inline", "-f", "middle"), [])
        self.assertCountEqual(
            map(describe, self.loops(profile, "--inline", "-f", "repeat")),
            [(line, 1, 5, 40), (line, 1, 1, 6)],
        )
        (loop,) = self.loops(profile, "--inline", "--hide", "repeat", "-f", "middle")
        self.assertEqual(describe(loop), (find_line(LOOPS, "repeat(7"), 1, 5, 40))
        leaf = self.json("calls", profile, "-f", "middle")["callees"][0]["cost"]["Ir"]
        self.assertEqual(loop["inclusive"]["Ir"] - loop["self"]["Ir"], leaf)

    def test_the_planted_loops(self):
        profile = record(LOGSTAT, "g++ -O2 -g -pthread")
        loops = self.loops(profile, "--inline", "--mine", "-n", "10")
        found = {(re.sub(r"\(.*", "", loop["function"]), loop["line"]): loop for loop in loops}
        self.assertEqual(
            found["logstat::count_dups", find_line(LOGSTAT, "j < i")]["turns"], 4498500
        )
        self.assertEqual(found["logstat::heat", find_line(LOGSTAT, "row < m.n")]["entries"], 1500)
        every = self.loops(profile, "--inline", "--mine", "-n", "0")
        self.assertEqual(every[:10], loops)

    def test_what_to_record(self):
        self.assertIn("--dump-instr=yes", self.cli("loops", SQLITE).stderr)
        profile = record(LOOPS, "cc -O0 -g", "--collect-jumps=no")
        self.assertIn("--collect-jumps=yes", self.cli("loops", profile).stderr)
        export = "export", profile, "--view", "control-flow", "-o", "a.svg"
        self.assertIn("--collect-jumps=yes", self.refusal(*export, "-f", "triangle"))
        self.assertIn("--function", self.refusal(*export, status=2))


class ControlFlow(CliTest):
    def export(self, profile, function):
        """The first line of each block, and the edges between those with their labels."""
        self.cli("export", profile, "--view", "control-flow", "-f", function, "-o", "a.dot")
        subprocess.run(["dot", "-Tsvg", "-o", "a.svg", "a.dot"], cwd=self.folder, check=True)
        text = (self.folder / "a.dot").read_text().replace("\\\n", "")
        blocks = dict(re.findall(r'^\t(n\d+)\s+\[[^]]*?label="(.*?)\\l', text, re.M | re.S))
        edges = re.findall(r'(n\d+) -> (n\d+)\s+\[.*?label="?([^"\n]*?)"?,\n', text, re.S)
        return blocks, edges

    def test_as_much_leaves_a_block_as_ran_it(self):
        blocks, edges = self.export(record(LOOPS, "cc -O0 -g"), "triangle")
        self.assertEqual(len(blocks), 7)
        for name, title in blocks.items():
            runs = int(re.search(r"ran ([\d,]+)", title)[1].replace(",", ""))
            for end in 0, 1:
                counts = [int(edge[2].replace(",", "")) for edge in edges if edge[end] == name]
                self.assertEqual(sum(counts) if counts else 1, runs, title)

    def test_thousands_of_blocks_show_their_hot_part(self):
        text = "positions: instr\nevents: Steps\nfn=f\n"
        for i in range(1, 3001):
            text += f"{i} {10 ** 6 if i % 100 == 0 else 1}\njcnd=1/2 {i + 1}\n{i}\n"
        blocks, edges = self.export(self.write("wide.out", text + "3001 1\n"), "f")
        self.assertEqual(len(blocks), 48)
        self.assertEqual(sum("3.3%" in title for title in blocks.values()), 30)
        self.assertIn("⋯", [label for _, _, label in edges])

    def test_a_text_in_place_of_a_binary(self):
        self.write("ir/prog.ir", LISTING.replace("\n", "\r\n"))
        self.write("prog.src", "".join(f"source {n}\n" for n in range(1, 10)))
        profile = self.write("steps.out", STEPS)
        rows = self.json("annotate", profile, "--asm", "-f", "sum")["instructions"]
        self.assertEqual(
            [(row["address"], row["text"]) for row in rows],
            [(hex(n), LISTING.splitlines()[n - 1]) for n in range(3, 11)],
        )
        self.assertRegex(
            self.cli("annotate", profile, "--asm", "-f", "sum").stdout,
            "(?s)source 2.*br i >= n.*22 turns in 2 runs.*jump to line 10.*20 calls to log",
        )
        (loop,) = self.json("loops", profile)["loops"]
        self.assertEqual(describe(loop), (2, 1, 2, 22))
        self.assertEqual((loop["self"], loop["inclusive"]), ({"Ir": 206}, {"Ir": 606}))
        _, edges = self.export(profile, "sum")
        self.assertCountEqual([label for _, _, label in edges], ["2", "20", "20", "2"])
        self.assertIn("not the listing", self.cli("annotate", profile, "--asm", "-f", "log").stderr)


if __name__ == "__main__":
    unittest.main()
