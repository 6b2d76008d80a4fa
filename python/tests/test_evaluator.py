"""Evaluators: outputs, masks, windows, merging and saving."""

import copy
import pickle
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import ordeval
import pytest
from samples import ROOT, affect, lin_ccc, phq8
from scipy import stats
from sklearn import metrics


def _filled(count: int = 400, **options: Any) -> ordeval.Evaluator:
    evaluator = ordeval.Evaluator("phq8", **options)
    truth, prediction = phq8(count)
    if evaluator.outputs:
        truth, prediction = truth.reshape(-1, 2), prediction.reshape(-1, 2)
    evaluator.update(truth, prediction)
    return evaluator


def test_it_agrees_with_scipy_and_scikit_learn() -> None:
    for scale, (truth, prediction) in (("phq8", phq8(5000)), ((-1, 1), affect(5000))):
        evaluator = ordeval.Evaluator(scale)
        evaluator.update(truth, prediction)
        values, tau = evaluator.compute(), stats.kendalltau(truth, prediction).statistic
        assert values["ccc"] == pytest.approx(lin_ccc(truth, prediction), abs=1e-6)
        assert values["mae"] == pytest.approx(
            metrics.mean_absolute_error(truth, prediction), abs=1e-6
        )
        assert values["kendall_tau_b"] == pytest.approx(tau, abs=0.01)
        low, high = evaluator.kendall_bounds()
        assert low <= tau <= high
        assert ("band_uar" in values) == (scale == "phq8")


def test_a_tuple_is_continuous_and_a_range_is_ordinal() -> None:
    ordeval.Evaluator((0, 24)).update(2.5, 3)
    ordeval.Evaluator(range(25)).update(24, 3)
    for truth in (2.5, 25):
        with pytest.raises(ValueError, match=r"off the scale range\(0, 25\)"):
            ordeval.Evaluator(range(25)).update(truth, 3)
    with pytest.raises(TypeError, match="a scale is"):
        ordeval.Evaluator([0, 24])  # type: ignore[arg-type]


KINDS: list[Any] = [float, np.float32, np.float64, np.array, np.atleast_1d]


@pytest.mark.parametrize("kind", KINDS)
def test_single_samples_equal_a_batch(kind: Any) -> None:
    evaluator = ordeval.Evaluator("phq8")
    for truth, prediction in zip(*phq8(400), strict=True):
        evaluator.update(int(truth) if kind is float else kind(truth), kind(prediction))
    assert evaluator.save() == _filled().save()


@pytest.mark.parametrize("axes", [2, 3])
def test_outputs_and_masks(axes: int) -> None:
    truth, prediction = (side.reshape(4, 50, 2) for side in phq8(400))
    mask = np.random.default_rng(0).random(truth.shape[:axes]) < 0.7
    truth[~mask], prediction[~mask] = -100, np.nan
    both = ordeval.Evaluator("phq8", outputs=["a", "b"])
    both.update(truth, prediction, mask)
    for place, name in enumerate("ab"):
        own, kept = ordeval.Evaluator("phq8"), mask if axes == 2 else mask[..., place]
        own.update(truth[..., place][kept], prediction[..., place][kept])
        assert both.compute("ccc")[name] == own.compute("ccc")
        assert both.save(name) == own.save()
    with pytest.raises(ValueError, match="last axis"):
        both.update(np.zeros((2, 5)), np.zeros((2, 5)))


def test_an_error_changes_no_output() -> None:
    both, one = _filled(outputs=["a", "b"]), _filled()
    before = both.save(), one.save()
    with pytest.raises(ValueError, match=r"prediction is NaN at \[2\] for 'b'"):
        both.update(np.ones((3, 2)), [[1, 1], [1, np.nan], [1, np.nan]], [1, 0, 1])
    with pytest.raises(ValueError, match="prediction is NaN"):
        one.update(1, np.nan)
    assert (both.save(), one.save()) == before


def test_skipped_samples_are_counted() -> None:
    evaluator = ordeval.Evaluator("phq8", skip_bad=True)
    evaluator.update([1, 2, 99, np.nan], [2, np.inf, 1, 1])
    evaluator.update(1, np.nan)
    counts = {"samples": 1, "bad_truth": 2, "bad_predictions": 2, "wild_predictions": 0}
    assert evaluator.counts == counts
    evaluator.reset()
    assert not any(evaluator.counts.values())
    with pytest.warns(ordeval.UndefinedWarning, match="no samples"):
        assert np.isnan(evaluator.compute()["ccc"])


