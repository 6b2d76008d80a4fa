"""Monitors: alarms, labels, rules and saving."""

import pickle

import numpy as np
import ordeval
import pytest
from samples import phq8


def _raised(events: list[ordeval.Event]) -> set[str]:
    return {event.subject for event in events if event.raised}


def test_it_learns_what_is_normal_and_alarms_on_a_change() -> None:
    truth, prediction = phq8(6000)
    monitor = ordeval.Monitor("phq8", window=250)
    assert monitor.update(truth[:5000], prediction[:5000]) == []
    events = monitor.update(truth[5000:], prediction[5000:] + 2)
    assert "unusual_bias" in _raised(events)
    assert 5000 < events[0].time < 5500
    assert "|unusual_bias|>4.25" in monitor.alarms
    expected = ordeval.bias(truth[-250:], prediction[-250:] + 2)
    assert (
        monitor.evaluator().compute()["bias"]
        == monitor.read("bias")
        == pytest.approx(expected)
    )


def test_a_long_batch_loses_no_event() -> None:
    monitor = ordeval.Monitor((0, 1), window=4, check_every=1)
    monitor.rules = [ordeval.Rule("mae", "above", 0.5)]
    events = monitor.update(np.zeros(1000), np.arange(1000) // 10 % 2)
    assert [event.raised for event in events] == [True, False] * 49 + [True]


def test_fitted_rules_catch_a_mild_fault_from_the_start() -> None:
    truth, prediction = phq8(600, seed=9)
    fitted, plain = (ordeval.Monitor("phq8", window=250, ranks=False) for _ in "ab")
    fitted.fit([phq8(6000, seed) for seed in (0, 1)])
    assert plain.update(truth, prediction + 2) == []
    plain.restore(fitted.save())
    assert plain.rules == fitted.rules
    assert fitted.update(truth, prediction) == []
    assert "unusual_bias" in _raised(plain.update(truth, prediction + 2))


def test_a_fit_that_fails_changes_nothing() -> None:
    monitor = ordeval.Monitor("phq8", window=250)
    monitor.update(*phq8(300))
    before = monitor.save()
    with pytest.raises(ValueError, match="too few samples"):
        monitor.fit([phq8(20)])
    with pytest.raises(TypeError, match="list of recordings"):
        monitor.fit(phq8(20))  # type: ignore[arg-type]
    assert monitor.save() == before


def test_late_and_rare_labels() -> None:
    late = ordeval.Monitor("phq8", pending=8, lag=5)
    late.predict([3, 8, 20], time=[100, 110, 120])
    late.label([9, 3, 1], time=[115, 105, 118])
    assert (late.read("mae"), late.counts["unmatched_labels"]) == (0.5, 1)
    rare = ordeval.Monitor("phq8", slices=10, slice_ticks=10)
    rare.predict(np.tile([4, 8], 25))
    rare.label_interval(7, start=0, end=40)
    assert rare.read("bias") == -1
    with pytest.raises(ValueError, match="pending="):
        rare.label(1, time=3)


def test_buckets_expire_and_silence_is_noticed() -> None:
    monitor = ordeval.Monitor("phq8", buckets=2, bucket_ticks=100)
    monitor.add_rule(ordeval.Rule("silence", "above", 500))
    monitor.update(*phq8(150))
    assert "silence" in _raised(monitor.tick(1000))
    assert monitor.evaluator().counts["samples"] == 0


def test_bad_samples_raise_an_error_or_else_an_alarm() -> None:
    truth, prediction = phq8(500)
    prediction[::4] = np.nan
    strict = ordeval.Monitor("phq8")
    with pytest.raises(ValueError, match="prediction is NaN"):
        strict.update(truth, prediction)
    with pytest.raises(ValueError, match="prediction is NaN"):
        strict.predict(prediction)
    assert strict.counts["predictions"] == 0
    lenient = ordeval.Monitor("phq8", skip_bad=True)
    assert "refused" in _raised(lenient.update(truth, prediction))
    assert lenient.counts["bad_predictions"] == 125


def test_a_pickle_carries_on_as_the_original_does() -> None:
    truth, prediction = phq8(3000)
    original = ordeval.Monitor(
        ordeval.Scale("phq8", bands=[0, 10]), window=250, pending=4
    )
    original.update(truth[:2500], prediction[:2500])
    copy = pickle.loads(pickle.dumps(original))
    fault = truth[2500:], 24 - prediction[2500:]
    assert copy.update(*fault) == original.update(*fault) != []
    assert copy.save() == original.save()


def test_what_makes_no_sense_is_refused() -> None:
    monitor = ordeval.Monitor("phq8", window=250)
    for time in (-1, 1.5):
        with pytest.raises(ValueError, match="time must be integers"):
            monitor.update(1, 1, time=time)
    with pytest.raises(ValueError, match="time has shape"):
        monitor.update([1, 2], [1, 2], time=5)
    with pytest.raises(ValueError, match="cannot be 'cc'"):
        monitor.add_rule(ordeval.Rule("cc", "below", 0.5))
    with pytest.raises(ValueError, match="out of range"):
        monitor.add_rule(ordeval.Rule("ccc", "below", np.nan))
    with pytest.raises(ValueError, match="bucket_ticks="):
        ordeval.Monitor("phq8", buckets=4)
    for saved in (monitor.save()[:-1], ordeval.Monitor("phq9").save()):
        with pytest.raises(ValueError, match="cannot load"):
            monitor.restore(saved)
