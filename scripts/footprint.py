#!/usr/bin/env python3
"""Measures instructions and flash on firmware targets, for docs/footprint.md."""

import argparse
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SOURCES = ROOT / "ffi-tests/footprint"
BOARD = ROOT / "examples/firmware"
PAGE = ROOT / "docs/footprint.md"
BUILD = ROOT / os.environ.get("CARGO_TARGET_DIR", "target") / "footprint"

CFLAGS = [
    *["-std=gnu11", "-O2", "-Wall", "-Wextra", "-Wpedantic", "-Werror"],
    *[f"-I{ROOT}/include", f"-I{ROOT}/ffi-tests", "-Wl,--gc-sections"],
]
CORTEX_M_RUNTIME = (
    *["--specs=rdimon.specs", "-u_printf_float"],
    *[f"-T{BOARD}/cortex-m.ld", f"{BOARD}/startup.c"],
)
BUILDS = {"default": [], "no windows or intervals": ["windows", "intervals"]}
SUBJECTS = {
    "no_ranks": "ordeval, ranks off",
    "ranks": "ordeval, with tau",
    "double": "C `double` sums",
    "fenwick": "C `double` sums and Fenwick tree",
    "welford": "C `float` Welford",
}
BASELINES = {"no_ranks": "double", "ranks": "fenwick"}


@dataclass(frozen=True)
class Target:
    """A processor, and how to build for it and emulate it."""

    name: str
    rust: str
    flags: str
    qemu: str
    tools: str = "arm-none-eabi-"
    libc: str = "--specs=nano.specs -nostartfiles -Wl,-z,noexecstack"
    runtime: tuple[str, ...] = CORTEX_M_RUNTIME

    def link(self, program: Path, *arguments: str | Path) -> Path:
        flags = f"{self.flags} {self.libc}".split()
        run(f"{self.tools}gcc", *CFLAGS, *flags, *arguments, "-o", program)
        return program


TARGETS = [
    Target(
        "Cortex-M4F",
        "thumbv7em-none-eabihf",
        "-mcpu=cortex-m4 -mthumb -mfloat-abi=hard -mfpu=fpv4-sp-d16",
        "qemu-system-arm -machine mps2-an386",
    ),
]


@dataclass
class Table:
    """Rows named by their first `labels` cells. ordeval's `limited` columns must not grow."""

    name: str
    headings: list[str]
    labels: int
    limited: list[str]
    rows: list[list[str]]

    def __str__(self) -> str:
        rule = ["---"] * self.labels + ["--:"] * (len(self.headings) - self.labels)
        lines = [self.headings, rule, *self.rows]
        return "".join(f"| {' | '.join(cells)} |\n" for cells in lines)

    def place(self, page: str) -> slice:
        """Where this table stands in the page."""
        found = re.search(rf"<!-- {self.name} -->\n((?:\|.*\n)*)", page)
        if not found:
            sys.exit(f"{PAGE} has no <!-- {self.name} --> line")
        return slice(*found.span(1))

    def growth(self, page: str) -> Iterator[str]:
        """Describes each figure that is above the published one, or has none."""
        lines = page[self.place(page)].splitlines()
        rows = [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines]
        published = {", ".join(row[: self.labels]): row for row in rows}
        for row in self.rows:
            label = ", ".join(row[: self.labels])
            if "ordeval" not in label:
                continue
            if label not in published:
                yield f"{label}: not published"
                continue
            for heading in self.limited:
                column = self.headings.index(heading)
                new, old = row[column], published[label][column]
                if float(new) > float(old):
                    yield f"{label}: {heading} grew from {old} to {new}"


def run(*command: str | Path) -> str:
    """Gives a command's output, or shows it and stops if the command fails."""
    try:
        done = subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=900,
            check=False,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        sys.exit(f"cannot run {command[0]}: {error}")
    if done.returncode != 0:
        sys.exit(f"{done.stdout}{done.stderr}{command[0]} failed")
    return done.stdout


def library(target: Target | None, without: list[str]) -> Path:
    directory = BUILD / "-".join([target.name if target else "host", *without])
    options = ["--target", target.rust] if target else []
    for feature in without:
        options += ["--without", feature]
    run(ROOT / "scripts/build-library", *options, directory)
    return directory / "libordeval.a"


