"""Seeded data in the shape of real models' output."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
ROOT = Path(__file__).resolve().parents[2]


def phq8(count: int, seed: int = 0) -> tuple[Array, Array]:
    """Totals with many zeros, and a timid regressor. Both are exact in float32."""
    random = np.random.default_rng(seed)
    totals = np.clip(np.round(random.gamma(1.5, 5, count)), 0, 24)
    truth = np.where(random.random(count) < 0.3, 0, totals)
    prediction = 3 + 0.5 * truth + random.normal(0, 2.5, count)
    return truth, prediction.astype(np.float32).astype(float)


def affect(count: int, seed: int = 0) -> tuple[Array, Array]:
    """A smooth trace near the middle of -1..1, and a model that follows it."""
    random = np.random.default_rng(seed)
    window = np.hanning(40) / np.linalg.norm(np.hanning(40))
    mood, error = (
        np.convolve(random.normal(size=count + 39), window, "valid") for _ in "ab"
    )
    truth = np.clip(0.1 + 0.2 * mood, -1, 1)
    return truth, 0.02 + 0.7 * truth + 0.08 * error


def lin_ccc(truth: Array, prediction: Array) -> float:
    """CCC, from its definition."""
    (x, both), (_, y) = np.cov(truth, prediction, bias=True)
    return float(2 * both / (x + y + (truth.mean() - prediction.mean()) ** 2))
