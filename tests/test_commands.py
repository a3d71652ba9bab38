"""The commands, options, formats and exit codes that scripts depend on."""
import csv
import io
import os
import pty
import subprocess
import unittest

from support import CLI, PROFILES, SQLITE, CliTest, by_name

SMALL = PROFILES / "relative-positions.out"
CACHE = (
    "events: Ir Dr Dw I1mr D1mr D1mw\n"
    "fn=busy\n1 1000 90 10 0 1 0\nfn=missing\n1 10 5 5 1 4 1\nfn=idle\n1 1\n"
)


class Top(CliTest):
    def names(self, *arguments):
        return [row["name"] for row in self.json("top", *arguments)["functions"]]

    def test_json(self):
        self.assertEqual(
            self.top(SMALL),
            {
                "events": ["Ir"],
                "totals": {"Ir": 15},
                "warnings": [],
                "functions": [
                    {
                        "name": "main",
                        "label": "main",
                        "file": "a.c",
                        "defined_in": "a.c",
                        "object": None,
                        "own": True,
                        "calls": 0,
                        "self": {"Ir": 8},
                        "inclusive": {"Ir": 15},
                        "approximate": False,
                        "self_approximate": False,
                        "calls_approximate": False,
                    },
                    {
                        "name": "f",
                        "label": "f",
                        "file": "a.c",
                        "defined_in": "a.c",
                        "object": None,
                        "own": True,
                        "calls": 1,
                        "self": {"Ir": 7},
                        "inclusive": {"Ir": 7},
                        "approximate": False,
                        "self_approximate": False,
                        "calls_approximate": False,
                    },
                ],
            },
        )

    def test_text_is_the_default_command(self):
        self.assertEqual(
            self.cli(SMALL).stdout.splitlines(),
            [
                "2 functions · percentages are of the total, 15 instructions",
                "",
                "Inclusive     %  Self     %  Calls  Function  Location",
                "       15  100%     8 53.3%      0  main      a.c",
                "        7 46.7%     7 46.7%      1  f         a.c",
            ],
        )
        self.assertRegex(self.cli(SQLITE, "--filter", "sqlite3_step").stdout, r"17,246,719 85\.7%")

    def test_csv(self):
        text = self.cli("top", SQLITE, "--format", "csv", "--limit", "0").stdout
        rows = {row["name"]: row for row in csv.DictReader(io.StringIO(text))}
        self.assertEqual(rows["sqlite3_step"]["inclusive Ir"], "17246719")

    def test_sort_limit_and_filter(self):
        self.assertEqual(len(self.names(SQLITE)), 25)
        self.assertEqual(self.names(SQLITE, "--limit", "1"), ["sqlite3VdbeExec"])
        self.assertEqual(self.names(SMALL, "--sort", "calls"), ["f", "main"])
        self.assertEqual(self.names(SMALL, "--sort", "name"), ["f", "main"])
        self.assertEqual(
            self.names(
                SQLITE, "--sort", "inclusive", "--regex", "--filter", "^sqlite3(_step|VdbeExec)$"
            ),
            ["sqlite3_step", "sqlite3VdbeExec"],
        )

    def test_a_limit_gives_the_start_of_the_whole_list(self):
        for sort in ["self", "inclusive", "calls", "name"]:
            whole = self.names(SQLITE, "--sort", sort, "--limit", "0")
            self.assertGreater(len(whole), 700)
            for limit in [7, 300]:
                self.assertEqual(
                    self.names(SQLITE, "--sort", sort, "--limit", str(limit)), whole[:limit]
                )
        shortened = self.cli("top", SQLITE, "--limit", "7").stdout
        self.assertIn(f"and {len(whole) - 7:,} more", shortened)

    def test_split(self):
        self.assertEqual(self.names(SQLITE, "--filter", "3_STEP"), ["sqlite3_step"])
        self.assertCountEqual(
            self.names(SQLITE, "--filter", "3_STEP", "--split"), ["sqlite3_step", "sqlite3_step'2"]
        )

    def test_groups_add_up(self):
        for kind in ["object", "file", "class", "cycle"]:
            document = self.top(SQLITE, "--group", kind)
            self.assertEqual(sum(row["self"]["Ir"] for row in document["groups"]), 20131001)
            self.assertLessEqual(
                max(row["inclusive"]["Ir"] for row in document["groups"]), 20131001
            )

    def test_derived_events(self):
        path = self.write("cache.out", CACHE)
        rows = self.top(path, "--event", "D1rate,L1m")["functions"]
        self.assertEqual(
            [(row["name"], row["self"]["D1rate"], row["self"]["L1m"]) for row in rows],
            [("missing", 0.5, 6), ("busy", 0.01, 1), ("idle", None, 0)],
        )
        self.assertNotIn("L1m", self.top(path)["totals"])

    def test_formulas_from_the_preferences(self):
        self.write(".config/quern/settings.ini", "[Quern]\nformulas=[('Data', 'Dr + 2 Dw')]\n")
        self.assertEqual(
            self.top(self.write("cache.out", CACHE), "-e", "Data")["totals"]["Data"], 125
        )

    def test_locale_changes_text_alone(self):
        subprocess.run(
            ["localedef", "-i", "de_DE", "-f", "UTF-8", self.folder / "de_DE.UTF-8"], check=True
        )
        arguments = ["top", self.write("cache.out", CACHE), "--event", "D1rate,Ir", "--format"]
        plain = [self.cli(*arguments, kind).stdout for kind in ["json", "csv"]]
        self.env.update(
            LOCPATH=str(self.folder), LC_ALL="de_DE.UTF-8", ASAN_OPTIONS="detect_leaks=0"
        )
        self.assertEqual([self.cli(*arguments, kind).stdout for kind in ["json", "csv"]], plain)
        self.assertRegex(self.cli(*arguments, "text").stdout, r"1,0\s% .* 1\.000 ")

    def test_bold_only_on_a_terminal(self):
        def on_terminal(**env):
            reader, writer = pty.openpty()
            subprocess.run(
                [CLI, "top", SMALL],
                stdout=writer,
                check=True,
                env={**self.env, "TERM": "xterm", "NO_COLOR": "", **env},
            )
            os.write(writer, b"THE END")
            text = b""
            while b"THE END" not in text:
                text += os.read(reader, 4096)
            os.close(reader)
            os.close(writer)
            return text

        self.assertIn(b"\033[1m", on_terminal())
        self.assertNotIn(b"\033", on_terminal(NO_COLOR="1"))


