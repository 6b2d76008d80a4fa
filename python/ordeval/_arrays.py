"""Turns what users hold into numpy arrays, with no copy where none is needed.

Other libraries are recognised by their attributes, so that none is imported.
"""

import itertools
import math
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Values: TypeAlias = Any
"""Numbers in a list, a numpy array, a pandas or polars column or frame, or a tensor."""
Floats: TypeAlias = NDArray[np.floating[Any]]
Flags: TypeAlias = NDArray[np.bool_]

SINGLE, DOUBLE = np.dtype(np.float32), np.dtype(np.float64)


def floats(values: Values, name: str, exact: bool = False) -> Floats:
    """An aligned array of float32 or float64. A missing value is NaN.

    If it must be `exact`, integers that a float would round are refused.
    """
    array = values if type(values) is np.ndarray else as_array(values)
    dtype = array.dtype
    if dtype.char in "fd" and dtype.isnative and array.flags.aligned:
        return array
    if dtype.kind == "O":
        numbers = [_number(value, name, exact) for value in array.flat]
        return np.array(numbers, DOUBLE).reshape(array.shape)
    if dtype.kind != "f" and not np.can_cast(dtype, DOUBLE):
        raise TypeError(f"{name} must be real numbers, not {dtype}")
    if exact and dtype.kind in "iu" and dtype.itemsize > 4 and array.size:
        _need_exact(max(int(array.max()), -int(array.min())), name)
    return np.array(array, SINGLE if np.can_cast(dtype, SINGLE) else DOUBLE)


def as_array(values: Values) -> NDArray[Any]:
    """An array of whatever type the values have."""
    torch = sys.modules.get("torch")
    if torch and isinstance(values, torch.Tensor):
        # numpy has no bfloat16 or float8.
        if values.element_size() < 4 and values.is_floating_point():
            values = values.float()
        values = values.numpy(force=True)
    elif hasattr(values, "_baseclass") and np.ma.is_masked(values):
        # Conversion would uncover the values that a masked array hides.
        hidden = math.nan if values.dtype.kind in "biuf" else None
        return np.where(values.mask, np.array(hidden), values.data)
    elif "numpy.ma" in sys.modules and _holds_masked(values):
        return np.array([as_array(row) for row in values])
    return np.asarray(values)


def _holds_masked(values: Values) -> bool:
    """Whether a list has a masked array in it, at any depth."""
    is_nested = isinstance(values, list | tuple) and values and np.iterable(values[0])
    return bool(is_nested) and any(
        hasattr(row, "_baseclass") or _holds_masked(row) for row in values
    )


def is_missing(value: object) -> bool:
    """Whether a value is None, NaN, or one of pandas' markers."""
    pandas = sys.modules.get("pandas")
    if value is None or (pandas and value is pandas.NA):
        return True
    return value != value  # noqa: PLR0124


def _number(value: Any, name: str, exact: bool) -> float:
    if isinstance(value, str | bytes | complex) or np.ndim(value):
        raise TypeError(f"{name} must be real numbers, not {type(value).__name__}")
    if is_missing(value):
        return math.nan
    if exact and isinstance(value, int | np.integer):
        _need_exact(abs(int(value)), name)
    try:
        return float(value)
    except TypeError:
        kind = type(value).__name__
        raise TypeError(f"{name} must be real numbers, not {kind}") from None


def _need_exact(magnitude: int, name: str) -> None:
    if magnitude > 2**53:
        raise ValueError(
            f"{name} holds integers above 2**53, which floats would round."
            " Subtract an offset, or convert them yourself"
        )


def flags(mask: Values) -> Flags:
    """A mask of booleans, from those or from ones and zeros."""
    array = as_array(mask)
    if array.dtype.kind == "b":
        return array
    numbers = floats(array, "mask")
    ones: Flags = np.asarray(numbers == 1)
    if not (ones | (numbers == 0)).all():
        raise ValueError("mask must hold only True and False, or 1 and 0")
    return ones


