"""Writes the made-up sample files beside this script: python3 examples/data/generate.py"""

import math
import random
from collections.abc import Iterator
from pathlib import Path


def drift(source: random.Random, memory: float) -> Iterator[float]:
    """Smooth noise with a variance of 1."""
    value = source.gauss(0, 1)
    while True:
        yield value
        value = memory * value + math.sqrt(1 - memory**2) * source.gauss(0, 1)


def arousal(source: random.Random) -> Iterator[str]:
    """Eight recordings of a minute at 5 Hz, in which the raters lag the model by 0.8 seconds."""
    yield "recording,time,truth,prediction"
    for recording in range(1, 9):
        level, offset = source.gauss(0, 0.25), source.gauss(0, 0.06)
        signal, noise = drift(source, 0.97), drift(source, 0.8)
        felt = [level + 0.25 * next(signal) for _ in range(304)]
        for row in range(300):
            prediction = math.tanh(0.8 * felt[row + 4] + offset + 0.1 * next(noise))
            yield f"dev_{recording},{row / 5},{math.tanh(felt[row]):.3f},{prediction:.3f}"


def depression(source: random.Random) -> Iterator[str]:
    """PHQ-8 totals of 60 people, and a regressor that keeps close to their mean."""
    yield "participant,truth,prediction"
    for participant in range(1, 61):
        total = min(24, int(source.gammavariate(1.5, 5)))
        yield f"p{participant:02},{total},{4.5 + 0.4 * total + source.gauss(0, 2):.2f}"


for sample in (arousal, depression):
    lines = sample(random.Random(1))
    Path(__file__).with_name(f"{sample.__name__}.csv").write_text(
        "\n".join(lines) + "\n"
    )
