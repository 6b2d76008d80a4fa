#!/usr/bin/env python3
"""Holds binned rank measures to scipy's on the raw values, for output shaped like real models'.

With ORDEVAL_REFERENCE_DATA set, it checks the annotated traces in that folder too.
"""

import argparse
import csv
import math
import os
import sys
from collections.abc import Callable, Iterator
from ctypes import byref, c_double, c_size_t
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from library import CONTINUOUS, ORDINAL, Config, Floats, Library, memory
from scipy import signal, stats

WINDOW_TABLE, FIXED_BINS = 4, 16
PARTS = 30
MEASURES = ("kendall_tau_b", "spearman")

Limits = tuple[float, float, float]
"""The most error at the median, at the 95th percentile and at worst."""


@dataclass(frozen=True)
class Case:
    name: str
    scale: tuple[int, float, float, int]
    truth: Floats
    prediction: Floats

    def last(self, samples: int) -> "Case":
        return Case(
            self.name, self.scale, self.truth[-samples:], self.prediction[-samples:]
        )

    def exact(self) -> list[float]:
        raw = self.truth.astype(np.float32), self.prediction.astype(np.float32)
        return [
            float(stats.kendalltau(*raw).statistic),
            float(stats.spearmanr(*raw).statistic),
        ]


PHQ8, AFFECT = (ORDINAL, 0, 24, 25), (CONTINUOUS, -1, 1, 64)


def models(random: np.random.Generator) -> Iterator[Case]:
    """Each model sees the same latent state as the truth, through noise and a distortion."""
    for n in (56, 1000, 30_000):
        for correlation in (0.5, 0.8, 0.95, 0.99):
            state, noise = random.standard_normal((2, n))
            seen = correlation * state + math.sqrt(1 - correlation**2) * noise
            age = np.arange(n) / n
            total = np.clip(
                np.floor(stats.expon.ppf(stats.norm.cdf(state), scale=6.5)), 0, 24
            )
            arousal = np.clip(state / 3.5, -1, 1)
            spikes = np.where(random.random(n) < 0.01, random.uniform(-15, 45, n), 0)
            outputs = {
                "bold": (PHQ8, total, 6 + 6 * seen),
                "timid": (PHQ8, total, 6.3 + 0.6 * seen),
                "nearly constant": (PHQ8, total, 6.3 + 0.05 * seen),
                "timid with spikes": (PHQ8, total, 6.3 + 0.4 * seen + spikes),
                "collapsing": (PHQ8, total, 6.3 + np.where(age < 0.1, 6, 0.1) * seen),
                "rectified": (PHQ8, total, np.maximum(4 + 6 * seen, 0)),
                "log-normal": (PHQ8, total, np.minimum(1.5 * np.exp(seen), 119)),
                "above the scale": (PHQ8, total, 33 + 4 * seen),
                "wild": (PHQ8, total, np.where(seen > 0.5, 300, 6) * (1 + seen)),
                "probabilities": (
                    (ORDINAL, 0, 1, 2),
                    1.0 * (state > 0.6),
                    stats.norm.cdf(seen),
                ),
                "arousal": (AFFECT, arousal, seen / 3.5),
                "timid arousal": (AFFECT, arousal, 0.1 + seen / 200),
                "narrow arousal": (AFFECT, state / 60, seen / 60),
                "saturated": (AFFECT, arousal, np.tanh(2.5 * seen)),
                "int8": (AFFECT, arousal, np.round(30 * seen) / 128),
                "peaked": (AFFECT, np.clip(state**3 / 30, -1, 1), seen**3 / 30),
                "drifting": (
                    AFFECT,
                    np.clip(age - 0.5 + state / 9, -1, 1),
                    age - 0.5 + seen / 9,
                ),
            }
            for name, output in outputs.items():
                yield Case(f"{name}, r {correlation}, n {n}", *output)


def recordings(random: np.random.Generator) -> Iterator[Case]:
    """Arousal that changes slowly and stays within a fifth of its scale."""

    def smooth(n: int, memory: float) -> Floats:
        walk = signal.lfilter(
            [1], np.poly([memory, 0.8]), random.standard_normal(n + 1000)
        )[1000:]
        return np.asarray(walk / walk.std())

    for n in (800, 1500, 4000, 20_000):
        for gain in (1.0, 1.0, 0.4, 0.4):
            truth = 0.12 + 0.11 * smooth(n, 0.985)
            yield Case(
                f"gain {gain}, n {n}",
                AFFECT,
                truth,
                gain * truth + smooth(n, 0.96) / 20,
            )


def traces(folder: Path) -> Iterator[Case]:
    for path in sorted(folder.glob("traces/ceap-*.csv")):
        with path.open() as file:
            rows = list(csv.DictReader(file))
        for name in ("", *sorted({row["recording"] for row in rows})):
            own = [row for row in rows if name in ("", row["recording"])]
            columns = (
                np.array([float(row[key]) for row in own])
                for key in ("truth", "prediction")
            )
            yield Case(f"{path.stem} {name}", (CONTINUOUS, 1, 9, 64), *columns)


