"""`score` and `compare`, and their results."""

import json
import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arrays import DOUBLE, Values, as_array, in_order_of, is_missing, name_of
from ._measures import CccVariant
from ._samples import Outputs, Samples, output_names, split
from ._scale import ScaleLike, config_of
from ._warnings import defined, place_of

Intervals = Literal["auto", "serial", "groups", "independent", "off"]
Key = str | tuple[str, str]


@dataclass(frozen=True, repr=False)
class _Result:
    _json: str
    _text: str
    _html: str

    def to_dict(self) -> dict[str, Any]:
        """What the command prints with `--json`."""
        result: dict[str, Any] = json.loads(self._json)
        return result

    def __repr__(self) -> str:
        return self._text.removesuffix("\n")

    def _repr_html_(self) -> str:
        return self._html


@dataclass(frozen=True, repr=False)
class Scores(_Result, Mapping[Key, float]):
    """What `score` gives. It prints as a table, in a notebook too.

    `scores["ccc"]` is a measure's value, or with outputs, `scores["arousal", "ccc"]`.
    `to_dict` has the intervals, chance levels and groups as well.
    """

    _outputs: Outputs

    @cached_property
    def _readings(self) -> dict[Key, float | str]:
        results = zip(self._outputs or [None], self.to_dict()["results"], strict=True)
        return {
            measure if output is None else (output, measure): own.get(
                "reason", own["value"]
            )
            for output, result in results
            for measure, own in result["measures"].items()
        }

    def __getitem__(self, key: Key) -> float:
        if key not in self:
            raise KeyError(
                f"{key!r} is not a key, as {next(iter(self))!r} is."
                " Some measures need scale= or all=True"
            )
        output, measure = key if isinstance(key, tuple) else (None, key)
        return defined([(measure, self._readings[key])], place_of(output))[measure]

    def __contains__(self, key: object) -> bool:
        return key in self._readings

    def __iter__(self) -> Iterator[Key]:
        return iter(self._readings)

    def __len__(self) -> int:
        return len(self._readings)


class Comparison(_Result):
    """What `compare` gives. It prints as tables, in a notebook too."""


def score(
    truth: Values,
    prediction: Values,
    scale: ScaleLike | None = None,
    groups: Values = None,
    mask: Values = None,
    *,
    people: Values = None,
    outputs: Iterable[str] | None = None,
    intervals: Intervals = "auto",
    ccc: CccVariant = "lin",
    all: bool = False,
    skip_bad: bool = False,
    report: str | os.PathLike[str] | None = None,
) -> Scores:
    """Every measure of one system, with 95% intervals and chance levels.

    Rows whose truth is missing are left out and counted.

    Args:
        truth: The true values. A trace's rows must be in order of time.
        prediction: The predictions, in the same shape.
        scale: Such as "phq8", `range(0, 25)` or `(-1, 1)`. It adds the class measures.
        groups: The recording of each row, or of each padded sequence. It adds the mean of
            the groups' scores, and the scores within groups.
        mask: True or 1 for each sample to score.
        people: The person behind each row, or each padded sequence.
        outputs: Names for the last axis. Each output is scored by itself.
        intervals: What is independent. "auto" takes people if they are given, or else
            groups if there are four, or else long stretches of rows, as "serial" does.
            "independent" takes rows, as with one score for each subject.
        ccc: Whose CCC. See `ordeval.ccc`.
        all: Whether to show every measure, and each group's own values.
        skip_bad: Whether to skip and count rows with a NaN or infinite prediction, or a
            truth off its scale. Otherwise they raise `ValueError`.
        report: A file ending in .html, in which to write a page with plots.
    """
    names, page = output_names(outputs), _page(report)
    rows = _rows(
        truth, {None: prediction}, scale, groups, people, mask, names, skip_bad
    )
    forms = _native.score(
        rows, ccc=ccc, intervals=intervals, all=all, report=bool(page)
    )
    return Scores(*_write(forms, page), names)


