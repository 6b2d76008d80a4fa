"""`inspect` for whole streams of levels, read as docs/snapshot-format.md says. Four measures."""

import struct
import zlib
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from worker import Array


def numbers(data: bytes) -> Iterator[int]:
    """LEB128."""
    number = shift = 0
    for byte in data:
        number |= (byte & 127) << shift
        shift += 7
        if byte < 128:
            yield number
            number = shift = 0


def table(data: bytes) -> Array:
    """A snapshot's counts, by truth and prediction."""
    if data[176]:
        raise ValueError("the bins have moved, so a column is no longer a level")
    counts = np.zeros(struct.unpack_from("<I", data, 48) * 2)
    take = numbers(data[185:-4]).__next__
    take()
    while take():
        take()
    row = -1
    while step := take():
        row += step
        column = -1
        while step := take():
            column += step
            counts[row, column] = take()
        take(), take(), take()
    return counts


def tables(folder: Path) -> Iterator[Array]:
    """Each device's latest, by model and device."""
    latest: dict[tuple[int, int], tuple[int, bytes]] = {}
    for path in folder.iterdir():
        data = path.read_bytes()
        if zlib.crc32(data[:-4]) != int.from_bytes(data[-4:], "little"):
            raise ValueError(f"{path} is damaged")
        device, model, sequence = struct.unpack_from("<3Q", data, 12)
        if sequence > latest.get((model, device), (-1,))[0]:
            latest[model, device] = sequence, data
    return (table(data) for _, (_, data) in sorted(latest.items()))


def measures(counts: Array) -> dict[str, dict[str, float]]:
    """RMSE, CCC, accuracy and tau-b."""
    n, levels = counts.sum(), np.arange(len(counts))
    rows, columns = counts.sum(axis=1), counts.sum(axis=0)
    means = rows @ levels * (columns @ levels) / n
    squares, products = (rows + columns) @ levels**2, levels @ counts @ levels
    below = counts.cumsum(axis=0).cumsum(axis=1)[:-1]
    score = np.vdot(counts[1:, 1:], below[:, :-1]) - np.vdot(
        counts[1:], below[:, -1:] - below
    )
    pairs = (n * n - rows @ rows) * (n * n - columns @ columns)
    values = {
        "rmse": np.sqrt((squares - 2 * products) / n),
        "ccc": 2 * (products - means) / (squares - 2 * means),
        "accuracy": counts.trace() / n,
        "kendall_tau_b": 2 * score / np.sqrt(pairs),
    }
    return {key: {"value": value} for key, value in values.items()}


def run(options: Namespace) -> dict[str, Any]:
    """Score each device."""
    return {"results": [{"measures": measures(own)} for own in tables(*options.files)]}
