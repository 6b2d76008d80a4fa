"""Snapshots and monitors that move between Python and a Cortex-M4F under QEMU."""

import math
import re
import struct
from pathlib import Path

import numpy as np
import ordeval
import pytest
from firmware.targets import microcontrollers
from samples import ROOT, phq8

(M4F,) = (target for target in microcontrollers() if target.name == "Cortex-M4F")
MORE_RAM = "-Wl,--defsym=ram_size=0x10000"


@pytest.mark.filterwarnings(
    "ignore::ordeval.SampleWarning", "ignore::ordeval.UndefinedWarning"
)
def test_a_device_s_snapshot_gives_the_same_bits() -> None:
    output = M4F.execute(ROOT / "ffi-tests/targets/save.c", MORE_RAM)
    # For each config it prints the evaluator that it saves, and then one that took batches.
    printed = re.split(r"(?<![a-z_])(?=mse )", output)[1::2]
    for index in range(10):
        snapshot = (M4F.directory / f"{index}.snapshot").read_bytes()
        evaluator = ordeval.Evaluator.load(snapshot)
        theirs = dict(
            re.findall(r"^(\w+) 0 ([0-9a-f]{16})$", printed[index], re.MULTILINE)
        )
        ours = {
            key: struct.pack(">d", value).hex()
            for key, value in evaluator.compute().items()
            if not math.isnan(value)
        }
        assert ours == theirs
        assert "ccc" in ours
        assert evaluator.save() == snapshot


def test_a_device_carries_on_from_python_as_python_does() -> None:
    evaluator = ordeval.Evaluator("phq8")
    evaluator.update(*phq8(1000))
    monitor = ordeval.Monitor("phq8", window=250, ranks=False)
    monitor.fit([phq8(12_000)])
    truth, prediction = phq8(1000, seed=1)
    prediction[500:] += 3
    samples = np.stack([truth, prediction], axis=1).astype("<f4")
    samples.tofile(M4F.directory / "python.samples")
    (M4F.directory / "python.snapshot").write_bytes(evaluator.save())
    (M4F.directory / "python.monitor").write_bytes(monitor.save())
    output = M4F.execute(Path(__file__).with_name("device.c"), MORE_RAM)

    evaluator.update(truth, prediction)
    monitor.restore(monitor.save())
    events = monitor.update(truth, prediction)
    assert (
        output.splitlines()
        == [f"{e.time} {e.subject} {e.raised:d}" for e in events]
        != []
    )
    assert (M4F.directory / "device.snapshot").read_bytes() == evaluator.save()
    assert (M4F.directory / "device.monitor").read_bytes() == monitor.save()
