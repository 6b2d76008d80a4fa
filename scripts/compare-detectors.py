#!/usr/bin/env python3
"""Compares a monitor's delay with river's ADWIN and Page-Hinkley, for docs/monitoring.md.

Every detector is tuned on the same healthy stream, to be as sensitive as it can with no alarm
there. All then run on a second stream, where false alarms are counted and faults are started on
copies. For each fault, a detector is credited with the best of its inputs and settings.
"""

import argparse
import copy
import ctypes
import math
import statistics
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import accumulate
from pathlib import Path
from typing import Protocol, Self

import numpy as np
from river.drift import ADWIN, PageHinkley

ROOT = Path(__file__).resolve().parent.parent
WINDOWS = {0.0: 250, 0.9: 250, 0.99: 2500}
TRIALS = 200

Sample = tuple[float, float]
Input = Callable[[float], float]
# Each gives the faulty prediction, from the healthy one and the last before the fault.
FAULTS: dict[str, Callable[[float, float], float]] = {
    "freeze": lambda _, last: last,
    "flip": lambda prediction, _: -prediction,
    "bias": lambda prediction, _: prediction + 1,
}
INPUTS: dict[str, Input] = {
    "error": lambda error: error,
    "squared error": lambda error: error * error,
}


def healthy(p: float, length: int, seed: int) -> list[Sample]:
    """Truth of unit variance, and an independent error that brings CCC to 0.85. Both are AR(1)."""
    settle = 5000
    noise = np.random.default_rng(seed).standard_normal((2, settle + length))
    fresh = (math.sqrt(1 - p * p) * noise).tolist()
    series = [list(accumulate(row, lambda last, new: p * last + new)) for row in fresh]
    truth, error = np.array(series)[:, settle:]
    prediction = truth + math.sqrt(2 / 0.85 - 2) * error
    return list(zip(truth.clip(-4, 4).tolist(), prediction.tolist(), strict=True))


class Detector(Protocol):
    def alarms(self, truth: float, prediction: float) -> bool: ...

    def clone(self) -> Self: ...


@dataclass
class Peer:
    detector: ADWIN | PageHinkley
    feed: Input
    gain: float = 1

    def alarms(self, truth: float, prediction: float) -> bool:
        self.detector.update(self.gain * self.feed(prediction - truth))
        return self.detector.drift_detected

    def clone(self) -> Self:
        return copy.deepcopy(self)


def page_hinkleys(reference: list[Sample]) -> Iterator[Detector]:
    """For each input and allowance, the threshold is the most that the statistic reached."""
    for feed in INPUTS.values():
        for delta in (0.25, 0.5, 1.0, 2.0):
            # Both faults that change the error's mean or square raise it, so one side is enough.
            make = partial(PageHinkley, delta=delta, alpha=1.0, mode="up")
            probe, most = make(threshold=math.inf), 0.0
            for truth, prediction in reference:
                probe.update(feed(prediction - truth))
                most = max(most, probe._sum_increase - probe._min_increase)
            yield Peer(make(threshold=most), feed)


def adwins(reference: list[Sample]) -> Iterator[Detector]:
    """ADWIN's bound depends on its input's units, so those are tuned along with delta."""
    for feed in INPUTS.values():
        for gain in (0.01, 1.0, 100.0):
            strictness = 0.05
            while (delta := math.exp(-strictness)) > 1e-300:
                peer = Peer(
                    ADWIN(delta=delta, clock=1, min_window_length=1), feed, gain
                )
                probe = peer.clone()
                if not any(probe.alarms(*sample) for sample in reference):
                    yield peer
                    break
                strictness *= 1.15


