"""Source and assembly listings of programs that are compiled and profiled here."""
import csv
import io
import os
import re
import shutil
import struct
import subprocess
import tempfile
import time
import unittest
from collections import Counter
from pathlib import Path

from support import CLI, PROFILES, CliTest, by_name

FILES = {
    "tree/src/inline.h": "static inline __attribute__((always_inline)) int twice(int x)\n{\n"
    "    return x * 2 + 1;\n}\n",
    "tree/src/main.c": """#include "inline.h"
volatile int sink;
int shared(int n);
void leaf(void) { sink++; }
void branchy(void)
{
    for (int i = 0; i < 100; i++) {
        if (i % 10 == 0)
            leaf();
        sink += twice(i);
        if (sink == -7)
            shared(0);
    }
}
int main(void) { branchy(); return shared(50) < 0; }
""",
    "tree/lib/shared.c": "int shared(int n)\n{\n\tint sum = 0;\n\twhile (n--)\n\t\tsum += n;\n"
    "\treturn sum;\n}\n",
}


class Recorded(CliTest):
    def run_tool(self, *words, folder="tree"):
        return subprocess.run(
            words, cwd=self.folder / folder, check=True, capture_output=True, text=True
        ).stdout

    def record(self, *flags, strip=False):
        for name, text in FILES.items():
            self.write(name, text)
        self.run_tool("cc", "-g", "-shared", "-fPIC", "-o", "libshared.so", "lib/shared.c")
        self.run_tool(
            "cc",
            "-g",
            *flags,
            "-o",
            "program",
            "src/main.c",
            "-L.",
            "-lshared",
            "-Wl,-rpath,$ORIGIN,-z,now",
        )
        if strip:
            self.run_tool("strip", "program")
        (self.folder / "home").mkdir(exist_ok=True)
        self.run_tool(
            "valgrind",
            "--tool=callgrind",
            "--dump-instr=yes",
            "--collect-jumps=yes",
            "--callgrind-out-file=../home/profile",
            "./program",
        )

    def annotate(self, function, *options):
        return self.json("annotate", "home/profile", "--function", function, *options)

    def objdump(self, binary, *options, tool="objdump"):
        """Address to (bytes, text)."""
        text = self.run_tool(tool, "-d", "--insn-width=16", *options, binary)
        rows = re.findall(r"^ *([0-9a-f]+):\t([0-9a-f ]+?) *\t(.*)$", text, re.M)
        return {f"0x{address}": (code, words) for address, code, words in rows}