def in_order_of(truth: Values, values: Values, name: str) -> Values:
    """The values in the truth's order, if both have a pandas index. Otherwise as they are."""
    pandas = sys.modules.get("pandas")
    if not pandas:
        return values
    indexed = (pandas.Series, pandas.DataFrame)
    if not (isinstance(truth, indexed) and isinstance(values, indexed)):
        return values
    ours, theirs = truth.index, values.index
    if len(ours) != len(theirs) or ours.equals(theirs):
        return values
    # Unnamed integers may be identifiers, or only the places that the rows once had.
    if all(
        index.is_unique and (any(index.names) or index.dtype.kind not in "iu")
        for index in (ours, theirs)
    ):
        places = theirs.get_indexer(ours)
        if (places >= 0).all():
            return values.iloc[places]
    raise ValueError(
        f"truth and {name} have different indexes. Pair them by index with"
        " .reindex(truth.index), or by position with .to_numpy()"
    )


def check_same_index(truth: Values, others: Iterable[Values]) -> None:
    """Refuses pandas indexes that differ, unless the truth has one to order them by."""
    pandas = sys.modules.get("pandas")
    indexed = (pandas.Series, pandas.DataFrame) if pandas else ()
    indexes = [values.index for values in others if isinstance(values, indexed)]
    if not isinstance(truth, indexed) and not all(
        len(index) != len(indexes[0]) or index.equals(indexes[0]) for index in indexes
    ):
        raise ValueError(
            "the arguments have different indexes, and the truth has none. Give it one,"
            " or pair them by position with .to_numpy()"
        )


def is_frame(values: Values) -> bool:
    """Whether the values are a table with named columns."""
    return hasattr(type(values), "columns")


def names_along(values: Values, outputs: Sequence[str] | None) -> list[Any] | None:
    """The names on the last axis, if it has any."""
    if is_frame(values):
        return list(values.columns)
    pandas = sys.modules.get("pandas")
    is_row = outputs and pandas and isinstance(values, pandas.Series)
    return list(values.index) if is_row and len(values) == len(outputs or ()) else None


def check_same_order(named: Mapping[str, Sequence[Any]]) -> None:
    """Refuses lists of names if one has another's in a different order, as `b_pred, a_pred`
    has `a, b`."""
    for (first, ours), (second, theirs) in itertools.combinations(named.items(), 2):
        if ours != theirs and _are_crossed(_own_words(ours), _own_words(theirs)):
            raise ValueError(
                f"{first} has the columns {ours}, but {second} has {theirs}."
                " Put them in the same order"
            )


def _own_words(names: Sequence[Any]) -> list[set[str]]:
    """Each name's words and numbers in lower case, less those that all have."""
    pattern = r"[A-Z]*[^\W\d_A-Z]+|[A-Z]+|\d+"
    words = [set(map(str.lower, re.findall(pattern, str(name)))) for name in names]
    return [own - set.intersection(*words) for own in words]


def _are_crossed(ours: list[set[str]], theirs: list[set[str]]) -> bool:
    # Numbers say nothing if one side counts from 0 and the other from 1.
    numbers = [set(filter(str.isdigit, set().union(*side))) for side in (ours, theirs)]

    def is_alike(first: str, second: str) -> bool:
        if first.isdigit():
            return first == second and numbers[0] == numbers[1]
        return first.startswith(second) or second.startswith(first)

    def likeness(own: set[str], other: set[str]) -> int:
        return sum(itertools.starmap(is_alike, itertools.product(own, other)))

    return any(
        likeness(own, elsewhere) > likeness(own, partner)
        for own, partner in zip(ours, theirs, strict=False)
        for elsewhere in theirs
    )


def by_output(values: Values, outputs: Sequence[str] | None, name: str) -> Values:
    """A frame's columns, or a pandas row's values, in the order of the outputs.

    Anything else stays as it is.
    """
    if type(values) is np.ndarray or (columns := names_along(values, outputs)) is None:
        return values
    if outputs is None:
        if len(columns) > 1:
            raise ValueError(
                f"{name} has several columns. Choose one, or name them with outputs="
            )
    elif all(output in columns for output in outputs):
        return values[list(outputs)]
    else:
        check_same_order({name: columns, "outputs=": list(outputs)})
    return values


def name_of(values: Values, default: str) -> str:
    """A column's own name, if it has one."""
    name = getattr(values, "name", None)
    return name if isinstance(name, str) and name else default
