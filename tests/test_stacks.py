"""Profiles with whole stacks: made-up ones against plain sums, and files as users have them."""
import gzip
import json
import marshal
import random
import unittest
from collections import Counter

from support import SANITIZED, SQLITE, TESTS, CliTest, by_name
from terminal import TerminalTest

STACKS = TESTS / "stacks"
OUTSIDE = "(outside the code shown)"
THREADS = {7: "main thread", 8: "[io 3] out: 7", 9: "worker"}


def write_perf(samples):
    """A sample is (milliseconds, thread, period, frames); a frame is (function, line)."""
    text = ""
    for time, thread, period, frames in samples:
        text += f"{THREADS[thread]} 7/{thread} {100 + time / 1000:.6f}: {period} cycles:\n"
        for name, line in reversed(frames):
            text += f"\t{ord(name) * 256 + line * 4:x} {name}+0x{line * 4:x} (/gone/app)\n"
            text += f"  app.c:{line}\n"
        text += "\n"
    return text


def make_samples(rng):
    def make_frames():
        return [(rng.choice("abcdef"), rng.randint(1, 3)) for _ in range(rng.randint(1, 7))]

    threads = list(THREADS)[: rng.randint(1, 3)]
    return [(time, rng.choice(threads), rng.randint(1, 99), make_frames()) for time in range(60)]


def prune(frames, kind, name):
    """As docs/numbers.md defines them. None if the stack is left out."""
    names = [frame[0] for frame in frames]
    if kind == "hide":
        return [frame for frame in frames if frame[0] != name]
    if name not in names:
        return None if kind == "focus" else frames
    outermost = names.index(name)
    return {"collapse": frames[:outermost + 1], "focus": frames[outermost:], "drop": None}[kind]


class Sums:
    def __init__(self, samples, prunes):
        self.own, self.inclusive, self.calls, self.paths, self.lines, self.sites = (
            Counter() for _ in range(6)
        )
        for _, _, period, frames in samples:
            for kind, name in prunes:
                frames = frames and prune(frames, kind, name) if frames or kind != "focus" else None
            if frames is not None:
                self.add(frames or [(OUTSIDE, 0)], period)

    def add(self, frames, period):
        names = [frame[0] for frame in frames]
        self.own[names[-1]] += period
        self.lines[frames[-1]] += period
        for counter, keys in (
            (self.inclusive, names),
            (self.calls, zip(names, names[1:])),
            (self.sites, zip(frames, names[1:])),
            (self.paths, (tuple(names[:depth + 1]) for depth in range(len(names)))),
        ):
            counter.update(dict.fromkeys(keys, period))


def pick(counter, name):
    return {key[1]: cost for key, cost in counter.items() if key[0] == name}


class MadeUp(CliTest):
    def check_list(self, sums, arguments):
        document = self.top(*arguments)
        rows = by_name(document)
        self.assertEqual(document["totals"]["cycles"], sum(sums.own.values()))
        for key, expected in ("self", sums.own), ("inclusive", sums.inclusive):
            self.assertEqual(+Counter({n: row[key]["cycles"] for n, row in rows.items()}), expected)
        for row in rows.values():
            self.assertEqual(
                (row["approximate"], row["self_approximate"], row["calls"]), (False, False, None)
            )

    def check_tree(self, sums, arguments):
        paths, path = Counter(), []
        for node in self.json("tree", *arguments, "--min-percent", "0")["tree"][1:]:
            path[node["depth"] - 1:] = [node["name"]]
            paths[tuple(path)] = node["cost"]["cycles"]
            self.assertFalse(node["estimated"] or node["self_estimated"])
        self.assertEqual(paths, sums.paths)

    def check_function(self, sums, name, arguments):
        callees = self.json("calls", *arguments, "-f", name)["callees"]
        costs = {row["name"]: row["cost"]["cycles"] for row in callees if row["name"] != name}
        self.assertEqual(costs, {n: c for n, c in pick(sums.calls, name).items() if n != name})
        self.assertFalse(any(row["approximate"] for row in callees))
        (source,) = self.json("annotate", *arguments, "-f", name)["sources"]
        own = Counter({line["line"]: line["self"]["cycles"] for line in source["lines"]})
        self.assertEqual(+own, pick(sums.lines, name))
        for line in source["lines"]:
            costs = {c["name"]: c["cost"]["cycles"] for c in line["calls"] if c["name"] != name}
            expected = pick(sums.sites, (name, line["line"]))
            self.assertEqual(costs, {n: c for n, c in expected.items() if n != name})
            self.assertFalse(line.get("self_approximate"))

    def test_every_figure_is_exact_under_every_transform(self):
        for seed in range(12 if SANITIZED else 48):
            rng = random.Random(seed)
            samples = make_samples(rng)
            kinds = rng.choices(["hide", "collapse", "focus", "drop"], k=seed % 4)
            prunes = list(zip(kinds, rng.sample("abcdef", len(kinds))))
            arguments = [self.write("run", write_perf(samples))]
            arguments += [f"--{kind}={name}" for kind, name in prunes]
            if seed % 3 == 0:
                start = rng.randrange(30)
                arguments.append(f"--time={start / 1000}..{(start + 25) / 1000}")
                samples = samples[start:start + 25]
            if seed % 5 == 0:
                thread = samples[0][1]
                arguments.append(f"--thread={THREADS[thread]}")
                samples = [sample for sample in samples if sample[1] == thread]
            sums = Sums(samples, prunes)
            with self.subTest(seed=seed, arguments=arguments):
                self.check_list(sums, arguments)
                self.check_tree(sums, arguments)
                for name in sorted(set(sums.inclusive) - {OUTSIDE})[:2]:
                    self.check_function(sums, name, arguments)


