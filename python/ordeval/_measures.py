"""A function for each measure."""

from collections.abc import Callable
from typing import Literal, Protocol

import numpy as np

from . import _native
from ._arrays import DOUBLE, Floats, Values
from ._samples import split
from ._scale import ScaleLike, config_of
from ._warnings import SampleWarning, defined, warn, warn_of_wild

CccVariant = Literal["lin", "avec", "muse"]
# Finds a scale for a measure's key, the truth and the predictions.
_Fit = Callable[[str, Floats, Floats], _native.Config]


class OfValues(Protocol):
    """A measure that needs no scale."""

    def __call__(
        self,
        truth: Values,
        prediction: Values,
        *,
        mask: Values = None,
        skip_bad: bool = False,
    ) -> float: ...


class OfClasses(Protocol):
    """A measure over a scale's levels or bands."""

    def __call__(
        self,
        truth: Values,
        prediction: Values,
        scale: ScaleLike | None = None,
        *,
        mask: Values = None,
        skip_bad: bool = False,
    ) -> float: ...


_ARGUMENTS = """{summary}

It is NaN, with an `UndefinedWarning`, if it has no value on these samples.

Args:
    truth: The true values.
    prediction: The predictions, in the same shape.{scale}
    mask: True or 1 for each sample to score.
    skip_bad: Whether to skip NaN, infinite and off-scale samples, with a warning that
        counts them. Otherwise they raise `ValueError`.
"""
_SCALE = "\n    scale: Such as 'phq8', range(0, 25) or (-1, 1). "


def _measure(
    key: str,
    truth: Values,
    prediction: Values,
    mask: Values,
    skip_bad: bool,
    config: _native.Config | None = None,
    *,
    fit: _Fit | None = None,
    variant: CccVariant = "lin",
) -> float:
    (samples,) = split(truth, {"prediction": prediction}, mask, None, is_whole=True)
    x, (y,) = samples.truth, samples.predictions
    dtype = x.dtype if x.dtype == y.dtype else DOUBLE
    x, y = np.ascontiguousarray(x, dtype), np.ascontiguousarray(y, dtype)
    if fit and config is None:
        config = fit(key, x, y)
    outcome = _native.measure(key, x, y, config, variant)
    if outcome is None:
        refusals = samples.refusals(0, config)
        if not skip_bad:
            samples.refuse(refusals, config)
        good = refusals == 0
        warn(f"skipped {len(x) - good.sum()} of {len(x)} samples", SampleWarning)
        outcome = _native.measure(key, x[good], y[good], config, variant)
        if outcome is None:
            raise RuntimeError("the arrays changed while they were being scored")
    reading, wild = outcome
    if wild and key in ("nrmse", "macro_mae", "macro_rmse"):
        warn_of_wild()
    return defined([(key, reading)])[key] if isinstance(reading, str) else reading


def _whole_numbers(key: str, truth: Floats, prediction: Floats) -> _native.Config:
    """A scale with a level for every whole number that the samples span."""
    values = np.concatenate([truth, prediction])
    values = values[np.isfinite(values)]
    if (values != np.round(values)).any():
        raise ValueError(f"{key} needs a scale=, unless both sides are whole numbers")
    low, high = (int(values.min()), int(values.max())) if values.size else (0, 0)
    return config_of(range(low, max(high, low + 1) + 1))


def _flags(key: str, truth: Floats, prediction: Floats) -> _native.Config:
    """The scale of 0 and 1. Only AUC can take other predictions without a threshold."""
    values = truth if key == "auc" else np.concatenate([truth, prediction])
    if not np.isin(values[np.isfinite(values)], (0, 1)).all():
        raise ValueError(
            f"{key} needs a scale= with a cut-off, such as Scale('bdi2', cutoff=14),"
            f" unless {'the truth is' if key == 'auc' else 'both sides are'} 0 or 1"
        )
    return config_of(range(2))


_NEEDS: dict[_Fit | None, str] = {
    None: "It is required.",
    _whole_numbers: "Two sides of whole numbers need none.",
    _flags: "It gives the cut-off. Flags of 0 and 1 need none.",
}


def _name(function: object, key: str, summary: str, scale: str = "") -> None:
    """Makes a function show, and pickle, as if it had been defined under its key."""
    for attribute in ("__name__", "__qualname__"):
        setattr(function, attribute, key)
    function.__doc__ = _ARGUMENTS.format(summary=summary, scale=scale)


def _of_values(key: str, summary: str) -> OfValues:
    def function(
        truth: Values,
        prediction: Values,
        *,
        mask: Values = None,
        skip_bad: bool = False,
    ) -> float:
        return _measure(key, truth, prediction, mask, skip_bad)

    _name(function, key, summary)
    return function


