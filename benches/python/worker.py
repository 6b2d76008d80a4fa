"""Runs and times Python peers for the benchmark harness.

A peer is a function in a module beside this one. It takes the truth and the predictions as arrays,
does any preparation that should not be timed, and returns a function that gives the answer.

Each line of input is a request, and each line of output is its answer and the seconds taken.
"""

import functools
import importlib
import statistics
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import numpy.typing as npt

Array = npt.NDArray[Any]
Score = Callable[[], float]


@functools.lru_cache(maxsize=1)
def prepare(peer: str, file: str, element: str, length: int) -> list[Score]:
    """Make the peer ready for each piece of the data."""
    module, function = peer.split(".")
    make = getattr(importlib.import_module(module), function)
    truth, prediction = np.fromfile(file, element).reshape(2, -1, length)
    return [make(*piece) for piece in zip(truth, prediction, strict=True)]


def main() -> None:
    """Serve requests until the input ends."""
    for request in sys.stdin:
        peer, file, element, length, times = request.split()
        pieces = prepare(peer, file, element, int(length))
        start = time.perf_counter()
        for _ in range(int(times)):
            answers = [score() for score in pieces]
        seconds = time.perf_counter() - start
        print(statistics.fmean(answers), seconds, flush=True)


if __name__ == "__main__":
    main()