RUN = [
    (0, 7, 10, [("m", 1), ("p", 1)]),
    (1000, 8, 20, [("w", 1)]),
    (2000, 7, 30, [("m", 2), ("r", 1)]),
    (3000, 9, 40, [("w", 1)]),
]


class Choices(TerminalTest):
    def setUp(self):
        super().setUp()
        self.run_file = self.write("run", write_perf(RUN))

    def total(self, *arguments):
        return self.top(self.run_file, *arguments)["totals"]["cycles"]

    def test_time(self):
        for span, total in ("1..3", 50), ("..1", 10), ("2..", 70), ("..", 100), ("0.5..0.6", 0):
            self.assertEqual(self.total("--time", span), total, span)
        self.assertEqual(self.top(self.run_file, "--time=2..")["run_totals"]["cycles"], 100)
        self.assertIn("70.0% of the run", self.cli("top", self.run_file, "--time=2..").stdout)
        for span, cause in ("1", "FROM..TO"), ("2..1", "FROM..TO"), ("4..", "at 3.000 s"):
            self.assertIn(cause, self.refusal("top", self.run_file, "--time", span, status=2))
        self.assertIn("no times", self.refusal("top", SQLITE, "--time=1..2", status=2))

    def test_time_holds_for_both_sides(self):
        slower = self.write("slower", write_perf([(t, n, 2 * p, f) for t, n, p, f in RUN]))
        totals = self.json("diff", self.run_file, slower, "--time=1..3")["totals"]
        self.assertEqual((totals["old"]["cycles"], totals["new"]["cycles"]), (50, 100))

    def test_threads_and_processes(self):
        self.assertEqual(self.total("--thread", "worker,8"), 60)
        self.assertEqual(self.total("--thread", "main*"), 40)
        self.assertEqual(self.total("--process", "7"), 100)
        self.assertEqual(self.total("--process", "main thread", "--thread", "9"), 40)
        self.assertIn("no process x", self.refusal("top", self.run_file, "--process=x", status=2))
        parts = self.json("info", self.run_file)["parts"]
        self.assertEqual({part["thread"]: part["thread_name"] for part in parts}, THREADS)

    def test_few_samples_are_not_trusted(self):
        self.assertIn("only 4 samples: too few to trust", self.cli("top", self.run_file).stdout)
        for count, is_few in (100, True), (400, False):
            text = self.cli("top", self.write("folded", f"a;b {count}\n")).stdout
            self.assertEqual("10% may be off by 6 points" in text, is_few)
            self.assertNotIn("Calls", text)

    def test_export_by_time(self):
        arguments = "export", "--view=flame", "--by-time", "--output=a.svg"
        self.cli(*arguments, self.run_file)
        self.assertIn("<svg", (self.folder / "a.svg").read_text())
        self.assertIn("ordered by time", self.refusal(*arguments, SQLITE, status=2))

    def test_terminal(self):
        self.browse(self.run_file, height=30, width=100)
        self.expect(r"main thread +▂+ +▆+ +3\.00 s\nworker +▇+\n\[io 3.* +▄+\n1 Functions")
        self.keys("T", "1..3", "Enter")
        self.expect(r"\[Time: 1\.0 s to 3\.0 s\] +50\.0% of the run is shown")
        self.keys("+")
        self.expect(r"\[Time: 1\.5 s to 2\.5 s\] +30\.0% of")
        self.keys("Escape")
        self.expect(r"\[Time: 1\.0 s to 3\.0 s\]")
        self.keys("u", "Enter", "4")
        self.expect(r"Wider costs more.*▏r 30\.0% +▏p")
        self.keys("t")
        self.expect(r"Earlier is to the left.*▏p 10\.0% +▏r 30\.0%")


