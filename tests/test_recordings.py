"""Profiles recorded here and now by Valgrind and Xdebug, held against what those tools say."""
import re
import subprocess
import unittest

from support import CLI, SANITIZED, TESTS, CliTest, by_name

MUTUAL = """
#include <pthread.h>
volatile int sink;
void odd(int n);
void leaf(int n) { while (n--) sink++; }
void even(int n) { leaf(n); if (n) odd(n - 1); }
void odd(int n) { leaf(3); if (n) even(n - 1); sink++; }
int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }
void *worker(void *unused) { sink += fib(9); return unused; }
int main(int argc, char **argv) {
    even(20); odd(7); sink += fib(12);
    pthread_t thread;
    if (argc > 1) { pthread_create(&thread, 0, worker, 0); pthread_join(thread, 0); }
    return 0;
}
"""

# As in Rust, main and the other threads start through one function.
THREADS = """
#include <pthread.h>
volatile int sink;
void in_main(void) { for (int i = 0; i < 300000; i++) sink++; }
void in_worker(void) { for (int i = 0; i < 200000; i++) sink++; }
void begin(void (*body)(void)) { body(); }
void *worker(void *unused) { begin(in_worker); return unused; }
int main(void) {
    pthread_t thread;
    pthread_create(&thread, 0, worker, 0);
    begin(in_main);
    return pthread_join(thread, 0);
}
"""

MEMORY = """<?php
function build($size) { $text = str_repeat('x', $size); return strlen($text); }
function keep() { return str_repeat('y', 500000); }
function run() {
    for ($i = 0; $i < $GLOBALS['argv'][1]; $i++) build(1000000);
    build(100000);
}
run();
$kept = keep();
"""

FIBERS = """<?php
$fiber = new Fiber(function () { Fiber::suspend(); });
$fiber->start();
usleep(1000);
$fiber->resume();
"""

SCRIPT = """<?php
function leaf($n) { return strlen(str_repeat('x', $n)); }
function expr($d) { return $d ? term($d - 1) + term($d - 1) : leaf(3); }
function term($d) { return expr($d); }
for ($i = 0; $i < $argv[1]; $i++) leaf(1);
expr(8);
"""


class Valgrind(CliTest):
    def compile(self, source):
        subprocess.run(
            ["cc", "-g", "-O0", "-pthread", "-o", "program", source], cwd=self.folder, check=True
        )

    def record(self, name, *options, arguments=(), tool="callgrind"):
        subprocess.run(
            [
                "valgrind",
                "-q",
                f"--tool={tool}",
                f"--{tool}-out-file={name}",
                *options,
                "./program",
                *arguments,
            ],
            cwd=self.folder,
            check=True,
            capture_output=True,
        )
        return self.folder / name

    def stated(self, path, key="totals"):
        return [int(n) for n in re.search(rf"^{key}: (.*)", path.read_text(), re.M)[1].split()]

    def test_inclusive_cost_is_what_toggle_collect_counts(self):
        self.compile(self.write("mutual.c", MUTUAL))
        truth = {
            name: self.stated(
                self.record("toggled", "--collect-atstart=no", f"--toggle-collect={name}")
            )[0]
            for name in ["even", "odd", "fib", "leaf", "main"]
        }
        for options in [
            [],
            ["--separate-callers=2", "--separate-recs=4"],
            ["--dump-instr=yes", "--collect-jumps=yes", "--compress-strings=no"],
            ["--dump-every-bb=3000", "--combine-dumps=yes"],
        ]:
            document = self.top(self.record("whole", *options))
            rows = by_name(document)
            self.assertEqual(document["warnings"], [])
            self.assertEqual(
                {name: rows[name]["inclusive"]["Ir"] for name in truth}, truth, options
            )
            self.assertFalse(any(rows[name]["approximate"] for name in truth))
            self.assertEqual(rows["fib"]["calls"], 465)

    def test_totals_of_the_example(self):
        self.compile(TESTS.parent / "data/example/wordcount.c")
        for tool, key, options in [
            ("callgrind", "totals", ["--dump-instr=yes", "--collect-jumps=yes"]),
            ("cachegrind", "summary", []),
        ]:
            path = self.record(tool, "--cache-sim=yes", "--branch-sim=yes", *options, tool=tool)
            document = self.top(path)
            self.assertEqual(list(document["totals"].values()), self.stated(path, key))
            self.assertEqual(document["warnings"], [])
            self.assertEqual(
                by_name(document)["main"]["file"], str(TESTS.parent / "data/example/wordcount.c")
            )

    def test_threads_and_dumps(self):
        self.compile(self.write("mutual.c", MUTUAL))
        base = self.record(
            "run", "--separate-threads=yes", "--dump-after=leaf", arguments=["thread"]
        )
        dumps = list(self.folder.glob("run?*"))
        self.assertGreater(len(dumps), 10)
        self.assertEqual(
            self.top(base)["totals"]["Ir"], sum(self.stated(path)[0] for path in dumps)
        )
        second = by_name(self.top(base, "--thread", "2"))
        self.assertEqual(second["fib"]["calls"], 109)
        self.assertNotIn("main", second)

    def test_threads_keep_their_own_work(self):
        self.compile(self.write("threads.c", THREADS))
        for name, options in ("joint", []), ("apart", ["--separate-threads=yes"]):
            path = self.record(name, *options)
            rows = by_name(self.top(path))
            stack, found = [], []
            for node in self.json("tree", path, "--min-percent", "0.5")["tree"]:
                stack[node["depth"]:] = [node["name"]]
                if node["name"] in ("in_main", "in_worker"):
                    self.assertEqual(node["cost"], rows[node["name"]]["inclusive"], name)
                    found.append((*stack[-3:], node["estimated"]))
            self.assertEqual(
                sorted(found),
                [("main", "begin", "in_main", False), ("worker", "begin", "in_worker", False)],
            )
            above = self.json("tree", path, "--inverted", "-f", "in_worker")["tree"]
            self.assertEqual([node["name"] for node in above[:3]], ["in_worker", "begin", "worker"])
            self.assertNotIn("main", [node["name"] for node in above])

    def test_an_argument_of_several_lines(self):
        self.compile(self.write("threads.c", THREADS))
        argument = "first\n-second\n3 third\n\nfn=fourth\nnote: fifth"
        for tool in "cachegrind", "callgrind":
            path = self.record(tool, arguments=[argument], tool=tool)
            document = self.json("info", path)
            self.assertEqual(document["warnings"], [])
            self.assertEqual(document["totals"]["Ir"], self.stated(path, "summary")[0])
            self.assertRegex(document["command"], r"(?s)^./program first.*third.*fifth$")

    def test_a_run_that_was_killed_between_dumps_never_passes_the_gate(self):
        self.compile(self.write("threads.c", THREADS))
        base = self.record("run", "--separate-threads=yes", "--dump-after=in_worker")
        self.cli("diff", base, base, "--fail-above", "1")
        for last in self.folder.glob("run-*"):
            last.unlink()
        run = self.cli("diff", base, base, "--fail-above", "1", status=1)
        self.assertIn("run is empty or cannot be read", run.stderr)