class Calls(CliTest):
    def test_json(self):
        document = self.json("calls", PROFILES / "recursion.out", "--function", "f")
        self.assertEqual(document["function"]["inclusive"], {"Time": 30})
        self.assertEqual(
            document["callers"][0],
            {
                "name": "{main}",
                "label": "{main}",
                "overlaps": False,
                "file": "a.php",
                "object": None,
                "calls": 1,
                "cost": {"Time": 30},
                "recursive": False,
                "approximate": False,
                "calls_approximate": False,
            },
        )
        self.assertEqual(
            [(row["calls"], row["recursive"]) for row in document["callees"]], [(2, True)]
        )

    def test_text_names_the_cycle(self):
        text = self.cli("calls", PROFILES / "callgrind327-recs1.out", "--function", "odd").stdout
        self.assertIn("In the cycle even ↔ odd, which as a whole costs 4.4% (538)", text)
        self.assertRegex(text, r"recursive +20 +even")

    def test_csv_and_relative(self):
        self.assertEqual(
            self.cli("calls", SMALL, "-f", "f", "--format", "csv").stdout.splitlines(),
            [
                "direction,name,file,object,cost Ir,calls,recursive,approximate",
                "caller,main,a.c,,7,1,false,false",
            ],
        )
        self.assertIn(
            "percentages are of f, 7", self.cli("calls", SMALL, "-f", "f", "--relative").stdout
        )

    def test_naming_a_function(self):
        path = self.write(
            "a.out",
            "events: A\nfl=a.c\nfn=run\n1 1\nfn=run_all\n1 2\nfn=help\n1 4\n"
            "fl=b.c\nfn=help\n1 8\n",
        )
        for name, cost in [("run", 1), ("_al", 2), ("b.c:help", 8)]:
            self.assertEqual(
                self.json("calls", path, "--function", name)["function"]["self"]["A"], cost
            )
        self.assertRegex(
            self.refusal("calls", path, "-f", "help", status=2), r"help  \(a.c\)\n.*\(b.c\)"
        )
        self.assertIn("no function", self.refusal("calls", path, "-f", "walk", status=2))


