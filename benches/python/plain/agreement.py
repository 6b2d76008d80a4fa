"""`agreement` on every subset of some PHQ-8 scores, as a loop over scipy."""

import itertools
import math
from argparse import Namespace
from typing import Any

import numpy as np
from scipy import stats
from worker import Array

RANKS = ("spearman", "kendall_tau_b")
REGRESSION = ("rmse", "nrmse", "mae", "pearson", *RANKS)
CLASSIFICATION = ("accuracy", "uar", "kappa", "kappa_linear", *RANKS)
BANDS = 5
DISTANCE = np.abs(np.subtract.outer(np.arange(BANDS), np.arange(BANDS)))


def ranks(truth: Array, prediction: Array) -> list[float]:
    """Spearman's rho and tau-b."""
    tau = stats.kendalltau(truth, prediction, method="asymptotic")
    return [float(stats.spearmanr(truth, prediction).statistic), tau.statistic]


def regression(truth: Array, prediction: Array) -> list[float]:
    """The measures of the first table."""
    errors = prediction - truth
    rmse = math.sqrt(errors @ errors / len(errors))
    pearson = np.corrcoef(truth, prediction)[0, 1]
    return [rmse, rmse / 24, np.abs(errors).mean(), pearson, *ranks(truth, prediction)]


def classification(truth: Array, prediction: Array) -> list[float]:
    """The measures of the second table, in numpy, which is quicker here than scikit-learn."""
    counts = np.bincount(truth * BANDS + prediction, minlength=BANDS**2)
    seen = counts.reshape(BANDS, BANDS) / len(truth)
    truths = seen.sum(axis=1)
    expected = np.outer(truths, seen.sum(axis=0))
    uar = (seen.diagonal()[truths > 0] / truths[truths > 0]).mean()
    kappas = [
        1 - (cost * seen).sum() / (cost * expected).sum()
        for cost in (DISTANCE > 0, DISTANCE)
    ]
    return [seen.trace(), uar, *kappas, *ranks(truth, prediction)]


def table(keys: tuple[str, ...], scores: list[list[float]]) -> dict[str, Any]:
    """How each measure correlates with each other over the subsets."""
    rows = zip(keys, np.asarray(np.corrcoef(scores, rowvar=False)), strict=True)
    return {
        key: {"with": {other: {"value": r} for other, r in zip(keys, row, strict=True)}}
        for key, row in rows
    }


def run(options: Namespace) -> dict[str, Any]:
    """Score each subset, and correlate the measures."""
    values = np.loadtxt(options.files[0], delimiter=",", skiprows=1, unpack=True)
    bands = np.digitize(values, [4.5, 9.5, 14.5, 19.5])
    members = range(values.shape[1])
    subsets = np.array(list(itertools.combinations(members, options.subset)))
    first = table(REGRESSION, [regression(*values[:, s]) for s in subsets])
    second = table(CLASSIFICATION, [classification(*bands[:, s]) for s in subsets])
    return {"results": [{"regression": first, "classification": second}]}
