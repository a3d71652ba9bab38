#!/usr/bin/env python3
"""Prints the benchmark's tables. docs/performance.md describes the method.

    measure.py BUILD PROFILES [TASK]…
"""
import os
import re
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from profiles import ensure
from shapes import SHAPES

RUNS = 5
PATIENCE_SECONDS = 300
BUILD, PROFILES = (Path(word).resolve() for word in sys.argv[1:3])


class Figures(NamedTuple):
    seconds: float
    mib: float


def path_of(name: str) -> Path:
    return ensure(PROFILES, name)


def run_command(command: str, *names: str) -> Figures:
    argv = [*shlex.split(command), *(str(path_of(name)) for name in names)]
    # A child of this process would start with Python's peak memory as its own.
    with tempfile.NamedTemporaryFile("r") as kib:
        start = time.monotonic()
        subprocess.run(
            ["time", "-f", "%M", "-o", kib.name, *argv], stdout=subprocess.DEVNULL, check=True
        )
        return Figures(time.monotonic() - start, int(kib.read()) / 1024)


def run_cli(command: str, *names: str) -> Figures:
    return run_command(f"{shlex.quote(str(BUILD / 'quern-cli'))} {command}", *names)


def run_window(program: str, name: str) -> Figures:
    """Until its title names the profile."""
    path = path_of(name)
    search = ["xdotool", "search", "--onlyvisible", "--name", rf"^(\./)?{re.escape(path.name)}"]
    start = time.monotonic()
    with subprocess.Popen(
        [program, path.name], cwd=path.parent, stderr=subprocess.DEVNULL
    ) as child:
        try:
            while subprocess.run(search, capture_output=True).returncode != 0:
                if child.poll() is not None or time.monotonic() > start + PATIENCE_SECONDS:
                    sys.exit(f"{program} did not show {path.name}")
                time.sleep(0.02)
            seconds = time.monotonic() - start
            peak = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{child.pid}/status").read_text())
            return Figures(seconds, int(peak[0]) / 1024)
        finally:
            child.kill()


def load_in_window(program: str, name: str) -> Figures:
    idle, loaded = run_window(program, "tiny"), run_window(program, name)
    return Figures(loaded.seconds - idle.seconds, loaded.mib)


def take_medians(runs: Sequence[Figures]) -> Figures:
    seconds = statistics.median(run.seconds for run in runs)
    return Figures(seconds, statistics.median(run.mib for run in runs))


def take_turns(runners: Sequence[Callable[[], Figures]]) -> list[Figures]:
    rounds = [[run() for run in runners] for _ in range(RUNS)]
    return [take_medians(runs) for runs in zip(*rounds)]


def row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def heading(*titles: str) -> None:
    print()
    row(*titles)
    print("|---" * len(titles) + "|")


def describe(name: str) -> str:
    return f"{name}, {path_of(name).stat().st_size / 1e6:,.0f} MB"


def cells(figures: Figures) -> tuple[str, str]:
    return f"{figures.seconds:.2f} s", f"{figures.mib:,.0f} MiB"


def measure_load() -> None:
    heading("Profile", "Program", "Load", "Peak memory", "Times faster", "Times less memory")
    for name in "compiler", "php":
        windows = [
            partial(load_in_window, each, name) for each in ("kcachegrind", f"{BUILD}/quern")
        ]
        peer, *ours = take_turns([*windows, partial(run_cli, "top", name)])
        row(describe(name), "KCachegrind", *cells(peer), "", "")
        for program, figures in zip(("`quern`", "`quern-cli top`"), ours):
            ratios = (f"{theirs / own:.1f}" for theirs, own in zip(peer, figures))
            row("", program, *cells(figures), *ratios)


def drive_window(task: str, *names: str, runs: int = RUNS) -> dict[str, list[float]]:
    figures: dict[str, list[float]] = {}
    for _ in range(runs):
        argv = [BUILD / "bench/bench-window", Path(task), *map(path_of, names)]
        for line in subprocess.check_output(argv, text=True).splitlines():
            label, value = line.split("\t")
            figures.setdefault(label, []).append(float(value))
    return figures


def measure_window() -> None:
    heading("Profile", "First rows after the window", "Longest stall while loading")
    for name in "compiler", "php", "functions-x10", "php-x5":
        figures = drive_window("load", name)
        row(describe(name), *(f"{statistics.median(each):.0f} ms" for each in figures.values()))
    heading("Longest stall of each step", "Steps", "Median", "Worst")
    for label, stalls in drive_window("use", "compiler").items():
        row(label, str(len(stalls)), f"{statistics.median(stalls):.0f} ms", f"{max(stalls):.0f} ms")


def measure_leaks() -> None:
    heading("Over 20 profiles", "Growth")
    for label, (growth,) in drive_window("reopen", "compiler", "php", runs=1).items():
        row(label, f"{growth:,.0f}")


