"""The functions, against scipy and scikit-learn."""

import pickle
from collections.abc import Callable
from typing import Any

import numpy as np
import ordeval
import pytest
from samples import Array, affect, lin_ccc, phq8
from scipy import stats
from sklearn import metrics


def _gamma(x: Array, y: Array) -> Any:
    signs = np.sign(x[:, None] - x) * np.sign(y[:, None] - y)
    return signs.sum() / np.abs(signs).sum()


PEERS: dict[str, Callable[[Array, Array], Any]] = {
    "mse": metrics.mean_squared_error,
    "rmse": metrics.root_mean_squared_error,
    "mae": metrics.mean_absolute_error,
    "bias": lambda x, y: np.mean(y - x),
    "pearson": lambda x, y: stats.pearsonr(x, y).statistic,
    "ccc": lin_ccc,
    "spearman": lambda x, y: stats.spearmanr(x, y).statistic,
    "kendall_tau_b": lambda x, y: stats.kendalltau(x, y).statistic,
    "kendall_tau_c": lambda x, y: stats.kendalltau(x, y, variant="c").statistic,
    "somers_d_prediction": lambda x, y: stats.somersd(x, y).statistic,
    "somers_d_truth": lambda x, y: stats.somersd(y, x).statistic,
    "gamma": _gamma,
}
CLASS_PEERS: dict[str, Callable[[Array, Array, range], Any]] = {
    "accuracy": lambda x, y, _: metrics.accuracy_score(x, y),
    "uar": lambda x, y, _: metrics.recall_score(
        x, y, labels=np.unique(x), average="macro"
    ),
    "kappa": lambda x, y, _: metrics.cohen_kappa_score(x, y),
    "kappa_linear": lambda x, y, labels: metrics.cohen_kappa_score(
        x, y, labels=labels, weights="linear"
    ),
    "kappa_quadratic": lambda x, y, labels: metrics.cohen_kappa_score(
        x, y, labels=labels, weights="quadratic"
    ),
}


@pytest.mark.parametrize("key", PEERS)
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_a_measure_of_values_agrees_with_its_peer(key: str, dtype: Any) -> None:
    for data in (phq8(60), affect(60), np.round(phq8(1500, seed=1))):
        x, y = (side.astype(dtype) for side in data)
        expected = PEERS[key](x.astype(float), y.astype(float))
        assert getattr(ordeval, key)(x, y) == pytest.approx(expected, rel=1e-12)


