"""`score` with polars, numpy and scipy. It draws no plots, even for --report."""

from argparse import Namespace
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from scipy import stats
from worker import Array

from plain import jackknife

TRUTH, PREDICTION = pl.col("truth"), pl.col("prediction")
ERROR = PREDICTION - TRUTH
VARIANCES = TRUTH.var(ddof=0) + PREDICTION.var(ddof=0)
MOMENTS = {
    "ccc": 2 * pl.cov(TRUTH, PREDICTION, ddof=0) / (VARIANCES + ERROR.mean() ** 2),
    "pearson": pl.corr(TRUTH, PREDICTION),
    "rmse": (ERROR * ERROR).mean().sqrt(),
    "mae": ERROR.abs().mean(),
}
# polars ranks faster than scipy does.
IN_POLARS = MOMENTS | {"spearman": pl.corr(TRUTH, PREDICTION, method="spearman")}


def columns(frame: pl.DataFrame) -> tuple[Array, Array]:
    """The truth and the predictions."""
    return frame["truth"].to_numpy(), frame["prediction"].to_numpy()


def tau(truth: Array, prediction: Array) -> float:
    """Kendall's tau-b, with the cheaper of the p-values that come with it."""
    return float(stats.kendalltau(truth, prediction, method="asymptotic").statistic)


def measures(frame: pl.DataFrame) -> dict[str, float]:
    """Those that need no scale."""
    values = frame.select(**IN_POLARS).row(0, named=True)
    return values | {"kendall_tau_b": tau(*columns(frame))}


def classes(truth: Array, prediction: Array) -> dict[str, float]:
    """Those of whole levels from zero."""
    counts, hits = np.bincount(truth), truth == prediction
    recall, error = (
        (np.bincount(truth, weights)[counts > 0] / counts[counts > 0]).mean()
        for weights in (hits, np.abs(prediction - truth))
    )
    return {"accuracy": hits.mean(), "uar": recall, "macro_mae": error}


def scan(path: Path) -> pl.LazyFrame:
    """A file, or a folder with a file for each recording."""
    if not path.is_dir():
        return pl.scan_csv(path)
    frame = pl.scan_csv(path / "*.csv", include_file_paths="recording")
    return frame.with_columns(pl.col("recording").str.strip_prefix(str(path)))


def read(files: list[Path], in_order: bool) -> pl.DataFrame:
    """One file's columns, or two joined by the columns that they share."""
    frame, *others = map(scan, files)
    for other in others:
        names = other.collect_schema().names()
        keys = [name for name in names if name != "prediction"]
        frame = frame.join(other, on=keys, maintain_order="left" if in_order else None)
    return frame.select(pl.col("^(recording|truth|prediction)$")).collect()


def result(frame: pl.DataFrame, options: Namespace) -> dict[str, Any]:
    """One system's measures, with their intervals and their means over the recordings."""
    pooled = measures(frame)
    table: dict[str, Any] = {key: {"value": value} for key, value in pooled.items()}
    found: dict[str, Any] = {"n": len(frame), "measures": table}
    if options.scale:
        values = classes(*columns(frame))
        table |= {key: {"value": value} for key, value in values.items()}
    lengths = None
    if "recording" in frame:
        groups = frame.group_by("recording", maintain_order=True).agg(
            TRUTH, PREDICTION, rows=pl.len(), **IN_POLARS
        )
        lengths = groups["rows"].to_numpy()
        each = list(zip(*columns(groups), strict=True))
        means = groups.select(*IN_POLARS).mean().row(0, named=True)
        means["kendall_tau_b"] = np.mean([tau(*group) for group in each])
        if options.scale:
            rows = pl.DataFrame([classes(*group) for group in each])
            means |= rows.mean().row(0, named=True)
        found["groups"] = {"mean": {key: {"value": v} for key, v in means.items()}}
    if options.intervals != "off":
        edges = jackknife.edges(len(frame), lengths)
        without = [measures(rest) for rest in jackknife.leave_out(frame, edges)]
        series = None if lengths is not None else columns(frame)
        for key, value in pooled.items():
            others = np.array([values[key] for values in without])
            table[key] |= jackknife.interval(key, value, others, edges, series)
    return found


def run(options: Namespace) -> dict[str, Any]:
    """Score the files."""
    frame = read(options.files, options.intervals != "off")
    return {"results": [result(frame, options)]}
