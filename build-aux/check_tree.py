#!/usr/bin/env python3
"""Checks the layers of src/, and that po/POTFILES is complete.

Usage: check_tree.py [ROOT]
"""
import graphlib
import re
import sys
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from posixpath import normpath

CORE = "base profile io import code model present draw settings session".split()
ALLOWED = {layer: CORE[: i + 1] for i, layer in enumerate(CORE)} | {
    "gtk": [*CORE, "gtk"],
    "tui": [*CORE, "tui"],
    "cli": [*CORE, "tui", "cli"],
}
TABLE_OF_IMPORTERS = "import/quern-formats.c"
RAW_LAYERS = ["profile", "io", "import", "model"]

COMMENT_OR_LITERAL = re.compile(r"""/\*.*?\*/|//[^\n]*|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'""", re.S)
GETTEXT = re.compile(r"\b(?:N?C?_|Q_|(?:g_)?d?[cp]?n?gettext2?)\s*\(|<(?:glib/gi18n|libintl)")
# Costs and pictures have calls and nodes too, so those count only after a part or a profile.
RAW_DATA = re.compile(
    r"""profile\w*(?:\([^()]*\))?\s*->\s*(?:n_)?nodes\b
      | (?:part|parts\[[^;]*?\])(?:\([^()]*\))?\s*->\s*(?:n_)?(?:calls|runs|blocks)\b
      | ->\s*(?:n_variants|variants|block_nodes|call_log|unfinished_node)\b
      | part\s*->\s*(?:self|inclusive|call)_costs\b
      | \b(?:QuernNode|QuernVariant|QuernPartCall|QuernSiteRun)\b
      | \bquern_(?:profile_get_variant_of_node|site_run_unpack|call_log_replay)\b""",
    re.X,
)
TYPED_NAME = re.compile(r"\bQuern(Profile|Part)\s*(?:\*|\))\s*(?:const\s+)?(\w+)")

# The text of each file, by its path under src/.
Sources = dict[str, str]


def list_includes(path: str, sources: Sources) -> list[str]:
    """The files of src/ that it includes, however they are spelled."""
    names = re.findall(r'^\s*#\s*include\s*["<]([^">]+)', sources[path], re.M)
    folder = PurePosixPath(path).parent
    choices = ([normpath(folder / name), normpath(name)] for name in names)
    return [found[0] for paths in choices if (found := [p for p in paths if p in sources])]


def get_layer(path: str) -> str:
    return path.split("/")[0]


def get_format(path: str) -> str | None:
    match = re.match(r"import/[^/]+/", path)
    return match[0] if match else None


def include_faults(path: str, sources: Sources) -> Iterator[str]:
    layer = get_layer(path)
    if layer not in ALLOWED:
        yield "is in no known layer"
        return
    for other in list_includes(path, sources):
        if get_layer(other) not in ALLOWED[layer]:
            yield f"{layer}/ may not include {other}"
        elif get_format(other) not in (None, get_format(path)) and path != TABLE_OF_IMPORTERS:
            yield f"only {get_format(other)} and {TABLE_OF_IMPORTERS} may include {other}"
    if layer != "gtk" and re.search(r"#\s*include\s*<(gtk|gdk|adwaita)", sources[path]):
        yield "only gtk/ may include GTK"


def code_faults(path: str, sources: Sources) -> Iterator[str]:
    code = COMMENT_OR_LITERAL.sub(" ", sources[path])
    if get_layer(path) == "model" and GETTEXT.search(code):
        yield "model/ may not use gettext"
    if get_layer(path) not in RAW_LAYERS:
        for kind, name in TYPED_NAME.findall(code):
            code = re.sub(rf"\b{name}(?=\s*->)", kind.lower(), code)
        if match := RAW_DATA.search(code):
            yield f"reads the raw data of a profile ({match[0]}); ask model/ instead"


def circle_faults(sources: Sources) -> Iterator[str]:
    """A module is X.c with X.h."""
    needs: dict[str, set[str]] = {path[:-2]: set() for path in sources}
    for path in sources:
        needs[path[:-2]] |= {other[:-2] for other in list_includes(path, sources)} - {path[:-2]}
    while True:
        try:
            graphlib.TopologicalSorter({key: sorted(needs[key]) for key in needs}).prepare()
            return
        except graphlib.CycleError as error:
            circle = error.args[1][::-1]
            yield "modules include each other in a circle: " + " → ".join(circle)
            needs[circle[0]].remove(circle[1])


def translation_faults(root: Path) -> Iterator[str]:
    listed = (root / "po/POTFILES").read_text(encoding="utf-8").split()
    for name in listed:
        if not (root / name).is_file():
            yield f"po/POTFILES: there is no {name}"
    for path in sorted([*root.glob("src/**/*.[ch]"), *root.glob("ui/*.ui")]):
        has_text = re.search(r'_\("|ngettext\("|translatable=', path.read_text(encoding="utf-8"))
        if has_text and str(path.relative_to(root)) not in listed:
            yield f"{path.relative_to(root)}: has text to translate, but is not in po/POTFILES"


def main() -> int:
    root = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).resolve().parent.parent
    sources = {
        str(path.relative_to(root / "src")): path.read_text(encoding="utf-8")
        for path in sorted(root.glob("src/**/*.[ch]"))
    }
    faults = [
        f"src/{path}: {fault}"
        for path in sources
        for fault in [*include_faults(path, sources), *code_faults(path, sources)]
    ]
    faults += [*circle_faults(sources), *translation_faults(root)]
    for fault in faults:
        print(fault, file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