class Info(CliTest):
    def test_producers(self):
        for name, producer in {
            "callgrind327-recs1": "Callgrind",
            "xdebug32-plain": "Xdebug",
            "yappi14": "yappi",
            "gopprof-cpu": "pprof",
            "gperftools210-cpu": "gperftools",
            "nytprof612": "NYTProf",
            "pprofile21-deterministic": "pprofile",
            "rubyprof14-wall": "ruby-prof",
            "stackprof02": "stackprof",
            "comment-lines": None,
        }.items():
            document = self.json("info", PROFILES / f"{name}.out")
            self.assertEqual((document["producer"], document["warnings"]), (producer, []))

    def test_formats(self):
        path = PROFILES / "ten-nanoseconds.out"
        self.assertRegex(
            self.cli("info", path).stdout, r"(?s)xdebug 3\.2\.0.*Warnings: +none.*1\.00 s"
        )
        self.assertIn("Time_(10ns),100000000,", self.cli("info", path, "--format", "csv").stdout)
        self.assertEqual(
            by_name(self.json("info", path), "event_details")["Time_(10ns)"]["scale"], 10
        )


class Usage(CliTest):
    def test_wrong_usage_is_status_2(self):
        for arguments, cause in [
            ([], "name a profile"),
            (["tpo", SMALL], "neither a command"),
            (["calls", SMALL], "needs --function"),
            (["info", SMALL, "--sort", "self"], "no --sort"),
            ([SMALL, "--sort", "size"], "self, inclusive"),
            ([SMALL, "--limit", "-1"], "--limit"),
            ([SMALL, "--wat"], "--wat"),
            ([SMALL, "--event", "Dr"], "this profile has Ir"),
            ([SMALL, "--part", "2"], "no part 2"),
            ([SMALL, "--thread", "x"], "no thread x"),
            ([SMALL, "--part", "x"], "--part"),
            ([SMALL, "--regex", "--filter", "("], "regular expression"),
        ]:
            self.assertIn(cause, self.refusal(*arguments, status=2))

    def test_reading_stores_no_preferences(self):
        self.cli("annotate", SMALL)
        self.assertFalse((self.folder / ".config").exists())

    def test_help(self):
        self.assertRegex(self.cli("--help").stdout, r"(?s)top .*calls .*info .*--format")

    def test_a_full_disk_is_a_failure(self):
        with open("/dev/full", "w") as full:
            run = subprocess.run([CLI, SMALL], stdout=full, stderr=subprocess.PIPE, env=self.env)
        self.assertEqual(run.returncode, 1)
        self.assertIn(b"cannot write", run.stderr)

    def test_lines_that_went_to_a_scratch_file_come_back(self):
        count = 400_000
        lines = "".join(f"{line} {2**40 + line}\n" for line in range(1, count))
        path = self.write("a.out", f"events: Ir\nfn=f\n{lines}fl=a.c\nfn=g\n7 5\n{count} 6\n")
        for folder in self.folder, self.folder / "none":
            self.env["TMPDIR"] = str(folder)
            (source,) = self.json("annotate", path, "--function", "g")["sources"]
            costs = {line["line"]: line["self"]["Ir"] for line in source["lines"]}
            self.assertEqual(costs, {7: 5, count: 6})


if __name__ == "__main__":
    unittest.main()
