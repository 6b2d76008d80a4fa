"""Measures the stack of every exported function, by running the C tests under a probe."""

import re
import sys
from functools import cache
from pathlib import Path

from .targets import ROOT, SOURCES, Target, library, records, run

# The tests' arrays need more than the 16 KB that other programs keep to, and the whole library more
# than a micro:bit's flash.
ROOM_TO_LINK = "-Wl,--defsym=ram_size=0x400000,--defsym=flash_size=0x80000"
ROOM_TO_RUN = (
    "-global nrf51-soc.sram-size=0x400000 -global nrf51-soc.flash-size=0x80000"
)
PLAIN_PUSH = "plain push"
# No board has room for the arrays in these. arrays.c stands in for the first.
TOO_LARGE = ("slice.c", "exact_memory.c")
PROGRAMS = [
    *sorted(c for c in ROOT.glob("ffi-tests/c/*.c") if c.name not in TOO_LARGE),
    *[ROOT / f"ffi-tests/targets/{name}.c" for name in ("save", "load", "arrays")],
    SOURCES / "deep_calls.c",
]


@cache
def depths(target: Target) -> dict[str, int]:
    """The most bytes that each function, and PLAIN_PUSH, took. It stops if one was never called."""
    symbols = run(target.tool("nm"), "--defined-only", "-g", library(target.rust))
    functions = re.findall(r" T (ordeval_\w+)", symbols)
    probed = "".join(f"PROBE({function})\n" for function in functions)
    (target.directory / "probed.inc").write_text(probed, "utf-8")
    source = SOURCES / "stack_probe.c"
    probe = target.compile("probe.o", "-c", f"-I{target.directory}", source)
    wraps = [f"-Wl,--wrap={name}" for name in ["main", "known_frame", *functions]]

    def measure(program: Path) -> dict[str, int]:
        output = target.execute(program, ROOM_TO_LINK, probe, *wraps, qemu=ROOM_TO_RUN)
        return {r[1]: int(r[2]) for r in records(output) if r[0] == "stack"}

    deepest = {PLAIN_PUSH: measure(SOURCES / "plain_push.c")["ordeval_push"]}
    for program in PROGRAMS:
        for function, depth in measure(program).items():
            deepest[function] = max(deepest.get(function, 0), depth)
    if missed := sorted(set(functions) - set(deepest)):
        sys.exit(f"none of the programs calls {', '.join(missed)}")
    return deepest
