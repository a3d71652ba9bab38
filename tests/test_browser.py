"""The terminal interface, with keys sent and screens read."""
import os
import re
import signal
import subprocess
import time
import unittest
from pathlib import Path

from support import PROFILES, SQLITE, TESTS
from terminal import TerminalTest

SHOP = PROFILES / "shared-helper.out"
THREADS = "".join(
    f"part: {part}\nthread: {thread}\nevents: Ir\nfl=a.c\nfn=f{part}\n1 {cost}\n"
    for part, thread, cost in [(1, 1, 50), (2, 2, 30), (3, 2, 20)]
)


class ViewTest(TerminalTest):
    def selected(self, name):
        self.expect(rf"^{name} .*\n[^\n]* inclusive")

    def test_list(self):
        self.browse(SHOP)
        self.expect(r"▾Self.*█+ +60\.0% █+ +60\.0% +40 ● memcpy.*copy.*main.*load.*save")
        self.expect(r"5 functions · percentages are of the total, 1,000 instructions\nEnter calls")
        self.keys("%")
        self.expect(r" 600 █+ +600 +40 ● memcpy")
        self.keys("s", "k", "Enter")
        self.expect(r"▾Inclusive.*main.*copy.*load.*memcpy.*save")
        self.keys("e", "j", "Enter")
        self.expect(r"Data reads.* 14 [^\n]*save.*20 data reads")
        self.keys("/", "COP")
        self.expect_no("main")
        self.keys("Enter")
        self.expect(r"/COP +1 of 5 functions")
        self.keys("Escape", "o", "j", "Enter")
        self.expect(r"▸ shop.*▸ libc")
        self.keys("l")
        self.expect(r"▾ shop.*● main.*▸ libc")
        self.keys("q")
        self.expect("status 0")

    def test_comparing(self):
        run = "events: Ir\nfl=a.c\nfn=main\n1 10\ncfn={0}\ncalls={1} 5\n2 {2}\nfn={0}\n5 {2}\n"
        old, new = self.write("old", run.format("slow", 4, 90)), self.folder / "new"
        self.write("new", run.format("quick", 2, 40))
        self.browse("--baseline", old, new)
        self.expect(r"old → new.*-90 +-100% .* -4 +-100% ● vanished: slow.*\+40 .* new: quick")
        self.expect(r"Total: 100 → 50 \(-50 · -50\.0%\)")
        self.keys("%")
        self.expect(r"90 → 0 +90 → 0 +4 → 0 ● vanished: slow")
        self.keys("%", "Enter")
        self.expect(r"Only the old profile.*Caller.*-90 +-100% +-4 +-100% ● main")
        self.keys("Enter")
        self.expect(r"Inclusive: 100 → 50.*Callee.*vanished: slow.*new: quick")
        self.keys("c", "Enter")
        self.expect(r"new → old.*Inclusive: 50 → 100 \(\+50 · \+100%\).*new: slow")
        self.keys("c", "j", "Enter")
        self.expect(r"100% inclusive \(50\)")
        self.write("new", run.format("quick", 2, 15))
        self.keys("R")
        self.expect("Press c to compare")
        self.keys("c", "Enter")
        self.expect(r"the previous run → new.*quick.*Self: 40 → 15")

    def test_levels_and_split(self):
        self.browse(SQLITE)
        self.expect(r"85\.7%.*sqlite3VdbeExec")
        self.keys("g", "Right")
        self.expect("depth 2 and deeper")
        self.keys("x", "/", "VdbeExec'")
        self.expect(r"split.*sqlite3VdbeExec'2")
        self.keys("Escape", "G")
        self.expect_no("sqlite3VdbeExec")
        self.keys("g", "PageDown", "PageUp")
        self.expect("sqlite3VdbeExec")

    def test_following_calls_typed_ahead(self):
        self.browse(SHOP)
        self.expect("memcpy")
        self.tmux("send-keys", "-l", "/main\r\r\r\r")
        self.selected("copy")
        self.expect(r"Caller.*60\.0% +30 +20 ● load.*save.*Callee.*memcpy")
        self.keys("h", "j", "Enter")
        self.selected("save")
        self.keys("Escape", "Escape")
        self.selected("load")
        self.keys("r")
        self.expect(r"85\.7% +30 .*copy.*percentages are of load")

    def test_tree(self):
        self.browse(SHOP)
        self.expect("memcpy")
        self.keys("j", "j", "Tab", "Tab")
        self.expect(r"Top-down.*main.*▸● load.*▸● save")
        self.keys("*")
        self.expect(r"≈45\.0% [^\n]*memcpy")
        self.selected("memcpy")
        self.keys("Enter", "i")
        self.expect(r"Bottom-up.*memcpy.*▸● copy")
        self.keys("a")
        self.expect(r"All callers.*3 ● main")

    def test_flame(self):
        self.browse(SHOP)
        self.expect("memcpy")
        self.keys("4")
        self.expect("▏Whole profile")
        self.keys("j", "w")
        self.expect(
            r"^Wider[^\n]*\n▏main 100%\n▏load 70\.0% {45}▏save 20\.0%\n▏copy.*▏memcpy ≈45\.0% ░"
        )
        self.assertIn("48;5;", self.screen("-e"))
        self.keys("j", "l", "Enter")
        self.selected("save")
        self.expect(r"▏save 20\.0%\n▏copy 20\.0%\n▏memcpy ≈15\.0%")
        self.keys("Escape")
        self.expect("▏load")
        self.keys("w", "i", "/", "sav")
        self.expect(r"▏Whole profile 100%\n▏memcpy 60\.0%.*Matches drawn: ≈20\.0%")

    def test_flame_compares(self):
        run = "events: Ir\nfl=a.c\nfn=main\n1 0\n"
        call = "fn=main\ncfn={0}\ncalls=1 5\n2 {1}\nfn={0}\n5 {1}\n"
        old, new = (
            self.write(name, run + "".join(map(call.format, ["up", "down", "same"], costs)))
            for name, costs in [("old", [200, 600, 200]), ("new", [600, 300, 200])]
        )
        self.browse("--baseline", old, new)
        self.expect(r"old → new.*\+400")
        self.keys("4")
        self.expect(r"^Grew Shrank Wider.*▏main \+10\.0%\n▏up \+200\.0% +▏down -50\.0% +▏same")
        fills = {
            word: re.findall(r"48;5;(\d+)", self.screen("-e").rsplit(word, 1)[0])[-1]
            for word in ["Grew", "Shrank", "▏up", "▏down", "▏same"]
        }
        self.assertEqual((fills["▏up"], fills["▏down"]), (fills["Grew"], fills["Shrank"]))
        self.assertEqual(len(set(fills.values())), 3)
        self.keys("%")
        self.expect(r"▏up \+400 +▏down -300")

    def test_events_parts_and_warnings(self):
        self.browse(self.write("a.out", THREADS + "nonsense\n"))
        self.expect("3 Parts.*9Warnings|3 Parts.*9 ?Warnings")
        self.keys("p", "Space")
        self.expect(r"2 of 3 Parts.*\[ \].*\[x\].*\[x\].*50 instructions")
        self.keys("Enter")
        self.expect("1 of 3 Parts")
        self.keys("Space")
        self.expect("At least one part")
        self.keys("j", "t")
        self.expect(r"\[ \].*\[x\].*\[x\]")
        self.keys("a")
        self.expect("the total, 100 instructions")
        self.keys("9")
        self.expect(r"a\.out:19: ")

    def test_further_event_columns(self):
        self.browse(SHOP)
        self.expect("memcpy")
        self.keys("7", "j", "Space")
        self.expect(r"\[●\] Instructions.*\[x\] Data reads")
        self.keys("1")
        self.expect("Inclusive Dr")

    def test_help_has_the_keys_of_the_footer(self):
        self.browse(SHOP, height=90)
        self.expect(r"s sort .*\? help  q quit$")
        self.keys("?")
        self.expect(r"Everywhere.*q +Quit.*Functions.*  s +Sort.*Source.*  v +Open the line")
        self.keys("q")
        self.expect("memcpy")

    def test_mouse(self):
        self.browse(SQLITE)
        self.expect("sqlite3VdbeExec")
        self.mouse("Calls F")
        self.expect("▾Calls")
        self.mouse("Self")
        self.expect("▾Self")
        self.mouse("sqlite3GetVarint", button=65)
        self.expect_no("sqlite3VdbeExec")
        self.mouse("do_lookup_x", times=2)
        self.selected("do_lookup_x")
        self.mouse("Flame")
        self.expect("▏do_lookup_x")
        self.mouse("quit")
        self.expect("status 0")

    def test_source_assembly_locate_and_editor(self):
        for name in "wordcount.c", "letters.h":
            self.write("old/" + name, (TESTS.parent / "data/example" / name).read_bytes())
        build = "cc -g -O1 -o ../wordcount wordcount.c && cd .. && valgrind -q --tool=callgrind "
        build += "--dump-instr=yes --collect-jumps=yes --callgrind-out-file=out/a.out ./wordcount"
        (self.folder / "out").mkdir()
        subprocess.run(build, shell=True, check=True, cwd=self.folder / "old", capture_output=True)
        (self.folder / "far/away").mkdir(parents=True)
        (self.folder / "old").rename(self.folder / "far/away/new place")
        editor = self.write("editor", '#!/bin/sh\necho "editing $*"; read -r line\n')
        editor.chmod(0o755)
        self.browse("../out/a.out", before=f"mkdir empty; cd empty; EDITOR={editor}")
        self.expect("find_word")
        self.keys("g", "5")
        self.expect("Press L")
        self.keys("L", "~/far/aw", "Tab", "n", "Tab", "Enter")
        self.expect(r"█ +4\d\.\d% +12 ┌> +while \(\*a.*Remembered")
        self.assertIn("new place", (self.folder / ".config/quern/settings.ini").read_text())
        self.keys("n", "v")
        self.expect(r"editing \+1[34] /.*place/letters\.h")
        self.keys("Enter")
        self.expect("hot line")
        self.keys("6")
        self.expect(r"[┌└]─*> .*cmp ")
        self.keys("5", "f", "Up", "Enter")
        self.expect(r"wordcount\.c +f: 2 files.*find_word\(")
        self.keys("/", "int main", "Enter")
        self.expect(r"int main\(")