@pytest.mark.parametrize("high", [1e6, 1e12])
def test_a_scale_that_is_far_too_wide_gives_a_warning(high: float) -> None:
    evaluator = ordeval.Evaluator((0, high))
    evaluator.update(*np.abs(affect(100)))
    with pytest.warns(ordeval.SampleWarning, match="too fine for the scale"):
        evaluator.compute("rmse")


def test_a_window_ranks_its_latest_samples_exactly() -> None:
    truth, prediction = (side[-100:] for side in phq8(400))
    tau = _filled(window=100).compute()["kendall_tau_b"]
    assert tau == pytest.approx(
        stats.kendalltau(truth, prediction).statistic, abs=1e-14
    )


def test_an_interval_of_independent_samples_is_the_textbook_s() -> None:
    truth, prediction = phq8(400)
    expected = stats.ttest_1samp(prediction - truth, 0).confidence_interval(0.9)
    interval = _filled(intervals="independent").interval("bias", 0.9)
    assert interval == pytest.approx((expected.low, expected.high), abs=0.01)


def test_what_is_not_kept_names_the_option() -> None:
    assert "spearman" not in _filled(ranks=False).compute()
    with pytest.raises(ValueError, match="ranks=True"):
        _filled(ranks=False).compute("spearman")
    with pytest.raises(ValueError, match="intervals="):
        _filled().interval("ccc")
    with pytest.raises(ValueError, match="cannot be 'tau'"):
        _filled().compute("tau")
    with pytest.raises(TypeError, match="no option called 'rank'"):
        _filled(rank=False)


def test_a_merge_that_makes_no_sense_changes_nothing() -> None:
    evaluator = _filled()
    for other in (evaluator, ordeval.Evaluator("phq9"), _filled(outputs=["a", "b"])):
        with pytest.raises(ValueError, match="cannot merge"):
            evaluator.merge(other)
    with pytest.raises(ValueError, match="window"):
        _filled(window=10).merge(evaluator)
    assert evaluator.save() == _filled().save()


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"window": 90},
        {"outputs": ["a\n", "é"]},
        {"intervals": "serial"},
        {"skip_bad": True},
    ],
)
def test_a_copy_carries_on_as_the_original_does(options: dict[str, Any]) -> None:
    original = _filled(**options)
    copies = [
        pickle.loads(pickle.dumps(original)),
        copy.copy(original),
        copy.deepcopy(original),
        ordeval.Evaluator.load(
            bytearray(original.save()), skip_bad="skip_bad" in options
        ),
    ]
    truth, prediction = (side.reshape(-1, 2) for side in phq8(100, seed=1))
    prediction[0, 0] = np.nan if "skip_bad" in options else 0
    for evaluator in (original, *copies):
        evaluator.update(truth, prediction)
    for evaluator in copies:
        assert (evaluator.compute(), evaluator.save()) == (
            original.compute(),
            original.save(),
        )


@pytest.mark.parametrize("outputs", [None, ["a", "b"]])
def test_a_damaged_snapshot_is_refused(outputs: list[str] | None) -> None:
    saved = _filled(20, outputs=outputs).save()
    cut = [saved[:length] for length in range(0, len(saved), 7)]
    for damaged in (*cut, saved + b"\0", saved[:-9] + b"\xff" + saved[-8:]):
        with pytest.raises(ValueError, match="snapshot is damaged"):
            ordeval.Evaluator.load(damaged)


def test_released_snapshots_load() -> None:
    files = sorted((ROOT / "tests/fixtures").glob("snapshots-v*/*.bin"))
    assert len(files) > 10
    for file in files:
        assert ordeval.Evaluator.load(file.read_bytes()).counts["samples"] > 0


def test_threads_share_an_evaluator_and_lose_nothing() -> None:
    truth, prediction = np.clip(np.round(phq8(10_000)), 0, 24)
    shared, other = ordeval.Evaluator("phq8"), ordeval.Evaluator("phq8")

    def work(_: int) -> None:
        shared.update(truth, prediction)
        shared.update(1, 1)
        shared.merge(other)
        shared.compute()

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(16)))
    assert shared.counts["samples"] == 16 * 10_001