class Monitor:
    """An `ordeval_monitor`, set up by detectors.c. It holds no pointers, so it copies as bytes."""

    def __init__(self, library: ctypes.CDLL, memory: bytes) -> None:
        self.library = library
        self.memory = (ctypes.c_uint64 * (len(memory) // 8)).from_buffer_copy(memory)

    @classmethod
    def fitted(
        cls, library: ctypes.CDLL, window: int, recent: int, stream: list[Sample]
    ) -> Self:
        monitor = cls(library, bytes(32768))
        library.start(monitor.memory, ctypes.c_size_t(32768), window, recent)
        for sample in stream:
            monitor.alarms(*sample)
        library.finish(monitor.memory)
        return monitor

    def alarms(self, truth: float, prediction: float) -> bool:
        sample = ctypes.c_float(truth), ctypes.c_float(prediction)
        return bool(self.library.alarms(self.memory, *sample))

    def clone(self) -> Self:
        return type(self)(self.library, bytes(self.memory))


@dataclass
class Outcome:
    false_alarms: int
    median_delays: dict[str, float]


def trial(detector: Detector, stream: list[Sample], patience: int) -> Outcome:
    """A fault that goes unseen for `patience` samples counts as never caught."""
    delays: dict[str, list[float]] = {name: [] for name in FAULTS}
    every = (len(stream) - patience) // TRIALS | 1
    false_alarms = 0
    for index, (truth, last) in enumerate(stream, 1):
        false_alarms += detector.alarms(truth, last)
        if index % every == 0 and index + patience <= len(stream):
            for name, fault in FAULTS.items():
                broken, ahead = (
                    detector.clone(),
                    enumerate(stream[index : index + patience], 1),
                )
                seen = (
                    delay for delay, (t, p) in ahead if broken.alarms(t, fault(p, last))
                )
                delays[name].append(next(seen, math.inf))
    return Outcome(
        false_alarms, {name: statistics.median(d) for name, d in delays.items()}
    )


def row(p: float, name: str, outcomes: list[Outcome]) -> str:
    def cell(fault: str) -> str:
        best = min(outcomes, key=lambda outcome: outcome.median_delays[fault])
        delay = best.median_delays[fault]
        return (
            f"{'missed' if math.isinf(delay) else f'{delay:.0f}'} ({best.false_alarms})"
        )

    cells = [cell(fault) if outcomes else "never quiet" for fault in FAULTS]
    return f"| {p:g} | {name} | {' | '.join(cells)} |"


def build(directory: Path) -> ctypes.CDLL:
    subprocess.run([ROOT / "scripts/build-library", directory], check=True)
    library = directory / "detectors.so"
    sources = [ROOT / "scripts/detectors.c", directory / "libordeval.a"]
    flags = [
        "-std=c11",
        "-O2",
        "-shared",
        "-fPIC",
        f"-I{ROOT}/include",
        f"-I{ROOT}/ffi-tests",
    ]
    subprocess.run(["cc", *flags, *sources, "-o", library], check=True)
    return ctypes.CDLL(str(library))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--samples", type=int, default=1_000_000, help="in each healthy stream"
    )
    parser.add_argument(
        "-p", type=float, choices=WINDOWS, action="append", help="default: all"
    )
    arguments = parser.parse_args()
    if arguments.samples < 50_000:
        parser.error("--samples must be at least 50000")
    with tempfile.TemporaryDirectory() as directory:
        library = build(Path(directory))

    print("Median delay in samples (false alarms on the second stream)\n")
    print(
        f"| p | Detector | {' | '.join(map(str.capitalize, FAULTS))} |\n|---|---|--:|--:|--:|"
    )
    for p in arguments.p or WINDOWS:
        reference, stream = (healthy(p, arguments.samples, seed) for seed in (1, 2))
        monitor = partial(Monitor.fitted, library, WINDOWS[p], stream=reference)
        groups: dict[str, Iterator[Detector]] = {
            "ordeval, default rules": map(monitor, [0]),
            "ordeval, with recent error": map(
                monitor, [WINDOWS[p] // n for n in (32, 16, 4)]
            ),
            "Page-Hinkley": page_hinkleys(reference),
            "ADWIN": adwins(reference),
        }
        for name, detectors in groups.items():
            outcomes = [
                trial(detector, stream, 2 * WINDOWS[p]) for detector in detectors
            ]
            print(row(p, name, outcomes), flush=True)


if __name__ == "__main__":
    main()
