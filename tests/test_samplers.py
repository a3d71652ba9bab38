"""Profiles that perf, Go, Node, Python and Ruby make here and now, held against what they say."""
import pstats
import re
import subprocess
import unittest
from collections import Counter
from pathlib import Path

from recording import find_line
from support import CLI, PROGRAMS, TESTS, CliTest, by_name

PHASES = PROGRAMS / "phases.cpp"
SCRIPTS = {
    "src/program.c": "int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }\n"
    "int main(void) { return fib(31) == 0; }\n",
    "script.php": "<?php function fib($n) { return $n < 2 ? $n : fib($n - 1) + fib($n - 2); }\n"
    "fib(15);\n",
    "script.py": "def fib(n):\n    return n if n < 2 else fib(n - 1) + fib(n - 2)\nfib(20)\n",
    "script.rb": "def fib(n) = n < 2 ? n : fib(n - 1) + fib(n - 2)\nfib(18)\n",
    "script.js": "function fib(n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }\nfib(35);\n",
    "go.mod": "module work\n",
    "work_test.go": 'package work\nimport "testing"\n'
    "func fib(n int) int {\n\tif n < 2 {\n\t\treturn n\n\t}\n\treturn fib(n-1) + fib(n-2)\n}\n"
    "func TestFib(t *testing.T) { fib(38) }\n",
}


def can_sample():
    command = ["perf", "record", "-e", "cpu-clock", "-N", "-o", "/dev/null", "true"]
    return subprocess.run(command, capture_output=True).returncode == 0


needs_perf = unittest.skipUnless(can_sample(), "this kernel does not let perf sample")


class ToolTest(CliTest):
    def shell(self, command):
        env = {**self.env, "PATH": f"{Path(CLI).parent}:{self.env['PATH']}", "GOPROXY": "off"}
        env["GOCACHE"] = str(TESTS.parent / "build-go")
        run = subprocess.run(
            command, shell=True, cwd=self.folder, env=env, capture_output=True, text=True
        )
        self.assertEqual(run.returncode, 0, run.stderr)
        return run.stdout


class Languages(ToolTest):
    def record(self, language):
        """With the command that the manual gives. Returns the profile, and its row for fib."""
        manual = (TESTS.parent / "docs/profiling.md").read_text()
        row = rf"^\| {re.escape(language)} \| `(.+?)` \| `(.+?)` \|"
        ((command, pattern),) = re.findall(row, manual, re.M)
        for name, text in SCRIPTS.items():
            self.write(name, text)
        self.shell("cc -g -O1 src/program.c -o program && " + command)
        (profile,) = self.folder.glob(re.sub(r"PID\*?", "*", pattern))
        document = self.top(profile, "--mine")
        event, hottest = document["events"][0], document["functions"][0]
        if language == "Node":
            hottest = by_name(document)["fib"]
        self.assertRegex(hottest["name"], "fib$")
        self.assertRegex(hottest["defined_in"], r"(program|script|work_test)\.\w+$")
        self.assertGreater(hottest["self"][event], 0)
        return profile, by_name(self.top(profile))[hottest["name"]]

    def test_native_code(self):
        self.assertEqual(self.record("C, C++, Rust: counted")[1]["calls"], 4356617)

    @needs_perf
    def test_native_code_sampled(self):
        self.assertIsNone(self.record("C, C++, Rust: sampled")[1]["calls"])

    def test_php(self):
        self.assertEqual(self.record("PHP")[1]["calls"], 1973)

    def test_ruby(self):
        self.assertEqual(self.record("Ruby")[1]["calls"], 8361)

    def test_python(self):
        profile, row = self.record("Python")
        stats = pstats.Stats(str(profile)).stats
        _, calls, own, inclusive, _ = stats["script.py", 1, "fib"]
        self.assertEqual(row["calls"], calls)
        self.assertAlmostEqual(row["self"]["Time"], own * 1e9, delta=1)
        self.assertAlmostEqual(row["inclusive"]["Time"], inclusive * 1e9, delta=1)

    def test_node(self):
        profile, row = self.record("Node")
        self.assertIn("function fib(n)", self.cli("annotate", profile, "-f", "fib").stdout)
        early, late = (
            self.top(profile, f"--time={span}")["totals"] for span in ("..0.02", "0.02..")
        )
        self.assertEqual(Counter(early) + Counter(late), self.top(profile)["totals"])

    def test_go(self):
        profile, row = self.record("Go")
        report = self.shell(f"go tool pprof -top -unit=ns -nodefraction=0 {profile}")
        (figures,) = re.findall(r"^ *(\d+)ns .* (\d+)ns .* work\.fib$", report, re.M)
        self.assertEqual((row["self"]["cpu"], row["inclusive"]["cpu"]), tuple(map(int, figures)))
        self.assertIn("return fib(n-1)", self.cli("annotate", profile, "-f", "work.fib").stdout)
        check_instructions(self, profile, "work.fib", "work.test")


def check_instructions(test, profile, function, program, *options):
    """Each instruction that has a cost is one of the function's, as objdump has them."""
    document = test.json("annotate", "--asm", profile, "-f", function, *options)
    dump = test.shell(f"objdump -dC --no-show-raw-insn {program}")
    (body,) = re.findall(rf"<{re.escape(function)}(?:\(\))?>:\n(.*?)\n\n", dump, re.S)
    starts = {int(address, 16) for address in re.findall(r"^ *(\w+):", body, re.M)}
    rows = [row for row in document["instructions"] if any(row["with_inlined"].values())]
    test.assertEqual(document["warnings"], [])
    test.assertTrue(rows and all(row["text"] and int(row["address"], 16) in starts for row in rows))


