"""Cuts the samples into what `score` and `compare` take: the rows of each output and subgroup."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arrays import (
    DOUBLE,
    Flags,
    Values,
    as_array,
    check_same_index,
    in_order_of,
    is_missing,
    name_of,
)
from ._samples import Outputs, Samples, split
from ._scale import ScaleLike, config_of

_MOST_SUBGROUPS = 1000

# A slice of all the rows needs no copy.
_Rows: TypeAlias = slice | Flags | NDArray[np.intp]


class _Labels(NamedTuple):
    column: str
    # Numbered as the names first appear, even in rows that are left out, as by the command.
    of_row: NDArray[np.uint32]
    names: list[str]

    def of(self, rows: _Rows) -> "_Labels":
        return self._replace(of_row=self.of_row[rows])


def parts_of(
    truth: Values,
    systems: Mapping[str | None, Values],
    scale: ScaleLike | None,
    mask: Values,
    outputs: Outputs,
    skip_bad: bool,
    *,
    groups: Values,
    people: Values,
    by: Values,
) -> dict[tuple[str, ...], _native.Rows]:
    """The rows that can be scored, and counts of the others, by any output and subgroup."""
    config = None if scale is None else config_of(scale)
    called = {
        "prediction" if name is None else f"system {name!r}": values
        for name, values in systems.items()
    }
    check_same_index(truth, [*systems.values(), groups, people, by])
    parts = {}
    for samples in split(truth, called, mask, outputs, is_whole=True):
        missing = np.isnan(samples.truth)
        off_scale = (samples.truth_alone().refusals(0, config) != 0) & ~missing
        good, skipped = ~(missing | off_scale), []
        for place, name in enumerate(systems):
            refusals = np.where(missing, 0, samples.refusals(place, config))
            if not skip_bad:
                samples.refuse(refusals, config, name)
            skipped.append((refusals != 0) & ~off_scale)
            if name is not None and good.any() and (refusals != 0)[good].all():
                raise ValueError(f"{name!r} leaves no rows to score")
            good &= refusals == 0
        of_groups = _labels(truth, groups, "groups", "", samples, good)
        of_people = _labels(truth, people, "people", "people", samples, good)
        # A row that is left out is counted in its subgroup, so it needs one too.
        subgroups = _labels(truth, by, "by", "subgroup", samples, slice(None))
        for subgroup, own, rows in _subgroups(subgroups, good):
            predictions = [
                (
                    samples.output or name_of(given, "prediction"),
                    np.ascontiguousarray(values[rows], DOUBLE),
                    int(np.count_nonzero(is_skipped[own])),
                )
                for given, values, is_skipped in zip(
                    systems.values(), samples.predictions, skipped, strict=True
                )
            ]
            key = (samples.output, subgroup and subgroup[1])
            parts[tuple(word for word in key if word is not None)] = _native.Rows(
                samples.output or name_of(truth, "truth"),
                np.ascontiguousarray(samples.truth[rows], DOUBLE),
                predictions,
                config=config,
                groups=of_groups and of_groups.of(rows),
                people=of_people and of_people.of(rows),
                by=subgroup,
                missing_truth=int(missing[own].sum()),
                bad_truth=int(off_scale[own].sum()),
            )
    return parts


def _subgroups(
    labels: _Labels | None, good: Flags
) -> Iterator[tuple[tuple[str, str] | None, _Rows, _Rows]]:
    """Each subgroup's column and value, its rows, and those of them that are good."""
    if labels is None or not labels.names:
        yield None, slice(None), slice(None) if good.all() else good
        return
    if len(labels.names) > _MOST_SUBGROUPS:
        raise ValueError(f"by has more than the limit of {_MOST_SUBGROUPS:,} values")
    if len(set(labels.names)) < len(labels.names):
        raise ValueError("by has different values that print alike")
    order = np.argsort(labels.of_row, kind="stable")
    starts = np.cumsum(np.bincount(labels.of_row))[:-1]
    for name, own in zip(labels.names, np.split(order, starts), strict=True):
        yield (labels.column, name), own, own[good[own]]


def _labels(
    truth: Values,
    given: Values,
    argument: str,
    default_name: str,
    samples: Samples,
    needed: _Rows,
) -> _Labels | None:
    """A label for each of the samples. None of the `needed` rows may lack one."""
    if given is None:
        return None
    # In a list of words, numpy would turn a NaN into one more word.
    is_list = isinstance(given, list | tuple)
    labels = (
        np.array(given, object)
        if is_list
        else as_array(in_order_of(truth, given, argument))
    )
    shape = samples.shape
    if labels.shape not in (shape, shape[:1]):
        wanted = f"{shape[:1]} or {shape}" if len(shape) > 1 else shape
        raise ValueError(
            f"{argument} has shape {labels.shape}, but needs shape {wanted}"
        )
    labels = labels.reshape(labels.shape + (1,) * (len(shape) - labels.ndim))
    labels = np.broadcast_to(labels, shape)
    labels = labels.reshape(-1) if samples.kept is None else labels[samples.kept]
    # Long recordings are runs of one label, and only a run's first needs looking up.
    is_start = np.ones(len(labels), bool)
    if labels.dtype.kind != "O":
        is_start[1:] = labels[1:] != labels[:-1]
    numbers: dict[object, int] = {}
    of_run = [
        numbers.setdefault(label, len(numbers)) for label in labels[is_start].tolist()
    ]
    of_row = np.array(of_run, np.uint32)[np.cumsum(is_start) - 1]
    if np.array(list(map(is_missing, numbers)), bool)[of_row[needed]].any():
        raise ValueError(
            f"{argument} has missing values. Leave those rows out with mask="
        )
    # As a Python float, a float32's 0.1 would print with seventeen digits.
    narrow = labels.dtype.type if labels.dtype.kind == "f" else lambda label: label
    names = [str(narrow(label)) for label in numbers]
    return _Labels(name_of(given, default_name), of_row, names)
