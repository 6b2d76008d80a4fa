"""Builds and runs programs for the microcontrollers in ffi-tests/targets/table.txt."""

import os
import subprocess
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SOURCES = ROOT / "ffi-tests/footprint"
# The tests build their libraries here too, so that each is built once.
BUILD = ROOT / os.environ.get("CARGO_TARGET_DIR", "target") / "ffi-tests"
CFLAGS = [
    *["-std=gnu11", "-O2", "-Wall", "-Wextra", "-Wpedantic", "-Werror"],
    *["-Iinclude", "-Iffi-tests", "-Wl,--gc-sections,-z,noexecstack"],
]


def run(*command: str | Path, directory: Path = ROOT) -> str:
    """Gives a command's output, or shows it and stops if the command fails."""
    try:
        done = subprocess.run(
            command,
            cwd=directory,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=900,
            check=False,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        sys.exit(f"cannot run {command[0]}: {error}")
    if done.returncode != 0:
        sys.exit(f"{done.stdout}{done.stderr}{command[0]} failed: {command[-1]}")
    return done.stdout


def records(output: str) -> list[list[str]]:
    """The fields of each line that one of the programs printed."""
    return [line.split("|") for line in output.splitlines()]


@cache
def library(rust: str | None, minimal: bool = False) -> Path:
    """The archive for a Rust target or the host. A minimal one lacks windows and intervals."""
    directory = BUILD / f"library-{rust or 'host'}-{'Minimal' if minimal else 'All'}"
    options = ["--target", rust] if rust else []
    if minimal:
        options += ["--without", "windows", "--without", "intervals"]
    run(ROOT / "scripts/build-library", *options, directory)
    return directory / "libordeval.a"


@dataclass(frozen=True)
class Target:
    """A row of the table."""

    name: str
    rust: str
    compiler: str
    runtime: str
    emulator: str

    @property
    def directory(self) -> Path:
        directory = BUILD / f"footprint-{self.rust}"
        directory.mkdir(parents=True, exist_ok=True)
        return directory

    def tool(self, name: str) -> str:
        return self.compiler.split()[0].removesuffix("gcc") + name

    def compile(self, output: str, *arguments: str | Path) -> Path:
        run(*self.compiler.split(), *CFLAGS, *arguments, "-o", self.directory / output)
        return self.directory / output

    def execute(self, source: Path, *extra: str | Path, qemu: str = "") -> str:
        """Builds a program, with `extra` flags and sources, and gives its output."""
        runtime = f"@ffi-tests/targets/{self.runtime}"
        archive = library(self.rust)
        program = self.compile(source.stem, *extra, runtime, source, archive, "-lm")
        console = (
            "-chardev stdio,id=console -semihosting-config enable=on,chardev=console"
        )
        emulator = f"{self.emulator} -display none {console} {qemu} -kernel"
        return run(*emulator.split(), program, directory=self.directory)


def microcontrollers() -> list[Target]:
    """Those that the footprint tables cover."""
    lines = (ROOT / "ffi-tests/targets/table.txt").read_text("utf-8").splitlines()
    rows = [line.split(" | ") for line in lines if line[0] != "#"]
    return [Target(*row[:-1]) for row in rows if row[-1] == "yes"]
