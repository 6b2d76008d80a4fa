"""Peers of `Moments`."""

import audmetric
from river import metrics, stats
from worker import Array, Score


def river_pearson(truth: Array, prediction: Array) -> Score:
    """Pearson's r, one sample at a time."""
    samples = list(zip(truth.tolist(), prediction.tolist(), strict=True))

    def score() -> float:
        pearson = stats.PearsonCorr()
        update = pearson.update
        for x, y in samples:
            update(x, y)
        return float(pearson.get())

    return score


def river_three(truth: Array, prediction: Array) -> Score:
    """The sum of RMSE, MAE and Pearson's r, one sample at a time."""
    samples = list(zip(truth.tolist(), prediction.tolist(), strict=True))

    def score() -> float:
        three = metrics.RMSE(), metrics.MAE(), stats.PearsonCorr()
        rmse, mae, pearson = (each.update for each in three)
        for x, y in samples:
            rmse(x, y)
            mae(x, y)
            pearson(x, y)
        return float(sum(each.get() for each in three))

    return score


def audmetric_ccc(truth: Array, prediction: Array) -> Score:
    """CCC as audmetric ships it."""
    return lambda: float(audmetric.concordance_cc(truth, prediction))


def numpy_ccc(truth: Array, prediction: Array) -> Score:
    """CCC from dot products of the centred arrays, which is several times as fast as `np.cov`."""

    def score() -> float:
        n = len(truth)
        x_mean, y_mean = truth.sum() / n, prediction.sum() / n
        x, y = truth - x_mean, prediction - y_mean
        return float(2 * x.dot(y) / (x.dot(x) + y.dot(y) + n * (x_mean - y_mean) ** 2))

    return score
