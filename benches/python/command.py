"""Runs the command and the script in plain/ for its subcommand, and checks that they agree.

command.py ORDEVAL SECONDS SUBCOMMAND ARGUMENT...

Each side runs until it has had so many seconds, and may use every core. Prints the best nanoseconds
of each, the peak bytes of each, and the nanoseconds that the script's imports took.

A script's `run` takes the arguments, and returns a part of the command's JSON.
"""

import argparse
import importlib
import json
import resource
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

MOST_RUNS = 15


def parse(arguments: list[str]) -> argparse.Namespace:
    """The options that the scripts understand."""
    parser = argparse.ArgumentParser()
    parser.add_argument("subcommand")
    parser.add_argument("files", nargs="+", type=Path)
    for name in ("intervals", "measure", "scale", "form", "report"):
        parser.add_argument(f"--{name}")
    for name in ("window", "subset"):
        parser.add_argument(f"--{name}", type=int)
    parser.add_argument("--state", type=Path)
    parser.add_argument("--once", action="store_true")
    return parser.parse_args(arguments)


def check(found: Any, expected: Any, tolerance: float, place: str = "") -> None:
    """Fail unless `found` holds everything in `expected`."""
    if isinstance(expected, dict):
        for key, value in expected.items():
            check(found[key], value, tolerance, f"{place}.{key}")
    elif isinstance(expected, list):
        for index, (own, value) in enumerate(zip(found, expected, strict=True)):
            check(own, value, tolerance, f"{place}[{index}]")
    elif not (
        abs(found - expected) <= tolerance
        if isinstance(expected, float)
        else found == expected
    ):
        sys.exit(f"{place}: ordeval gave {found}, and its peer {expected}")


def main() -> None:
    """Time both sides, and compare their answers."""
    program, patience, *arguments = sys.argv[1:]
    options = parse(arguments)

    def measure(work: Callable[[], Any], who: int) -> tuple[float, int, Any]:
        times: list[float] = []
        while len(times) < MOST_RUNS and sum(times) < float(patience):
            if options.state:
                options.state.unlink(missing_ok=True)
            start = time.perf_counter()
            answer = work()
            times.append(time.perf_counter() - start)
            if len(times) == 1:
                peak = resource.getrusage(who).ru_maxrss
        return min(times), peak * (1 if sys.platform == "darwin" else 1024), answer

    # Before the imports, because a child's peak memory starts from its parent's.
    ours, our_peak, output = measure(
        lambda: subprocess.check_output([program, *arguments, "--json"]),
        resource.RUSAGE_CHILDREN,
    )
    start = time.perf_counter()
    script = importlib.import_module(f"plain.{options.subcommand}")
    imports = time.perf_counter() - start
    theirs, their_peak, expected = measure(
        lambda: json.dumps(script.run(options)), resource.RUSAGE_SELF
    )
    last = output.splitlines()[-1] if options.subcommand == "watch" else output
    check(json.loads(last), json.loads(expected), getattr(script, "TOLERANCE", 1e-9))
    print(ours * 1e9, theirs * 1e9, our_peak, their_peak, imports * 1e9)


if __name__ == "__main__":
    main()
