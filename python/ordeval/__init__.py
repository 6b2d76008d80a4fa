"""Scores emotion and depression models with the code that runs on their devices.

Every call takes the truth first, and then the prediction.

| Use                                  | For                                               |
|--------------------------------------|---------------------------------------------------|
| `ccc`, `kendall_tau_b`, `rmse`, ...  | One exact measure of whole arrays                 |
| `score`, `compare`                   | Tables with intervals, chance levels and groups   |
| `Evaluator`                          | Batches or single samples, in fixed memory        |
| `Monitor`                            | Alarms on a live model                            |

>>> import ordeval
>>> ordeval.mae([2, 9, 14, 21], [4, 7, 16, 19])
2.0
"""

from ._analysis import Comparison, Scores, compare, score
from ._evaluator import Evaluator
from ._measures import (
    accuracy,
    accuracy_within_one,
    auc,
    awa,
    band_accuracy,
    band_accuracy_within_one,
    band_awa,
    band_kappa,
    band_kappa_linear,
    band_kappa_quadratic,
    band_macro_accuracy,
    band_uar,
    bias,
    ccc,
    f1,
    gamma,
    kappa,
    kappa_linear,
    kappa_quadratic,
    kendall_tau_a,
    kendall_tau_b,
    kendall_tau_c,
    macro_accuracy,
    macro_mae,
    macro_rmse,
    mae,
    mse,
    npv,
    nrmse,
    pearson,
    ppv,
    precision_bottom_tenth,
    precision_top_tenth,
    rmse,
    sensitivity,
    somers_d_prediction,
    somers_d_truth,
    spearman,
    specificity,
    uar,
)
from ._monitor import Event, Monitor, Rule
from ._native import VERSION as __version__
from ._scale import Scale
from ._warnings import SampleWarning, UndefinedWarning

__all__ = [
    "Comparison",
    "Evaluator",
    "Event",
    "Monitor",
    "Rule",
    "SampleWarning",
    "Scale",
    "Scores",
    "UndefinedWarning",
    "__version__",
    "accuracy",
    "accuracy_within_one",
    "auc",
    "awa",
    "band_accuracy",
    "band_accuracy_within_one",
    "band_awa",
    "band_kappa",
    "band_kappa_linear",
    "band_kappa_quadratic",
    "band_macro_accuracy",
    "band_uar",
    "bias",
    "ccc",
    "compare",
    "f1",
    "gamma",
    "kappa",
    "kappa_linear",
    "kappa_quadratic",
    "kendall_tau_a",
    "kendall_tau_b",
    "kendall_tau_c",
    "macro_accuracy",
    "macro_mae",
    "macro_rmse",
    "mae",
    "mse",
    "npv",
    "nrmse",
    "pearson",
    "ppv",
    "precision_bottom_tenth",
    "precision_top_tenth",
    "rmse",
    "score",
    "sensitivity",
    "somers_d_prediction",
    "somers_d_truth",
    "spearman",
    "specificity",
    "uar",
]
