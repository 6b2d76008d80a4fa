"""Checks shapes, applies masks, splits outputs, and finds bad samples."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arrays import (
    Flags,
    Floats,
    Values,
    by_output,
    check_same_index,
    check_same_order,
    flags,
    floats,
    in_order_of,
    names_along,
)
from ._warnings import place_of

Outputs = tuple[str, ...] | None


class Samples(NamedTuple):
    """One output's samples, as flat columns."""

    output: str | None
    truth: Floats
    predictions: list[Floats]
    # The shape that they came in, and which of those the mask kept.
    shape: tuple[int, ...]
    kept: Flags | None

    def truth_alone(self) -> "Samples":
        """The same truth, with predictions that cannot be bad."""
        return self._replace(predictions=[np.zeros_like(self.truth)])

    def refusals(self, system: int, config: _native.Config | None) -> NDArray[np.uint8]:
        """The status of each sample, which is zero if it is good."""
        found = _native.refusals(self.truth, self.predictions[system], config)
        return np.frombuffer(found, np.uint8)

    def refuse(
        self,
        refusals: NDArray[np.uint8],
        config: _native.Config | None,
        system: str | None = None,
    ) -> None:
        """Raises an error that describes the first bad sample, if there is one."""
        bad = np.flatnonzero(refusals)
        if not bad.size:
            return
        first = int(bad[0])
        reason = _native.status_name(int(refusals[first])) or ""
        place = first if self.kept is None else np.flatnonzero(self.kept)[first]
        index = ", ".join(map(str, np.unravel_index(place, self.shape)))
        if config and np.isfinite(self.truth[first]) and reason.startswith("truth"):
            reason = f"truth {self.truth[first]} is off the scale {config}"
        elif system is not None and reason.startswith("prediction"):
            reason = f"{system!r}: {reason}"
        raise ValueError(
            reason
            + (f" at [{index}]" if index else "")
            + place_of(self.output)
            + (f", and {bad.size - 1} more are bad" if bad.size > 1 else "")
            + ". Leave such samples out with mask=, or with skip_bad=True"
        )


def output_names(outputs: Iterable[str] | None) -> Outputs:
    """The names that `outputs=` gives, checked."""
    if outputs is None:
        return None
    # A set has no order to match the last axis.
    is_ordered = isinstance(outputs, Iterable) and not isinstance(
        outputs, str | set | frozenset
    )
    names = tuple(outputs) if is_ordered else ()
    if not names or not all(isinstance(name, str) for name in names):
        raise TypeError(
            "outputs= must be a list of names, such as ['arousal', 'valence']"
        )
    if len(set(names)) < len(names):
        raise ValueError("outputs= must not repeat a name")
    return tuple(map(str, names))


def split(
    truth: Values,
    predictions: Mapping[str, Values],
    mask: Values,
    outputs: Outputs,
    *,
    is_whole: bool,
) -> list[Samples]:
    """The samples of each output. `predictions` are keyed by what an error calls them.

    If the arrays are the `is_whole` data and not a batch, their values are kept exactly, and a
    second axis needs a mask or outputs to say what it means.
    """
    ordered = by_output(truth, outputs, "truth")
    first = floats(ordered, "truth", is_whole)
    shape, others = first.shape, []
    named = {"truth": ordered}
    for name, values in predictions.items():
        if type(values) is not np.ndarray:
            values = by_output(in_order_of(truth, values, name), outputs, name)
            named[name] = values
        others.append(floats(values, name, is_whole))
        if others[-1].shape != shape:
            raise ValueError(
                f"truth has shape {shape}, but {name} has shape {others[-1].shape}"
            )
    if outputs and len(named) > 1:
        columns = {name: names_along(values, outputs) for name, values in named.items()}
        check_same_order({name: own for name, own in columns.items() if own})
    if outputs and shape[-1:] != (len(outputs),):
        raise ValueError(
            f"the last axis must hold the {len(outputs)} outputs, but the shape is {shape}"
        )
    each = shape[:-1] if outputs else shape
    kept = None
    if mask is not None:
        check_same_index(truth, [*predictions.values(), mask])
        kept = flags(by_output(in_order_of(truth, mask, "mask"), outputs, "mask"))
        if kept.shape not in (shape, each):
            wanted = f"{each} or {shape}" if outputs else shape
            raise ValueError(f"mask has shape {kept.shape}, but needs shape {wanted}")
    elif is_whole and len(each) > 1 and sum(length > 1 for length in each) > 1:
        raise ValueError(
            f"the arrays have shape {shape}. To pool every value, flatten them or give"
            " mask=. For several outputs, take each alone, or give score() outputs="
        )
    if not outputs:
        return [_flat(None, first, others, kept)]
    return [
        _flat(
            output,
            first[..., place],
            [other[..., place] for other in others],
            kept if kept is None or kept.shape == each else kept[..., place],
        )
        for place, output in enumerate(outputs)
    ]


def _flat(
    output: str | None, truth: Floats, predictions: list[Floats], kept: Flags | None
) -> Samples:
    columns = [_column(values, kept) for values in predictions]
    return Samples(output, _column(truth, kept), columns, truth.shape, kept)


def _column(values: Floats, kept: Flags | None) -> Floats:
    if kept is not None:
        return values[kept]
    column = values if values.ndim == 1 else values.reshape(-1)
    (stride,) = column.strides
    return column if stride > 0 and stride % column.itemsize == 0 else column.copy()
