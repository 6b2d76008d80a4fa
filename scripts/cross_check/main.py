#!/usr/bin/env python3
"""Compares the C library with scipy, scikit-learn, statsmodels and imbalanced-learn."""

import argparse
import itertools
import math
import sys
import warnings
from collections import Counter
from collections.abc import Iterator
from ctypes import byref, c_double, c_float, c_size_t
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import peers
from library import CONTINUOUS, ORDINAL, Config, Floats, Library, PrecisionAt, memory

EXACT = 1e-9
# How far a binned rank measure may be from the raw values'.
BINNED = 0.04
LOWEST = 1


@dataclass(frozen=True)
class Scale:
    kind: int
    low: float
    high: float
    levels: int
    cuts: tuple[int, ...]

    def config(self, window: int) -> Config:
        config = Config(self.kind, self.low, self.high, self.levels, window=window)
        config.cuts[: len(self.cuts)] = self.cuts
        config.cutoff_level = self.cuts[-1]
        return config

    def level(self, values: Floats) -> peers.Labels:
        half = 0.5 if self.kind == ORDINAL else 0
        edges = np.linspace(self.low - half, self.high + half, self.levels + 1)
        return np.digitize(values, edges[1:-1])


SCALES = [
    Scale(ORDINAL, 0, 24, 25, (5, 10, 15, 20)),
    Scale(ORDINAL, 1, 5, 5, (2,)),
    Scale(ORDINAL, -4, 4, 9, (3, 6)),
    Scale(CONTINUOUS, -1, 1, 16, (4, 8, 12)),
]


def data(scale: Scale, n: int) -> Iterator[tuple[str, Floats, Floats]]:
    """Values that floats hold exactly, so that both sides see the same."""
    random = np.random.default_rng([n, scale.levels])
    span = scale.high - scale.low

    def coarse(values: Floats) -> Floats:
        parts = 1 if scale.kind == ORDINAL else 4
        return np.clip(np.round(values * parts) / parts, scale.low, scale.high)

    def single(values: Floats) -> Floats:
        return values.astype(np.float32).astype(np.float64)

    drawn = single(random.uniform(scale.low, scale.high, n))
    truth = coarse(drawn) if scale.kind == ORDINAL else drawn
    noisy = single(truth + random.normal(0, span / 5, n))
    ends = np.where(drawn > drawn.mean(), scale.high, scale.low).astype(np.float64)
    constant = np.full(n, scale.low + 1.0)
    yield "real predictions", truth, noisy
    yield "ties", coarse(truth), coarse(noisy)
    yield "shuffled", coarse(truth), random.permutation(coarse(truth))
    yield "empty classes", ends, coarse(noisy)
    yield "constant truth", constant, coarse(noisy)
    yield "constant prediction", truth, constant
    yield "both constant", constant, constant


