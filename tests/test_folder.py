"""A folder of profiles: the list command, wildcards, and the list in the terminal."""
import csv
import io
import os
import re
import shutil
import subprocess
import unittest
from pathlib import Path

from support import PROFILES, TESTS
from terminal import TerminalTest

SCRIPT = "<?php function page($n) {{ return array_map('md5', range(1, $n)); }} page({});"
NOON = 1700049600


def names(rows):
    return [Path(row["file"]).name for row in rows]


class FolderTest(TerminalTest):
    def add(self, name, cost, minute, command="run"):
        text = f"version: 1\ncmd: {command}\nevents: Ir\nfn=f{cost}\n1 {cost}\n"
        path = self.write(f"runs/{name}", text)
        os.utime(path, (NOON + 60 * minute, NOON + 60 * minute))
        return path

    def add_three(self):
        for minute, (name, cost) in enumerate([("r9", 300), ("r10", 1), ("r2", 20)]):
            self.add(name, cost, minute, f"serve /{name}")

    def request(self, page, size, *settings):
        script = self.write(f"a/long/way/down/to/{page}/pages/index.php", SCRIPT.format(size))
        (self.folder / "runs").mkdir(exist_ok=True)
        settings = "mode=profile", "output_dir=runs", *settings
        command = ["php", *(f"-dxdebug.{setting}" for setting in settings), script]
        subprocess.run(command, cwd=self.folder, check=True)


