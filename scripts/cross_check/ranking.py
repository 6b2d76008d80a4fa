"""Binned tau-b and Spearman against scipy's of the raw values, on output shaped like models'."""

import itertools
from collections.abc import Iterator

import numpy as np
from library import CONTINUOUS, ORDINAL, Config, Floats, Library
from scipy import stats

# The most error at each percentile of the cases.
LIMITS = {50: 0.002, 95: 0.01, 100: 0.04}
PHQ8, AFFECT = Config(ORDINAL, 0, 24, 25), Config(CONTINUOUS, -1, 1, 64)


def cases(n: int, correlation: float) -> Iterator[tuple[Config, Floats, Floats]]:
    random = np.random.default_rng([n, round(100 * correlation)])
    state, noise = random.standard_normal((2, n))
    guess = correlation * state + np.sqrt(1 - correlation**2) * noise
    progress = np.arange(n) / n
    total = np.clip(np.floor(8.5 * np.exp(0.55 * state) - 3), 0, 24)
    for prediction in (
        *(6.5 + deviation * guess for deviation in (5, 1, 0.1)),
        6.5 + np.where(progress < 0.1, 5, 0.1) * guess,
        np.where(random.random(n) < 0.01, 40 * random.random(n), 6.5 + guess / 2),
        (4 + 5 * guess).clip(0),
        np.exp(guess),
        32 + 4 * guess,
    ):
        yield PHQ8, total, prediction
    yield Config(ORDINAL, 0, 1, 2), (state > 0.5).astype(float), stats.norm.cdf(guess)
    for truth, prediction in (
        *((state / 4, deviation * guess) for deviation in (0.25, 0.005)),
        (state / 50, guess / 50),
        (state / 4, np.tanh(3 * guess)),
        (progress - 0.5 + state / 10, progress - 0.5 + guess / 10),
    ):
        yield AFFECT, truth.clip(-1, 1), prediction


def failures(library: Library) -> Iterator[str]:
    """Describes each limit that is passed. A refusal passes them all."""
    errors: dict[str, list[float]] = {"kendall_tau_b": [], "spearman": []}
    for n, correlation in itertools.product((56, 1_000, 50_000), (0.5, 0.8, 0.98)):
        for config, *columns in cases(n, correlation):
            evaluator = library.evaluator(config, *columns)
            x, y = (column.astype(np.float32).astype(float) for column in columns)
            exact = stats.kendalltau(x, y).statistic, stats.spearmanr(x, y).statistic
            for key, theirs in zip(errors, exact, strict=True):
                errors[key].append(abs(library.read(key, evaluator) - theirs))
    for key, (percentile, limit) in itertools.product(errors, LIMITS.items()):
        error = np.percentile(errors[key], percentile)
        print(f"binned {key}: error {error:.4f} at percentile {percentile}")
        if not error <= limit:
            yield f"binned {key} is off by {error} at percentile {percentile}, not {limit}"
