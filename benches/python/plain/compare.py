"""`compare` with polars, numpy and scipy, on one trace whose rows pair in order."""

import itertools
from argparse import Namespace
from typing import Any

import numpy as np
import polars as pl
from scipy import stats

from plain import jackknife, score

STRETCHES = 8


def run(options: Namespace) -> dict[str, Any]:
    """Score each system, and test each pair."""
    truth, *systems = map(pl.read_csv, options.files)
    key = options.measure or "ccc"
    edges = np.ceil(np.linspace(0, len(truth), STRETCHES + 1)).astype(int)

    def tested(frame: pl.DataFrame) -> Any:
        if key == "kendall_tau_b":
            return score.tau(*score.columns(frame))
        return frame.select(score.IN_POLARS[key]).item()

    board = []
    for system in systems:
        frame = truth.hstack(system)
        result = score.result(frame, options)
        value = result["measures"][key]["value"]
        without = [tested(rest) for rest in jackknife.leave_out(frame, edges)]
        board.append((value, np.array(without) - value, result))
    board.sort(key=lambda entrant: -entrant[0])
    pairs = []
    for first, second in itertools.combinations(board, 2):
        variance, degrees = jackknife.spread(first[1] - second[1], edges)
        difference = first[0] - second[0]
        p = 2 * stats.t.sf(abs(difference) / np.sqrt(variance), degrees)
        pairs.append({"difference": {"value": difference}, "p": p})
    return {"results": [{"systems": [entrant[2] for entrant in board], "pairs": pairs}]}
