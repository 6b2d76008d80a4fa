#!/usr/bin/env python3
"""Measures instructions, flash, RAM and stack on microcontrollers, for docs/footprint.md."""

import argparse
import re
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import TypeVar

from firmware import limits, stack
from firmware.table import Table
from firmware.targets import (
    CFLAGS,
    ROOT,
    SOURCES,
    Target,
    library,
    microcontrollers,
    records,
    run,
)

T = TypeVar("T")
Targets = tuple[Target, ...]
Counts = dict[tuple[str, ...], tuple[int, int]]

PAGE = ROOT / "docs/footprint.md"
EXAMPLES = """examples:
  footprint.py --target m4f --table pushes --table flash --check
  footprint.py --target m0 --program ffi-tests/footprint/phq8.c
  footprint.py --target m4f --table reads --write"""
# A function is in the first family whose pattern its name, less the prefix, starts with.
FAMILIES = {
    "Push with fixed bins and no intervals": stack.PLAIN_PUSH,
    "Any push": r"push(_i32|_quantised)?$",
    "A put into an inbox": r"inbox_put",
    "Batches": r"push_many",
    "Set-up and merge": r"config_|size$|init$|reset$|merge$",
    "Snapshots": r"save|load|snapshot_|merge_snapshot",
    "Monitor": r"monitor_|inbox_|prometheus",
    "`Moments`": r"moments_",
    "Slices": r"slice_",
    "Questionnaires": r"questionnaire_",
    "Groups and totals": r"groups_|totals_",
    "Intervals": r".*interval|standard_error",
    "Report and chance levels": r"get_report|.*_chance",
    "Other reads": r"",
}


def on_each(targets: Targets, measure: Callable[[Target], T]) -> list[T]:
    with ThreadPoolExecutor() as pool:
        return list(pool.map(measure, targets))


def names(targets: Targets) -> list[str]:
    return [target.name for target in targets]


def counted_run(target: Target, program: Path, *flags: str) -> str:
    """The output of a program that counts instructions, linked with the baselines."""
    objects = [
        target.compile(f"{source.stem}.o", "-O3", "-c", *flags, source)
        for source in SOURCES.glob("*baseline*.c")
    ]
    # A slow clock makes each instruction several timer ticks, so that counts are exact.
    qemu = f"-icount shift=8 {stack.ROOM_TO_RUN}"
    return target.execute(program, stack.ROOM_TO_LINK, *flags, *objects, qemu=qemu)


@cache
def counts(target: Target, program: str, *flags: str) -> Counts:
    """The mean and worst instructions of each subject, on the data where each is higher."""
    highest: Counts = {}
    for *labels, mean, worst in records(counted_run(target, SOURCES / program, *flags)):
        old_mean, old_worst = highest.get(tuple(labels), (0, 0))
        highest[tuple(labels)] = max(old_mean, int(mean)), max(old_worst, int(worst))
    return highest


def count_rows(
    targets: Targets, program: str, shown: Callable[[int], int] = int
) -> Iterator[list[str]]:
    columns = on_each(targets, lambda target: counts(target, program))
    subjects = [labels[0] for labels in columns[0]]
    for labels in sorted(columns[0], key=lambda labels: subjects.index(labels[0])):
        pairs = (sorted(set(map(shown, column[labels]))) for column in columns)
        yield [*labels, *(" / ".join(f"{n:,}" for n in pair) for pair in pairs)]


def pushes(targets: Targets) -> Table:
    rows = [row for row in count_rows(targets, "pushes.c") if row[0][:2] != "C "]
    rows += count_rows(targets, "phq8.c")
    return Table("pushes", ["Push", "Scale", *names(targets)], 2, rows)


def inbox(targets: Targets) -> Table:
    rows = [*count_rows(targets, "inbox.c")]
    return Table("inbox", ["Put", *names(targets)], 1, rows)


def baselines(targets: Targets) -> Table:
    rows = [row for row in count_rows(targets, "pushes.c") if row[0][:2] == "C "]
    return Table("baselines", ["Push", "Scale", *names(targets)], 2, rows, False)


def features(targets: Targets) -> Table:
    def means(target: Target) -> dict[tuple[str, ...], int]:
        runs = [("levels.c", f"-DLEVELS={levels}") for levels in (2, 7, 25, 64)]
        return {
            labels: mean
            for program, *flags in [*runs, ("features.c",)]
            for labels, (mean, _) in counts(target, program, *flags).items()
        }

    def cell(ours: int, plain: int | None) -> str:
        if plain is None:
            return f"{ours:,}"
        return f"**{ours:,}** ({plain:,})" if ours > plain else f"{ours:,} ({plain:,})"

    columns = on_each(targets, means)
    rows = [
        [work, *(cell(of[work, by], of.get((work, "C"))) for of in columns)]
        for work, by in columns[0]
        if by == "ordeval"
    ]
    return Table("features", ["Work", *names(targets)], 1, rows)