@pytest.mark.parametrize("key", CLASS_PEERS)
@pytest.mark.parametrize("count", [12, 900])
def test_a_class_measure_agrees_with_scikit_learn(key: str, count: int) -> None:
    truth, prediction = phq8(count)
    levels = np.clip(np.round(prediction), 0, 24)
    expected = pytest.approx(CLASS_PEERS[key](truth, levels, range(25)), abs=1e-12)
    assert getattr(ordeval, key)(truth, prediction, range(25)) == expected
    assert getattr(ordeval, key)(truth, levels) == expected
    by_band = CLASS_PEERS[key](truth // 5, levels // 5, range(5))
    assert getattr(ordeval, f"band_{key}")(truth, prediction, "PHQ-8") == pytest.approx(
        by_band
    )


@pytest.mark.parametrize("cutoff", [10, 15])
def test_screening_agrees_with_scikit_learn(cutoff: int) -> None:
    truth, prediction = phq8(400)
    case, positive = truth >= cutoff, prediction >= cutoff - 0.5
    expected = {
        "sensitivity": metrics.recall_score(case, positive),
        "specificity": metrics.recall_score(~case, ~positive),
        "ppv": metrics.precision_score(case, positive),
        "npv": metrics.precision_score(~case, ~positive),
        "f1": metrics.f1_score(case, positive),
        "auc": metrics.roc_auc_score(case, prediction),
    }
    scale = "phq8" if cutoff == 10 else ordeval.Scale("phq8", cutoff=cutoff)
    scores = ordeval.score(truth, prediction, scale, intervals="independent")
    for key, value in expected.items():
        function = getattr(ordeval, key)
        flagged = function(case, prediction if key == "auc" else positive)
        found = [function(truth, prediction, scale), scores[key], flagged]
        assert found == pytest.approx([value] * 3, abs=1e-12)
        measure = scores.to_dict()["results"][0]["measures"][key]
        assert measure["low"] < value <= measure["high"]


def test_a_cutoff_is_never_guessed() -> None:
    assert ordeval.sensitivity([1, 1], [1, 1]) == 1
    with pytest.raises(ValueError, match="unless both sides are 0 or 1"):
        ordeval.f1([0, 1], [0.2, 0.7])
    with pytest.raises(ValueError, match="unless the truth is 0 or 1"):
        ordeval.auc([1, 2], [1, 2])
    with pytest.raises(ValueError, match="needs a scale= with a cut-off"):
        ordeval.auc([3, 20], [4, 18], "bdi2")
    with pytest.raises(ValueError, match="cutoff= needs a whole number"):
        ordeval.Scale("phq8", cutoff=9.5)


def test_every_measure_has_a_function_that_matches_an_exact_window() -> None:
    truth, prediction = phq8(300)
    evaluator = ordeval.Evaluator("phq8", window=300)
    evaluator.update(truth, prediction)
    values = evaluator.compute()
    assert len(values) == 40
    for key, value in values.items():
        function = pickle.loads(pickle.dumps(getattr(ordeval, key)))
        assert (function.__name__, key in ordeval.__all__) == (key, True)
        scale = ["phq8"] if "scale:" in function.__doc__ else []
        assert function(truth, prediction, *scale) == pytest.approx(value, abs=1e-6)


def test_a_measure_that_may_go_without_a_scale_does_not_depend_on_it() -> None:
    truth, prediction = np.round(phq8(200))
    for key in ("macro_mae", "macro_rmse", "accuracy_within_one", "awa", *CLASS_PEERS):
        function = getattr(ordeval, key)
        assert function(truth, prediction) == pytest.approx(
            function(truth, prediction, range(-40, 90))
        )


def test_a_scale_is_never_guessed_where_it_matters() -> None:
    for function in (ordeval.nrmse, ordeval.macro_accuracy, ordeval.band_uar):
        with pytest.raises(ValueError, match="needs a scale="):
            function([0, 1], [0, 1])
    with pytest.raises(ValueError, match="needs a scale=, unless"):
        ordeval.accuracy([0, 1], [0.2, 1])
    with pytest.raises(ValueError, match="needs a scale= with bands"):
        ordeval.band_uar([0, 1], [0, 1], range(5))


def test_the_variants_of_ccc() -> None:
    assert ordeval.ccc([1, 2, 3], [2, 3, 4], variant="avec") == pytest.approx(4 / 9)
    assert ordeval.ccc([1, 2, 3], [2, 3, 4], variant="muse") == pytest.approx(2 / 3)


def test_an_undefined_measure_is_nan_with_its_reason_at_the_caller_s_line() -> None:
    with pytest.warns(
        ordeval.UndefinedWarning, match="prediction is constant"
    ) as caught:
        assert np.isnan(ordeval.spearman([1, 2, 3], [2, 2, 2]))
    assert caught[0].filename == __file__
    for key in (*PEERS, *CLASS_PEERS, "precision_top_tenth"):
        with pytest.warns(ordeval.UndefinedWarning, match=f"no {key}: no samples"):
            assert np.isnan(getattr(ordeval, key)([], []))


@pytest.mark.parametrize("key", ["ccc", "spearman", "kendall_tau_b", "gamma", "uar"])
@pytest.mark.parametrize("bad", [np.nan, np.inf])
def test_a_bad_sample_raises_unless_it_is_skipped_or_masked(
    key: str, bad: float
) -> None:
    function, truth, prediction = getattr(ordeval, key), [1, 2, 3, 4], [1, bad, 4, 3]
    with pytest.raises(
        ValueError, match=r"prediction is (NaN|infinite) at \[1\].*skip_bad"
    ):
        function(truth, prediction)
    with pytest.raises(ValueError, match=r"truth is (NaN|infinite) at \[1\]"):
        function(prediction, truth)
    expected = function([1, 3, 4], [1, 4, 3])
    assert function(truth, prediction, mask=[1, 0, 1, 1]) == expected
    with pytest.warns(ordeval.SampleWarning, match="skipped 1 of 4"):
        assert function(truth, prediction, skip_bad=True) == expected


def test_truth_off_the_scale_raises_and_a_wild_prediction_warns() -> None:
    with pytest.raises(
        ValueError, match=r"truth 25.0 is off the scale range\(0, 25\) at \[1\]"
    ):
        ordeval.uar([3, 25], [3, 24], "phq8")
    with pytest.warns(ordeval.SampleWarning, match="four spans"):
        ordeval.nrmse([3, 4], [3, 1e6], "phq8")
