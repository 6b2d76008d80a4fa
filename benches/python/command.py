"""Scores CSV files in a fresh process, and prints seconds, peak bytes and then the measures.

command.py ORDEVAL FILE...   runs the ordeval command
command.py polars FILE...    does the same work with polars, numpy and scipy

The peer's time leaves out Python's start and its imports. Both may use every core.
"""

import json
import resource
import subprocess
import sys
import time

MEASURES = ("ccc", "pearson", "spearman", "kendall_tau_b", "rmse", "mae")


def ours(program: str, files: list[str]) -> tuple[float, list[float]]:
    start = time.perf_counter()
    output = subprocess.check_output(
        [program, "score", *files, "--intervals", "off", "--json"]
    )
    seconds = time.perf_counter() - start
    result = json.loads(output)["results"][0]
    tables = [
        result["measures"],
        *([result["groups"]["mean"]] if "groups" in result else []),
    ]
    return seconds, [
        table[measure]["value"] for table in tables for measure in MEASURES
    ]


def peer(files: list[str]) -> tuple[float, list[float]]:
    # Imported here, because a child's peak memory starts from its parent's.
    import numpy as np
    import polars as pl
    from scipy import stats

    def score(frame: pl.DataFrame) -> list[float]:
        # polars ranks faster than scipy does.
        rho = frame.select(pl.corr("truth", "prediction", method="spearman")).item()
        x, y = frame["truth"].to_numpy(), frame["prediction"].to_numpy()
        tau = stats.kendalltau(x, y).statistic
        (xx, xy), (_, yy) = np.cov(x, y, bias=True)
        error = y - x
        ccc = 2 * xy / (xx + yy + error.mean() ** 2)
        rmse = np.sqrt(error @ error / len(error))
        return [ccc, xy / np.sqrt(xx * yy), rho, tau, rmse, np.abs(error).mean()]

    start = time.perf_counter()
    if len(files) == 1:
        values = score(pl.read_csv(files[0]))
    else:
        truth, predictions = (pl.scan_csv(file) for file in files)
        frame = truth.join(predictions, on=["recording", "time"]).drop("time").collect()
        groups = [score(group) for _, group in frame.group_by("recording")]
        values = score(frame) + np.mean(groups, axis=0).tolist()
    return time.perf_counter() - start, values


if __name__ == "__main__":
    program, *paths = sys.argv[1:]
    is_peer = program == "polars"
    elapsed, answers = peer(paths) if is_peer else ours(program, paths)
    peak = resource.getrusage(
        resource.RUSAGE_SELF if is_peer else resource.RUSAGE_CHILDREN
    )
    print(elapsed, peak.ru_maxrss * (1 if sys.platform == "darwin" else 1024), *answers)
