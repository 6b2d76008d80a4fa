"""`watch` as a loop over running sums, which is quicker than river. It has no ranks or alarms."""

import json
import math
import time
from argparse import Namespace
from collections import deque
from typing import Any

# The command takes its samples as 32-bit floats.
TOLERANCE = 1e-5
ROWS_BETWEEN_CLOCK_READS = 10_000


def scope(sums: list[float]) -> dict[str, Any]:
    """The measures of some sums."""
    x, y, xx, yy, xy, absolute = (total / sums[0] for total in sums[1:])
    values = {
        "rmse": math.sqrt(xx + yy - 2 * xy),
        "mae": absolute,
        "ccc": 2 * (xy - x * y) / (xx + yy - 2 * x * y),
    }
    return {"n": sums[0], "measures": {key: {"value": v} for key, v in values.items()}}


def run(options: Namespace) -> dict[str, Any]:
    """Keep the sums of the whole stream, and of the rows that have left the window."""
    size, saved = options.window, time.monotonic()
    window: deque[tuple[float, float]] = deque()
    rows = 0
    sx = sy = sxx = syy = sxy = sa = ox = oy = oxx = oyy = oxy = oa = 0.0
    with options.files[0].open() as file:
        next(file)
        for line in file:
            truth, prediction = line.split(",")
            x, y = float(truth), float(prediction)
            window.append((x, y))
            rows += 1
            sx += x
            sy += y
            sxx += x * x
            syy += y * y
            sxy += x * y
            sa += abs(y - x)
            if rows > size:
                x, y = window.popleft()
                ox += x
                oy += y
                oxx += x * x
                oyy += y * y
                oxy += x * y
                oa += abs(y - x)
            if (
                options.state
                and rows % ROWS_BETWEEN_CLOCK_READS == 0
                and time.monotonic() > saved + 1
            ):
                sums = [rows, sx, sy, sxx, syy, sxy, sa]
                options.state.write_text(json.dumps([sums, list(window)]))
                saved = time.monotonic()
    total = [rows, sx, sy, sxx, syy, sxy, sa]
    if options.state:
        options.state.write_text(json.dumps([total, list(window)]))
    gone = [rows - len(window), ox, oy, oxx, oyy, oxy, oa]
    recent = [whole - old for whole, old in zip(total, gone, strict=True)]
    return {"results": [{"window": scope(recent), "total": scope(total)}]}
