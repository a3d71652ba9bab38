"""What other profilers write: their units, counts, names and slips."""
import csv
import unittest

from support import PROFILES, CliTest, by_name

CALL = "fl=a.x\nfn=main\n1 10\ncfn=work\ncalls={} 1\n1 90\nfn=work\n1 90\n"
RUST_V0 = "_RNvCsf9IGN686HEB_6ledger6settle"
RUST_LEGACY = "_ZN6ledger4book4post17h5d1c09e7a3b24f68E"
CPP = "_ZN6ledger4Book4postEi"


class Units(CliTest):
    def unit(self, header):
        path = self.write("a", header + "\nob=a\nfn=f\n1 5\n")
        details = self.json("info", path)["event_details"]
        return details[0]["unit"], details[0]["scale"]

    def test_a_recorded_ratio_stays_an_event(self):
        path = self.write("a", "creator: pprofile\nevents: hits microseconds usphit\n"
                               "fl=a.py\nfn=f\n1 2 5 2\n")
        result = self.json("top", path)
        self.assertEqual(result["events"], ["hits", "microseconds", "usphit"])
        self.assertEqual(result["totals"], {"hits": 2, "microseconds": 5, "usphit": 2})

    def test_units_that_a_file_states(self):
        for header, unit in [
            ("events: T\nevent: T : Wait time in microseconds (scheduled out)", ("ns", 1000)),
            ("events: T\nevent: T : Wall time [ms]", ("ns", 1000000)),
            ("events: T\nevent: T : Time (µs)", ("ns", 1000)),
            ("events: curB\nevent: curB : currently allocated Bytes", ("B", 1)),
            ("events: wall_us", ("ns", 1000)),
            ("events: Nanoseconds", ("ns", 1)),
            ("events: B", (None, 1)),
            ("events: W\nevent: W : How many times it waited", (None, 1)),
            ("events: R\nevent: R : Misses per 1000 bytes", (None, 1)),
            ("events: K\nevent: K : Bytes-sized blocks in use", (None, 1)),
        ]:
            with self.subTest(header):
                self.assertEqual(self.unit(header), unit)

    def test_units_that_only_the_producer_knows(self):
        for header, unit in [
            ("version: 1\ncmd: unknown\npositions: line\nevents: MemorySize BlocksCount", ("B", 1)),
            ("events: Time\ncreator: Erlang Easy Profiling", ("ns", 1000)),
            ("events: process_time", ("ns", 1000)),
            ("events: Duration", ("ns", 1)),
        ]:
            with self.subTest(header):
                self.assertEqual(self.unit(header), unit)


class Counts(CliTest):
    def test_samples_are_not_shown_as_calls(self):
        for header, count in [
            ("creator: rbspy\nevents: Samples\n", 37),
            ("creator: phpspy\nevents: Samples\n", 37),
            ("creator: one more sampler\nevents: samples\n", 37),
            ("creator: pprofile\nevents: hits microseconds usphit\n", 37),
            ("events: Cost\n", -1),
            ("events: Cost\n", 0),
        ]:
            with self.subTest(header, count=count):
                path = self.write("a", header + CALL.format(count))
                run = self.cli("calls", path, "-f", "work")
                self.assertIn("does not count calls", run.stdout)
                self.assertNotRegex(run.stdout, r"(?i)per call|\b37\b")
                self.assertEqual(run.stderr, "")
                main = by_name(self.top(path))["main"]
                self.assertEqual(next(iter(main["inclusive"].values())), 100)

    def test_true_counts_stay(self):
        path = self.write("a", "events: Cost\n" + CALL.format(30))
        self.assertIn("30 calls · 3 per call", self.cli("calls", path, "-f", "work").stdout)


