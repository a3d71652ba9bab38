"""Hiding, focusing and My Code on real programs, held against what Valgrind measures."""
import re
import subprocess
import unittest

from recording import find_line, record
from support import PROFILES, PROGRAMS, SQLITE, CliTest, by_name
from terminal import TerminalTest

SORTING = PROGRAMS / "sorting.c"
LOGSTAT = PROGRAMS / "logstat.cpp"
SHOP = PROFILES / "shared-helper.out"
# Without lazy binding, the first call of a function costs what the others do.
CC = "cc -g -O0 -fno-builtin -Wl,-z,now"
OWN = "main", "left", "right", "middle", "spin", "shuffle_and_sort", "compare"


def figures(row):
    return row["self"]["Ir"], row["inclusive"]["Ir"]


class AgainstValgrind(CliTest):
    def read(self, *flags, valgrind=()):
        return self.top(record(SORTING, CC, *valgrind), *flags)

    def assert_true_or_marked(self, ours, theirs):
        """Returns the functions whose figures are marked."""
        ours, theirs = by_name(ours), by_name(theirs)
        marked = set()
        for name in OWN:
            cost = theirs[name]["inclusive"]["Ir"] if name in theirs else 0
            self.assertEqual(name in ours, cost > 0, name)
            for key, mark in ("self", "self_approximate"), ("inclusive", "approximate"):
                if name in ours and ours[name][mark]:
                    marked.add(name)
                elif name in ours:
                    self.assertEqual(ours[name][key], theirs[name][key], (name, key))
        return marked

    def test_hiding_is_fn_skip(self):
        for name, marked in [
            ("spin", set()),
            ("left", set()),
            ("shuffle_and_sort", set()),
            ("middle", {"left", "right"}),
        ]:
            with self.subTest(name):
                ours = self.read("--hide", name)
                theirs = self.read(valgrind=[f"--fn-skip={name}"])
                self.assertEqual(self.assert_true_or_marked(ours, theirs), marked)
                self.assertEqual(ours["totals"], self.read()["totals"])

    def test_focus_is_toggle_collect(self):
        for name, marked in [
            ("shuffle_and_sort", set()),
            ("middle", set()),
            ("left", {"middle", "spin"}),
        ]:
            with self.subTest(name):
                ours = self.read("--focus", name)
                theirs = self.read(valgrind=["--collect-atstart=no", f"--toggle-collect={name}"])
                theirs["functions"] = [
                    row for row in theirs["functions"]
                    if row["name"] not in ("main", "left", "right") or row["name"] == name
                ]
                self.assertLessEqual(self.assert_true_or_marked(ours, theirs), marked)
                self.assertEqual(ours["totals"], theirs["totals"])
                self.assertEqual(ours["run_totals"], self.read()["totals"])

    def test_collapse_and_drop(self):
        whole = self.read()
        cost = by_name(whole)["shuffle_and_sort"]["inclusive"]["Ir"]
        collapsed = self.read("--collapse", "shuffle_*")
        self.assertEqual(collapsed["totals"], whole["totals"])
        self.assertEqual(figures(by_name(collapsed)["shuffle_and_sort"]), (cost, cost))
        dropped = self.read("--drop", "shuffle_*")
        self.assertEqual(dropped["totals"]["Ir"], whole["totals"]["Ir"] - cost)
        self.assertNotIn("compare", {**by_name(collapsed), **by_name(dropped)})

    def test_my_code_keeps_the_total_and_what_a_library_calls_back(self):
        whole, mine = self.read(), self.read("--mine")
        self.assertEqual(set(by_name(mine)), {*OWN, "(outside the code shown)"})
        self.assertEqual(sum(row["self"]["Ir"] for row in mine["functions"]), whole["totals"]["Ir"])
        for name in OWN:
            self.assertEqual(by_name(mine)[name]["inclusive"], by_name(whole)[name]["inclusive"])
        calls = self.json("calls", record(SORTING, CC), "--mine", "-f", "compare")
        self.assertEqual([row["name"] for row in calls["callers"]], ["shuffle_and_sort"])

    def test_the_line_carries_what_it_calls(self):
        def read_line(*flags):
            (source,) = self.json("annotate", record(SORTING, CC), "-f", "right", *flags)["sources"]
            return {row["line"]: row for row in source["lines"]}[find_line(SORTING, "strdup")]

        whole, mine = read_line(), read_line("--mine")
        called = sum(call["cost"]["Ir"] for call in whole["calls"])
        self.assertEqual((mine["self"]["Ir"], mine["calls"]), (whole["self"]["Ir"] + called, []))