class Checker:
    def __init__(self, library: Library) -> None:
        self.library = library
        self.case = ""
        self.defined: Counter[str] = Counter()
        self.failures: list[str] = []

    def compare(self, name: str, ours: float, theirs: float, within: float) -> None:
        if abs(ours - theirs) <= within:
            self.defined[name] += 1
        elif not (math.isnan(ours) and math.isnan(theirs)):
            self.failures.append(f"{self.case}: {name} is {ours}, not {theirs}")

    def read(
        self, name: str, theirs: float, *arguments: object, within: float = EXACT
    ) -> None:
        self.compare(name, self.library.read(name, *arguments), theirs, within)

    def arrays(self, truth: Floats, prediction: Floats) -> None:
        """The slice functions and moments, in both widths."""
        n, scratch = c_size_t(len(truth)), self.library.scratch(len(truth))
        ranks = peers.rank_measures(truth, prediction)
        for suffix, width in [("", np.float32), ("_f64", np.float64)]:
            columns = truth.astype(width), prediction.astype(width), n
            for key in ("kendall_tau_a", "kendall_tau_b", "spearman"):
                self.read(f"slice_{key}{suffix}", ranks[key], *columns, *scratch)
            for end, flags in [("top", 0), ("bottom", LOWEST)]:
                at = byref(PrecisionAt(share=0.1, flags=flags))
                theirs = ranks[f"precision_{end}_tenth"]
                self.read(
                    f"slice_precision_at_k{suffix}", theirs, *columns, at, *scratch
                )
            cutoff = float(truth[0])
            at_least = (c_double if suffix else c_float)(cutoff)
            theirs = peers.auc(truth >= cutoff, prediction)
            self.read(f"slice_auc{suffix}", theirs, *columns, at_least, *scratch)
            moments = memory(4096)
            self.library.call(f"moments_push_many{suffix}", moments, *columns)
            for key, theirs in peers.moment_measures(truth, prediction).items():
                self.read(f"moments_{key}", theirs, moments)

    def evaluator(
        self, scale: Scale, window: int, truth: Floats, prediction: Floats
    ) -> None:
        evaluator = self.library.evaluator(scale.config(window), truth, prediction)
        truth, prediction = truth[-window:], prediction[-window:]
        levels = scale.level(truth), scale.level(prediction)
        integers = bool(np.all(truth % 1 == 0) and np.all(prediction % 1 == 0))
        step = EXACT if integers else self.library.read("step", evaluator)

        errors = peers.moment_measures(truth, prediction)
        errors |= peers.macro_errors(levels[0], truth, prediction)
        errors["nrmse"] = errors["rmse"] / (scale.high - scale.low)
        # A step in each value moves a squared error, or a ratio to a deviation, by more.
        deviation = min(float(np.std(truth)), float(np.std(prediction))) or 1
        leverage = {
            "mse": 2 * errors["rmse"],
            "pearson": 1 / deviation,
            "ccc": 1 / deviation,
        }
        for key, theirs in errors.items():
            within = EXACT if integers else step * max(1, leverage.get(key, 1))
            self.read(key, theirs, evaluator, within=within)

        self.ranks(evaluator, bool(window), scale, truth, prediction)
        self.classes((evaluator,), "", levels[0], levels[1], scale.levels)
        bands = [np.digitize(level, scale.cuts) for level in levels]
        self.classes(
            (evaluator, None), "band_", bands[0], bands[1], len(scale.cuts) + 1
        )
        cases, flagged = (level >= scale.cuts[-1] for level in levels)
        for key, theirs in peers.screening_measures(cases, flagged).items():
            self.read(key, theirs, evaluator)
        within = EXACT if window or integers else BINNED
        self.read("auc", peers.auc(cases, prediction), evaluator, within=within)
        if scale.kind == ORDINAL:
            constants = np.arange(scale.low, scale.high + 1)[:, np.newaxis]
            best = {
                "rmse": np.std(truth, dtype=np.float64),
                "mae": np.mean(np.abs(constants - truth), axis=1).min(),
                "accuracy": np.mean(constants == truth, axis=1).max(),
            }
            for key, theirs in best.items():
                ours = self.library.chance(evaluator, key).score
                self.compare(f"chance {key}", ours, theirs, EXACT)

    def ranks(
        self,
        evaluator: object,
        raw: bool,
        scale: Scale,
        truth: Floats,
        prediction: Floats,
    ) -> None:
        levels = [scale.level(at).astype(np.float64) for at in (truth, prediction)]
        if raw or (
            scale.kind == ORDINAL and np.all(levels[1] + scale.low == prediction)
        ):
            for key, theirs in peers.rank_measures(truth, prediction).items():
                self.read(key, theirs, evaluator)
            return
        exact = peers.rank_measures(truth, prediction)
        for key, theirs in exact.items():
            self.read(key, theirs, evaluator, within=BINNED)
        tau, bounds = exact["kendall_tau_b"], np.zeros(2)
        if self.library.call("kendall_bounds", evaluator, bounds[:1], bounds[1:]):
            self.compare("kendall_bounds", float(np.clip(tau, *bounds)), tau, EXACT)

    def classes(
        self,
        receiver: tuple[object, ...],
        prefix: str,
        truth: peers.Labels,
        predicted: peers.Labels,
        count: int,
    ) -> None:
        for key, theirs in peers.class_measures(truth, predicted, count).items():
            self.read(prefix + key, theirs, *receiver)
        for key, values in peers.per_class(truth, predicted, count).items():
            for index, theirs in enumerate(values):
                self.read((prefix or "level_") + key, theirs, *receiver, index)
        table, size = peers.confusion(truth, predicted, count), c_size_t(count * count)
        ours = np.empty_like(table)
        self.library.call(f"{prefix}confusion", *receiver, ours, size)
        self.compare(f"{prefix}confusion", float(np.abs(ours - table).sum()), 0, 0)
        weights = np.random.default_rng(count).uniform(0, 3, table.shape)
        np.fill_diagonal(weights, 0)
        theirs = peers.kappa(table, weights)
        self.read(f"{prefix}kappa_weighted", theirs, *receiver, weights, size)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", type=Path, help="the path of libordeval.so")
    checker = Checker(Library(parser.parse_args().library.resolve()))
    # The peers warn of each undefined measure, which is what half of the cases are for.
    warnings.simplefilter("ignore")
    for scale, n in itertools.product(SCALES, (7, 40, 300)):
        for name, truth, prediction in data(scale, n):
            checker.case = f"{scale}, {n} samples, {name}"
            checker.arrays(truth, prediction)
            for window in (0, n * 2 // 3):
                checker.case = f"{scale}, {n} samples, {name}, window {window}"
                checker.evaluator(scale, window, truth, prediction)
    unchecked = [key for key in checker.library.keys if not checker.defined[key]]
    failures = checker.failures + [f"{key} was never compared" for key in unchecked]
    if failures:
        sys.exit("\n".join(failures))
    print(f"{checker.defined.total()} values of {len(checker.defined)} kinds agree")


if __name__ == "__main__":
    main()