def instruction_rows(target: Target) -> Iterator[list[str]]:
    archive = library(target, [])
    sources = [SOURCES / "instructions.c", SOURCES / "baselines.c"]
    program = archive.with_name("instructions.elf")
    target.link(program, *target.runtime, *sources, archive, "-lm")
    # A slow clock makes each instruction many timer ticks, so that counts are exact.
    emulator = f"{target.qemu} -nographic -semihosting -icount shift=10".split()
    lines = map(str.split, run(*emulator, "-kernel", program).splitlines())
    counts = {(who, scale, data): rest for scale, data, who, *rest in lines}
    for subject, name in SUBJECTS.items():
        for scale in ("ordinal", "continuous"):
            cells, ratios = [], []
            for data in ("shuffled", "smooth"):
                mean, worst = counts[subject, scale, data]
                cells += [mean, worst]
                if subject in BASELINES:
                    baseline = counts[BASELINES[subject], scale, data][0]
                    ratios.append(float(baseline) / float(mean))
            ratio = f"{min(ratios):.2f}x" if ratios else ""
            yield [target.name, name, scale, *cells, ratio]


def instructions(targets: list[Target]) -> Table:
    figures = ["Shuffled: mean", "Shuffled: worst", "Smooth: mean", "Smooth: worst"]
    headings = ["Target", "Push", "Scale", *figures, "Lead"]
    rows = [row for target in targets for row in instruction_rows(target)]
    return Table("instructions", headings, 3, figures, rows)


def flash(targets: list[Target]) -> Table:
    rows = []
    for target in targets:
        for build, without in BUILDS.items():
            archive = library(target, without)
            program = archive.with_name("flash.elf")
            target.link(program, "-Wl,-e,use_ordeval", SOURCES / "flash.c", archive)
            sizes = run(f"{target.tools}size", program).splitlines()[1].split()
            text, data = map(int, sizes[:2])
            rows.append([target.name, f"ordeval, {build}", str(text + data)])
    return Table("flash", ["Target", "Build", "Bytes"], 2, ["Bytes"], rows)


def drift() -> Table:
    archive = library(None, [])
    program = archive.with_name("drift")
    sources = [SOURCES / "drift.c", SOURCES / "baselines.c"]
    run("cc", *CFLAGS, *sources, archive, "-lm", "-o", program)
    lines = map(str.split, run(program).splitlines())
    rows = [[SUBJECTS[subject], *scores] for subject, *scores in lines]
    return Table("drift", ["Method", "RMSE", "MAE", "CCC"], 1, [], rows)


def tool_versions() -> Table:
    tools = {"rustc"}
    for target in TARGETS:
        tools |= {f"{target.tools}gcc", target.qemu.split()[0]}
    rows = [
        [tool, re.findall(r"\d+\.\d+\.\d+", run(tool, "--version"))[0]]
        for tool in sorted(tools)
    ]
    return Table("tools", ["Tool", "Version"], 2, [], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--write", action="store_true", help="update the page")
    mode.add_argument("--check", action="store_true", help="fail if a figure has grown")
    mode.add_argument(
        "--instructions",
        choices=[target.name for target in TARGETS],
        help="only count instructions on this target, which is quickest",
    )
    options = parser.parse_args()

    if options.instructions:
        print(instructions([t for t in TARGETS if t.name == options.instructions]))
        return
    tables = [instructions(TARGETS), flash(TARGETS)]
    if options.write:
        tables += [drift(), tool_versions()]
    print(*tables, sep="\n")

    page = PAGE.read_text(encoding="utf-8")
    if options.write:
        for table in tables:
            place = table.place(page)
            page = page[: place.start] + str(table) + page[place.stop :]
        PAGE.write_text(page, encoding="utf-8")
    elif options.check:
        grown = [line for table in tables for line in table.growth(page)]
        if grown:
            advice = "If that is meant, publish it: scripts/footprint.py --write"
            sys.exit("\n".join([*grown, advice]))


if __name__ == "__main__":
    main()
