"""Faults that other metric libraries have had, through each way in."""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
import ordeval
import pandas as pd
import pytest
from samples import phq8

Read = Callable[[str, Any, Any, Any], float]


def by_function(key: str, truth: Any, prediction: Any, scale: Any) -> float:
    scales = [scale] if key in ("uar", "kappa_quadratic") else []
    return float(getattr(ordeval, key)(truth, prediction, *scales))


def by_score(key: str, truth: Any, prediction: Any, scale: Any) -> float:
    return ordeval.score(truth, prediction, scale, intervals="off")[key]


def by_compare(key: str, truth: Any, prediction: Any, scale: Any) -> float:
    systems = {"a": prediction, "b": prediction}
    result = ordeval.compare(truth, systems, scale=scale, intervals="off").to_dict()
    reading = result["results"][0]["systems"][0]["measures"][key]
    if reading["value"] is None:
        warnings.warn(reading["reason"], ordeval.UndefinedWarning, stacklevel=1)
        return np.nan
    return float(reading["value"])


def by_evaluator(key: str, truth: Any, prediction: Any, scale: Any) -> float:
    evaluator = ordeval.Evaluator(scale)
    evaluator.update(truth, prediction)
    return float(evaluator.compute(key)[key])


def by_monitor(key: str, truth: Any, prediction: Any, scale: Any) -> float:
    monitor = ordeval.Monitor(scale)
    monitor.update(truth, prediction)
    return monitor.read(key)