class Listings(Recorded):
    def test_lines_are_callgrind_annotates(self):
        self.record()
        ours = Counter()
        for source in self.json("annotate", "home/profile", "--limit", "0")["sources"]:
            for line in source["lines"]:
                ours[source["file"], line["line"]] += line["self"]["Ir"]
        text = self.run_tool(
            "callgrind_annotate",
            "--threshold=100",
            "--context=99",
            "--show-percs=no",
            "profile",
            folder="home",
        )
        for name, content in FILES.items():
            path = str(self.folder / name)
            block = text.split(f"Auto-annotated source: {path}\n")[1]
            cells = [
                cost
                for cost, code in re.findall(r"^ *([\d,]+|\.) +(.*)$", block, re.M)
                if not code.startswith("=>")
            ]
            count = content.count("\n")
            self.assertEqual(
                [ours[path, line + 1] for line in range(count)],
                [0 if cell == "." else int(cell.replace(",", "")) for cell in cells[:count]],
            )

    def test_lines_and_instructions_add_up_to_self_cost(self):
        self.record("-O2")
        want = Counter()
        for row in self.top("home/profile")["functions"]:
            want[row["name"]] += row["self"]["Ir"]
        lines, instructions = Counter(), Counter()
        for source in self.json("annotate", "home/profile", "-n", "0")["sources"]:
            lines[source["function"]] += sum(line["self"]["Ir"] for line in source["lines"])
        document = self.json("annotate", "home/profile", "-n", "0", "--asm")
        for row in document["instructions"]:
            instructions[row["function"]] += row["self"]["Ir"]
        self.assertEqual((lines, instructions, document["warnings"]), (want, want, []))

    def test_calls_jumps_and_inlined_files(self):
        self.record()
        home, inlined = self.annotate("branchy")["sources"]
        lines = {line["line"]: line for line in home["lines"]}
        leaf = by_name(self.top("home/profile"))["leaf"]
        self.assertEqual(inlined["found_at"], str(self.folder / "tree/src/inline.h"))
        self.assertEqual(lines[9]["text"], "            leaf();")
        self.assertEqual(
            [(call["name"], call["calls"], call["cost"]) for call in lines[9]["calls"]],
            [("leaf", 10, leaf["inclusive"])],
        )
        text = self.cli("annotate", "home/profile", "-f", "branchy", "--context", "0").stdout
        for piece in [
            ", taken 90 of 100 times",
            "10 calls to leaf",
            "inline.h (inlined)",
        ]:
            self.assertIn(piece, text)
        self.assertNotIn("shared(0)", text)
        table = self.cli("annotate", "home/profile", "-f", "branchy", "--format", "csv").stdout
        self.assertIn(
            ("9", "leaf();", str(lines[9]["self"]["Ir"])),
            [
                (row["line"], row["text"], row["self Ir"])
                for row in csv.DictReader(io.StringIO(table))
            ],
        )

    def check_instructions(self, function, binary, *options):
        """Returns the rows, after holding them against objdump's."""
        document = self.annotate(function, "--asm", *options)
        theirs = self.objdump(binary, *([] if "att" in options else ["-Mintel"]))
        self.assertEqual(document["warnings"], [])
        self.assertGreater(len(document["instructions"]), 10)
        for row in document["instructions"]:
            code, words = theirs[row["address"]]
            self.assertEqual((row["bytes"], row["text"][:2]), (code, words[:2]))
        return document["instructions"]

    def test_instructions_are_objdumps(self):
        for flags in [["-pie", "-fPIE"], ["-no-pie", "-fno-PIE"]]:
            self.record(*flags)
            rows = self.check_instructions("branchy", "program")
            self.assertEqual(
                [row["address"] for row in rows],
                list(self.objdump("program", "--disassemble=branchy")),
            )
            self.assertEqual(
                [row["text"][:4] for row in rows if not row["self"]["Ir"]], ["mov ", "call"]
            )
        self.assertEqual(rows[0]["text"], "push rbp")
        self.assertEqual(
            self.check_instructions("shared", "libshared.so", "--syntax", "att")[0]["text"],
            "pushq %rbp",
        )
        text = self.cli("annotate", "home/profile", "-f", "branchy", "--asm", "--bytes").stdout
        self.assertRegex(
            text, r"(?s)55 +push rbp.*main\.c:8  if \(i % 10 == 0\).*taken 90 of 100.*└"
        )

    def test_stripped_binary(self):
        self.record(strip=True)
        hottest = next(
            row
            for row in self.top("home/profile")["functions"]
            if row["object"].endswith("/program")
        )
        self.check_instructions("program:" + hottest["name"], "program")
        [source] = self.annotate("program:" + hottest["name"])["sources"]
        self.assertEqual(
            [(line["line"], line["self"]) for line in source["lines"]], [(0, hottest["self"])]
        )
        self.assertIn("-g", source["notice"])

    def test_files_that_do_not_fit(self):
        self.record()
        self.write("tree/lib/shared.c", "int shared(int n);\n")
        self.assertRegex(
            str(self.annotate("shared")["warnings"]), "changed after.*ends at line 1, but"
        )
        self.run_tool(
            "cc", "-O2", "-shared", "-fPIC", "-o", "libshared.so", "-Dsink=x", "src/main.c"
        )
        self.assertIn("not the binary", self.annotate("shared", "--asm")["warnings"][-1]["message"])


