"""ordeval's Python package, on arrays and on single samples."""

import ordeval
from worker import Array, Score


def ccc(truth: Array, prediction: Array) -> Score:
    """CCC."""
    return lambda: ordeval.ccc(truth, prediction)


def tau_b(truth: Array, prediction: Array) -> Score:
    """Kendall's tau-b."""
    return lambda: ordeval.kendall_tau_b(truth, prediction)


def rho(truth: Array, prediction: Array) -> Score:
    """Spearman's rho."""
    return lambda: ordeval.spearman(truth, prediction)


def samples(truth: Array, prediction: Array, ranks: bool = True) -> Score:
    """RMSE, MAE and Pearson's r, one sample at a time. By default it keeps every measure."""
    pairs = list(zip(truth.tolist(), prediction.tolist(), strict=True))

    def score() -> float:
        evaluator = ordeval.Evaluator((-1, 1), ranks=ranks)
        update = evaluator.update
        for x, y in pairs:
            update(x, y)
        return float(sum(evaluator.compute("rmse", "mae", "pearson").values()))

    return score


def samples_without_ranks(truth: Array, prediction: Array) -> Score:
    """The same, keeping little more than the peer does."""
    return samples(truth, prediction, ranks=False)
