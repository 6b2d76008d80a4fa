"""`questionnaire` for the PHQ-8 with polars and numpy, without the chance levels."""

from argparse import Namespace
from typing import Any

import numpy as np
import polars as pl


def run(options: Namespace) -> dict[str, Any]:
    """Join the subjects, and score their answers."""
    first, second = map(pl.scan_csv, options.files)
    answers = first.join(second, on="subject").drop("subject").collect().to_numpy()
    truth, prediction = answers[:, :8], answers[:, 8:]
    totals = truth.sum(axis=1), prediction.sum(axis=1)
    bands = [np.minimum(total // 5, 4) for total in totals]
    values = {
        "ahr": (truth == prediction).mean(),
        "acr": 1 - np.abs(truth - prediction).mean() / 3,
        "adodl": 1 - np.abs(totals[0] - totals[1]).mean() / 24,
        "dchr": (bands[0] == bands[1]).mean(),
    }
    measures = {key: {"value": value} for key, value in values.items()}
    return {"results": [{"n": len(answers), "measures": measures}]}
