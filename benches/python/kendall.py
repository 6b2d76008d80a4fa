"""Peers for Kendall's tau."""

from scipy import stats
from worker import Array, Score


def scipy_tau_b(truth: Array, prediction: Array) -> Score:
    """Tau-b, with the cheapest of the p-values that scipy insists on."""
    return lambda: float(
        stats.kendalltau(truth, prediction, method="asymptotic").statistic
    )