every_way = pytest.mark.parametrize(
    "read", [by_function, by_score, by_compare, by_evaluator, by_monitor]
)
KAPPA = [1, 1, 2, 5, 5, 2, 1, 5], [1, 2, 2, 5, 2, 5, 1, 5]
TIES = [0, 0, 1, 1, 2, 2], [0, 1, 0, 2, 2, 2]
STEPS = np.arange(300_000)
MANY = STEPS % 5, np.minimum(4, STEPS % 5 + STEPS // 5 % 3 // 2 * 2)
FOUR = np.array([[1, 2, 3, 4], [1, 3, 2, 5]])


@every_way
@pytest.mark.parametrize(
    ("key", "data", "scale", "expected"),
    [
        ("kappa_quadratic", KAPPA, range(1, 6), 0.6082474226804124),
        ("spearman", TIES, range(3), 0.7100469468046933),
        ("kendall_tau_b", TIES, range(3), 0.6092717958449425),
        ("kendall_tau_b", MANY, range(5), 0.7571709123765716),
        ("spearman", MANY, range(5), 0.8411582311380662),
        ("uar", ([0, 0, 0, 1, 1], [0, 0, 2, 1, 1]), range(3), 5 / 6),
        ("ccc", FOUR + 1e6, (1e6, 1e6 + 5), 11 / 14),
        ("pearson", FOUR + 1e6, (1e6, 1e6 + 5), 0.8315218406202999),
        ("ccc", ([1, 2, 3], [2, 3, 4]), range(1, 5), 4 / 7),
    ],
)
def test_a_known_answer(
    read: Read, key: str, data: Any, scale: Any, expected: float
) -> None:
    assert read(key, data[0], data[1], scale) == pytest.approx(expected, abs=1e-12)


@every_way
def test_tiny_values_meet_no_epsilon(read: Read) -> None:
    x, y = FOUR * 1e-6
    tolerance = 1e-6 if read in (by_evaluator, by_monitor) else 1e-12
    assert read("ccc", x, y, (0, 5e-6)) == pytest.approx(11 / 14, abs=tolerance)
    assert read("pearson", x, y, (0, 5e-6)) == pytest.approx(
        0.8315218406202999, abs=tolerance
    )


def test_classes_that_are_fitted_keep_the_gaps_between_levels() -> None:
    assert ordeval.kappa_quadratic(*KAPPA) == pytest.approx(0.6082474226804124)
    assert ordeval.uar([0, 0, 0, 1, 1], [0, 0, 2, 1, 1]) == pytest.approx(5 / 6)


@every_way
@pytest.mark.parametrize("key", ["pearson", "spearman", "kendall_tau_b"])
def test_a_correlation_is_exactly_one_or_undefined(read: Read, key: str) -> None:
    x = np.random.default_rng(0).integers(-16, 17, 200) / 16
    assert (read(key, x, x, (-1, 1)), read(key, x, -x, (-1, 1))) == (1, -1)
    with pytest.warns(ordeval.UndefinedWarning, match="prediction is constant"):
        assert np.isnan(read(key, x, np.full(200, 0.1), (-1, 1)))


@pytest.mark.parametrize("glitch", [3.9, np.nan])
def test_a_window_forgets_what_left_it(glitch: float) -> None:
    used, fresh = (ordeval.Evaluator((0, 1), window=50, skip_bad=True) for _ in "ab")
    used.update([0.9, 0.2], [glitch, 0.7])
    for evaluator in (used, fresh):
        for _ in range(50):
            evaluator.update(0.0, 0.1)
    assert used.compute("rmse") == fresh.compute("rmse") == {"rmse": pytest.approx(0.1)}
    with pytest.warns(ordeval.UndefinedWarning, match="constant"):
        values = used.compute("pearson", "spearman", "kendall_tau_b")
    assert np.isnan(list(values.values())).all()


def test_any_split_merges_to_one_pass() -> None:
    truth, prediction = np.clip(np.round(phq8(500)), 0, 24)
    whole, merged = ordeval.Evaluator("phq8"), ordeval.Evaluator("phq8")
    whole.update(truth, prediction)
    for rows in np.split(np.arange(500), [0, 1, 1, 2, 170, 499]):
        part = ordeval.Evaluator("phq8")
        part.update(truth[rows], prediction[rows])
        merged.merge(part)
    assert merged.compute() == whole.compute()


@pytest.mark.parametrize("size", [1, 7, 32, 499])
def test_neither_batching_nor_reading_changes_a_bit(size: int) -> None:
    truth, prediction = phq8(500)
    whole, batched = ordeval.Evaluator("phq8"), ordeval.Evaluator("phq8")
    whole.update(truth, prediction)
    for start in range(0, 500, size):
        batched.update(truth[start : start + size], prediction[start : start + size])
        if start > 400:
            assert batched.compute() == batched.compute()
    assert batched.save() == whole.save()


@every_way
@pytest.mark.filterwarnings("ignore::ordeval.SampleWarning")
def test_wild_predictions_make_the_score_worse(read: Read) -> None:
    truth, prediction = phq8(1000)
    wild = np.where(np.arange(1000) % 100, prediction, 1e9)
    assert read("rmse", truth, wild, "phq8") > 2 * read(
        "rmse", truth, prediction, "phq8"
    )


def test_wild_predictions_are_counted() -> None:
    evaluator = ordeval.Evaluator("phq8")
    evaluator.update([1, 2, 3], [1, 1e300, 3])
    assert evaluator.counts["wild_predictions"] == 1
    with pytest.warns(ordeval.SampleWarning, match="four spans"):
        evaluator.compute("rmse")
    result = ordeval.score([1, 2, 3], [1, 1e9, 3], "phq8").to_dict()["results"][0]
    assert result["counts"]["wild_predictions"] == 1


@every_way
def test_rows_are_paired_by_identifier(read: Read) -> None:
    for index in (["ann", "bo", "cy"], pd.Index([300, 301, 302], name="participant")):
        truth = pd.Series([1, 9, 20], index)
        assert read("mae", truth, (truth + 1).iloc[[2, 0, 1]], "phq8") == 1
    # A shuffled test set beside fresh predictions: only position is right, so neither is chosen.
    with pytest.raises(ValueError, match="different indexes"):
        read("mae", pd.Series([1, 9, 20], [2, 0, 1]), pd.Series([1, 9, 20]), "phq8")