class Xdebug(CliTest):
    def record(self, name, n_loops, script=SCRIPT):
        subprocess.run(
            [
                "php",
                "-d",
                "xdebug.mode=profile",
                "-d",
                f"xdebug.output_dir={self.folder}",
                "-d",
                "xdebug.use_compression=0",
                "-d",
                f"xdebug.profiler_output_name={name}",
                self.write("script.php", script),
                str(n_loops),
            ],
            check=True,
        )
        return self.folder / name

    def test_mutual_recursion_is_exact(self):
        document = self.top(self.record("a.out", 0))
        rows = by_name(document)
        event = document["events"][0]
        self.assertEqual(document["warnings"], [])
        self.assertEqual(
            rows["expr"]["inclusive"][event],
            document["totals"][event] - rows["{main}"]["self"][event],
        )
        self.assertEqual((rows["expr"]["calls"], rows["expr"]["approximate"]), (511, False))

    def test_memory_has_two_names_that_hold_in_every_view(self):
        for n_loops in 200, 20000:
            path = self.record("a.out", n_loops, MEMORY)
            grown = [int(n) for n in re.findall(r"^2 \d+ (\d{6,})\n\n", path.read_text(), re.M)]
            big, small = max(grown), min(grown)
            rows = by_name(self.top(path))
            for event, lines in ("Memory_(bytes)", [n_loops * big, small]), ("Memory_kept", [0, 0]):
                options = [path, "--event", event, "--function", "run"]
                source = self.json("annotate", *options)["sources"][0]
                calls = [call for line in source["lines"] for call in line["calls"]]
                self.assertEqual([call["cost"][event] for call in calls], lines)
                self.assertEqual(
                    [
                        rows["build"]["inclusive"][event],
                        self.json("calls", *options)["callees"][0]["cost"][event],
                        self.json("tree", *options)["tree"][0]["cost"][event],
                    ],
                    [sum(lines)] * 3,
                )
            self.assertGreaterEqual(rows["keep"]["inclusive"]["Memory_kept"], 500000)
        info = self.json("info", path)
        self.assertEqual(info["events"], ["Time_(10ns)", "Memory_(bytes)"])
        self.assertEqual(info["peak_memory"], int(path.read_text().split()[-1]))
        self.assertRegex(
            self.cli("top", path, "--event", "Memory growth").stdout,
            "GiB of memory growth · .* KiB of memory kept · peak memory .* MiB",
        )

    def test_fibers_get_a_warning(self):
        self.assertIn("Fibers", self.cli("top", self.record("a.out", 0, FIBERS)).stderr)

    @unittest.skipIf(SANITIZED, "ASan holds on to freed memory")
    def test_memory_does_not_follow_the_length(self):
        def peak_kib(path):
            run = subprocess.run(
                ["time", "-f", "%M", CLI, path], capture_output=True, check=True, env=self.env
            )
            return int(run.stderr)

        self.assertLess(
            peak_kib(self.record("long.out", 800_000)),
            peak_kib(self.record("short.out", 100_000)) + 4096,
        )


if __name__ == "__main__":
    unittest.main()
