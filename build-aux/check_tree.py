#!/usr/bin/env python3
"""Checks that each layer includes only those below it, and that po/POTFILES is complete."""
import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CORE = "base profile io import code model present draw settings session".split()
FRONT_ENDS = {"gtk": ["gtk"], "cli": ["cli", "tui"], "tui": ["cli", "tui"]}


def layer_faults(path: Path) -> Iterator[str]:
    layer = path.relative_to(ROOT / "src").parts[0]
    allowed = CORE + FRONT_ENDS[layer] if layer in FRONT_ENDS else CORE[: CORE.index(layer) + 1]
    text = path.read_text(encoding="utf-8")
    for other in re.findall(r'#include "(\w+)/', text):
        if other not in allowed:
            yield f"{layer}/ may not include {other}/"
    if layer != "gtk" and re.search(r"#include <(gtk|adwaita)", text):
        yield "only gtk/ may include GTK"


def main() -> int:
    faults = [
        f"{path}: {fault}"
        for path in sorted(ROOT.glob("src/**/*.[ch]"))
        for fault in layer_faults(path)
    ]
    listed = (ROOT / "po/POTFILES").read_text(encoding="utf-8").split()
    for path in sorted([*ROOT.glob("src/**/*.[ch]"), *ROOT.glob("ui/*.ui")]):
        has_text = re.search(r'_\("|ngettext\("|translatable=', path.read_text(encoding="utf-8"))
        if has_text and str(path.relative_to(ROOT)) not in listed:
            faults.append(f"{path}: has text to translate, but is not in po/POTFILES")
    for fault in faults:
        print(fault, file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
