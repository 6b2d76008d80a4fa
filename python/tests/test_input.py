"""What may be passed as truth and predictions, and what may not."""

import decimal
import pickle
import subprocess
import sys
import threading
import tracemalloc
from collections.abc import Callable
from typing import Any

import numpy as np
import ordeval
import pandas as pd
import polars as pl
import pytest
from samples import Array, phq8

TRUTH, PREDICTION = np.array([0, 3, 9, 14, 21, 7]), np.array([2, 3, 11, 10, 19, 7])


def _unaligned(values: Array) -> Array:
    return np.frombuffer(b"\0" + values.astype(float).tobytes(), offset=1)


def _field(values: Array, kinds: str) -> Array:
    records = np.zeros(len(values), kinds)
    records["f0"] = values
    return records["f0"]


FORMS: dict[str, Callable[[Array], Any]] = {
    "list": lambda a: a.tolist(),
    "tuple of decimals": lambda a: tuple(map(decimal.Decimal, a.tolist())),
    "strided": lambda a: np.repeat(a.astype(np.float32), 3)[::3],
    "reversed": lambda a: a[::-1].astype(float)[::-1],
    "big-endian": lambda a: a.astype(">f8"),
    "little-endian by name": lambda a: a.astype(np.dtype(">f8").newbyteorder()),
    "unaligned": _unaligned,
    "packed field": lambda a: _field(a, "f8,u1"),
    "aligned field": lambda a: _field(a, "f4,i4"),
    "masked array": lambda a: np.ma.array(a),
    "memoryview": lambda a: memoryview(a.astype(float).tobytes()).cast("d"),
    "pandas": pd.Series,
    "pandas, nullable": lambda a: pd.Series(a, dtype="Int64"),
    "pandas, categorical": lambda a: pd.Series(a, dtype="category"),
    "polars": pl.Series,
    "polars, in chunks": lambda a: pl.concat([pl.Series(a[:2]), pl.Series(a[2:])]),
    **{code: lambda a, code=code: a.astype(code) for code in "bBhHiIlLefdgO"},
}


def _ways(truth: Any, prediction: Any, mask: Any = None) -> list[Callable[[], Any]]:
    def evaluate() -> Any:
        evaluator = ordeval.Evaluator("phq8")
        evaluator.update(truth, prediction, mask)
        return evaluator.compute("mae")["mae"]

    def watch() -> float:
        monitor = ordeval.Monitor("phq8")
        monitor.update(truth, prediction, mask)
        return monitor.read("mae")

    return [
        lambda: ordeval.mae(truth, prediction, mask=mask),
        lambda: ordeval.score(truth, prediction, mask=mask)["mae"],
        evaluate,
        watch,
    ]


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_same_answer(form: str) -> None:
    truth, prediction = FORMS[form](TRUTH), FORMS[form](PREDICTION)
    for way in _ways(truth, prediction) + _ways(TRUTH.astype(np.float32), prediction):
        assert way() == pytest.approx(10 / 6, abs=1e-15)


def test_booleans_and_constants_with_no_stride() -> None:
    for way in _ways(np.array([True, False]), np.broadcast_to(0.25, 2)):
        assert way() == 0.5


def test_axes_in_any_order_keep_their_pairs() -> None:
    truth, prediction = (
        TRUTH.reshape(2, 3),
        np.asfortranarray(PREDICTION.reshape(2, 3), float),
    )
    for way in _ways(truth, prediction, np.ones((2, 3), int)):
        assert way() == pytest.approx(10 / 6)


@pytest.mark.parametrize(
    "prediction",
    [
        [1, None],
        [1, pd.NA],
        pd.Series([True, None], dtype="boolean"),
        pd.Series([1, None], dtype="Int64"),
        pl.Series([1, None]),
        np.ma.array([1, 2], mask=[False, True]),
    ],
)
def test_a_missing_prediction_is_never_a_number(prediction: Any) -> None:
    for way in _ways([1, 2], prediction):
        with pytest.raises(ValueError, match=r"prediction is NaN at \[1\]"):
            way()