@needs_perf
class Perf(ToolTest):
    def build(self, flags=""):
        self.shell(f"g++ -O2 -g -pthread {flags} {PHASES} -o phases")

    def hottest_line(self, profile, function, *options):
        (source,) = self.json("annotate", profile, "-f", function, *options)["sources"]
        return max(source["lines"], key=lambda line: line["self"]["Samples"])["line"]

    def test_record(self):
        self.build()
        self.cli("record", "--perf", "--check", "-o", "run", "--", "./phases")
        names = [part["thread_name"] for part in self.json("info", "run")["parts"]]
        self.assertCountEqual(names, ["phases", "the hasher", "child"])
        for choice in "--thread=the hasher", "--process=child":
            self.assertEqual(self.top("run", choice)["functions"][0]["name"], "hash_all")
        early = by_name(self.top("run", "--mine", "--thread=phases", "--time=..0.15"))
        self.assertTrue("fill_index" in early and "sort_numbers" not in early)
        hottest = self.top("run", "--inline", "--process=child")["functions"][0]
        self.assertEqual((hottest["name"], hottest["inlined"]), ("mix", True))
        for function, options, text in (
            ("hash_all", [], "the call of mix"),
            ("mix", ["--inline"], "the hot line"),
            ("sort_numbers", ["--inline", "--mine"], "the sort"),
        ):
            self.assertEqual(self.hottest_line("run", function, *options), find_line(PHASES, text))
        check_instructions(self, "run", "hash_all", "phases", "--inline")

    def test_perf_data_agrees_with_perf_report(self):
        self.build()
        self.shell("perf record -N -e cpu-clock -F 499 -g -o perf.data ./phases")
        report = self.shell("perf report --stdio --no-children -g none -F period,sym --dsos phases")
        truth = Counter()
        for period, name in re.findall(r"^ +(\d+) +\[\.\] (\w+) *$", report, re.M):
            truth[name] += int(period)
        self.shell("perf script --no-inline >text && gzip -k perf.data")
        document = self.top("text")
        event = document["events"][0]
        own = {name: by_name(document)[name]["self"][event] for name in truth}
        self.assertTrue(truth["hash_all"] > 0 and own == truth)
        for file in "perf.data", "perf.data.gz":
            self.assertEqual(self.top(file)["totals"], document["totals"])
        # Whatever perf makes of inlined code, Quern's own reading takes its place.
        theirs, ours = (by_name(self.top(file, "--inline")) for file in ("perf.data", "text"))
        for name in "hash_all", "mix":
            self.assertEqual(theirs[name]["self"], ours[name]["self"])

    def test_addresses_of_every_kind_find_their_lines(self):
        for flags, options in ("", ""), ("-no-pie", ""), ("-no-pie", "-g"):
            self.build(flags)
            self.shell(f"perf record -N -e cpu-clock -F 499 {options} -o perf.data ./phases")
            line = self.hottest_line("perf.data", "mix", "--inline")
            self.assertEqual(line, find_line(PHASES, "the hot line"))
            check_instructions(self, "perf.data", "hash_all", "phases", "--inline")

    def test_failures(self):
        run = self.cli(
            "record", "--perf", "--check", "--", "sh", "-c", "seq 3000000 >a; exit 3", status=1
        )
        self.assertRegex(run.stderr, r"status 3(.|\n)*the profile is perf\.out\.\d+")
        self.assertIn(
            "simulates", self.refusal("record", "--perf", "--cache-sim", "true", status=2)
        )
        self.env["PATH"] = str(self.folder)
        self.assertIn("perf", self.refusal("top", self.write("perf.data", b"PERFILE2" + bytes(96))))


class WholeStacks(ToolTest):
    def list_estimated_depths(self, profile, *options):
        tree = self.json("tree", profile, "--min-percent=0.01", *options)["tree"]
        return [node["depth"] for node in tree if node["estimated"] or node["self_estimated"]]

    def test_paths_are_measured_as_deep_as_they_are_kept(self):
        self.shell(f"g++ -O2 -g -pthread {PROGRAMS / 'logstat.cpp'} -o logstat")
        self.cli("record", "-o", "pairs", "--", "./logstat")
        self.cli("record", "--stacks", "-o", "stacks", "--", "./logstat")
        self.assertLess(min(self.list_estimated_depths("pairs")), 20)
        self.assertIn("record --stacks", self.cli("tree", "pairs").stdout)
        self.assertGreater(min(self.list_estimated_depths("stacks")), 100)
        self.assertEqual(self.list_estimated_depths("stacks", "--mine"), [])
        pairs, stacks = (by_name(self.top(profile)) for profile in ("pairs", "stacks"))
        for name in pairs:
            if name.startswith("logstat::"):
                self.assertEqual(stacks[name]["calls"], pairs[name]["calls"])

    def test_python_starts_with_no_estimate(self):
        self.cli("record", "--stacks", "-o", "run", "--", "/usr/bin/python3", "-S", "-c", "1")
        for options in [], ["--inverted"], ["--hide=*alloc*"], ["--focus=malloc"]:
            self.assertEqual(self.list_estimated_depths("run", *options), [], options)
        rows = self.top("run", "--hide=*alloc*", "--drop=PyDict_SetItem")["functions"]
        self.assertEqual([r["name"] for r in rows if r["approximate"] or r["self_approximate"]], [])


if __name__ == "__main__":
    unittest.main()