class Names(CliTest):
    def labels(self, profile, *flags):
        return {row["label"] for row in self.top(profile, *flags)["functions"]}

    def test_a_stub_is_named_and_hidden_with_its_library(self):
        profile = record(SORTING, CC + " -fcf-protection -Wl,-z,ibtplt")
        self.assertIn("strdup@plt", self.labels(profile))
        for flags in ["--mine"], ["--hide", "object=libc.so*"]:
            self.assertNotIn("strdup@plt", self.labels(profile, *flags))

    def test_addresses_get_their_symbols(self):
        def run(*command):
            return subprocess.check_output(command, cwd=self.folder, text=True)

        run(*CC.split(), SORTING, "-o", "app")
        run("objcopy", "--only-keep-debug", "app", "app.debug")
        address = int(re.search(r"(\w+) t spin", run("nm", "app"))[1], 16)
        profile = self.write("out", f"events: Ir\nob={self.folder}/app\nfn=0x{address:016x}\n0 5\n")
        self.assertEqual(self.labels(profile), {"spin"})
        for command, label in [
            (["strip"], f"app+0x{address:x}"),
            (["objcopy", "--add-gnu-debuglink=app.debug"], "spin"),
        ]:
            run(*command, "app")
            profile.touch()
            self.assertEqual(self.labels(profile), {label})


class RealPrograms(CliTest):
    def setUp(self):
        super().setUp()
        self.logstat = lambda: record(LOGSTAT, "g++ -O2 -g -pthread")

    def test_cpp(self):
        document = self.top(self.logstat(), "--mine")
        first = document["functions"][0]
        self.assertRegex(first["label"], "^logstat::score_all")
        self.assertGreater(first["self"]["Ir"] / document["totals"]["Ir"], 0.45)
        for row in document["functions"]:
            self.assertIn(row["defined_in"], (str(LOGSTAT), None), row["label"])
        self.assertRegex(
            self.cli("annotate", self.logstat(), "--mine", "-n", "1").stdout,
            r"\d% in .*operator new",
        )

    def test_threads_are_apart_and_named(self):
        parts = self.json("info", self.logstat())["parts"]
        self.assertEqual(
            [re.sub(r"\(.*", "", part["thread_name"]) for part in parts],
            ["main", "logstat::text_worker", "logstat::matrix_worker"],
        )

    def test_a_tower_is_folded(self):
        def count_levels(*flags):
            document = self.json("tree", self.logstat(), "--min-percent", "0.1", *flags)
            return max(node["depth"] for node in document["tree"])

        def measure_height(*flags):
            self.cli("export", self.logstat(), "--view", "flame", "-o", "a.svg", *flags)
            return float(re.search(r'height="([\d.]+)', (self.folder / "a.svg").read_text())[1])

        self.assertLess(count_levels("--fold-recursion", "yes"), count_levels())
        self.assertLess(measure_height(), 1000)
        self.assertGreater(measure_height("--fold-recursion", "no"), 2000)

    def test_rust(self):
        rows = self.top(record(PROGRAMS / "primes.rs", "rustc -O -g"), "--mine")["functions"]
        self.assertEqual(rows[0]["label"], "primes::count_by_digit")
        self.assertEqual([row for row in rows if re.match("<?(std|core|alloc)", row["label"])], [])

    def record_php(self):
        self.write(
            "shop/vendor/acme/lists.php",
            "<?php function each_of($list, $f) { foreach ($list as $item) $f(md5($item)); }",
        )
        self.write(
            "shop/index.php",
            "<?php require 'vendor/acme/lists.php';\n"
            "function price($item) { return strrev($item); }\n"
            "function page() { each_of(range(1, 500), 'price'); }\npage();",
        )
        settings = "mode=profile", "output_dir=.", "profiler_output_name=out", "use_compression=0"
        command = ["php", *(f"-dxdebug.{setting}" for setting in settings), "shop/index.php"]
        subprocess.run(command, cwd=self.folder, check=True)

    def test_php_is_exact(self):
        self.record_php()
        whole, mine = by_name(self.top("out")), by_name(self.top("out", "--mine"))
        self.assertEqual(set(mine), {"{main}", "page", "price"})
        time = "Time_(10ns)"
        self.assertEqual(
            mine["page"]["self"][time],
            whole["page"]["inclusive"][time] - whole["price"]["inclusive"][time],
        )
        self.assertEqual(mine["price"]["calls"], 500)
        self.assertFalse(any(row["self_approximate"] for row in mine.values()))

    def test_corrections_are_for_one_project(self):
        self.record_php()
        self.write(
            ".config/quern/settings.ini",
            f"[Quern]\nown-code=[('{self.folder}/shop', 'file=*/acme/*', true), "
            f"('{self.folder}/shop', 'price', false), ('/other', 'page', false)]\n",
        )
        self.assertLessEqual({"page", "each_of"}, set(by_name(self.top("out", "--mine"))))
        self.assertNotIn("price", by_name(self.top("out", "--mine")))
        self.assertIn("price", by_name(self.top("out")))