class TerminalCareTest(TerminalTest):
    def find_process(self):
        shell = self.show("#{pane_pid}")
        return int(Path(f"/proc/{shell}/task/{shell}/children").read_text().split()[-1])

    def expect_restored(self):
        self.wait_for(lambda: self.show("#{alternate_on}#{mouse_any_flag}#{cursor_flag}") == "001")
        self.enter("clear; stty -a | grep -cE ' icanon .* echo '; echo checked")
        self.expect(r"^1\nchecked")

    def test_signals(self):
        self.open_shell("sh")
        for number in signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGABRT:
            self.enter(f"clear; quern-cli --no-mine {SHOP}")
            self.expect("memcpy")
            self.assertEqual(self.show("#{alternate_on}#{mouse_any_flag}"), "11")
            if number == signal.SIGINT:
                self.keys("C-c")
            else:
                os.kill(self.find_process(), number)
            self.expect_restored()

    def test_suspending(self):
        self.open_shell("sh")
        self.enter(f"cat {SHOP} | quern-cli --no-mine -")
        self.expect("memcpy")
        self.keys("C-z")
        self.expect_restored()
        self.enter("fg")
        self.expect("memcpy")
        self.keys("4")
        self.expect("▏main")

    def test_bad_input(self):
        self.browse(self.write("a.txt", "hello\n"))
        self.expect(r"quern-cli: .*a\.txt.*status 1")
        self.expect_restored()

    def test_usable_while_a_pipe_is_open(self):
        os.mkfifo(self.folder / "pipe")
        self.browse("-", before="cat pipe |")
        with open(self.folder / "pipe", "w") as pipe:
            print(
                "events: Ir\nfn=first\n1 5\nfn=second\n1 3\n" + "\n" * 9000, file=pipe, flush=True
            )
            self.expect(r"first.*second.*partial")
            self.keys("g", "j", "Enter")
            self.expect(r"^second")
            print("fn=third\n1 92", file=pipe)
        self.expect(r"^second.*3\.0% inclusive.*3 functions")

    def test_keys_before_the_first_figures_wait_for_them(self):
        os.mkfifo(self.folder / "pipe")
        self.browse("-", before="cat pipe |")
        with open(self.folder / "pipe", "wb") as pipe:
            self.expect(r"q quit$")
            self.keys("?")
            pipe.write(SHOP.read_bytes())
        self.expect("Everywhere")

    def test_quitting_needs_no_figures(self):
        os.mkfifo(self.folder / "pipe")
        self.browse("pipe")
        with open(self.folder / "pipe", "wb"):
            self.expect(r"q quit$")
            self.keys("j", "q")
            self.expect("status 0")

    def test_resizing(self):
        self.browse(SHOP)
        self.expect("memcpy")
        self.tmux("resize-window", "-x", "170", "-y", "30")
        self.expect(r"Function[^\n]*│ memcpy.*Callee")
        for width, height in (31, 8), (10, 3):
            self.tmux("resize-window", "-x", str(width), "-y", str(height))
            self.keys(*"2345671")
        self.expect("small")
        self.tmux("resize-window", "-x", "80", "-y", "24")
        self.expect(r"q quit$")

    def test_wide_and_hostile_names(self):
        profile = f"events: Ir\nfl=a.c\nfn={'漢字' * 40}\n1 6\nfn=é\x1b[2Jx\n1 4\n"
        self.browse(self.write("a.out", profile), width=100)
        self.expect(r"● 漢字[^\n]*… +a\.c\n[^\n]*● é\\x1b\[2Jx +a\.c")

    def test_ascii_without_colors(self):
        self.browse(SHOP, before="LC_ALL=C NO_COLOR=1")
        self.expect(r"###+ +60\.0%.*memcpy")
        for key, mark in (
            ("3", r"\+ main"),
            ("4", r"\|memcpy ~45\.0% \.\.\."),
            ("e", r"\+ View By -"),
        ):
            self.keys(key)
            self.expect(mark)
            self.assertTrue(self.screen().isascii())
            self.assertNotRegex(self.screen("-e"), r"\x1b\[(\d+;)*[34][0-8]")

    def test_idle_means_no_wakeups(self):
        self.browse(SHOP)
        self.expect("memcpy.*5 functions")
        status = Path(f"/proc/{self.find_process()}/status")

        def stays_asleep():
            before = status.read_text().split("voluntary_ctxt_switches")[1]
            time.sleep(1)
            return status.read_text().split("voluntary_ctxt_switches")[1] == before

        self.wait_for(stays_asleep)

    def test_reports_stay_reports(self):
        self.open_shell()
        for command in f"quern-cli {SHOP} -n 1", f"TERM=dumb quern-cli {SHOP}":
            self.enter(f"clear; {command}; echo status $?")
            self.expect(r"5 functions.*memcpy.*status 0")
            self.enter("clear")
            self.expect_no("memcpy")


if __name__ == "__main__":
    unittest.main()
