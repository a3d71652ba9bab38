"""Inlined functions, held against addr2line and against builds in which they are real."""
import http.server
import re
import shutil
import socket
import subprocess
import threading
import time
import unittest
from collections import Counter

from recording import find_line, record
from support import PROGRAMS, SQLITE, CliTest, by_name
from terminal import TerminalTest

LOGSTAT = PROGRAMS / "logstat.cpp"
LOOPS = PROGRAMS / "loops.c"
GXX = "g++ -O2 -g -pthread"
CC = "cc -O0 -g"


def find(document, piece):
    (row,) = [row for row in document["functions"] if re.search(piece, row["label"])]
    return row


class AgainstAddr2line(CliTest):
    def ask(self, program, addresses):
        """By address: the name and line of each frame, the innermost first."""
        command = ["addr2line", "-aifCe", program]
        text = subprocess.check_output(command, input="\n".join(addresses), text=True)
        frames = {}
        for answer in re.split(r"^0x", text, flags=re.M)[1:]:
            address, *lines = answer.splitlines()
            frames[hex(int(address, 16))] = [
                (name, int(re.search(r":(\d*)", place)[1] or 0))
                for name, place in zip(lines[::2], lines[1::2])
            ]
        return frames

    def check(self, source, compiler, *options):
        profile = record(source, compiler, *options)
        program = str(profile.with_suffix(""))
        plain, inlined = self.top(profile), self.top(profile, "--inline")
        hosts = {row["name"] for row in plain["functions"] if row["object"] == program}
        hosts.discard("(below main)")
        listing = self.json("annotate", profile, "--inline", "--asm", "-n", "0")["instructions"]
        names = {row["name"] for row in inlined["functions"] if row["object"] == program}
        rows = {
            row["address"]: row for row in listing if row["function"] in names and row["inlined"]
        }
        costs = Counter()
        for row in self.json("annotate", profile, "--asm", "-n", "0")["instructions"]:
            if row["function"] in hosts and row["self"]["Ir"]:
                costs[row["address"]] += row["self"]["Ir"]
        expected = self.ask(program, costs)
        self.assertGreater(sum(len(frames) > 1 for frames in expected.values()), 100)
        for address, frames in expected.items():
            ours = rows[address]["inlined"] if address in rows else []
            self.assertEqual([call["line"] for call in ours], [n for _, n in frames[1:]], address)
            for call, (name, _) in zip(ours, frames):
                # Where there is no symbol, addr2line leaves out the scopes, or names the host.
                self.assertTrue(call["name"].endswith(name) or name in hosts, address)
        self.assertEqual(inlined["totals"], plain["totals"])
        self.assertEqual(sum(r["self"]["Ir"] for r in inlined["functions"]), plain["totals"]["Ir"])
        after = {(r["name"], r["file"], r["object"]): r for r in inlined["functions"][::-1]}
        for row in plain["functions"]:
            same = after[row["name"], row["file"], row["object"]]
            if not same["inlined"]:
                for key in "inclusive", "calls", "approximate":
                    self.assertEqual(same[key], row[key], row["name"])

    def test_gcc(self):
        self.check(LOGSTAT, GXX)

    def test_without_recursion_levels(self):
        self.check(LOGSTAT, GXX, "--separate-recs=1")

    def test_clang(self):
        self.check(LOGSTAT, "clang++ -std=c++17 -O2 -gdwarf-4 -pthread")

    def test_rust(self):
        self.check(PROGRAMS / "primes.rs", "rustc -O -g")


