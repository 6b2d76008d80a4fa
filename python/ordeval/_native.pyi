from collections.abc import Sequence
from typing import Any, Self, TypeAlias, final

import numpy as np
from numpy.typing import NDArray

__all__ = [
    "FIT_MARGIN",
    "VERSION",
    "Config",
    "Evaluator",
    "Monitor",
    "Rows",
    "compare",
    "measure",
    "refusals",
    "run_command",
    "score",
    "status_name",
]

# Flat and aligned, of float32 or float64.
_Numbers: TypeAlias = NDArray[np.floating[Any]]
# A value, or the reason that it is undefined.
_Reading: TypeAlias = float | str
_Labels: TypeAlias = tuple[str, NDArray[np.uint32], list[str]]
_Forms: TypeAlias = tuple[str, str, str, str | None]
_Event: TypeAlias = tuple[int, str, str, float, bool]
_Rule: TypeAlias = tuple[str, str, float, float, int, int, int, float, bool]

VERSION: str
FIT_MARGIN: float

@final
class Config:
    def __new__(
        cls,
        bounds: str | tuple[float, float, bool],
        levels: int | None,
        bands: Sequence[float],
        cutoff: float | None,
    ) -> Self: ...
    def options(
        self,
        window: int,
        *,
        ranks: bool = True,
        intervals: str = "off",
        fixed_bins: bool = False,
        window_table: bool = False,
        prediction_levels: int = 0,
        output_range: tuple[float, float] | None = None,
    ) -> Config: ...
    @property
    def window(self) -> int: ...

@final
class Evaluator:
    def __new__(cls, config: Config) -> Self: ...
    @staticmethod
    def load(bytes: bytes, count: int) -> list[Evaluator]: ...
    @property
    def config(self) -> Config: ...
    def push(self, truth: object, prediction: object) -> bool: ...
    def check(self, truth: _Numbers, prediction: _Numbers) -> bool: ...
    def push_many(self, truth: _Numbers, prediction: _Numbers) -> None: ...
    def read(self, keys: Sequence[str]) -> list[tuple[str, _Reading]]: ...
    def coarse_step(self) -> float | None: ...
    def interval(self, key: str, level: float) -> tuple[float, float] | str: ...
    def kendall_bounds(self) -> tuple[float, float] | str: ...
    def counts(self) -> list[tuple[str, int]]: ...
    def merge(self, other: Evaluator) -> None: ...
    def reset(self) -> None: ...
    def save(self, tag: tuple[int, int, int]) -> bytes: ...

@final
class Monitor:
    def __new__(
        cls,
        config: Config,
        *,
        buckets: int = 0,
        bucket_ticks: int = 0,
        pending: int = 0,
        lag: int = 0,
        tolerance: int = 0,
        slices: int = 0,
        slice_ticks: int = 0,
        min_coverage: float = 0.0,
        horizon: int = 0,
        check_every: int = 0,
        stuck_tolerance: float = 0.0,
        recent: int = 0,
    ) -> Self: ...
    def feed(
        self,
        times: NDArray[np.uint64],
        truth: _Numbers | None,
        prediction: _Numbers | None,
    ) -> list[_Event]: ...
    def label_interval(self, start: int, end: int, truth: _Numbers) -> list[_Event]: ...
    def start_fit(self) -> None: ...
    def finish_fit(self, margin: float) -> None: ...
    def relearn(self) -> None: ...
    def reset(self) -> None: ...
    def rules(self) -> list[_Rule]: ...
    def add_rule(self, rule: _Rule) -> None: ...
    def set_rules(self, rules: Sequence[_Rule]) -> None: ...
    def alarms(self) -> list[str]: ...
    def read(self, subject: str) -> _Reading: ...
    def counts(self) -> list[tuple[str, int]]: ...
    def evaluator(self) -> Evaluator: ...
    def save(self) -> bytes: ...
    def load(self, time: int, bytes: bytes) -> None: ...

@final
class Rows:
    def __new__(
        cls,
        name: str,
        truth: _Numbers,
        systems: Sequence[tuple[str, _Numbers, int]],
        *,
        config: Config | None,
        groups: _Labels | None,
        people: _Labels | None,
        by: tuple[str, str] | None,
        missing_truth: int,
        bad_truth: int,
    ) -> Self: ...

def score(
    parts: Sequence[Rows], *, ccc: str, intervals: str, all: bool, report: bool
) -> _Forms: ...
def compare(
    parts: Sequence[Rows],
    names: Sequence[str],
    *,
    measures: Sequence[str],
    baseline: str | None,
    ccc: str,
    intervals: str,
    seed: int,
    report: bool,
) -> tuple[_Forms, str, str]: ...
def measure(
    key: str, truth: _Numbers, prediction: _Numbers, config: Config | None, variant: str
) -> tuple[_Reading, int] | None: ...
def refusals(truth: _Numbers, prediction: _Numbers, config: Config | None) -> bytes: ...
def status_name(code: int) -> str | None: ...
def run_command(arguments: Sequence[str]) -> int: ...
