"""Peers of the slice functions."""

from scipy import stats
from worker import Array, Score


def kendall(truth: Array, prediction: Array) -> Score:
    """Kendall's tau-b, with the cheaper of scipy's two p-values."""
    return lambda: float(stats.kendalltau(truth, prediction, method="asymptotic")[0])


def spearman(truth: Array, prediction: Array) -> Score:
    """Spearman's rho."""
    return lambda: float(stats.spearmanr(truth, prediction)[0])
