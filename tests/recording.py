"""Building and recording real programs."""
import re
import subprocess
import tempfile
from pathlib import Path

from support import CLI

_folder = tempfile.TemporaryDirectory()


def record(source, compiler, *options):
    """The profile of a program, made once for all tests. @compiler has the compiler's flags too."""
    name = re.sub(r"\W+", "-", " ".join([source.name, compiler, *options]))
    program = Path(_folder.name) / name / source.stem
    profile = program.with_suffix(".out")
    if not profile.exists():
        program.parent.mkdir()
        subprocess.run([*compiler.split(), source, "-o", program], check=True, cwd=program.parent)
        passed = [f"--valgrind-option={option}" for option in options]
        command = [CLI, "record", "--check", "-o", profile, *passed, "--", program]
        subprocess.run(command, check=True, capture_output=True)
    return profile


def find_line(source, text):
    (number,) = [n for n, line in enumerate(source.read_text().splitlines(), 1) if text in line]
    return number