class MovedTree(Recorded):
    def setUp(self):
        super().setUp()
        self.record()
        self.old = str(self.folder / "tree")
        # Copied with fresh times, and out of reach of the search in the current folder.
        self.new = self.folder / ".away/copy"
        shutil.copytree(self.old, self.new, copy_function=shutil.copy)
        shutil.rmtree(self.old)

    def found(self, *options):
        source = self.annotate("shared", *options)
        binary = self.annotate("shared", "--asm", *options)
        self.assertEqual(source["warnings"] + binary["warnings"], [])
        return source["sources"][0]["found_at"], binary["binaries"][0]["found_at"]

    def test_missing_files_keep_their_costs(self):
        self.assertEqual(self.found(), (None, None))
        line = self.annotate("shared")["sources"][0]["lines"][3]
        self.assertEqual((line["line"], line["text"], line["self"]), (5, None, {"Ir": 100}))
        rows = self.annotate("shared", "--asm")["instructions"]
        self.assertEqual({row["text"] for row in rows}, {None})
        self.assertIn(
            (50, 51), [(jump["taken"], jump["executed"]) for row in rows for jump in row["jumps"]]
        )
        self.assertRegex(
            self.cli("annotate", "home/profile", "-f", "shared").stdout,
            f"Cannot find {self.old}/lib/shared.c.\nLooked at: .*under {self.folder}/home",
        )

    def test_each_way_to_say_where(self):
        self.env["AWAY"] = str(self.folder / ".away")
        want = (str(self.new / "lib/shared.c"), str(self.new / "libshared.so"))
        for to in [self.new, "~/.away/copy/", "$AWAY/copy", "${AWAY}/copy", "../.away/copy"]:
            self.assertEqual(self.found("--source-map", f"{self.old}={to}"), want)
        self.assertEqual(self.found("--source-dir", ".away"), want)
        self.assertEqual(
            self.found("--source-map", f"{self.old[:-1]}={str(self.new)[:-1]}"), (None, None)
        )
        self.write(
            ".config/quern/settings.ini", f"[Quern]\nsource-map=[('{self.old}', '{self.new}')]\n"
        )
        self.assertEqual(self.found(), want)

    def test_with_no_schema_and_no_bus(self):
        alone = shutil.copy(CLI, self.write("opt/bin/quern-cli", ""))
        self.write(".config/quern/settings.ini", "[Quern]\n")
        run = subprocess.run(
            [alone, "annotate", "home/profile", "-f", "shared", "--source-dir", self.new],
            cwd=self.folder,
            env={"HOME": self.folder, "XDG_DATA_DIRS": self.folder},
            capture_output=True,
            text=True,
        )
        self.assertEqual((run.returncode, run.stderr), (0, ""))
        self.assertIn("sum += n;", run.stdout)

    def test_sysroot(self):
        root = self.folder / ".root"
        shutil.copytree(self.new, str(root) + self.old)
        self.assertEqual(self.found("--sysroot", root)[1], f"{root}{self.old}/libshared.so")