class Files(CliTest):
    # What each producer's own tool says: the total, and one function's self and inclusive cost.
    TRUTHS = {
        "perf-two-events.txt": (25115, "burst", 0, 16042),
        "go-cpu.pb.gz": (1670000000, "main.fib", 540000000, 860000000),
        "go-heap.pb.gz": (166784, "main.keep", 1536, 165376),
        "py-spy.folded": (166, "leaf", 134, 134),
        "cpp-names-crlf.folded": (209, "geo::Table<unsigned int, long long>::operator()", 55, 55),
        "python.prof": (272936117, "fib", 119029034, 119029034),
        "node.cpuprofile": (567236, "fibonacci", 88295, 88295),
    }

    def read_plain(self, name):
        content = (STACKS / name).read_bytes()
        return gzip.decompress(content) if name.endswith(".gz") else content

    def summarize(self, document, name):
        event, row = document["events"][0], by_name(document)[name]
        return document["totals"][event], name, row["self"][event], row["inclusive"][event]

    def test_any_name_compression_or_pipe(self):
        for file, truth in self.TRUTHS.items():
            plain = self.read_plain(file)
            for document in (
                self.top(self.write("callgrind.out.1", plain)),
                self.top("-", input=gzip.compress(plain)),
                self.top(self.write(f"{file}.d/only", plain).parent),
            ):
                self.assertEqual(self.summarize(document, truth[1]), truth)
                self.assertEqual(document["warnings"], [])

    def test_text_as_windows_writes_it(self):
        for file in "perf-two-events.txt", "py-spy.folded", "node.cpuprofile":
            text = (STACKS / file).read_text().replace("\n", "\r\n")
            for encoding in "utf-8-sig", "utf-16":
                document = self.top(self.write("file", text.encode(encoding)))
                self.assertEqual(self.summarize(document, self.TRUTHS[file][1]), self.TRUTHS[file])

    def test_lines_that_end_in_a_return_alone_are_not_read_as_one(self):
        texts = [(STACKS / file).read_text() for file in ("perf-two-events.txt", "py-spy.folded")]
        for text in *texts, "a;b 1\na;c 2\n", "events: Ir\nfn=f\n1 5\n":
            path = self.write("file", text.replace("\n", "\r"))
            self.assertIn("mac2unix", self.refusal("top", path))

    def test_a_cut_file_says_so_and_keeps_what_was_read(self):
        for file, end in ("perf-two-events.txt", b" (/"), ("py-spy.folded", b";le"):
            plain = self.read_plain(file)
            cut = plain[:plain.index(end, len(plain) // 2) + len(end)]
            document = self.top(self.write("cut", cut))
            (warning,) = document["warnings"]
            self.assertEqual(warning["line"], cut.count(b"\n") + 1)
            self.assertTrue(0 < document["totals"][document["events"][0]] < self.TRUTHS[file][0])
            self.cli("diff", STACKS / file, "cut", "--fail-above=1", status=1)
        for file in "go-cpu.pb.gz", "python.prof", "node.cpuprofile":
            self.write("cut", self.read_plain(file)[:-40])
            self.assertRegex(self.cli("top", "cut").stderr, "warning: cut.*is cut")

    def test_damage_is_named(self):
        key = "a.py", 1, "f"
        nodes = [{"id": 1, "callFrame": {"functionName": "a"}, "children": [1]}]
        for content, cause in (
            (b"PERFILE2" + bytes(96), "perf"),
            (self.read_plain("go-cpu.pb.gz")[:60], "names"),
            (marshal.dumps({key: ("x",)}), "cProfile"),
            (json.dumps({"nodes": nodes, "samples": [], "timeDeltas": []}), "no samples"),
            (f"a {2**62}\nb {2**62}\n", "64-bit"),
        ):
            self.assertRegex(self.refusal("top", self.write("bad", content)), f"bad.*{cause}")

    def test_spellings_are_one_function_until_split(self):
        path = self.write("run", "f (a.py:1);f (a.py:2) 3\nf (a.py:1) 2\n")
        (row,) = self.top(path)["functions"]
        self.assertEqual(
            (row["name"], row["file"], row["inclusive"]), ("f", "a.py", {"Samples": 5})
        )
        rows = by_name(self.top(path, "--split"))
        costs = {name: row["inclusive"]["Samples"] for name, row in rows.items()}
        self.assertEqual(costs, {"f (a.py:1)": 5, "f (a.py:2)": 3})


if __name__ == "__main__":
    unittest.main()
