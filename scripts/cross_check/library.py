"""ordeval's C library, through ctypes. An undefined measure reads as NaN."""

import ctypes
import math
from ctypes import byref, c_double, c_float, c_size_t, c_uint16, c_uint32, c_uint64
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

ORDINAL, CONTINUOUS = 1, 2
SUCCESSES = (0, 1)
UNDEFINED = (*range(50, 58), 60)


class Config(ctypes.Structure):
    _fields_ = (
        ("kind", c_uint32),
        ("min", c_float),
        ("max", c_float),
        ("levels", c_uint32),
        ("prediction_levels", c_uint32),
        ("window", c_uint32),
        ("flags", c_uint32),
        ("output_range", c_float * 2),
        ("cuts", c_uint16 * 8),
        ("cutoff_level", c_uint32),
        ("reserved", c_uint32 * 2),
    )


class PrecisionAt(ctypes.Structure):
    _fields_ = (
        ("k", c_uint64),
        ("share", c_double),
        ("threshold", c_double),
        ("flags", c_uint32),
    )


class Chance(ctypes.Structure):
    _fields_ = (
        ("constant", c_double),
        ("score", c_double),
        ("skill", c_double),
        ("skill_status", ctypes.c_int32),
        ("binned", ctypes.c_bool),
    )


def memory(size: int) -> ctypes.Array[c_uint64]:
    return (c_uint64 * math.ceil(size / 8))()


class Library:
    """Calls functions by their names without the prefix. Arrays pass as pointers."""

    def __init__(self, path: Path) -> None:
        self.c = ctypes.CDLL(str(path))
        self.c.ordeval_size.restype = c_size_t
        self.c.ordeval_slice_scratch_size.restype = c_size_t
        self.c.ordeval_measure_key.restype = ctypes.c_char_p
        self.keys: list[str] = []
        while key := self.c.ordeval_measure_key(len(self.keys)):
            self.keys.append(key.decode())

    def call(self, name: str, *arguments: object) -> bool:
        """Whether the result is defined. Any other failure is an error."""
        passed = [a.ctypes if isinstance(a, np.ndarray) else a for a in arguments]
        status = self.c[f"ordeval_{name}"](*passed)
        if status not in SUCCESSES + UNDEFINED:
            raise RuntimeError(f"ordeval_{name} gave status {status}")
        return status in SUCCESSES

    def read(self, name: str, *arguments: object) -> float:
        value = c_double()
        if not self.call(name, *arguments, byref(value)):
            return math.nan
        if not math.isfinite(value.value):
            raise RuntimeError(f"ordeval_{name} gave {value.value} with no status")
        return value.value

    def evaluator(self, config: Config, truth: Floats, prediction: Floats) -> object:
        size = self.c.ordeval_size(byref(config))
        state = memory(size)
        self.call("init", state, c_size_t(size), byref(config), byref(memory(8)))
        columns = truth.astype(np.float32), prediction.astype(np.float32)
        self.call("push_many", state, *columns, c_size_t(len(truth)))
        return state

    def chance(self, evaluator: object, key: str) -> Chance:
        chance = Chance()
        self.call("get_chance", evaluator, self.keys.index(key), byref(chance))
        return chance

    def scratch(self, samples: int) -> tuple[object, c_size_t]:
        size = self.c.ordeval_slice_scratch_size(c_size_t(samples))
        return memory(size), c_size_t(size)
