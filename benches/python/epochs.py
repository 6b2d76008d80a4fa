"""An epoch's batches of tensors, and then RMSE, MAE, CCC, Pearson's r and perhaps tau."""

from functools import partial
from typing import Any

import ordeval
import torch
import torchmetrics
from worker import Array, Score

torch.set_num_threads(1)


def _batches(truth: Array, prediction: Array, size: int) -> list[tuple[Any, ...]]:
    sides = (torch.from_numpy(side).split(size) for side in (truth, prediction))
    return list(zip(*sides, strict=True))


def _ordeval(truth: Array, prediction: Array, size: int, tau: bool) -> Score:
    batches = _batches(truth, prediction, size)
    keys = ["rmse", "mae", "ccc", "pearson"] + ["kendall_tau_b"] * tau
    evaluator = ordeval.Evaluator((-1, 1), ranks=tau)

    def score() -> float:
        evaluator.reset()
        for x, y in batches:
            evaluator.update(x, y)
        return float(sum(evaluator.compute(*keys).values()))

    return score


def _torchmetrics(truth: Array, prediction: Array, size: int, tau: bool) -> Score:
    batches = _batches(truth, prediction, size)
    metrics = [
        torchmetrics.MeanSquaredError(squared=False),
        torchmetrics.MeanAbsoluteError(),
        torchmetrics.ConcordanceCorrCoef(),
        torchmetrics.PearsonCorrCoef(),
    ] + [torchmetrics.KendallRankCorrCoef()] * tau
    # A collection lets CCC and Pearson's r share their updates.
    collection = torchmetrics.MetricCollection(metrics)

    def score() -> float:
        collection.reset()
        for x, y in batches:
            collection.update(y, x)
        return float(sum(collection.compute().values()))

    return score


ordeval_32 = partial(_ordeval, size=32, tau=True)
ordeval_4096 = partial(_ordeval, size=4096, tau=True)
ordeval_sums_32 = partial(_ordeval, size=32, tau=False)
ordeval_sums_4096 = partial(_ordeval, size=4096, tau=False)
torchmetrics_32 = partial(_torchmetrics, size=32, tau=True)
torchmetrics_4096 = partial(_torchmetrics, size=4096, tau=True)
torchmetrics_sums_32 = partial(_torchmetrics, size=32, tau=False)
torchmetrics_sums_4096 = partial(_torchmetrics, size=4096, tau=False)