def reads(targets: Targets) -> Table:
    def up_to_two_digits(count: int) -> int:
        unit: int = 10 ** max(len(str(count)) - 2, 0)
        return -(-count // unit) * unit

    counted = count_rows(targets, "reads.c", up_to_two_digits)
    rows = [[f"`{name}`", *cells] for name, *cells in counted]
    return Table("reads", ["Read", *names(targets)], 1, rows)


def windows(targets: Targets) -> Table:
    """It needs the timer of one target's board."""
    targets = tuple(target for target in targets if target.name == limits.M4F)
    rows = [*count_rows(targets, "windows.c")] if targets else []
    return Table("windows", ["Work", *names(targets)], 1, rows)


def recommended(targets: Targets) -> Table:
    """It needs the same timer."""
    rows: dict[str, dict[str, str]] = {}
    if board := tuple(target for target in targets if target.name == limits.M4F):
        for figure, monitor, cell in count_rows(board, "recommended.c"):
            rows.setdefault(monitor, {})[figure] = cell
    figures = next(iter(rows.values()), {})
    cells = [[monitor, *row.values()] for monitor, row in rows.items()]
    return Table("recommended", ["Monitor", *figures], 1, cells)


def flash_size(target: Target, entry: str, minimal: bool = False) -> str:
    """Bytes of code and data that a function of flash.c needs."""
    program = ["-ffunction-sections", f"-Wl,-e,{entry}", str(SOURCES / "flash.c")]
    # Picolibc's linker script has 64 KB of flash, unless it is told otherwise.
    program.append("-Wl,--defsym=__flash_size=0x100000")
    archive = library(target.rust, minimal)
    linked = target.compile("flash", "-nostartfiles", *program, archive)
    text, data = run(target.tool("size"), linked).splitlines()[1].split()[:2]
    return f"{int(text) + int(data):,}"


def flash(targets: Targets) -> Table:
    programs = {
        "Init, push, RMSE, MAE, CCC and tau-b": "use_ordeval",
        "A monitor with the default rules": "use_monitor",
        "The monitor, with its save and load": "use_saved_monitor",
    }
    rows = [
        [name, *(flash_size(target, entry) for target in targets)]
        for name, entry in programs.items()
    ]
    return Table("flash", ["Program", *names(targets)], 1, rows)


def minimal(targets: Targets) -> Table:
    """It takes a library of its own, so only one target is measured."""
    targets = tuple(target for target in targets if target.name == limits.M4F)
    sizes = [flash_size(target, "use_ordeval", minimal=True) for target in targets]
    rows = [["The first, built without windows and intervals", *sizes]]
    return Table("minimal", ["Program", *names(targets)], 1, rows)


def ram(targets: Targets) -> Table:
    outputs = set(on_each(targets, lambda target: target.execute(SOURCES / "ram.c")))
    if len(outputs) != 1:
        sys.exit(f"sizes differ between targets: {outputs}")
    rows = [[name, f"{int(size):,}"] for name, size in records(outputs.pop())]
    return Table("ram", ["Object", "Bytes"], 1, rows)


def stacks(targets: Targets) -> Table:
    deepest = {family: [0] * len(targets) for family in FAMILIES}
    for column, depths in enumerate(on_each(targets, stack.depths)):
        for function, depth in depths.items():
            name = function.removeprefix("ordeval_")
            family = next(f for f, start in FAMILIES.items() if re.match(start, name))
            deepest[family][column] = max(deepest[family][column], depth)
    rows = [[name, *(f"{n:,}" for n in row)] for name, row in deepest.items()]
    return Table("stack", ["Functions", *names(targets)], 1, rows)


def drift() -> Table:
    archive = library(None)
    program = archive.with_name("drift")
    sources = [SOURCES / "drift.c", SOURCES / "baselines.c"]
    run("cc", *CFLAGS, *sources, archive, "-lm", "-o", program)
    headings = ["Method", "RMSE", "MAE", "CCC"]
    return Table("drift", headings, 1, records(run(program)), False)


def tool_versions(targets: Targets) -> Table:
    tools = {"rustc"}
    for target in targets:
        tools |= {target.tool("gcc"), target.emulator.split()[0]}
    rows = [
        [tool, re.findall(r"\d+\.\d+\.\d+", run(tool, "--version"))[0]]
        for tool in sorted(tools)
    ]
    return Table("tools", ["Tool", "Version"], 2, rows, False)


def main() -> None:
    measures = {
        measure.__name__: measure
        for measure in (
            pushes,
            inbox,
            baselines,
            features,
            reads,
            windows,
            recommended,
            flash,
            minimal,
            ram,
            stacks,
        )
    }
    everywhere = {
        target.name.lower().removeprefix("cortex-").replace(" ", "-"): target
        for target in microcontrollers()
    }
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog=EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--target", action="append", choices=everywhere)
    parser.add_argument("--table", action="append", choices=measures)
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--write", action="store_true", help="update the page")
    mode.add_argument(
        "--check",
        action="store_true",
        help="fail if a figure is over a tenth above the published one",
    )
    mode.add_argument("--program", type=Path, help="run one C file, and no table")
    options = parser.parse_args()

    targets = tuple(
        t for key, t in everywhere.items() if key in (options.target or [key])
    )
    if options.program:
        for target in targets:
            print(target.name, counted_run(target, options.program.resolve()), sep="\n")
        return
    tables = []
    for name in options.table or measures:
        table = measures[name](targets)
        # Some tables are of a target that may not have been asked for.
        if len(table.headings) > table.labels:
            tables.append(table)
            print(table, flush=True)

    page = PAGE.read_text(encoding="utf-8")
    faults = [*limits.excesses(tables)]
    if options.write:
        is_whole = not (options.table or options.target)
        for table in tables + ([drift(), tool_versions(targets)] if is_whole else []):
            page = (table if is_whole else table.filled_from(page)).written_into(page)
        PAGE.write_text(limits.table().written_into(page), encoding="utf-8")
    elif options.check:
        if grown := [line for t in tables if t.limited for line in t.growth(page)]:
            faults += [*grown, "If that is meant, publish it with --write."]
        if limits.table().written_into(page) != page:
            faults.append("The page has other limits; publish these with --write.")
    if faults:
        sys.exit("\n".join(faults))


if __name__ == "__main__":
    main()
