"""Each measure as other libraries compute it. An undefined measure is NaN."""

import math
from collections.abc import Callable

import audmetric
import numpy as np
from imblearn.metrics import macro_averaged_mean_absolute_error
from library import Floats
from numpy.typing import NDArray
from scipy import stats
from sklearn import metrics
from statsmodels.stats.inter_rater import cohens_kappa

Labels = NDArray[np.int64]
Flags = NDArray[np.bool_]


def moment_measures(truth: Floats, prediction: Floats) -> dict[str, float]:
    varies = np.ptp(truth) > 0 and np.ptp(prediction) > 0
    ccc = audmetric.concordance_cc(truth, prediction)
    return {
        "mse": metrics.mean_squared_error(truth, prediction),
        "rmse": metrics.root_mean_squared_error(truth, prediction),
        "mae": metrics.mean_absolute_error(truth, prediction),
        "bias": float(np.mean(prediction - truth)),
        "pearson": stats.pearsonr(truth, prediction).statistic if varies else math.nan,
        "ccc": ccc if len(truth) > 1 else math.nan,
    }


def macro_errors(levels: Labels, truth: Floats, prediction: Floats) -> dict[str, float]:
    def mean(error: Callable[[Floats, Floats], float]) -> float:
        masks = [levels == level for level in np.unique(levels)]
        return float(np.mean([error(truth[at], prediction[at]) for at in masks]))

    mae = mean(metrics.mean_absolute_error)
    # imbalanced-learn takes only labels, and only predictions that occur in the truth.
    if np.all(truth % 1 == 0) and np.all(np.isin(prediction, truth)):
        same_levels = len(np.unique(levels)) == len(np.unique(truth))
        if same_levels:
            mae = macro_averaged_mean_absolute_error(truth, prediction)
    return {"macro_mae": mae, "macro_rmse": math.sqrt(mean(metrics.mean_squared_error))}


def precision_at_k(truth: Floats, prediction: Floats, k: int) -> float:
    """No peer shares out tied places, but scipy's ranks say how many there are."""
    first, last = (stats.rankdata(-prediction, method) for method in ("min", "max"))
    chance_of_a_place = np.clip((k - first + 1) / (last - first + 1), 0, 1)
    return float(chance_of_a_place[truth > np.median(truth)].sum() / k)


def rank_measures(truth: Floats, prediction: Floats) -> dict[str, float]:
    n = len(truth)
    signs = [
        np.sign(np.subtract.outer(values, values)) for values in (truth, prediction)
    ]
    agreement = signs[0] * signs[1]
    tenth = max(1, math.floor(0.1 * n + 0.5))

    def somers(given: Floats, other: Floats) -> float:
        # scipy gives NaN for either constant, and takes minutes on a large table.
        if np.ptp(other) == 0 or len(np.unique(given)) * len(np.unique(other)) > 400:
            differing = np.not_equal.outer(given, given).sum()
            return float(agreement.sum() / differing)
        return float(stats.somersd(given, other).statistic)

    return {
        "kendall_tau_a": agreement.sum() / (n * (n - 1)),
        "kendall_tau_b": stats.kendalltau(truth, prediction).statistic,
        "kendall_tau_c": stats.kendalltau(truth, prediction, variant="c").statistic,
        "gamma": agreement.sum() / np.abs(agreement).sum(),
        "somers_d_prediction": somers(truth, prediction),
        "somers_d_truth": somers(prediction, truth),
        "spearman": stats.spearmanr(truth, prediction).statistic,
        "precision_top_tenth": precision_at_k(truth, prediction, tenth),
        "precision_bottom_tenth": precision_at_k(-truth, -prediction, tenth),
    }


def confusion(truth: Labels, predicted: Labels, classes: int) -> Labels:
    return np.asarray(metrics.confusion_matrix(truth, predicted, labels=range(classes)))


def kappa(
    table: Labels, weights: Floats | None = None, kind: str | None = None
) -> float:
    return float(cohens_kappa(table, weights, wt=kind, return_results=False))


def class_measures(truth: Labels, predicted: Labels, classes: int) -> dict[str, float]:
    table = confusion(truth, predicted, classes)
    verdicts = metrics.multilabel_confusion_matrix(
        truth, predicted, labels=range(classes)
    )
    against_rest = np.trace(verdicts, axis1=1, axis2=2) / len(truth)
    return {
        "accuracy": metrics.accuracy_score(truth, predicted),
        "accuracy_within_one": float(np.mean(np.abs(truth - predicted) <= 1)),
        "macro_accuracy": against_rest.mean(),
        "awa": np.average(against_rest, weights=table.sum(axis=1)),
        "uar": metrics.balanced_accuracy_score(truth, predicted),
        "kappa": kappa(table),
        "kappa_linear": kappa(table, kind="linear"),
        "kappa_quadratic": kappa(table, kind="quadratic"),
    }


def per_class(truth: Labels, predicted: Labels, classes: int) -> dict[str, Floats]:
    precision, recall, _, _ = metrics.precision_recall_fscore_support(
        truth, predicted, labels=range(classes), zero_division=np.nan
    )
    return {"precision": precision, "recall": recall}


def screening_measures(cases: Flags, flagged: Flags) -> dict[str, float]:
    precision, recall, f1, _ = metrics.precision_recall_fscore_support(
        cases, flagged, labels=[False, True], zero_division=np.nan
    )
    return {
        "sensitivity": recall[1],
        "specificity": recall[0],
        "ppv": precision[1],
        "npv": precision[0],
        "f1": f1[1],
    }


def auc(cases: Flags, prediction: Floats) -> float:
    has_both = cases.any() and not cases.all()
    return float(metrics.roc_auc_score(cases, prediction)) if has_both else math.nan