class Figures(CliTest):
    def test_the_planted_problems_come_first(self):
        profile = record(LOGSTAT, GXX)
        rows = self.top(profile, "--inline", "--mine")["functions"]
        self.assertEqual(
            [(re.sub(r"\(.*", "", row["label"]), row["inlined"]) for row in rows[:2]],
            [("logstat::score_all", False), ("logstat::count_dups", True)],
        )
        (source,) = self.json("annotate", profile, "--inline", "--mine", "-n", "1")["sources"]
        hottest = max(source["lines"], key=lambda line: line["self"]["Ir"])
        self.assertEqual(hottest["line"], find_line(LOGSTAT, "total += score("))
        self.assertGreater(hottest["self"]["Ir"], 0.95 * rows[0]["self"]["Ir"])

    def test_rust_shows_the_inlined_function(self):
        document = self.top(record(PROGRAMS / "primes.rs", "rustc -O -g"), "--inline", "--mine")
        row = find(document, "is_prime$")
        self.assertGreater(row["inclusive"]["Ir"], 0.6 * document["totals"]["Ir"])
        self.assertEqual((row["inlined"], row["calls"]), (True, 0))

    def test_a_line_includes_what_is_inlined_there(self):
        profile = record(LOGSTAT, GXX)
        cost = find(self.top(profile, "--inline"), "count_dups")["inclusive"]
        sources = self.json("annotate", profile, "--inline", "-f", "t::report(std")["sources"]
        (line,) = [row for row in sources[0]["lines"] if "count_dups(sizes)" in (row["text"] or "")]
        self.assertEqual(
            [(call["inlined"], call["cost"]) for call in line["calls"]], [(True, cost)]
        )
        self.assertEqual(line["with_inlined"]["Ir"], line["self"]["Ir"] + cost["Ir"])

    def test_a_function_under_itself_counts_once_or_is_marked(self):
        profile = record(LOOPS, CC)
        rows = by_name(self.top(profile, "--inline"))
        calls = by_name(self.json("calls", profile, "--inline", "-f", "main"), "callees")
        self.assertEqual(rows["repeat"]["inclusive"], calls["repeat"]["cost"])
        self.assertLess(rows["middle"]["inclusive"]["Ir"], rows["repeat"]["inclusive"]["Ir"])
        self.assertEqual(
            (rows["repeat"]["approximate"], rows["wrap"]["approximate"]), (False, True)
        )
        focused = self.top(profile, "--inline", "--focus", "repeat")
        self.assertEqual(focused["totals"], rows["repeat"]["inclusive"])
        tree = self.json("tree", profile, "--inline", "-f", "middle", "--min-percent", "0")["tree"]
        self.assertEqual(
            [(node["name"], node["estimated"]) for node in tree],
            [("middle", False), ("repeat", False), ("leaf", False)],
        )

    def test_hiding_all_inlined_functions_gives_the_plain_figures(self):
        def list_figures(document):
            return {
                r["name"]: (r["self"], r["inclusive"], r["calls"]) for r in document["functions"]
            }

        profile = record(LOOPS, CC)
        plain = list_figures(self.top(profile))
        hidden = list_figures(self.top(profile, "--inline", "--hide", "repeat", "--hide", "wrap"))
        for name in "main", "middle", "shared", "leaf":
            self.assertEqual(hidden[name], plain[name], name)


