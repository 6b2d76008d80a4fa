"""`score` and `compare`, and their results."""

import json
import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from . import _native
from ._arrays import Values, is_frame
from ._measures import CccVariant
from ._parts import parts_of
from ._samples import output_names
from ._scale import ScaleLike
from ._warnings import defined

Intervals = Literal["auto", "serial", "groups", "independent", "off"]
Key = str | tuple[object, ...]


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

    `scores["ccc"]` is a measure's value. An output and then a subgroup go before the measure,
    if there are any: `scores["arousal", "de", "ccc"]`. `to_dict` has the intervals, chance
    levels, groups and gaps as well.
    """

    # The output and the subgroup of each result.
    _places: tuple[tuple[str, ...], ...]

    @cached_property
    def _readings(self) -> dict[tuple[str, ...], float | str]:
        results = zip(self._places, self.to_dict()["results"], strict=True)
        return {
            (*place, measure): own.get("reason", own["value"])
            for place, result in results
            for measure, own in result["measures"].items()
        }

    def __getitem__(self, key: Key) -> float:
        if key not in self:
            raise KeyError(
                f"{key!r} is not a key, as {next(iter(self))!r} is."
                " Some measures need scale= or all=True"
            )
        *place, measure = words = _words(key)
        where = f" for {', '.join(map(repr, place))}" if place else ""
        return defined([(measure, self._readings[words])], where)[measure]

    def __contains__(self, key: object) -> bool:
        return _words(key) in self._readings

    def __iter__(self) -> Iterator[Key]:
        return (words if words[1:] else words[0] for words in self._readings)

    def __len__(self) -> int:
        return len(self._readings)


def _words(key: object) -> tuple[str, ...]:
    """A key as text, since a subgroup may go by a number."""
    return tuple(map(str, key if isinstance(key, tuple) else [key]))


@dataclass(frozen=True, repr=False)
class Comparison(_Result):
    """What `compare` gives. It prints as tables, in a notebook too."""

    _markdown: str
    _latex: str

    def to_markdown(self) -> str:
        """A table for a paper, with a row for each system.

        It has a column for each output, subgroup and tested measure. Names are escaped.
        """
        return self._markdown

    def to_latex(self) -> str:
        """The table of `to_markdown`, in LaTeX."""
        return self._latex


def score(
    truth: Values,
    prediction: Values,
    scale: ScaleLike | None = None,
    groups: Values = None,
    mask: Values = None,
    *,
    people: Values = None,
    by: Values = None,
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
        by: The subgroup of each row, or each padded sequence, such as a language. Each is
            scored by itself, and the gaps between them are tested.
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
    parts = parts_of(
        truth,
        {None: prediction},
        scale,
        mask,
        names,
        skip_bad,
        groups=groups,
        people=people,
        by=by,
    )
    forms = _native.score(
        list(parts.values()), ccc=ccc, intervals=intervals, all=all, report=bool(page)
    )
    return Scores(*_write(forms, page), tuple(parts))


def compare(
    truth: Values,
    systems: Mapping[str, Values] | Values,
    groups: Values = None,
    *,
    scale: ScaleLike | None = None,
    mask: Values = None,
    people: Values = None,
    by: Values = None,
    outputs: Iterable[str] | None = None,
    measures: str | Iterable[str] = "ccc",
    baseline: str | None = None,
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
        systems: The predictions of 2 to 64 systems, in a dict by name, or in a frame with a
            column for each.
        by: The subgroup of each row. The systems are compared within each.
        measures: The measures to test. The first ranks the systems.
        baseline: The one system to test the others against. Fewer tests have more power.
        seed: Seeds the dealing of people or groups into blocks, where there are too many
            to take singly.
    """
    if not (isinstance(systems, Mapping) or is_frame(systems)):
        raise TypeError("systems must be a dict from each name to its predictions")
    given = list(systems if isinstance(systems, Mapping) else systems.columns)
    named: dict[str | None, Values] = {str(name): systems[name] for name in given}
    if len(named) < len(given):
        raise ValueError("two systems have the same name")
    names, page = output_names(outputs), _page(report)
    parts = parts_of(
        truth, named, scale, mask, names, skip_bad, groups=groups, people=people, by=by
    )
    forms, markdown, latex = _native.compare(
        list(parts.values()),
        list(map(str, given)),
        measures=[measures] if isinstance(measures, str) else list(measures),
        baseline=None if baseline is None else str(baseline),
        ccc=ccc,
        intervals=intervals,
        seed=seed,
        report=bool(page),
    )
    return Comparison(*_write(forms, page), markdown, latex)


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
