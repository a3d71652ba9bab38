"""Small profiles that are extreme in one way each, to show work that grows faster than they do."""
from collections.abc import Callable, Iterator
from typing import NamedTuple

MAIN = "events: Ir\nfl=main.c\nfn=main\n1 1\n"


def call(callee: str, cost: int) -> str:
    return f"cfn={callee}\ncalls=1 1\n1 {cost}\n"


def write_inlined(size: int) -> Iterator[str]:
    yield MAIN
    yield from (f"fi=include/unit{index}.h\n1 1\n" for index in range(size))


def write_callers(size: int) -> Iterator[str]:
    yield MAIN
    yield from (call(f"step{index}", 3) for index in range(size))
    yield from (f"fn=step{index}\n1 1\n{call('helper', 2)}" for index in range(size))
    yield f"fn=helper\n1 {2 * size}\n"


def write_parts(size: int) -> Iterator[str]:
    yield "version: 1\ncreator: callgrind-3.19.0\npid: 7\ncmd: app\n"
    for part in range(1, size + 1):
        yield f"part: {part}\n{MAIN}{call(f'step{part}', 2)}fn=step{part}\n1 2\ntotals: 3\n"


def write_long_path(size: int) -> Iterator[str]:
    yield MAIN.replace("main.c", "d/" * (size // 2) + "main.c")
    yield f"{call('step', 2)}fn=step\n1 2\n"


def write_recursion(size: int) -> Iterator[str]:
    yield "version: 1\ncreator: xdebug 3.2.0\ncmd: deep.php\nevents: Time_(10ns) Memory_(bytes)\n"
    yield "\nfl=(1) deep.php\nfn=(1) descend\n2 1 0\n"
    for depth in range(1, size + 1):
        name = "(1)" if depth < size else "(2) {main}"
        yield f"\nfl=(1)\nfn={name}\n2 1 0\ncfl=(1)\ncfn=(1)\ncalls=1 0 0\n2 {depth} 0\n"
    yield f"\nsummary: {size + 1} 0\n"


class Shape(NamedTuple):
    write: Callable[[int], Iterator[str]]
    size: int
    words: str
    commands: tuple[str, ...] = ("annotate", "annotate --format json")


SHAPES = {
    "inlined": Shape(write_inlined, 3000, "headers inlined in one function"),
    "callers": Shape(write_callers, 200_000, "callees of one line, and callers of one function"),
    "parts": Shape(write_parts, 30_000, "parts"),
    "long-path": Shape(write_long_path, 100_000, "bytes in one path"),
    "recursion": Shape(write_recursion, 200_000, "levels of PHP recursion", ("tree --inverted",)),
}
