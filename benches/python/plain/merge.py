"""`merge` for one model, with the measures of the script for `inspect`."""

from argparse import Namespace
from typing import Any

import numpy as np

from plain.inspect import measures, tables


def run(options: Namespace) -> dict[str, Any]:
    """Pool the devices, and take the mean of their own measures."""
    pooled, each = np.zeros(()), []
    for counts in tables(*options.files):
        pooled = pooled + counts
        each.append(measures(counts))
    mean = {
        key: {"value": np.mean([own[key]["value"] for own in each])} for key in each[0]
    }
    return {"results": [{"measures": measures(pooled), "devices": {"mean": mean}}]}