class Names(CliTest):
    def profile(self, *names):
        blocks = "".join(f"fn={name}\n1 {i + 1}\n" for i, name in enumerate(names))
        return self.write("a", "events: Ir\n" + blocks)

    def test_labels_are_demangled_and_names_are_not(self):
        labels = {
            RUST_V0: "ledger::settle",
            RUST_LEGACY: "ledger::book::post",
            RUST_LEGACY + ".llvm.123": "ledger::book::post",
            CPP: "ledger::Book::post(int)",
            "_" + CPP: "ledger::Book::post(int)",
            "_Znwm@plt": "operator new(unsigned long)@plt",
            "_Zebra": "_Zebra",
            "_Run": "_Run",
            "i": "i",
        }
        path = self.profile(*labels)
        self.assertEqual({f["name"]: f["label"] for f in self.top(path)["functions"]}, labels)
        rows = csv.DictReader(self.cli("top", path, "--format", "csv").stdout.splitlines())
        self.assertEqual({row["name"] for row in rows}, set(labels))
        self.assertNotIn("_ZN", self.cli("top", path).stdout)

    def test_either_form_finds_a_function(self):
        path = self.profile(CPP, RUST_V0)
        for name in CPP, "ledger::Book::post(int)", "Book::post", "4Book":
            self.assertEqual(self.json("calls", path, "-f", name)["function"]["name"], CPP)
            self.assertEqual(list(by_name(self.top(path, "--filter", name))), [CPP])
        self.assertEqual(self.json("annotate", path, "-f", "post")["sources"][0]["function"], CPP)
        groups = by_name(self.top(path, "--group", "class"), "groups")
        self.assertEqual(set(groups), {"ledger", "ledger::Book"})

    def test_levels_and_callers_are_demangled_too(self):
        path = self.write(
            "a",
            f"creator: callgrind-3.22\nevents: Ir\nfn={RUST_V0}\n1 1\n"
            f"fn={CPP}'{RUST_V0}\n1 2\nfn={CPP}'2'{RUST_V0}\n1 4\ntotals: 7\n",
        )
        self.assertEqual(self.top(path)["functions"][0]["label"], "ledger::Book::post(int)")
        label = self.top(path, "--split")["functions"][0]["label"]
        self.assertEqual(label, "ledger::Book::post(int)'2'ledger::settle")

    def test_a_symbol_that_stands_for_gigabytes_stays_as_it_is(self):
        digits = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"
        bomb = "_Z1f1PIiiE" + "".join(f"S_IS{d}_S{d}_E" for d in digits)
        short = "_Z1f1PIiiES_IS0_S0_E"
        rows = by_name(self.top(self.profile(bomb, short)))
        self.assertEqual(rows[short]["label"], "f(P<int, int>, P<P<int, int>, P<int, int> >)")
        self.assertEqual(rows[bomb]["label"], bomb)

    def test_hawktracer_contexts_are_one_row(self):
        path = self.write(
            "a",
            "thread: 1\nevents: Duration\nfn=a()\n1 1\ncfn=b()'a()\ncalls=1 1\n1 5\n"
            "cfn=c()'a()\ncalls=1 1\n1 3\nfn=b()'a()\n1 1\ncfn=c()'b()'a()\ncalls=2 1\n1 4\n"
            "fn=c()'a()\n1 3\nfn=c()'b()'a()\n1 4\n",
        )
        rows = by_name(self.top(path))
        self.assertEqual(set(rows), {"a()", "b()", "c()"})
        self.assertEqual((rows["c()"]["self"]["Duration"], rows["c()"]["calls"]), (7, 3))


class Slips(CliTest):
    def test_xdebug_2_repeats_main_after_a_shutdown_function(self):
        document = self.top(PROFILES / "xdebug25-second-main.out")
        self.assertEqual(document["totals"]["Time"], 1005000)
        self.assertEqual(by_name(document)["import"]["calls"], 1)
        self.assertEqual([warning["line"] for warning in document["warnings"]], [31])

    def test_a_prepended_script_has_a_main_of_its_own(self):
        block = "fl={}.php\nfn={{main}}\n\nsummary: 5\n\n1 5\n\n"
        text = "version: 1\ncreator: xdebug 2.5.0\nevents: Time\n" + block.format("a")
        self.assertEqual(self.top(self.write("a", text + block.format("b")))["totals"]["Time"], 10)

    def test_older_copies_in_a_folder_are_left_out(self):
        for cost, name in enumerate(["a.out", "a.out.old", "a.out.base@main", "b.out.bak.gz"], 1):
            self.write(f"runs/{name}", f"events: Ir\nfn=f\n1 {10**cost}\n")
        document = self.top("runs")
        self.assertEqual(document["totals"]["Ir"], 10)
        self.assertIn("older copy", document["warnings"][0]["message"])
        self.assertEqual(self.top("runs/a.out.old")["totals"]["Ir"], 100)
        (self.folder / "runs/a.out").unlink()
        self.assertEqual(self.top("runs")["totals"]["Ir"], 11100)


if __name__ == "__main__":
    unittest.main()
