"""Input that is cut, foreign or hostile. All of it runs under a 1 GiB data limit."""
import gzip
import os
import resource
import subprocess
import unittest

from support import CLI, SANITIZED, SQLITE, CliTest, by_name


def limit_memory():
    if not SANITIZED:  # ASan reserves terabytes
        resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))


class Limited(CliTest):
    def cli(self, *arguments, **options):
        return super().cli(*arguments, preexec_fn=limit_memory, **options)


class Damaged(Limited):
    def test_cut_anywhere(self):
        text = SQLITE.read_bytes()
        for length in range(1000, len(text) - 30, 9973):
            document = self.top("-", input=text[:length])
            self.assertIn("cut", document["warnings"][-1]["message"], length)
            self.assertLessEqual(document["totals"]["Ir"], 20131001)

    def test_cut_compressed_stream(self):
        packed = gzip.compress(SQLITE.read_bytes())
        document = self.top(self.write("a.gz", packed[:-3000]))
        self.assertIn("compressed data is cut", document["warnings"][0]["message"])
        self.assertGreater(document["totals"]["Ir"], 0)
        self.assertIn("compressed data is cut", self.refusal(self.write("b.gz", packed[:40])))

    def test_warnings_go_to_standard_error_and_are_counted(self):
        self.write("a.out", "events: A\nfn=f\n1 1\n" + "oops\n" * 100000)
        run = self.cli("a.out")
        self.assertRegex(
            run.stderr, r"^quern-cli: warning: a.out:4: .*“oops” \(and 99,999 more like it\)\n$"
        )
        self.assertNotIn("oops", run.stdout)

    def test_file_shrinks_while_it_is_read(self):
        # The profile's size is known before the pipe in front of it lets the reading go on.
        os.mkfifo(self.folder / "gate")
        path = self.write("a.out", "events: A\nfn=f\n" + "1 1\n" * 1000)
        process = subprocess.Popen(
            [CLI, "gate", "a.out"],
            cwd=self.folder,
            env=self.env,
            text=True,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        )
        with open(self.folder / "gate", "w") as gate:
            os.truncate(path, 415)
            gate.write("events: A\n")
        output, messages = process.communicate(timeout=60)
        self.assertEqual(process.returncode, 0)
        self.assertIn("shrank", messages)
        self.assertIn("100 A", output)


class Foreign(Limited):
    def test_each_kind_is_named(self):
        subprocess.run(
            ["valgrind", "-q", "--tool=massif", "--massif-out-file=massif.out", "true"],
            cwd=self.folder,
            check=True,
        )
        for path, advice in [
            ("massif.out", "ms_print"),
            (CLI, "ELF"),
            (self.write("empty", ""), "empty"),
            ("/dev/zero", "binary"),
            (self.write("story", "Once upon a time\n"), "story:1: this is not a callgrind"),
            ("absent.out", "absent.out: there is no such file"),
        ]:
            self.assertIn(advice, self.refusal("top", path))


class Hostile(Limited):
    def test_huge_id(self):
        document = self.top("-", input=b"events: A\nfn=(4000000000)\n1 5\n")
        self.assertEqual((document["totals"], document["warnings"][0]["line"]), ({"A": 5}, 2))

    def test_huge_cost(self):
        self.assertIn(
            "a.out:3: overflow", self.refusal(self.write("a.out", "events: A\nfn=f\n1 " + "9" * 23))
        )

    def test_long_lines(self):
        name = "f<" + "x" * 5_000_000 + ">"
        self.assertIn(name, by_name(self.top("-", input=f"events: A\nfn={name}\n1 1\n".encode())))
        endless = gzip.compress(b"events: A\nfn=") + gzip.compress(b"x" * 1_000_000) * 3000
        self.assertIn(":2: this line is longer than", self.refusal(self.write("a.gz", endless)))

    def test_cycle_of_300000_functions(self):
        n = 300_000
        path = self.write(
            "a.out",
            "events: A\n"
            + "".join(f"fn=f{i}\n1 1\ncfn=f{(i + 1) % n}\ncalls=1 1\n1 {n}\n" for i in range(n)),
        )
        document = self.json("top", path, "--group", "cycle")
        self.assertEqual(
            [
                (row["functions"], row["inclusive"]["A"], row["approximate"])
                for row in document["groups"]
            ],
            [(n, n, False)],
        )
        self.assertTrue(document["functions"][0]["approximate"])

    def test_xdebug_stack_of_300000_functions(self):
        n = 300_000
        path = self.write(
            "a.out",
            "creator: xdebug 3\nevents: A\nfn=f0\n1 1\n"
            + "".join(f"fn=f{i}\n1 1\ncfn=f{i - 1}\ncalls=1 0 0\n1 {i}\n" for i in range(1, n))
            + "summary: 1\n",
        )
        self.assertEqual(
            self.json("top", path, "--sort", "inclusive")["functions"][0]["inclusive"]["A"], n
        )

    def test_names_that_multiply(self):
        text = "creator: callgrind-3\nevents: A\nfn=(0) xxxxxxxx\n" + "".join(
            f"fn=({i + 1}) ({min(i, 17)})'({min(i, 17)})'{i}\n" for i in range(20000)
        )
        self.assertIn("limit", self.refusal("-", input=text.encode()))

    def test_names_stay_text(self):
        evil = b"\x1b]0;x\x07\xff\xc2\x9b\x1f"
        path = self.write(
            "a.out", b"cmd: %s\nevents: A%s\nob=%s\nfl=%s\nfn=f%s\n1 1\n%s\n" % ((evil,) * 6)
        )
        for command in [["top"], ["info"], ["calls", "-f", "f"], ["top", "--group", "file"]]:
            for kind in ["text", "csv", "json"]:
                run = self.cli(*command, path, "--format", kind)
                self.assertNotRegex(run.stdout + run.stderr, "[\x00-\x09\x0b-\x1f\x7f-\x9f]")
        self.assertEqual(self.top(path)["functions"][0]["name"], "f\x1b]0;x\x07\ufffd\x9b\x1f")


if __name__ == "__main__":
    unittest.main()
