"""Alarms on a live model."""

from collections.abc import Iterable
from typing import Any, Literal, NamedTuple, Unpack

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arrays import Values, as_array, floats, in_order_of
from ._evaluator import Evaluator
from ._samples import Samples, split
from ._scale import Options, ScaleLike, config_with
from ._warnings import defined


class Rule(NamedTuple):
    """When to raise an alarm, and when to clear it. Zero turns each later field off.

    Attributes:
        subject: A measure's key, or a signal such as "stuck", "drift" or "silence".
        trigger: The side of the threshold that is bad. "beyond" is either side of zero.
        threshold: A reading past this is bad.
        hysteresis: The alarm clears once the reading is back by this much.
        hold_ticks: Readings must stay bad for this long before it is raised.
        hold_samples: They must also stay bad for this many samples.
        min_samples: The rule cannot judge fewer samples than this.
        min_truth_sd: Nor can it judge while the truth's standard deviation is below this.
        loosen_only: Whether `Monitor.fit` may only loosen the threshold.
    """

    subject: str
    trigger: Literal["above", "below", "beyond"]
    threshold: float
    hysteresis: float = 0.0
    hold_ticks: int = 0
    hold_samples: int = 0
    min_samples: int = 0
    min_truth_sd: float = 0.0
    loosen_only: bool = False


class Event(NamedTuple):
    """An alarm was raised or cleared.

    Attributes:
        time: When it happened.
        rule: The rule's name, such as "ccc<0.1".
        subject: What the rule watches.
        value: The reading that decided it.
        raised: Whether the alarm was raised, and not cleared.
    """

    time: int
    rule: str
    subject: str
    value: float
    raised: bool


class MonitorOptions(Options, total=False):
    """An evaluator's options, and a monitor's own. `Monitor`'s docstring describes each."""

    buckets: int
    bucket_ticks: int
    pending: int
    lag: int
    tolerance: int
    slices: int
    slice_ticks: int
    min_coverage: float
    horizon: int
    check_every: int
    stuck_tolerance: float
    recent: int


_OWN_OPTIONS = MonitorOptions.__optional_keys__ - Options.__optional_keys__