def compare_runs(labels: Sequence[str], runners: Sequence[Callable[[], Figures]]) -> None:
    results = take_turns(runners)
    for label, figures in zip(labels, results):
        row(label, *cells(figures), f"{figures.seconds / results[0].seconds:.1f}")


def measure_scale() -> None:
    heading("`quern-cli top`", "Time", "Peak memory", "Times as long")
    for names in ("php", "php-x5"), ("functions", "functions-x10"), ("compiler", "compiler-zstd"):
        compare_runs([*map(describe, names)], [partial(run_cli, "top", name) for name in names])


def measure_compare() -> None:
    heading("On compiler", "Time", "Peak memory", "Times as long")
    compare_runs(
        ["`top`", "`diff` with itself"],
        [partial(run_cli, "top", "compiler"), partial(run_cli, "diff", "compiler", "compiler")],
    )


def measure_prunes() -> None:
    prunes = [
        ("focus", "execute_one_pass"),
        ("hide", "*fold*"),
        ("collapse", "*simplif*"),
        ("drop", "ggc_internal_alloc"),
        ("drop", "*fold*"),
    ]
    program = [str(BUILD / "bench/bench-prunes"), str(path_of("compiler"))]
    argv = program + [word for prune in prunes for word in prune]
    runs = [map(float, subprocess.check_output(argv).split()) for _ in range(RUNS)]
    mine, *times = (f"{statistics.median(column):.0f} ms" for column in zip(*runs))
    heading("On compiler", "Alone", "With My Code")
    row("`--mine`", mine, "")
    for (kind, pattern), alone, with_mine in zip(prunes, times[::2], times[1::2]):
        row(f"`--{kind} '{pattern}'`", alone, with_mine)


def measure_inlining() -> None:
    heading("On rados", "Time", "Peak memory", "Times as long")
    commands = "top", "top --inline"
    runners = [partial(run_cli, each, "rados") for each in commands]
    compare_runs([f"`{each}`" for each in commands], runners)
    heading("In the window", "")
    for label, figures in drive_window("inline", "rados").items():
        row(label, f"{statistics.median(figures):,.0f} ms")


def measure_stacks() -> None:
    for name, peer in ("perf", "wc -l"), ("pprof", "go tool pprof -top"):
        heading(f"On {describe(name)}", "Time", "Peak memory", "Times as long")
        runners = {peer: partial(run_command, peer, name)}
        runners["quern-cli top"] = partial(run_cli, "top", name)
        order = list(runners)[::1 if peer == "wc -l" else -1]
        compare_runs([f"`{each}`" for each in order], [runners[each] for each in order])


def measure_shapes() -> None:
    heading("Shape", "Command", "Time", "Peak memory", "Times as long at ten times the size")
    for name, shape in SHAPES.items():
        for size, suffix in (shape.size, ""), (10 * shape.size, "-x10"):
            path_of(name + suffix).parent.mkdir(parents=True, exist_ok=True)
            with path_of(name + suffix).open("w") as out:
                out.writelines(shape.write(size))
        label = f"{shape.size:,} {shape.words}"
        for command in shape.commands:
            runners = [partial(run_cli, command, name + suffix) for suffix in ("", "-x10")]
            plain, tenfold = take_turns(runners)
            row(label, f"`{command}`", *cells(plain), f"{tenfold.seconds / plain.seconds:.1f}")
            label = ""
        for suffix in "", "-x10":
            path_of(name + suffix).unlink()


def measure_remote() -> None:
    """tests/with-sshd has set the far end up, behind tests/link.py."""
    sshd = Path(os.environ["QUERN_SSHD"])
    (sshd / "link").write_text("rate 10000000")
    heading("Profile", "Way", "Time", "Times sooner than a copy")
    for name in "compiler", "php":
        path = shlex.quote(str(path_of(name)))
        copy = run_command(f"ssh -n slow cat {path}")
        row(describe(name), "`ssh host cat`", f"{copy.seconds:.2f} s", "")
        for words, prelude in ("zstd", ""), ("`quern-cli`", f"PATH={BUILD}:$PATH"):
            (sshd / "prelude").write_text(prelude)
            (top,) = take_turns([partial(run_cli, f"top slow:{path}")])
            ratio = f"{copy.seconds / top.seconds:.1f}"
            row("", f"`top`, with {words} there", f"{top.seconds:.2f} s", ratio)


TASKS = {
    "load": measure_load,
    "window": measure_window,
    "leaks": measure_leaks,
    "scale": measure_scale,
    "compare": measure_compare,
    "prunes": measure_prunes,
    "inlining": measure_inlining,
    "stacks": measure_stacks,
    "shapes": measure_shapes,
    "remote": measure_remote,
}

if __name__ == "__main__":
    if not set(sys.argv[3:]) <= set(TASKS):
        sys.exit(__doc__)
    for task in sys.argv[3:] or TASKS:
        TASKS[task]()