class Finding(CliTest):
    def found(self, *recorded, options=()):
        profile = "events: A\n" + "".join(
            f"fl={path}\nfn=f{i}\n1 {99 - i}\n" for i, path in enumerate(recorded)
        )
        sources = self.json("annotate", self.write("profile", profile), *options)["sources"]
        return [source["lines"][0]["text"] for source in sources]

    def test_a_substitution_takes_whole_folders(self):
        elsewhere = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (elsewhere / "le").mkdir()
        (elsewhere / "le/a.c").write_text("mapped")
        options = "--source-map", f"/srv/app={elsewhere}"
        self.assertEqual(self.found("/srv/app/le/a.c", options=options), ["mapped"])
        self.assertEqual(self.found("/srv/apple/a.c", options=options), [None])

    def test_longest_ending_wins(self):
        self.write("project/src/net/mod.rs", "net")
        self.write("project/src/disk/mod.rs", "disk")
        self.assertEqual(
            self.found("/b/src/disk/mod.rs", "/b/src/net/mod.rs", "/b/src/gone/mod.rs"),
            ["disk", "net", None],
        )

    def test_a_file_is_not_lent_to_its_namesake(self):
        self.write("net/mod.rs", "net")
        self.assertEqual(self.found("/b/disk/mod.rs", "/b/net/mod.rs"), [None, "net"])

    def test_odd_paths_and_resaved_sources(self):
        self.write("glibc/elf/x.c", "\ufeffelf\r\nmore\r\n")
        self.write("www/app/index.php", "php")
        self.write("plain.py", b"caf\xe9")
        self.assertEqual(
            self.found("./elf/./elf/x.c", "C:\\xampp\\app\\index.php", "plain.py"),
            ["elf", "php", "caf\ufffd"],
        )
        self.write(".hidden/app/index.php", "mapped")
        self.assertEqual(
            self.found("C:\\xampp\\app\\index.php", options=["--source-map", "C:\\xampp=.hidden"]),
            ["mapped"],
        )

    def test_only_regular_files_are_opened(self):
        os.mkfifo(self.folder / "pipe.c")
        self.assertEqual(self.found(self.folder / "pipe.c", "/dev/zero", "/"), [None] * 3)

    def test_source_stays_text(self):
        self.write("a.c", "\033[2J\tx\n")
        text = self.cli("annotate", self.write("profile", "events: A\nfl=a.c\nfn=f\n1 1\n")).stdout
        self.assertIn("\\x1b[2J x\n", text)

    def test_a_copy_that_was_edited_later(self):
        self.write("profile", "events: A\nfl=/b/a.c\nfn=f\n1 1\n")
        os.utime(self.write("a.c", "x\n"), (time.time() + 600,) * 2)
        self.assertIn("changed after", self.cli("annotate", "profile").stderr)

    def test_without_addresses_it_names_the_option(self):
        path = self.write("profile", "events: A\nfn=f\n1 1\n")
        self.assertIn("--dump-instr=yes", self.cli("annotate", path, "--asm").stdout)


class Advice(CliTest):
    def text(self, profile, *options):
        return self.cli("annotate", self.write("profile", profile), "-n", "0", *options).stdout

    def test_placeholders_are_not_looked_for(self):
        names = [
            "<internal>",
            "<string>",
            "<frozen importlib._bootstrap>",
            "<built-in>",
            "<autogenerated>",
            "/build/<internal:numeric>",
            "/build/<internal:/usr/lib/ruby/kernel_require.rb>",
            "(eval)",
            "(eval at /srv/a.rb:3)",
            "(eval 1)[a.pl:3]",
            "-e",
            "[native code]",
            "unknown",
            "php://stdin",
            "node:internal/timers",
            "/srv/a.php(14) : eval()'d code",
            "/srv/a.php(2) : runtime-created function",
            "Command line code",
            "/todo.php",
        ]
        for name in names:
            self.write("./" + name, "a namesake")
        profile = "events: A\n" + "".join(f"fl={name}\nfn=f\n1 1\n" for name in names)
        self.assertNotRegex(self.text(profile), "Looked at|--source-map|-g |namesake")
        self.assertEqual(
            {
                source["file"]: (source["found_at"], source["lines"][0]["self"])
                for source in self.json("annotate", "profile", "-n", "0")["sources"]
            },
            {name: (None, {"A": 1}) for name in names},
        )

    def test_files_that_only_look_like_placeholders(self):
        for name in "pages/[id].js", "(shop)/a.js", "src/todo.php", "unknown.c", "a (1).c", "tool":
            self.write(name, "its code")
            self.assertIn("its code", self.text(f"events: A\nfl={name}\nfn=f\n1 1\n"))

    def test_windows_paths_are_not_joined_to_a_folder(self):
        for path in "C:\\shop\\a.php", "c:/shop/a.php", "\\\\server\\shop\\a.php":
            profile = f"events: A\nfl={path}\nfn=f\n1 1\n"
            self.assertIn(
                f"Cannot find {path}.\nLooked at: under {self.folder}.\n",
                self.text(profile, "--sysroot", "/root", "--source-map", ".=/relative"),
            )
            self.write(".away/shop/a.php", "its code")
            for option in "--source-dir=.away", "--source-map=C:\\=.away":
                start = option.replace("C:", "\\\\server") if "server" in path else option
                self.assertIn("its code", self.text(profile, start))

    def test_interpreted_code_gets_no_advice_for_native_code(self):
        for name in "xdebug32-plain", "yappi14", "rubyprof14-wall", "stackprof02", "nytprof612":
            for options in [], ["--asm"]:
                self.assertNotRegex(
                    self.cli("annotate", PROFILES / f"{name}.out", "-n", "0", *options).stdout,
                    "with -g|debug symbols|valgrind|Cannot find (<|time|builtins|.*eval)",
                )

    def test_advice_follows_the_files_and_the_profiler(self):
        for header, file, builds, dumps in [
            ("creator: callgrind-3.19.0\nevents: Ir", "a.c", True, True),
            ("events: Hits", "a.cc", True, False),
            ("positions: line\nevents: cpu(ms)", "a.go", False, False),
            ("events: Samples", "a.php", False, False),
            ("events: Samples", "<internal>", False, False),
            ("creator: another\nevents: Samples", "a", False, False),
        ]:
            profile = f"{header}\nfl={file}\nfn=f\n1 1\nfl=???\nfn=g\n0 1\n"
            self.assertEqual(
                ("with -g" in self.text(profile), "--dump-instr" in self.text(profile, "--asm")),
                (builds, dumps),
                profile,
            )


