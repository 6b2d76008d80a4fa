"""The intervals that docs/intervals.md describes, by scoring the other rows for each block."""

import itertools
from collections.abc import Iterator

import numpy as np
import polars as pl
from scipy import stats
from worker import Array

STRETCHES = 15
ROW_BUDGET = 4_000_000


def edges(rows: int, group_lengths: Array | None) -> Array:
    """Where the blocks start and end: stretches, or runs of groups."""
    if group_lengths is None:
        units, most = rows, STRETCHES
    else:
        units, most = len(group_lengths), max(ROW_BUDGET // rows, STRETCHES)
    runs = np.arange(min(most, units) + 1)
    starts: Array = runs * (units // runs[-1]) + np.minimum(runs, units % runs[-1])
    if group_lengths is None:
        return starts
    return np.append(0, group_lengths.cumsum(dtype=int))[starts]


def leave_out(frame: pl.DataFrame, edges: Array) -> Iterator[pl.DataFrame]:
    """The rows without each block."""
    for start, end in itertools.pairwise(edges.tolist()):
        yield pl.concat([frame[:start], frame[end:]])


def spread(moves: Array, edges: Array) -> tuple[float, int]:
    """The variance and the degrees of freedom, from how far each block moves a value."""
    shares = np.diff(edges) / edges[-1]
    deviations = moves * (1 - 1 / shares)
    variance = shares**2 / (1 - shares) @ (deviations - shares @ deviations) ** 2
    return variance, int(1 / (shares @ shares) - 0.5)


def effective_samples(series: Array, edges: Array) -> float:
    """How many independent samples would give as steady a mean."""
    shares = np.diff(edges) / edges[-1]
    means = np.add.reduceat(series, edges[:-1]) / np.diff(edges)
    of_mean = shares**2 / (1 - shares) @ (means - series.mean()) ** 2
    return float(min(series.var() / of_mean, len(series)))


def interval(
    key: str,
    value: float,
    without: Array,
    edges: Array,
    stream: tuple[Array, Array] | None,
) -> dict[str, float | None]:
    """The 95% interval. A `stream` of truth and predictions may be too slow to have one."""
    is_error = key in ("rmse", "mae")
    forward, back = (np.log, np.exp) if is_error else (np.arctanh, np.tanh)
    is_rank = key in ("spearman", "kendall_tau_b")
    moves = forward(without) - forward(value)
    if is_rank:
        moves = (without - value) / (1 - value * value)
    variance, degrees = spread(moves, edges)
    if stream is not None:
        error = stream[1] - stream[0]
        feeds = (error, np.abs(error)) if is_error else (error, *stream)
        strain = 48 / min(effective_samples(series, edges) for series in feeds)
        if strain > 1:
            return {"low": None, "high": None}
        variance /= 1 - 0.6 * strain**4
    margin = stats.t.ppf(0.975, degrees) * np.sqrt(variance)
    return {"low": back(forward(value) - margin), "high": back(forward(value) + margin)}
