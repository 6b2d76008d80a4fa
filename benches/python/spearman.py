"""The peer for Spearman's rho."""

from scipy import stats
from worker import Array, Score


def scipy_rho(truth: Array, prediction: Array) -> Score:
    """Rho, with the p-value that scipy insists on."""
    return lambda: float(stats.spearmanr(truth, prediction).statistic)
