"""Profiles as users have them: compressed, piped, resaved, and spread over many files."""
import gzip
import os
import subprocess
import threading
import unittest

from support import PROFILES, SQLITE, CliTest, by_name


def dump(cost, part=1, thread=None, pid=123, events="Ir"):
    return (
        f"creator: callgrind-3.19.0\npid: {pid}\npart: {part}\n"
        + (f"thread: {thread}\n" if thread else "")
        + f"events: {events}\nfn=(1) work\n1 {cost}\ntotals: {cost}\n"
    )


class Forms(CliTest):
    def test_compression_is_known_by_content(self):
        plain = self.top(SQLITE)
        for tool in ["gzip", "zstd", "xz", "bzip2"]:
            packed = subprocess.run([tool, "-c", SQLITE], capture_output=True, check=True).stdout
            self.assertEqual(self.top(self.write("any name.txt", packed)), plain, tool)
            self.assertEqual(self.top("-", input=packed), plain, tool)

    def test_gzip_in_several_members(self):
        text = SQLITE.read_bytes()
        path = self.write("a.gz", gzip.compress(text[:1000]) + gzip.compress(text[1000:]))
        self.assertEqual(self.top(path), self.top(SQLITE))

    def test_pipe(self):
        os.mkfifo(self.folder / "pipe")
        writer = threading.Thread(target=self.write, args=("pipe", SQLITE.read_bytes()))
        writer.start()
        self.assertEqual(self.top("pipe"), self.top(SQLITE))
        writer.join()

    def test_resaving_changes_no_figure(self):
        changes = {
            "CRLF": lambda text: text.replace(b"\n", b"\r\n"),
            "mark": lambda text: b"\xef\xbb\xbf" + text,
            "blank lines": lambda text: b"\n \n" + text.replace(b"\n", b"\n\n"),
            "trailing spaces": lambda text: text.replace(b"\n", b" \t\n"),
            "no last newline": lambda text: text.rstrip(),
        }
        for path in sorted(PROFILES.glob("*.out")):

            def figures(text):
                document = self.top("-", input=text)
                return {**document, "warnings": [each["message"] for each in document["warnings"]]}

            clean = figures(path.read_bytes())
            for name, change in changes.items():
                self.assertEqual(figures(change(path.read_bytes())), clean, f"{path.name}: {name}")

    def test_any_file_name(self):
        for name in ["top", "host:a b.out", "größe\n", os.fsdecode(b"\xff.out"), "-x"]:
            self.write(name, dump(5))
            self.assertEqual(self.top("./" + name)["totals"], {"Ir": 5})


class Runs(CliTest):
    def setUp(self):
        super().setUp()
        self.write("run/callgrind.out.123", "")
        self.write("run/callgrind.out.123.1", dump(1))
        self.write("run/callgrind.out.123-01", dump(2, 3, thread=1))
        self.write("run/callgrind.out.123.2-03", dump(4, 2, thread=3))
        self.write("run/callgrind.out.1234", dump(8, pid=1234))
        self.write("run/callgrind.out.123.bak", dump(16))
        self.write("run/notes.txt", "1 cup of flour\n")

    def total(self, *arguments):
        document = self.top(*arguments)
        self.assertEqual(document["warnings"], [])
        return document["totals"]["Ir"]

    def test_base_file_brings_its_dumps_and_says_so(self):
        self.assertEqual(self.total("run/callgrind.out.123"), 7)
        self.assertIn("Also opened 3 other files", self.cli("run/callgrind.out.123").stderr)
        self.assertIn("numbered files", self.refusal("run/callgrind.out.123", "--alone"))

    def test_one_dump_offers_the_rest(self):
        for name, cost in [(".1", 1), ("-01", 2), (".2-03", 4)]:
            self.assertEqual(self.total("run/callgrind.out.123" + name), cost)
            self.assertIn(
                "open run/callgrind.out.123\n", self.cli("run/callgrind.out.123" + name).stderr
            )
        self.assertEqual(self.cli("run/callgrind.out.1234").stderr, "")

    def test_a_glob_counts_no_dump_twice(self):
        self.assertEqual(self.total("run/callgrind.out.123", "./run/callgrind.out.123.1"), 7)

    def test_another_process_is_no_dump(self):
        self.write("run/callgrind.out", dump(32, pid=9))
        self.write("run/callgrind.out.123", dump(64))
        self.assertEqual(self.total("run/callgrind.out"), 32)
        self.assertEqual(self.cli("run/callgrind.out.1234").stderr, "")

    def test_dumps_of_an_earlier_run_are_pointed_out(self):
        self.write("run/callgrind.out.123.1", dump(1, pid=77))
        self.assertIn(
            "another process", self.top("run/callgrind.out.123")["warnings"][0]["message"]
        )

    def test_compressed_dumps(self):
        self.write("z/out.5.gz", gzip.compress(dump(1, 2).encode()))
        self.write("z/out.5.1.gz", gzip.compress(dump(2).encode()))
        self.assertEqual(self.total("z/out.5.gz"), 3)

    def test_choosing_parts_and_threads(self):
        self.assertEqual(self.total("run/callgrind.out.123", "--part", "2-3"), 6)
        self.assertEqual(self.total("run/callgrind.out.123", "--thread", "1"), 3)
        self.assertEqual(self.total("run/callgrind.out.123", "--thread", "1", "--part", "1,2"), 1)
        self.assertEqual(
            self.total("run/callgrind.out.1234", "run/callgrind.out.123.1", "--part", "2"), 1
        )

    def test_folder(self):
        (self.folder / "run/callgrind.out.123.bak").rename(self.folder / "run/any name")
        self.assertEqual(self.total("run"), 31)
        self.write("other/readme", "nothing\n")
        self.assertIn("no profile in this folder", self.refusal("other"))

    def test_events_are_matched_by_name(self):
        document = self.top(
            self.write("a", dump("1 2", events="Ir Dr")),
            self.write("b", dump("10 20", events="Dw Ir")),
        )
        self.assertEqual(by_name(document)["work"]["self"], {"Ir": 21, "Dr": 2, "Dw": 10})

    def test_times_in_other_units_are_not_added(self):
        paths = [
            self.write(
                unit, f"event: sysTime : sysTime (elapsed {unit})\n" + dump(1, events="sysTime")
            )
            for unit in ["ms", "ns"]
        ]
        self.assertIn("another unit", self.refusal(*paths))

    def test_500_ranks(self):
        text = (PROFILES / "callgrind327-callers2-recs3.out").read_bytes()
        paths = [self.write(f"mpi/callgrind.out.{rank}", text) for rank in range(500)]
        self.assertEqual(by_name(self.top(*paths))["fib"]["inclusive"]["Ir"], 500 * 5654)
        self.assertEqual(len(self.json("info", "mpi")["parts"]), 500)


if __name__ == "__main__":
    unittest.main()
