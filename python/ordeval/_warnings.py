"""What is said when a result is not quite what was asked for."""

import math
import sys
import warnings
from collections.abc import Iterable
from types import FrameType


class UndefinedWarning(RuntimeWarning):
    """A measure is NaN, because it has no value on these samples."""

    __module__ = "ordeval"


class SampleWarning(RuntimeWarning):
    """Some samples were skipped, or not scored as they came."""

    __module__ = "ordeval"


def warn(message: str, category: type[Warning]) -> None:
    """Warns at the caller's own line, however deep in this package the call is."""
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, category, stacklevel=level)


def warn_of_wild(place: str = "") -> None:
    """Says that errors are understated."""
    warn(
        f"some predictions{place} lay more than four spans off the scale,"
        " and count as four spans out",
        SampleWarning,
    )


def defined(
    readings: Iterable[tuple[str, float | str]], place: str = ""
) -> dict[str, float]:
    """Each reading's value, or NaN for a reason. Each reason gets one warning."""
    values: dict[str, float] = {}
    reasons: dict[str, list[str]] = {}
    for key, reading in readings:
        if isinstance(reading, str):
            reasons.setdefault(reading, []).append(key)
        values[key] = math.nan if isinstance(reading, str) else reading
    for reason, keys in reasons.items():
        warn(f"no {', '.join(keys)}{place}: {reason}", UndefinedWarning)
    return values


def defined_bounds(name: str, bounds: tuple[float, float] | str) -> tuple[float, float]:
    """The same for a pair of bounds."""
    if isinstance(bounds, str):
        warn(f"no {name}: {bounds}", UndefinedWarning)
        return math.nan, math.nan
    return bounds


def place_of(output: str | None) -> str:
    """The words that say which output a message is about."""
    return "" if output is None else f" for {output!r}"