class ManyOfOneThing(CliTest):
    def test_calls_and_jumps_of_a_line_add_up_by_target(self):
        exits = "".join(
            f"cfn=f{i % 50}\ncalls=1 1\n1 {i}\njump=2 {2 + i % 50}\n1\njcnd=1/3 2\n1\n"
            for i in range(100)
        )
        callees = "".join(f"fn=f{i}\n1 {2 * i + 50}\n" for i in range(50))
        self.write("profile", f"events: Ir\nfl=a.c\nfn=main\n1 1\n{exits}{callees}")
        [line] = self.json("annotate", "profile", "-f", "main")["sources"][0]["lines"]
        self.assertEqual(
            [(call["name"], call["calls"], call["cost"]["Ir"]) for call in line["calls"]],
            [(f"f{i}", 2, 2 * i + 50) for i in range(50)],
        )
        self.assertCountEqual(
            [(jump["line"], jump["conditional"], jump["taken"]) for jump in line["jumps"]],
            [(2, True, 100)] + [(2 + i, False, 4) for i in range(50)],
        )

    def test_each_inlined_file_has_its_own_lines(self):
        files = "".join(f"fi=h{i}.h\n{i} {i}\n" for i in range(1, 3001))
        self.write("profile", f"events: Ir\nfl=a.c\nfn=main\n7 1\n{files}")
        self.assertEqual(
            [
                (source["file"], [(line["line"], line["self"]["Ir"]) for line in source["lines"]])
                for source in self.json("annotate", "profile")["sources"]
            ],
            [("a.c", [(7, 1)])] + [(f"h{i}.h", [(i, i)]) for i in range(3000, 0, -1)],
        )


class InnerAddresses(Recorded):
    """As pprof writes them: a sample at its instruction, and a call at its last byte."""

    def build(self, *flags):
        for name, text in FILES.items():
            self.write(name, text)
        self.run_tool("cc", *flags, "-o", "program", "src/main.c", "lib/shared.c")
        self.theirs = self.objdump("program", "--disassemble=branchy")
        self.calls = {
            int(address, 16): len(code.split())
            for address, (code, words) in self.theirs.items()
            if words.startswith("call")
        }
        self.assertEqual(len(self.calls), 2)

    def listing(self, shift=0):
        profile = f"positions: instr line\nevents: cpu(ms)\nob={self.folder}/tree/program\n"
        profile += "fn=leaf\n1 1 14\nfn=branchy\n"
        for start, size in self.calls.items():
            profile += f"{start + shift} 9 2\n{start + size - 1 + shift} 9 3\n"
            profile += "cfn=leaf\ncalls=0 1 1\n* * 7\n"
        self.write("home/profile", profile)
        return self.annotate("branchy", "--asm")

    def test_the_call_is_charged(self):
        self.build("-no-pie")
        for _ in "with symbols", "without":
            document = self.listing()
            self.assertEqual(document["warnings"], [])
            for row in document["instructions"]:
                self.assertEqual(row["bytes"], self.theirs[row["address"]][0])
            self.assertEqual(
                [
                    (int(row["address"], 16), row["text"][:4], row["self"], row["calls"][0]["cost"])
                    for row in document["instructions"]
                    if row["self"]["cpu(ms)"]
                ],
                [(start, "call", {"cpu(ms)": 5}, {"cpu(ms)": 7}) for start in self.calls],
            )
            self.run_tool("strip", "program")

    def test_another_binary_is_still_noticed(self):
        self.build("-no-pie")
        self.assertIn("not the binary", self.listing(shift=2)["warnings"][0]["message"])

    def test_addresses_of_a_loaded_program_invent_nothing(self):
        self.build("-pie", "-fPIE")
        document = self.listing(shift=0x555500000000)
        self.assertEqual(document["warnings"], [])
        self.assertEqual({row["text"] for row in document["instructions"]}, {None})
        self.assertIn("position-independent", document["binaries"][0]["notice"])