@pytest.mark.parametrize("shape", [(), (1,), (5,), (6, 1), (1, 6), (6, 6)])
def test_shapes_are_never_broadcast(shape: tuple[int, ...]) -> None:
    for way in _ways(TRUTH, np.ones(shape)) + _ways(
        TRUTH, PREDICTION, np.ones(shape, bool)
    ):
        with pytest.raises(ValueError, match="has shape"):
            way()


def test_several_columns_are_not_pooled_unasked() -> None:
    both = np.stack([TRUTH, PREDICTION], axis=1)
    for way in _ways(both, both)[:2]:
        with pytest.raises(ValueError, match="outputs="):
            way()
    for frame in (pd.DataFrame(both), pl.DataFrame(both)):
        for way in _ways(frame, frame):
            with pytest.raises(ValueError, match="several columns"):
                way()


@pytest.mark.parametrize("library", [pd, pl])
def test_a_frame_s_columns_are_taken_by_name(library: Any) -> None:
    truth = library.DataFrame({"id": ["x"], "a": [1], "b": [9]})
    evaluator = ordeval.Evaluator("phq8", outputs=["a", "b"])
    evaluator.update(truth, library.DataFrame({"b": [11], "a": [2]}))
    assert evaluator.compute("mae") == {"a": {"mae": 1}, "b": {"mae": 2}}
    with pytest.raises(ValueError, match="has the columns"):
        evaluator.update(truth, library.DataFrame({"b": [11], "A": [2]}))


@pytest.mark.parametrize(
    "values",
    [
        ["1", "2"],
        np.array([b"1", b"2"]),
        pd.Series(["1", "2"]),
        [1j, 2j],
        np.array([1, 2], "datetime64[s]"),
        np.array([1, 2], "timedelta64[s]"),
        [object(), 2],
        {1: 2, 3: 4},
        {1, 2},
        iter([1, 2]),
        np.zeros(2, "f8,f8"),
        "12",
    ],
)
def test_what_is_not_real_numbers_is_refused(values: Any) -> None:
    for way in _ways([1, 2], values):
        with pytest.raises(TypeError, match="prediction must be real numbers"):
            way()


def test_a_mask_holds_only_ones_and_zeros() -> None:
    for way in _ways([1, 2], [1, 2], [0, -np.inf]):
        with pytest.raises(ValueError, match="mask must hold"):
            way()


def test_integers_that_would_tie_as_floats_are_refused() -> None:
    for values in ([2**60, 2**60 + 1], [2**70, 2**70 + 1]):
        with pytest.raises(ValueError, match="above 2"):
            ordeval.spearman([1, 2], values)


@pytest.mark.parametrize(
    "scale",
    [
        "phq",
        (1, 1),
        (0, np.nan),
        (0, 1e30),
        range(0),
        range(1),
        range(0, 9, 2),
        range(10**12),
    ],
)
def test_a_bad_scale_is_refused(scale: Any) -> None:
    with pytest.raises(ValueError, match=r"scale|rise"):
        ordeval.Evaluator(scale)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_floats_are_not_copied(dtype: Any) -> None:
    truth, prediction = (side.astype(dtype) for side in phq8(100_000))
    both = np.stack([truth, truth], axis=1)
    unpickled = pickle.loads(pickle.dumps(prediction))
    calls: list[Callable[[], object]] = [
        lambda: ordeval.ccc(truth, unpickled),
        lambda: ordeval.spearman(pd.Series(truth, copy=False), pl.Series(prediction)),
        lambda: ordeval.Evaluator("phq8", outputs=["a", "b"]).update(both, both),
    ]
    for call in calls:
        call()
        tracemalloc.start()
        call()
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert peak < 50_000


LONG_WORK: list[Any] = [ordeval.kendall_tau_b, ordeval.Evaluator("phq8").update]


