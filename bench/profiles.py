#!/usr/bin/env python3
"""Makes the benchmark's profiles."""
import functools
import gzip
import random
import re
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

HERE = Path(__file__).resolve().parent
PHP_ROUNDS = 1730
EVENTS = "Ir Dr Dw I1mr D1mr D1mw ILmr DLmr DLmw Bc Bcm Bi Bim"
CALLEES = 4


def record_compiler(path: Path) -> None:
    source = path.with_name("inventory.ii")
    subprocess.run(["g++", "-E", HERE / "inventory.cpp", "-o", source], check=True)
    compiler = subprocess.check_output(["g++", "-print-prog-name=cc1plus"], text=True).strip()
    options = "--dump-instr=yes --collect-jumps=yes --cache-sim=yes --branch-sim=yes"
    subprocess.run(
        ["valgrind", "-q", "--tool=callgrind", *options.split(), "--separate-callers=3"]
        + [f"--callgrind-out-file={path}", compiler, "-quiet", "-fpreprocessed", "-O2"]
        + [str(source), "-o", "/dev/null"],
        check=True,
    )


def record_php(rounds: int, path: Path) -> None:
    settings = ["mode=profile", "use_compression=0", f"output_dir={path.parent}"]
    settings.append(f"profiler_output_name={path.name}")
    options = [f"-dxdebug.{setting}" for setting in settings]
    subprocess.run(["php", *options, HERE / "trees.php", str(rounds)], check=True)


def record_rados(path: Path) -> None:
    """Debian's librados2-dbg has the debug information of a large C++ library."""
    program = path.with_name("rados")
    subprocess.run(["cc", "-g", "-O2", HERE / "rados.c", "-lrados", "-o", program], check=True)
    subprocess.run(
        ["valgrind", "-q", "--tool=callgrind", "--dump-instr=yes", "--collect-jumps=yes"]
        + [f"--callgrind-out-file={path}", str(program)],
        check=True,
    )


def make_body(rng: random.Random) -> tuple[str, list[int]]:
    """The cost lines of one function, and their sums."""
    lines, sums = [], [0, 0, 0]
    for _ in range(rng.randint(10, 140)):
        costs = [rng.choice((1, 6, 48, 911, 20480))] * rng.randint(1, 3)
        lines.append(f"+{rng.randint(1, 9)} {rng.choice(('*', '+1'))} {join(costs)}\n")
        for column, cost in enumerate(costs):
            sums[column] += cost
    return "".join(lines), sums


def join(costs: list[int]) -> str:
    return " ".join(map(str, costs))


def write_functions(count: int, path: Path) -> None:
    """No program at hand has a million functions, so these are made up, as one tree of calls."""
    rng = random.Random(1)
    bodies = [make_body(rng) for _ in range(997)]
    inclusive: dict[int, list[int]] = {}
    with path.open("w") as out:
        out.write(f"positions: instr line\nevents: {EVENTS}\nob=(1) app\n")
        for index in reversed(range(count)):
            lines, sums = bodies[index % len(bodies)]
            name = f"app::Unit{index // 50}::step{index}(std::vector<int> const&, int)"
            out.write(f"\nfl=({index // 50 + 1}) unit{index // 50}.cpp\nfn=({index + 1}) {name}\n")
            out.write(f"{index * 2048:#x} 1 0\n{lines}")
            for callee in range(index * CALLEES + 1, min(index * CALLEES + CALLEES + 1, count)):
                costs = inclusive.pop(callee)
                out.write(f"cfi=({callee // 50 + 1})\ncfn=({callee + 1})\ncalls=1 0 1\n")
                out.write(f"+5 * {join(costs)}\n")
                sums = [own + called for own, called in zip(sums, costs)]
            inclusive[index] = sums


def write_perf_text(path: Path) -> None:
    """The compiler's own samples, over and over at later times, up to 500 MB."""
    data = path.with_name("perf.data")
    compiler = ["g++", "-O2", "-S", str(HERE / "inventory.cpp"), "-o", "/dev/null"]
    options = ["-N", "-e", "cpu-clock", "-F", "4999", "--call-graph=dwarf", "-o", str(data)]
    subprocess.run(["perf", "record", *options, *compiler], check=True)
    text = subprocess.check_output(["perf", "script", "--no-inline", "-i", data])
    data.unlink()
    with path.open("wb") as out:
        for turn in range(1, 500_000_000 // len(text) + 2):
            out.write(re.sub(rb" (\d+\.\d{6}:)", rb" %d\1" % turn, text))


def encode(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + encode(number >> 7)


def pack(field: int, content: bytes) -> bytes:
    return encode(field * 8 + 2) + encode(len(content)) + content


def pack_numbers(*numbers: int) -> bytes:
    """As the fields from 1 on."""
    return b"".join(encode(field * 8) + encode(each) for field, each in enumerate(numbers, 1))


def write_pprof(path: Path) -> None:
    """Made up: 300,000 stacks through 20,000 functions, each of which calls a few others."""
    rng = random.Random(1)
    count = 20_000
    fields = [pack(1, pack_numbers(1, 2)), pack(3, pack_numbers(1, 0, 2**32, 0, 3, 0, 1))]
    for _ in range(300_000):
        stack = [1]
        for _ in range(rng.randint(8, 30)):
            stack.append((stack[-1] * 7919 + int(rng.expovariate(2))) % count + 1)
        fields.append(pack(2, pack(1, b"".join(map(encode, stack[::-1]))) + pack(2, encode(10**7))))
    for index in range(1, count + 1):
        line = pack(4, pack_numbers(index, 10))
        fields.append(pack(4, pack_numbers(index, 1, index * 64) + line))
        fields.append(pack(5, pack_numbers(index, index + 3, index + 3, 3)))
    names = ["", "cpu", "nanoseconds", "app.go", *(f"app.step{index}" for index in range(count))]
    path.write_bytes(gzip.compress(b"".join(fields + [pack(6, name.encode()) for name in names])))


def compress(path: Path) -> None:
    subprocess.run(["zstd", "-q", ensure(path.parent.parent, "compiler"), "-o", path], check=True)


MAKERS: dict[str, Callable[[Path], None]] = {
    "compiler": record_compiler,
    "compiler-zstd": compress,
    "php": functools.partial(record_php, PHP_ROUNDS),
    "php-x5": functools.partial(record_php, 5 * PHP_ROUNDS),
    "functions": functools.partial(write_functions, 100_000),
    "functions-x10": functools.partial(write_functions, 1_000_000),
    "rados": record_rados,
    "perf": write_perf_text,
    "pprof": write_pprof,
    "tiny": functools.partial(write_functions, 1),
}
# Only one of these is kept at a time, so that all together stay under 2 GB.
LARGE = {"php-x5", "functions-x10", "perf"}


def ensure(profiles: Path, name: str) -> Path:
    # A folder each, because KCachegrind opens all files whose names start alike.
    path = profiles / name / f"{name}.out"
    if path.exists() or name not in MAKERS:
        return path
    for other in LARGE if name in LARGE else ():
        shutil.rmtree(profiles / other, ignore_errors=True)
    print(f"Making {path.name}", file=sys.stderr)
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_name("unfinished")
    unfinished.unlink(missing_ok=True)
    MAKERS[name](unfinished)
    return unfinished.rename(path)