def compare(
    truth: Values,
    systems: Mapping[str, Values],
    groups: Values = None,
    *,
    scale: ScaleLike | None = None,
    mask: Values = None,
    people: Values = None,
    outputs: Iterable[str] | None = None,
    measures: str | Iterable[str] = "ccc",
    intervals: Intervals = "auto",
    ccc: CccVariant = "lin",
    seed: int = 0,
    skip_bad: bool = False,
    report: str | os.PathLike[str] | None = None,
) -> Comparison:
    """Ranks several systems on the same truth, and tests each pair's difference.

    The arguments that are not listed here are those of `score`. A row that is skipped for
    one system is skipped for all.

    Args:
        systems: The predictions of 2 to 64 systems, by name.
        measures: The measures to test. The first ranks the systems.
        seed: Seeds the dealing of people or groups into blocks, where there are too many
            to take singly.
    """
    if not isinstance(systems, Mapping):
        raise TypeError("systems must be a dict from each name to its predictions")
    named: dict[str | None, Values] = {str(name): systems[name] for name in systems}
    if len(named) < len(systems):
        raise ValueError("two systems have the same name")
    names, page = output_names(outputs), _page(report)
    forms = _native.compare(
        _rows(truth, named, scale, groups, people, mask, names, skip_bad),
        list(map(str, systems)),
        measures=[measures] if isinstance(measures, str) else list(measures),
        ccc=ccc,
        intervals=intervals,
        seed=seed,
        report=bool(page),
    )
    return Comparison(*_write(forms, page))


def _page(report: str | os.PathLike[str] | None) -> Path | None:
    """Where the report goes. The ending keeps a slip from writing over data."""
    if report is not None and Path(report).suffix.lower() not in (".html", ".htm"):
        raise ValueError("report= must be a name that ends in .html")
    return None if report is None else Path(report)


def _write(
    forms: tuple[str, str, str, str | None], page: Path | None
) -> tuple[str, str, str]:
    if page and forms[3]:
        page.write_bytes(forms[3].encode())
    return forms[:3]


def _rows(
    truth: Values,
    systems: Mapping[str | None, Values],
    scale: ScaleLike | None,
    groups: Values,
    people: Values,
    mask: Values,
    outputs: Outputs,
    skip_bad: bool,
) -> list[_native.Rows]:
    """The rows of each output that can be scored, and counts of the others."""
    config = None if scale is None else config_of(scale)
    called = {
        "prediction" if name is None else f"system {name!r}": values
        for name, values in systems.items()
    }
    all_rows = []
    for samples in split(truth, called, mask, outputs, is_whole=True):
        missing = np.isnan(samples.truth)
        off_scale = (samples.truth_alone().refusals(0, config) != 0) & ~missing
        good, skipped = ~(missing | off_scale), []
        for place, name in enumerate(systems):
            refusals = np.where(missing, 0, samples.refusals(place, config))
            if not skip_bad:
                samples.refuse(refusals, config, name)
            skipped.append(np.count_nonzero(refusals[~off_scale]))
            good &= refusals == 0
        rows = slice(None) if good.all() else good
        predictions = [
            (
                samples.output or name_of(given, "prediction"),
                np.ascontiguousarray(values[rows], DOUBLE),
                int(count),
            )
            for given, values, count in zip(
                systems.values(), samples.predictions, skipped, strict=True
            )
        ]
        all_rows.append(
            _native.Rows(
                samples.output or name_of(truth, "truth"),
                np.ascontiguousarray(samples.truth[rows], DOUBLE),
                predictions,
                config=config,
                groups=_labels(truth, groups, "groups", "", samples, rows),
                people=_labels(truth, people, "people", "people", samples, rows),
                missing_truth=int(missing.sum()),
                bad_truth=int(off_scale.sum()),
            )
        )
    return all_rows


class _Labels(NamedTuple):
    column: str
    # Numbered as the names first appear, even in rows that are left out, as by the command.
    of_row: NDArray[np.uint32]
    names: list[str]


def _labels(
    truth: Values,
    given: Values,
    argument: str,
    default_name: str,
    samples: Samples,
    rows: slice | NDArray[np.bool_],
) -> _Labels | None:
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
    of_row = np.array(of_run, np.uint32)[np.cumsum(is_start) - 1][rows]
    if np.array(list(map(is_missing, numbers)), bool)[of_row].any():
        raise ValueError(
            f"{argument} has missing values. Leave those rows out with mask="
        )
    return _Labels(name_of(given, default_name), of_row, list(map(str, numbers)))