class DebugFiles(TerminalTest):
    def run_tool(self, *command):
        subprocess.run(command, cwd=self.folder, env=self.env, check=True)

    def build(self, *flags, compiler="cc"):
        shutil.copy(LOOPS, self.folder / "a.c")
        self.run_tool(compiler, "-g", *flags, "-c", "a.c")
        self.run_tool(compiler, "a.o", "-o", "app")

    def record(self, output="out"):
        self.cli("record", "-o", output, "--", "./app")

    def assert_inlined(self, *flags):
        row = by_name(self.top("out", "--inline", *flags))["repeat"]
        self.assertEqual((row["inlined"], row["file"]), (True, f"{self.folder}/a.c"))

    def warning(self, profile="out"):
        return self.cli("top", profile, "--inline").stderr

    def test_separate_and_compressed(self):
        self.build()
        self.run_tool("objcopy", "--only-keep-debug", "--compress-debug-sections", "app", "app.dbg")
        self.run_tool("objcopy", "-g", "--add-gnu-debuglink=app.dbg", "app")
        self.record()
        self.assert_inlined()
        (self.folder / "app.dbg").unlink()
        self.assertRegex(self.warning(), "app has no debug information.* -g")

    def test_split(self):
        for compiler in "cc", "clang":
            for version in "-gdwarf-4", "-gdwarf-5":
                self.build("-gsplit-dwarf", version, compiler=compiler)
                # Valgrind 3.19 gives up on some of these, so it does not get to see them.
                self.run_tool("objcopy", "--only-keep-debug", "app", "app.dbg")
                self.run_tool("objcopy", "-g", "--add-gnu-debuglink=app.dbg", "app")
                (self.folder / "app.dbg").rename(self.folder / "later")
                self.record()
                (self.folder / "later").rename(self.folder / "app.dbg")
                self.assert_inlined()
        (unit,) = self.folder.glob("*.dwo")
        unit.unlink()
        self.run_tool("mkfifo", unit)
        self.assertIn(".dwo files of app are missing", self.warning())

    def test_shared_with_another_binary(self):
        self.build("-gdwarf-4")
        shutil.copy(self.folder / "app", self.folder / "twin")
        self.run_tool("dwz", "-m", self.folder / "common", "app", "twin")
        self.record()
        self.assert_inlined()

    def test_another_build_is_refused(self):
        self.build()
        self.record()
        self.build("-O1")
        self.assertIn("not the build that was profiled", self.warning())
        (self.folder / "out").touch()
        self.assertIn("not the build that was profiled", self.warning())
        self.assertNotIn("repeat", by_name(self.top("out", "--inline")))
        self.record("new")
        run = self.cli("diff", "out", "new", "--inline")
        self.assertIn("only one of the two", run.stderr)
        self.assertNotIn("repeat", run.stdout)
        self.assertIn("repeat", by_name(self.json("diff", "new", "new", "--inline", "-n", "0")))

    def test_what_to_record_or_find(self):
        self.assertIn("--dump-instr=yes", self.warning(SQLITE))
        self.build()
        self.record()
        moved = self.write(".hidden/app", (self.folder / "app").read_bytes())
        (self.folder / "app").unlink()
        self.assertIn("need the binary app", self.warning())
        self.assert_inlined("--source-dir", moved.parent)

    def strip_and_record(self):
        self.build()
        (self.folder / ".store").mkdir()
        self.run_tool(
            "tar", "-cf", ".store/app.tar", "-C", "/", f".{self.folder}/app", f".{self.folder}/a.c"
        )
        (self.folder / "a.c").unlink()
        self.run_tool("strip", "app")
        self.record()
        self.env["DEBUGINFOD_CACHE_PATH"] = str(self.folder / ".cache")

    def test_debuginfod(self):
        self.strip_and_record()
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        self.run_tool(
            "cc", "-shared", "-D_GNU_SOURCE", PROGRAMS / "loopback.c", "-o", "loopback.so"
        )
        server = subprocess.Popen(
            ["debuginfod", "-d", ":memory:", "-p", str(port), "-Z", ".tar", self.folder / ".store"],
            env={**self.env, "LD_PRELOAD": str(self.folder / "loopback.so")},
            stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL,
        )
        self.addCleanup(server.wait)
        self.addCleanup(server.kill)
        self.assertIn("set DEBUGINFOD_URLS", self.warning())
        self.env["DEBUGINFOD_URLS"] = f"http://127.0.0.1:{port}"
        deadline = time.monotonic() + 60
        while self.warning():
            self.assertLess(time.monotonic(), deadline)
            shutil.rmtree(self.folder / ".cache", ignore_errors=True)
        self.assert_inlined()
        self.assertIn(
            "triangle", [row["label"] for row in self.top("out", "--inline")["functions"]]
        )

        (source,) = self.json("annotate", "out", "--inline", "-f", "repeat")["sources"]
        self.assertEqual(source["found_at"], f"debuginfod:{self.folder}/a.c")
        self.assertIn("while (n-- > 0)", "".join(line["text"] for line in source["lines"]))

    def test_a_download_shows_its_progress_and_can_be_cancelled(self):
        ended = threading.Event()

        class Trickle(http.server.BaseHTTPRequestHandler):
            def do_GET(self):
                self.send_response(200)
                self.send_header("Content-Length", "9000000")
                self.end_headers()
                try:
                    while True:
                        self.wfile.write(bytes(5000))
                        time.sleep(0.02)
                except OSError:
                    ended.set()

            def log_message(self, *arguments):
                pass

        self.strip_and_record()
        server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Trickle)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        self.addCleanup(server.server_close)
        self.addCleanup(server.shutdown)
        self.env["DEBUGINFOD_URLS"] = f"http://127.0.0.1:{server.server_port}"
        self.browse("out", is_plain=False, width=100)
        self.expect(r"Fetching the debug information of app: .* of 9\.0.MB.*I cancels")
        self.keys("I")
        self.expect_no("Fetching")
        self.assertTrue(ended.wait(30))


class Terminal(TerminalTest):
    def test_inlined_code_opens_and_assembly_stands_beside_it(self):
        self.browse(record(LOOPS, CC), is_plain=False, width=150, height=40)
        self.expect("inlined: repeat")
        self.keys("/", "middle", "Enter", "5")
        self.expect("▸ of that, repeat, inlined")
        self.keys("Enter")
        self.expect(r"▾ of that, repeat, inlined.*loops\.c:\d+ +while \(n-- > 0\)")
        self.keys("B", "j", "k")
        self.expect(r"│[^\n]*0x\w+\*")
        self.keys("I", "1", "Escape")
        self.expect("triangle")
        self.expect_no("repeat")


if __name__ == "__main__":
    unittest.main()
