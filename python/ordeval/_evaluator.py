"""Scores that are kept up to date, in fixed memory."""

import json
from collections.abc import Callable, Iterable
from typing import Any, Self, Unpack

from . import _native
from ._arrays import Values
from ._samples import Outputs, output_names, split
from ._scale import Options, ScaleLike, config_with
from ._warnings import (
    SampleWarning,
    defined,
    defined_bounds,
    place_of,
    warn,
    warn_of_wild,
)

# Starts a line with the outputs' names, which comes before their snapshots.
_OUTPUTS = b"ordeval outputs "


class Evaluator:
    """Scores batches or single samples on a bounded scale, with the code that firmware runs.

    Batching changes no bit of a result. With real-valued predictions and no window, the rank
    measures are close estimates from bins; `kendall_bounds` gives hard limits.

    With `outputs`, whatever reads a result gives a dict with one for each output. An
    evaluator can be pickled, copied, and shared among threads.

    >>> evaluator = Evaluator("phq8")
    >>> evaluator.update([2, 9, 14], [4, 7, 16])
    >>> evaluator.update(21, 19)
    >>> evaluator.compute()["rmse"]
    2.0

    Args:
        scale: "phq8", "phq9", "bdi" or "bdi2"; a `range` of whole numbers, such as
            `range(0, 25)`; `(low, high)` for any value between them; or a `Scale`.
        window: Scores only the latest so many samples, and ranks them exactly.
        outputs: Names for the last axis, such as `["arousal", "valence"]`.
        skip_bad: Whether to skip and count samples with a NaN, an infinity or a truth off
            its scale. Otherwise they raise `ValueError`, and nothing changes.
        ranks: False keeps only the error and agreement measures, which is quickest.
        intervals: "serial" for a trace or "independent" for subjects keeps what
            `interval` needs.
        prediction_levels: Ranks predictions in at least so many bins.
        fixed_bins: Ranks in equal bins that never move.
        window_table: Ranks a window in bins, at a cost that ignores its length.
        output_range: The model's own outputs that stand for the ends of the scale.
    """

    __slots__ = ("_cores", "_outputs", "_push", "_skip_bad")

    def __init__(
        self,
        scale: ScaleLike,
        window: int | None = None,
        outputs: Iterable[str] | None = None,
        *,
        skip_bad: bool = False,
        **options: Unpack[Options],
    ) -> None:
        config, names = config_with(scale, window, options), output_names(outputs)
        cores = [_native.Evaluator(config) for _ in names or [None]]
        self._start(cores, names, skip_bad)

    def _start(
        self, cores: list[_native.Evaluator], outputs: Outputs, skip_bad: bool
    ) -> Self:
        self._cores, self._outputs, self._skip_bad = cores, outputs, skip_bad
        self._push = None if outputs else cores[0].push
        return self

    def update(self, truth: Values, prediction: Values, mask: Values = None) -> None:
        """Scores one sample, or a batch of any shape, in the order of its rows.

        Args:
            truth: The true values.
            prediction: The predictions, in the same shape.
            mask: True or 1 for each sample to score. With outputs, it may leave out the
                last axis.
        """
        push = self._push
        if mask is not None or push is None or not push(truth, prediction):
            self._update_arrays(truth, prediction, mask)

    def _update_arrays(self, truth: Values, prediction: Values, mask: Values) -> None:
        named = {"prediction": prediction}
        batches = split(truth, named, mask, self._outputs, is_whole=False)
        # Every output is checked first, so that an error leaves them all as they were.
        for core, batch in zip(self._cores, batches, strict=True):
            if not (core.check(batch.truth, batch.predictions[0]) or self._skip_bad):
                batch.refuse(batch.refusals(0, core.config), core.config)
        for core, batch in zip(self._cores, batches, strict=True):
            core.push_many(batch.truth, batch.predictions[0])

    def _each(self, read: Callable[[_native.Evaluator, str], Any]) -> Any:
        """What `read` gives for the one output, or for each by its name."""
        if self._outputs is None:
            return read(self._cores[0], "")
        both = zip(self._outputs, self._cores, strict=True)
        return {name: read(core, place_of(name)) for name, core in both}

    def compute(self, *measures: str) -> dict[str, Any]:
        """These measures by their keys, or with none named, all that are kept.

        One that is undefined is NaN, with an `UndefinedWarning` that gives the reason.
        """

        def read(core: _native.Evaluator, place: str) -> dict[str, float]:
            if dict(core.counts())["wild_predictions"]:
                warn_of_wild(place)
            if step := core.coarse_step():
                warn(
                    f"the samples{place} may be too fine for the scale {core.config},"
                    f" whose steps are {step:.2g} apart. Give a narrower one",
                    SampleWarning,
                )
            return defined(core.read(measures), place)

        result: dict[str, Any] = self._each(read)
        return result

    def interval(self, measure: str, level: float = 0.95) -> Any:
        """A measure's confidence interval, as `(low, high)`. It needs `intervals=`."""
        return self._each(
            lambda core, place: defined_bounds(
                f"interval of {measure}{place}", core.interval(measure, level)
            )
        )

    def kendall_bounds(self) -> Any:
        """Hard limits `(low, high)` on the raw values' tau-b. They meet if it is exact."""
        return self._each(
            lambda core, place: defined_bounds(
                f"bounds on tau{place}", core.kendall_bounds()
            )
        )

    @property
    def counts(self) -> dict[str, Any]:
        """The `samples` being scored, those skipped for `bad_truth` or `bad_predictions`, and
        the `wild_predictions` that count as four spans off the scale."""
        result: dict[str, Any] = self._each(lambda core, _: dict(core.counts()))
        return result

    @property
    def outputs(self) -> Outputs:
        """The outputs' names, if it has any."""
        return self._outputs

    def merge(self, other: "Evaluator") -> Self:
        """Adds another evaluator's samples and counts, and gives this one.

        They must have the same scale and outputs. Nothing merges into a window.
        """
        if not isinstance(other, Evaluator):
            raise TypeError(f"cannot merge {type(other).__name__}: give an Evaluator")
        if other is self:
            raise ValueError("cannot merge an evaluator with itself")
        if other._outputs != self._outputs:
            raise ValueError(
                f"cannot merge outputs {other._outputs} into {self._outputs}"
            )
        for own, theirs in zip(self._cores, other._cores, strict=True):
            own.merge(theirs)
        return self

    def reset(self) -> None:
        """Forgets every sample and zeroes the counts."""
        for core in self._cores:
            core.reset()

    def save(
        self,
        output: str | None = None,
        *,
        device: int = 0,
        model_version: int = 0,
        sequence: int = 0,
    ) -> bytes:
        """A snapshot, which `load`, firmware and the command all read.

        A snapshot holds one output. With several, name the `output` for firmware; all of
        them together are only for `load`. The three numbers tag it for `ordeval merge`.
        """
        tag, names = (device, model_version, sequence), self._outputs or ()
        if output is not None:
            if output not in names:
                raise ValueError(f"there is no output called {output!r}")
            return self._cores[names.index(output)].save(tag)
        start = _OUTPUTS + json.dumps(names).encode() + b"\n" if names else b""
        return start + b"".join(core.save(tag) for core in self._cores)

    @classmethod
    def load(
        cls, snapshot: bytes | bytearray | memoryview, *, skip_bad: bool = False
    ) -> Self:
        """The evaluator that `save`, or firmware, left in these bytes."""
        return cls.__new__(cls)._load(memoryview(snapshot).tobytes(), skip_bad)

    def _load(self, data: bytes, skip_bad: bool) -> Self:
        names = None
        if data.startswith(_OUTPUTS):
            line, _, data = data.removeprefix(_OUTPUTS).partition(b"\n")
            try:
                names = output_names(json.loads(line) or ())
            except (TypeError, ValueError, RecursionError):
                raise ValueError("snapshot is damaged") from None
        cores = _native.Evaluator.load(data, len(names or [None]))
        return self._start(cores, names, skip_bad)

    def __getstate__(self) -> tuple[bytes, bool, dict[str, Any]]:
        # A subclass may have attributes of its own.
        return self.save(), self._skip_bad, getattr(self, "__dict__", {})

    def __setstate__(self, state: tuple[bytes, bool, dict[str, Any]]) -> None:
        self._load(*state[:2])
        getattr(self, "__dict__", {}).update(state[2])

    def __repr__(self) -> str:
        config = self._cores[0].config
        window = f", window={config.window}" if config.window else ""
        samples = self._each(lambda core, _: dict(core.counts())["samples"])
        return f"<ordeval.Evaluator on {config}{window}, samples={samples}>"