@pytest.mark.parametrize("work", LONG_WORK)
def test_long_work_lets_another_thread_run(work: Any) -> None:
    truth, prediction = phq8(100_000)
    go, has_run = threading.Event(), threading.Event()

    def run() -> None:
        go.wait()
        has_run.set()

    # With so long an interval, the other thread runs only if the GIL is given up.
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        threading.Thread(target=run).start()
        go.set()
        for _ in range(50):
            if not has_run.is_set():
                work(truth, prediction)
        assert has_run.is_set()
    finally:
        sys.setswitchinterval(usual)


def test_a_job_that_is_too_large_raises_memory_error() -> None:
    program = """
import resource, numpy as np, ordeval
x = np.zeros(10**7)
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + 150_000_000,) * 2)
for call in (
    lambda: ordeval.spearman(x, x),
    lambda: ordeval.Evaluator("phq8", window=2**24),
    lambda: ordeval.Monitor("phq8", pending=2**24),
    lambda: ordeval.ccc(*np.broadcast_to(1.0, (2, 10**12))),
):
    try:
        call()
    except MemoryError:
        print("refused")
"""
    assert (
        subprocess.check_output([sys.executable, "-c", program]).split()
        == [b"refused"] * 4
    )


def test_names_on_the_last_axis_are_never_crossed() -> None:
    frame = pd.DataFrame({"a": [1, 5, 9], "b": [20, 3, 4]})
    with pytest.raises(ValueError, match="truth has the columns"):
        ordeval.score(frame, frame[["b", "a"]], outputs=["x", "y"])
    for names in (
        ["b_pred", "a_pred"],
        ["B", "A"],
        ["predB", "predA"],
        ["bdi1", "anx1"],
    ):
        with pytest.raises(ValueError, match="prediction has the columns"):
            ordeval.score(frame, frame.set_axis(names, axis=1), outputs=["a", "b"])
        in_order = frame.set_axis(names[::-1], axis=1)
        assert ordeval.score(frame, in_order, outputs=["a", "b"])["a", "rmse"] == 0
    unnamed = pd.DataFrame(frame.to_numpy())
    assert ordeval.score(unnamed, unnamed, outputs=["q_1", "q_2"])["q_1", "rmse"] == 0
    evaluator = ordeval.Evaluator("phq8", outputs=["a", "b"])
    evaluator.update(pd.Series({"b": 1, "a": 20}), pd.Series({"b": 1, "a": 10}))
    assert evaluator.compute("rmse") == {"a": {"rmse": 10}, "b": {"rmse": 0}}


def test_systems_are_checked_against_each_other() -> None:
    truth, own = np.arange(6), pd.Series([0, 2, 1, 3, 5, 4])
    with pytest.raises(ValueError, match="have different indexes"):
        ordeval.compare(truth, {"a": own, "b": own.iloc[::-1]})
    with pytest.raises(ValueError, match="have different indexes"):
        ordeval.score(truth, own, by=(own // 3).iloc[::-1])
    with pytest.raises(ValueError, match="have different indexes"):
        ordeval.rmse(truth, own, mask=(own > 0).iloc[::-1])
    frame = pd.DataFrame({"a": truth, "v": own})
    with pytest.raises(ValueError, match="system 'p' has the columns"):
        systems = {"p": frame, "q": frame[["v", "a"]]}
        ordeval.compare(frame.to_numpy(), systems, outputs=["x", "y"])
    with pytest.raises(ValueError, match="'bad' leaves no rows"):
        ordeval.compare(truth, {"good": own, "bad": own * np.nan}, skip_bad=True)


def test_a_list_of_masked_arrays_keeps_its_values_hidden() -> None:
    masked = np.ma.array([1, 9], mask=[False, True])
    for truth, shape in (
        ([masked], (1, 2)),
        ([[masked]], (1, 1, 2)),
        ([[1, 1], masked], (2, 2)),
    ):
        with pytest.raises(ValueError, match="truth is NaN"):
            ordeval.Evaluator("phq8").update(truth, np.ones(shape))


def test_a_subgroup_is_named_as_its_float_prints() -> None:
    by = np.repeat(np.array([0.1, 0.2], np.float32), 3)
    assert ordeval.score(np.arange(6), np.arange(1, 7), by=by)[0.1, "mae"] == 1