def _of_classes(key: str, summary: str, fit: _Fit | None = _whole_numbers) -> OfClasses:
    """A measure can `fit` its scale if levels that no sample has make no difference to it."""

    def function(
        truth: Values,
        prediction: Values,
        scale: ScaleLike | None = None,
        *,
        mask: Values = None,
        skip_bad: bool = False,
    ) -> float:
        config = None if scale is None else config_of(scale)
        return _measure(key, truth, prediction, mask, skip_bad, config, fit=fit)

    _name(function, key, summary, _SCALE + _NEEDS[fit])
    return function


def _of_bands(key: str, summary: str) -> OfClasses:
    return _of_classes(key, summary, fit=None)


def ccc(
    truth: Values,
    prediction: Values,
    *,
    mask: Values = None,
    skip_bad: bool = False,
    variant: CccVariant = "lin",
) -> float:
    return _measure("ccc", truth, prediction, mask, skip_bad, variant=variant)


_name(
    ccc,
    "ccc",
    "Lin's concordance correlation coefficient.\n\n"
    "`variant='avec'` matches the cross-cultural tasks of AVEC 2018 and 2019, and MuSe 2020.\n"
    "`variant='muse'` matches MuSe 2021 and 2022.",
)

mse = _of_values("mse", "Mean squared error.")
rmse = _of_values("rmse", "Root mean squared error.")
mae = _of_values("mae", "Mean absolute error.")
bias = _of_values("bias", "The mean of prediction - truth.")
nrmse = _of_classes("nrmse", "RMSE as a share of the scale's span.", fit=None)
macro_mae = _of_classes("macro_mae", "The mean of each true level's MAE.")
macro_rmse = _of_classes("macro_rmse", "The root of the mean of each true level's MSE.")
pearson = _of_values("pearson", "Pearson's correlation coefficient.")
kendall_tau_a = _of_values("kendall_tau_a", "Kendall's tau-a.")
kendall_tau_b = _of_values("kendall_tau_b", "Kendall's tau-b.")
kendall_tau_c = _of_values("kendall_tau_c", "Stuart's tau-c.")
gamma = _of_values("gamma", "Goodman and Kruskal's gamma.")
somers_d_prediction = _of_values(
    "somers_d_prediction", "Somers' D of the prediction given the truth."
)
somers_d_truth = _of_values(
    "somers_d_truth", "Somers' D of the truth given the prediction."
)
spearman = _of_values("spearman", "Spearman's rho, with mid-ranks for ties.")
precision_top_tenth = _of_values(
    "precision_top_tenth",
    "Of the highest tenth of the predictions, the share whose truth is above its median.",
)
precision_bottom_tenth = _of_values(
    "precision_bottom_tenth",
    "Of the lowest tenth of the predictions, the share whose truth is below its median.",
)
accuracy = _of_classes("accuracy", "The share of predictions in the right level.")
accuracy_within_one = _of_classes(
    "accuracy_within_one", "The share of predictions at most one level out."
)
macro_accuracy = _of_classes(
    "macro_accuracy",
    "The mean of each level's accuracy against the rest.",
    fit=None,
)
awa = _of_classes(
    "awa", "The mean of each level's accuracy against the rest, weighted by its size."
)
uar = _of_classes("uar", "The mean recall of the levels that occur in the truth.")
kappa = _of_classes("kappa", "Cohen's kappa over levels.")
kappa_linear = _of_classes(
    "kappa_linear", "Cohen's kappa over levels, with linear weights."
)
kappa_quadratic = _of_classes(
    "kappa_quadratic", "Cohen's kappa over levels, with quadratic weights."
)
band_accuracy = _of_bands(
    "band_accuracy", "The share of predictions in the right band."
)
band_accuracy_within_one = _of_bands(
    "band_accuracy_within_one", "The share of predictions at most one band out."
)
band_macro_accuracy = _of_bands(
    "band_macro_accuracy", "The mean of each band's accuracy against the rest."
)
band_awa = _of_bands(
    "band_awa",
    "The mean of each band's accuracy against the rest, weighted by its size.",
)
band_uar = _of_bands(
    "band_uar", "The mean recall of the bands that occur in the truth."
)
band_kappa = _of_bands("band_kappa", "Cohen's kappa over bands.")
band_kappa_linear = _of_bands(
    "band_kappa_linear", "Cohen's kappa over bands, with linear weights."
)
band_kappa_quadratic = _of_bands(
    "band_kappa_quadratic", "Cohen's kappa over bands, with quadratic weights."
)
sensitivity = _of_classes(
    "sensitivity", "The share of cases that are positive.", _flags
)
specificity = _of_classes(
    "specificity", "The share of the others that are negative.", _flags
)
ppv = _of_classes("ppv", "The share of positives that are cases.", _flags)
npv = _of_classes("npv", "The share of negatives that are not cases.", _flags)
f1 = _of_classes("f1", "The harmonic mean of sensitivity and PPV.", _flags)
auc = _of_classes(
    "auc", "The chance that a case has a higher prediction than another sample.", _flags
)
