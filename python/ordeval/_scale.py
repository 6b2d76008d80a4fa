"""Scales, and the choices that decide what an evaluator keeps."""

import operator
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Literal, TypeAlias, TypedDict

from . import _native

Bounds: TypeAlias = str | range | tuple[float, float]


@dataclass(frozen=True)
class Scale:
    """A scale with classes of your own. Where the usual ones do, give `bounds` alone.

    Attributes:
        bounds: "phq8", "phq9", "bdi" or "bdi2"; a `range` of whole numbers, such as
            `range(0, 25)`; or `(low, high)` for any value between them.
        levels: The equal classes that `(low, high)` is cut into. The default is 10.
        bands: Where each severity band starts, from the scale's lowest value.
        cutoff: The lowest value that makes a case, for sensitivity, AUC and the like. The
            default is 10 for the PHQ with its usual bands, or the one edge of two bands or levels.
    """

    bounds: Bounds
    _: KW_ONLY
    levels: int | None = None
    bands: Sequence[float] = ()
    cutoff: float | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "bands", tuple(self.bands))
        config_of(self)


ScaleLike: TypeAlias = Scale | Bounds


class Options(TypedDict, total=False):
    """What an `Evaluator` keeps. Its docstring describes each."""

    ranks: bool
    intervals: Literal["off", "serial", "independent"]
    fixed_bins: bool
    window_table: bool
    prediction_levels: int
    output_range: tuple[float, float] | None


def config_of(scale: ScaleLike) -> _native.Config:
    """A scale, with the default options."""
    if isinstance(scale, Scale):
        bounds = _bounds(scale.bounds)
        return _native.Config(bounds, scale.levels, scale.bands, scale.cutoff)
    return _native.Config(_bounds(scale), None, (), None)


def config_with(
    scale: ScaleLike, window: int | None, options: Options
) -> _native.Config:
    """A scale, with an evaluator's options."""
    for name in options.keys() - Options.__annotations__.keys():
        raise TypeError(f"there is no option called {name!r}")
    if window is not None and not 0 < operator.index(window) <= 2**24:
        raise ValueError("window= must be from 1 to 2**24, or None for every sample")
    return config_of(scale).options(window or 0, **options)


def _bounds(bounds: object) -> str | tuple[float, float, bool]:
    if isinstance(bounds, str):
        return bounds
    if isinstance(bounds, range):
        if bounds.step != 1:
            raise ValueError("an ordinal scale is a range with a step of 1")
        return bounds.start, bounds.stop - 1, True
    # A list could as well be the levels of an ordinal scale, so it is not taken for bounds.
    if isinstance(bounds, tuple) and len(bounds) == 2:
        return float(bounds[0]), float(bounds[1]), False
    raise TypeError(
        "a scale is a name such as 'phq8', a tuple (low, high), a range such as"
        f" range(0, 25), or an ordeval.Scale; not {bounds!r:.60}"
    )