class CommandTest(FolderTest):
    def assert_as_info(self, rows):
        for row in rows:
            info = self.json("info", row["file"])
            for key in "command", "totals", "peak_memory":
                self.assertEqual(row[key], info[key], row["file"])

    def test_xdebug(self):
        self.request("shop", 5000)
        self.request("admin", 10, "profiler_output_name=cachegrind.out.%s")
        self.request("cart", 500)
        rows = self.json("list", "runs")["profiles"]
        self.assertEqual([row["command"].split("/")[-3] for row in rows], ["cart", "admin", "shop"])
        self.assert_as_info(rows)
        for row in rows:
            path = self.folder / row["file"]
            self.assertEqual(row["bytes"], path.stat().st_size)
            text = subprocess.check_output(["zcat", "-f", path], text=True)
            self.assertEqual(row["peak_memory"], int(re.findall(r"summary: \d+ (\d+)", text)[0]))
        time = "Time_(10ns)"
        self.assertEqual(self.top("runs")["totals"][time], sum(row["totals"][time] for row in rows))
        self.assertRegex(self.cli("list", "runs").stdout, r"3 profiles · total: Time\n\n.*Peak Mem")

    def test_a_valgrind_run_is_one_row(self):
        (self.folder / "runs").mkdir()
        for options in ["--dump-every-bb=10000"], ["--separate-threads=yes"], ["--cache-sim=yes"]:
            command = ["valgrind", "-q", "--tool=callgrind", *options, "true"]
            subprocess.run(command, cwd=self.folder / "runs", check=True, capture_output=True)
        files = list((self.folder / "runs").iterdir())
        rows = self.json("list", "runs")["profiles"]
        self.assertEqual(len(rows), 3)
        self.assertEqual(sum(row["bytes"] for row in rows), sum(f.stat().st_size for f in files))
        self.assert_as_info(rows)
        alone = self.json("list", "runs", "--alone")
        self.assertGreater(len(files), 4)
        self.assertEqual(len(alone["profiles"] + alone["others"]), len(files))
        misses = self.json("list", "runs", "-e", "L1m", "--sort", "total")["profiles"]
        self.assertEqual(["L1m" in row["totals"] for row in misses], [True, False, False])

    def test_every_format(self):
        for folder in PROFILES, TESTS / "stacks":
            rows = self.json("list", folder)["profiles"]
            self.assertEqual(sorted(names(rows)), sorted(os.listdir(folder)))
            self.assert_as_info(rows)

    def test_order_and_limit(self):
        self.add_three()
        for options, order in (
            ([], "r2 r10 r9"),
            (["--sort", "time", "-n", "2"], "r2 r10"),
            (["--sort", "total"], "r9 r2 r10"),
            (["--sort", "name"], "r2 r9 r10"),
        ):
            self.assertEqual(names(self.json("list", "runs", *options)["profiles"]), order.split())
        self.assertEqual(names(self.json("list", "runs/r9", "runs/r2")["profiles"]), ["r2", "r9"])
        self.assertRegex(self.cli("list", "runs", "-n", "1").stdout, r"/r2 +r2\n… and 2 more")
        self.assertEqual(
            self.cli("list", "runs", "-n", "1", "--format", "csv").stdout,
            "file,command,modified,bytes,total,event,peak_memory,complete,problem\n"
            "runs/r2,serve /r2,2023-11-15T12:02:00.000000Z,49,20,Ir,,true,\n",
        )

    def test_damaged_and_other_files(self):
        whole = (PROFILES / "xdebug32-plain.out").read_bytes()
        self.write("runs/cut", whole[: len(whole) // 2])
        self.write("runs/empty", "")
        self.write("runs/notes", "to do\n")
        self.write("runs/overflow", "events: Ir\nfn=f\n1 99999999999999999999\n")
        self.write("runs/sub/deeper", whole)
        os.mkfifo(self.folder / "runs/pipe")
        found = self.json("list", "runs", "--sort", "name")
        self.assertEqual([(row["file"], row["complete"]) for row in found["profiles"]],
                         [("runs/cut", False)])
        self.assertEqual(names(found["others"]), ["empty", "overflow", "notes"])
        run = self.cli("list", "runs", "--sort", "name")
        self.assertRegex(run.stdout, r"(?s)≈.*\(cut\).*empty +empty.*unreadable.*no profile +notes")
        self.assertRegex(run.stderr, r"warning: runs/cut: the profile is cut.*\n.*runs/overflow: ")
        self.assertIn("not a regular file", self.refusal("list", "runs/pipe"))

    def test_text_stays_text(self):
        self.add("=a\x1b[2J\n,b", 1, 0, "=cmd()\x1b]0;x\x07")
        self.assertNotRegex(self.cli("list", "runs").stdout, "[\x1b\x07]")
        text = self.cli("list", "runs", "--format", "csv").stdout
        (row,) = csv.DictReader(io.StringIO(text))
        self.assertEqual(row["command"], r"'=cmd()\x1b]0;x\x07")
        self.assertEqual(names(self.json("list", "runs")["profiles"]), ["=a\x1b[2J\n,b"])

    def test_refusals(self):
        self.write("none/notes", "to do\n")
        self.write("none/more", "to do\n")
        self.add_three()
        self.assertIn("no profile in this folder", self.refusal("list", "none"))
        self.assertIn("no such file", self.refusal("list", "missing"))
        for arguments, words in (
            (["list"], "name a folder"),
            (["list", "runs", "--sort", "self"], "time, total, name"),
            (["top", "runs", "--sort", "time"], "self, inclusive"),
            (["list", "runs", "--drop", "f1"], "list takes no --drop"),
            (["list", "runs", "-e", "Dr"], "has the event “Dr”"),
        ):
            self.assertIn(words, self.refusal(*arguments, status=2))

    def test_what_added_up_still_does(self):
        self.add_three()
        self.assertEqual(self.json("runs")["totals"], {"Ir": 321})
        shutil.copy(self.folder / "runs/r2", self.folder / "list")
        self.assertEqual(self.json("list")["totals"], {"Ir": 20})

    def test_wildcards(self):
        self.add_three()
        self.add("r2.1", 4000, 0)
        self.assertEqual(self.top("r*/r?")["totals"], {"Ir": 4320})
        self.assertEqual(self.top("r*/r?", "--alone")["totals"], {"Ir": 320})
        self.add("../rest/r9", 5, 9)
        self.assertRegex(self.cli("list", "./r*/r9").stdout, r" rest/r9\n.* runs/r9\n")
        self.assertIn("none matches", self.refusal("top", "runs/x*"))


class ScreenTest(FolderTest):
    def test_names_are_cut_where_they_agree(self):
        for page in "shop", "admin":
            self.request(page, 10, "profiler_output_name=cachegrind.out.%s")
        self.browse("list", "runs")
        self.expect(r"^[^\n]*…admin[^\n]*…admin[^\n]*\n[^\n]*…shop[^\n]*…shop[^\n]*\nstatus 0")
        self.enter("clear; quern-cli runs")
        self.expect(r"\] [^\n]*admin[^\n]* KiB [^\n]*admin[^\n]*\n[^\n]*shop[^\n]* KiB [^\n]*shop")
        self.request("cart", 10)
        self.expect(r"Peak Memory[^\n]*\n[^\n]*cart.*3 profiles · total: Time")

    def test_open_step_and_return(self):
        self.add_three()
        self.browse("runs")
        self.expect(r"▾Written.*serve /r2 +20 .*serve /r10 +1 .*serve /r9 +300 .*3 profiles")
        self.keys("j", "Enter", "2")
        self.expect(r"^ r10 .*^f1$.*Caller")
        self.keys(">")
        self.expect(r"^ r9 .*^f300$.*Caller")
        self.keys(">")
        self.expect("the last profile in the list")
        self.keys("<", "<")
        self.expect(r"^ r2 .*O list")
        self.keys("O")
        self.expect(r"^r2 · serve /r2\n3 profiles")
        self.keys("?")
        self.expect("List of Profiles.*Add up the marked.*In a Profile")
        self.keys("Escape", "Escape")
        self.expect("^ r2 .*Caller ")
        self.keys("1", "Escape", "s", "j", "j", "Enter")
        self.expect(r"▾Total.*/r9.*/r2.*/r10")
        self.keys("q")
        self.expect("status 0")

    def test_add_up_and_compare(self):
        self.add_three()
        self.browse("runs")
        self.keys("c")
        self.expect("Mark the two profiles")
        self.keys("Space", "j", "Space")
        self.expect(r"\[x\][^\n]*r2\n\[ \][^\n]*r10\n\[x\].*2 marked")
        self.keys("c")
        self.expect("^ r9 → r2 .*300 → 20")
        self.keys("O", "a")
        self.expect("r9 and 1 more.*the total, 320 instructions")
        self.keys("O", "u", "a")
        self.expect("^ runs .*the total, 321 instructions")

    def test_mouse(self):
        self.add_three()
        self.browse("runs")
        self.mouse("Total")
        self.expect(r"▾Total.*/r9.*/r2.*/r10")
        self.mouse("[ ]")
        self.expect(r"\[x\][^\n]*r9.*1 marked")
        self.mouse("serve /r10", times=2)
        self.expect("^ r10 ")

    def test_a_failed_open_keeps_the_list(self):
        self.add_three()
        self.write("runs/huge", f"events: Ir\nfn=f\n1 {2**63 - 1}\n")
        self.browse("runs")
        self.keys("a")
        self.expect(r"serve /r9.*\nruns/r\d+:\d+: [^\n]*\nEnter open")
        self.keys("G", "Enter")
        self.expect("^ r9 ")

    def test_a_file_leads_to_its_folder(self):
        self.add_three()
        self.browse("runs/r2")
        self.expect("^ r2 ")
        self.keys("c", "runs/r[19]*", "Enter")
        self.expect("301 → 20")
        self.keys(">")
        self.expect("301 → 1 ")
        self.keys("O")
        self.expect(r"^r10 · serve /r10\n3 profiles")

    def test_a_pipe_has_no_folder(self):
        self.add_three()
        self.browse("-", before="cat runs/r2 |")
        self.expect("20 instructions")
        self.keys("O")
        self.expect("in no folder")


if __name__ == "__main__":
    unittest.main()