class Architectures(Recorded):
    def listing(self, binary, addresses):
        costs = "".join(f"{address} 1\n" for address in addresses)
        self.write("home/profile", f"positions: instr\nevents: Ir\nob={binary}\nfn=f\n{costs}")
        return self.annotate("f", "--asm")

    def make_elf(self, machine, bits, order, code):
        word = "Q" if bits == 64 else "I"
        size, segment_size = (64, 56) if bits == 64 else (52, 32)
        offset = size + segment_size
        fields = (
            (1, 5, offset, 0x1000, 0, len(code), len(code), 1)
            if bits == 64
            else (1, offset, 0x1000, 0, len(code), len(code), 5, 1)
        )
        return self.write(
            "binary",
            b"\x7fELF"
            + bytes([bits // 32, 1 if order == "<" else 2, 1])
            + bytes(9)
            + struct.pack(
                f"{order}HHI3{word}I6H",
                2,
                machine,
                1,
                0x1000,
                size,
                0,
                0,
                size,
                segment_size,
                1,
                0,
                0,
                0,
            )
            + struct.pack(f"{order}II6{word}", *fields)
            + code,
        )

    def test_cross_compiled_arm64(self):
        self.write(
            "tree/a.c",
            "int g(int);\nint f(int n) { int s = 0; while (n--) s += n * n; return s; }\n",
        )
        self.run_tool(
            "aarch64-linux-gnu-gcc", "-O1", "-nostdlib", "-static", "-ef", "-o", "arm", "a.c"
        )
        theirs = self.objdump("arm", tool="aarch64-linux-gnu-objdump")
        document = self.listing(self.folder / "tree/arm", list(theirs)[::2])
        self.assertEqual(
            {
                row["address"]: row["text"].split()[0].replace("movz", "mov")
                for row in document["instructions"]
            },
            {address: words.split()[0] for address, (_, words) in theirs.items()},
        )

    def test_the_binary_decides(self):
        for machine, bits, order, code, address, text in [
            (3, 32, "<", "55", 0x1000, "push ebp"),
            (40, 32, "<", "1eff2fe1", 0x1000, "bx lr"),
            (40, 32, "<", "7047", 0x1001, "bx lr"),
            (20, 32, ">", "4e800020", 0x1000, "blr"),
            (21, 64, "<", "2000804e", 0x1000, "blr"),
            (22, 64, ">", "07fe", 0x1000, "br %r14"),
            (8, 32, ">", "03e00008", 0x1000, "jr $ra"),
            (8, 64, "<", "0800e003", 0x1000, "jr $ra"),
        ]:
            document = self.listing(
                self.make_elf(machine, bits, order, bytes.fromhex(code)), [address]
            )
            self.assertEqual([row["text"] for row in document["instructions"]], [text], machine)
        document = self.listing(self.make_elf(9999, 64, "<", b"abcd"), [0x1000])
        self.assertIn("architecture", document["binaries"][0]["notice"])

    def test_unknown_bytes_invent_no_instruction(self):
        document = self.listing(
            self.make_elf(62, 64, "<", bytes.fromhex("06559090c3")), [0x1000, 0x1004]
        )
        self.assertEqual(
            [row["text"] for row in document["instructions"]], [".byte 06 55 90 90", "ret"]
        )


if __name__ == "__main__":
    unittest.main()