class Monitor:
    """Learns what is normal for a model, and raises an alarm when that changes.

    It is the monitor that firmware runs, so rules that are fitted here can be saved for a
    device. Each call that takes input gives the `Event`s that it caused. Times are whole
    ticks of any clock; where none are given, each sample comes one tick after the last.

    Args:
        scale: As for `Evaluator`, whose other options it takes too.
        window: Scores only the latest so many samples.
        skip_bad: Whether to count bad samples towards the rules on them, as a device does.
            Otherwise they raise `ValueError`, and nothing changes.
        buckets, bucket_ticks: Scores the latest so many periods of time, not of samples.
        pending: How many predictions can wait for `label`.
        lag: A label stamped `t` describes the time `t - lag`.
        tolerance: How far a late label may lie from the prediction that it joins.
        slices, slice_ticks: The periods of time that are kept for `label_interval`.
        min_coverage: The share of such an interval that must hold predictions.
        horizon: How many predictions or labels the signals look back over.
        check_every: The rules are checked after this many.
        stuck_tolerance: Predictions within this much of each other count as stuck.
        recent: How many samples "recent_rmse" and "recent_bias" remember.
    """

    def __init__(
        self,
        scale: ScaleLike,
        window: int | None = None,
        *,
        skip_bad: bool = False,
        **options: Unpack[MonitorOptions],
    ) -> None:
        self._arguments = scale, window, options
        rest: Any = dict(options)
        own = {name: rest.pop(name) for name in _OWN_OPTIONS & options.keys()}
        self._config = config_with(scale, window, rest)
        self._core = _native.Monitor(self._config, **own)
        self._skip_bad = skip_bad
        self._last_time: int | None = None

    def update(
        self,
        truth: Values,
        prediction: Values,
        mask: Values = None,
        *,
        time: Values = None,
    ) -> list[Event]:
        """Takes predictions whose truth is known: one, or many in order."""
        (samples,) = split(
            truth, {"prediction": prediction}, mask, None, is_whole=False
        )
        self._refuse(samples, self._config)
        times = self._times(in_order_of(truth, time, "time"), samples)
        return self._feed(times, samples.truth, samples.predictions[0])

    def predict(
        self, prediction: Values, mask: Values = None, *, time: Values = None
    ) -> list[Event]:
        """Takes predictions whose labels come later, or never."""
        zeros = np.zeros(floats(prediction, "prediction").shape, np.float32)
        mask = in_order_of(prediction, mask, "mask")
        (samples,) = split(
            zeros, {"prediction": prediction}, mask, None, is_whole=False
        )
        self._refuse(samples, None)
        times = self._times(in_order_of(prediction, time, "time"), samples)
        return self._feed(times, None, samples.predictions[0])

    def label(self, truth: Values, *, time: Values) -> list[Event]:
        """Scores late labels against the predictions that wait. It needs `pending=`.

        A label that finds none is counted in `counts`.
        """
        samples = self._labels(truth)
        times = _ticks(in_order_of(truth, time, "time"), samples)
        return _events(self._core.feed(times, samples.truth, None))

    def label_interval(self, truth: float, *, start: int, end: int) -> list[Event]:
        """Scores one label against the mean prediction over a time. It needs `slices=`."""
        return _events(self._core.label_interval(start, end, self._labels(truth).truth))

    def tick(self, time: int) -> list[Event]:
        """Moves the clock on with no sample. Nothing else can notice silence."""
        return self._feed(_ticks(time, None), None, None)

    def _labels(self, truth: Values) -> Samples:
        (samples,) = split(truth, {}, None, None, is_whole=False)
        self._refuse(samples.truth_alone(), self._config)
        return samples

    def _refuse(self, samples: Samples, config: _native.Config | None) -> None:
        if not self._skip_bad:
            samples.refuse(samples.refusals(0, config), config)

    def _times(self, time: Values, samples: Samples) -> NDArray[np.uint64]:
        if time is not None:
            return _ticks(time, samples)
        start = 0 if self._last_time is None else self._last_time + 1
        return np.arange(len(samples.truth), dtype=np.uint64) + np.uint64(start)

    def _feed(
        self, times: NDArray[np.uint64], truth: Values, prediction: Values
    ) -> list[Event]:
        events = self._core.feed(times, truth, prediction)
        if len(times):
            self._last_time = int(times[-1])
        return _events(events)

    def fit(
        self,
        recordings: Iterable[tuple[Values, ...]],
        margin: float = _native.FIT_MARGIN,
    ) -> None:
        """Fits the rules to healthy recordings, of 40 windows or more in all.

        It leaves the monitor reset and ready to `save`, or after an error, as it was.

        Args:
            recordings: Each is `(truth, prediction)` or `(truth, prediction, time)`. The truth
                may be None.
            margin: The share by which each threshold lies beyond the worst reading.
        """
        before, last_time = self.save(), self._last_time
        try:
            self._core.start_fit()
            for recording in recordings:
                if not isinstance(recording, tuple) or len(recording) not in (2, 3):
                    raise TypeError(
                        "give a list of recordings, such as [(truth, prediction)]"
                    )
                truth, prediction, time = (*recording, None)[:3]
                self.reset()
                if truth is None:
                    self.predict(prediction, time=time)
                else:
                    self.update(truth, prediction, time=time)
            self._core.finish_fit(margin)
        except BaseException:
            self._resume(before, last_time)
            raise
        self.reset()

    def relearn(self) -> None:
        """Forgets what is normal, as for a new model or wearer."""
        self._core.relearn()

    def reset(self) -> None:
        """Forgets the samples, the clock, the counts and the alarms, but not what was learned."""
        self._core.reset()
        self._last_time = None

    @property
    def rules(self) -> tuple[Rule, ...]:
        """The rules, with the thresholds that they were given or fitted to."""
        return tuple(map(Rule._make, self._core.rules()))

    @rules.setter
    def rules(self, rules: Iterable[Rule]) -> None:
        self._core.set_rules(list(rules))

    def add_rule(self, rule: Rule) -> None:
        """Adds a rule after the others."""
        self._core.add_rule(rule)

    @property
    def alarms(self) -> list[str]:
        """The names of the rules whose alarms are raised now."""
        return self._core.alarms()

    @property
    def counts(self) -> dict[str, int]:
        """What became of the predictions and labels since the last reset."""
        return dict(self._core.counts())

    def read(self, subject: str) -> float:
        """A measure or a signal as it stands now."""
        return defined([(subject, self._core.read(subject))])[subject]

    def evaluator(self) -> Evaluator:
        """A copy of the samples being scored, to compute, merge or save."""
        core = self._core.evaluator()
        return Evaluator.__new__(Evaluator)._start([core], None, self._skip_bad)

    def save(self) -> bytes:
        """All that it holds, for `restore` or for `ordeval_monitor_load` on a device."""
        return self._core.save()

    def restore(self, saved: bytes | bytearray | memoryview, *, time: int = 0) -> None:
        """Carries on at `time` from what a monitor with the same scale and options saved.

        If the time is earlier than the saved one, no time is taken to have passed.
        """
        self._resume(memoryview(saved).tobytes(), time)

    def _resume(self, saved: bytes, last_time: int | None) -> None:
        self._core.load(last_time or 0, saved)
        self._last_time = last_time

    def __getstate__(self) -> tuple[Any, ...]:
        return self._arguments, self._skip_bad, self.save(), self._last_time

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        (scale, window, options), skip_bad, saved, last_time = state
        Monitor.__init__(self, scale, window, skip_bad=skip_bad, **options)
        self._resume(saved, last_time)

    def __repr__(self) -> str:
        return f"<ordeval.Monitor on {self._config}, alarms={self.alarms}>"


def _ticks(time: Values, samples: Samples | None) -> NDArray[np.uint64]:
    """The time of each sample that a mask has kept, or with no samples, one time."""
    times, shape = as_array(time), samples.shape if samples else ()
    if times.shape != shape:
        raise ValueError(f"time has shape {times.shape}, but needs shape {shape}")
    kept = samples.kept if samples else None
    times = times.reshape(-1) if kept is None else times[kept]
    if times.size and (times.dtype.kind not in "iu" or times.min() < 0):
        raise ValueError("time must be integers from 0 up, such as milliseconds")
    return times.astype(np.uint64)


def _events(events: Iterable[tuple[int, str, str, float, bool]]) -> list[Event]:
    return list(map(Event._make, events))