class Checker:
    def __init__(self, library: Library) -> None:
        self.library = library
        self.failures: list[str] = []
        library.c.ordeval_totals_size.restype = c_size_t

    def read(self, evaluator: object) -> list[float]:
        return [self.library.read(key, evaluator) for key in MEASURES]

    def whole(self, case: Case, window: int = 0, flags: int = 0) -> object:
        config = Config(*case.scale, window=window, flags=flags)
        return self.library.evaluator(config, case.truth, case.prediction)

    def parts(self, case: Case) -> Iterator[object]:
        for part in np.array_split(np.arange(len(case.truth)), PARTS):
            yield self.whole(
                Case(case.name, case.scale, case.truth[part], case.prediction[part])
            )

    def merged(self, case: Case) -> object:
        first, *rest = self.parts(case)
        for part in rest:
            self.library.call("merge", first, part)
        return first

    def totals(self, case: Case) -> list[float]:
        config = Config(*case.scale)
        size = self.library.c.ordeval_totals_size(byref(config))
        totals = memory(size)
        self.library.call(
            "totals_init", totals, c_size_t(size), byref(config), byref(memory(8))
        )
        for part in self.parts(case):
            self.library.call("totals_merge", totals, part)
        codes = (self.library.keys.index(key) for key in MEASURES)
        return [self.library.read("totals_pooled", totals, code) for code in codes]

    def bounded(self, case: Case, evaluator: object, tau: float) -> list[float]:
        low, high = c_double(), c_double()
        self.library.call("kendall_bounds", evaluator, byref(low), byref(high))
        if not low.value - 1e-9 <= tau <= high.value + 1e-9:
            self.failures.append(f"{case.name}: {tau} is outside {low}, {high}")
        return self.read(evaluator)

    def hold(
        self,
        title: str,
        cases: list[Case],
        limits: Limits,
        evaluate: Callable[[Case], object],
        window: int = 0,
        may_refuse: bool = False,
    ) -> None:
        errors = np.empty((len(cases), len(MEASURES)))
        for row, case in zip(errors, cases, strict=True):
            exact, ours = case.last(window).exact(), evaluate(case)
            read = (
                ours if isinstance(ours, list) else self.bounded(case, ours, exact[0])
            )
            row[:] = np.abs(np.subtract(read, exact))
        for key, column in zip(MEASURES, errors.T, strict=True):
            figures, refused = (
                np.nanquantile(column, [0.5, 0.95, 1]),
                int(np.isnan(column).sum()),
            )
            worst = cases[int(np.nanargmax(column))].name
            line = f"{title}, {key}: {np.round(figures, 4)} ({worst}); {refused} of {len(cases)} refused"
            print(line)
            if (figures > limits).any() or (refused and not may_refuse):
                self.failures.append(f"{line}, past {limits}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", type=Path, help="the path of libordeval.so")
    parser.add_argument("--seed", type=int, default=2027)
    options = parser.parse_args()
    check = Checker(Library(options.library.resolve()))
    random = np.random.default_rng(options.seed)
    cases, slow = list(models(random)), list(recordings(random))

    def in_16_levels(case: Case) -> object:
        kind, low, high, _ = case.scale
        return check.whole(
            Case(case.name, (kind, low, high, 16), case.truth, case.prediction)
        )

    print("Error at the median, at the 95th percentile and at worst")
    close, loose = (0.002, 0.01, 0.04), (0.002, 0.01, 0.05)
    check.hold("One stream", cases, close, check.whole)
    check.hold(f"{PARTS} parts merged", cases, loose, check.merged)
    check.hold(f"{PARTS} parts in totals", cases, loose, check.totals)
    check.hold(
        "Table window", cases, loose, lambda it: check.whole(it, 500, WINDOW_TABLE), 500
    )
    check.hold(
        "Fixed bins",
        cases,
        (0.05,) * 3,
        lambda it: check.whole(it, 0, FIXED_BINS),
        may_refuse=True,
    )
    check.hold("Slow recordings", slow, (0.01,) * 3, check.whole)
    check.hold("Slow recordings in 16 levels", slow, (0.015,) * 3, in_16_levels)
    if folder := os.environ.get("ORDEVAL_REFERENCE_DATA"):
        annotated = list(traces(Path(folder)))
        check.hold("CEAP-360VR", annotated, (0.01,) * 3, check.whole)
        check.hold("CEAP-360VR in 16 levels", annotated, (0.015,) * 3, in_16_levels)
    else:
        print(
            "WARNING: there is no reference data, so no real trace is checked",
            file=sys.stderr,
        )
    if check.failures:
        sys.exit("\n".join(check.failures))


if __name__ == "__main__":
    main()