class Commands(CliTest):
    def test_a_pattern_that_matches_nothing(self):
        self.assertRegex(self.refusal("top", SHOP, "--hide", "memcyp", status=2), "(?s)cyp.*memcpy")

    def test_the_order_counts(self):
        self.assertEqual(
            set(by_name(self.top(SHOP, "--focus", "load", "--hide", "copy"))), {"load", "memcpy"}
        )
        self.assertEqual(self.top(SHOP, "--hide", "copy", "--focus", "copy")["functions"], [])

    def test_both_sides_of_a_comparison(self):
        run = "events: Ir\nfl=a.c\nfn=main\n1 10\ncfn={0}\ncalls=1 5\n2 {1}\nfn={0}\n5 {1}\n"
        old, new = self.write("old", run.format("log_a", 5)), self.write("new", run.format("b", 7))
        rows = by_name(self.json("diff", old, new, "--hide", "log_*"))
        self.assertEqual(rows["main"]["self"], {"old": {"Ir": 15}, "new": {"Ir": 10}})

    def test_hiding_keeps_every_total(self):
        for profile in PROFILES.glob("*.out"):
            with self.subTest(profile.name):
                whole, mine = self.top(profile), self.top(profile, "--mine")
                event = whole["events"][0]
                self.assertEqual(
                    sum(row["self"][event] for row in mine["functions"]), whole["totals"][event]
                )


class Terminal(TerminalTest):
    def test_it_starts_with_my_code(self):
        self.browse(SHOP, is_plain=False)
        self.expect(r"\[My Code\].*copy")
        self.expect_no("● memcpy")
        self.keys("m")
        self.expect("● memcpy")

    def test_prunes_come_and_go(self):
        self.browse(SHOP)
        self.expect("memcpy")
        self.keys("/", "load", "Enter", "F")
        self.expect(r"\[Focus: load\].*% of the run is shown")
        self.keys("R", ".")
        self.mouse("Hide: By a Pattern")
        self.expect("a glob")
        self.keys("mem*", "Enter")
        self.expect(r"\[Focus: load\] \[Hide: mem\*\]")
        self.keys("Escape", "Escape")
        self.expect_no("Hide: mem")
        self.keys("u", "Enter")
        self.expect_no("Focus: load")

    def test_a_correction_is_remembered(self):
        self.browse(SHOP, is_plain=False)
        self.expect(r"\[My Code\]")
        self.keys("/", "save", "Enter", ".", "G")
        self.mouse("Not My Code: Function save")
        self.wait_for(lambda: "save" not in by_name(self.top(SHOP, "--mine")))


class Hint(TerminalTest):
    def test_top_tells_a_person_of_my_code(self):
        self.assertNotIn("--mine", self.cli("top", SQLITE).stdout)
        self.open_shell()
        self.enter(f"quern-cli top -n 1 {SQLITE}")
        self.expect("--mine shows only your own code")


if __name__ == "__main__":
    unittest.main()
