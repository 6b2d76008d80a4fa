"""The command that the wheel installs."""

import signal
import subprocess
import sysconfig
from pathlib import Path

import ordeval
import pytest
from samples import ROOT, phq8

COMMAND = Path(sysconfig.get_path("scripts"), "ordeval")
SAMPLE = ROOT / "examples/data/arousal.csv"


@pytest.mark.parametrize(
    ("arguments", "status", "text"),
    [
        (["--version"], 0, f"ordeval {ordeval.__version__}"),
        (["score", SAMPLE], 0, "2,400 rows in 8 groups"),
        (["score", b"absent\xff.csv"], 1, "error: "),
        (["score", "--nonsense"], 2, "Usage: ordeval score"),
        (["score", SAMPLE, "--require", "ccc>0.99"], 3, "ccc"),
    ],
)
def test_its_exit_statuses(arguments: list[str], status: int, text: str) -> None:
    done = subprocess.run(
        [COMMAND, *arguments], capture_output=True, text=True, check=False
    )
    assert done.returncode == status
    assert text in done.stdout + done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize(
    ("arguments", "status"),
    [(["score", "-"], -signal.SIGINT), (["watch", "--scale", "phq8"], 0)],
)
def test_ctrl_c_ends_score_at_once_and_watch_in_order(
    arguments: list[str], status: int
) -> None:
    with subprocess.Popen(
        [COMMAND, *arguments],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        # A job in the background would inherit an ignored Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # noqa: PLW1509
    ) as process:
        assert process.stdin and process.stderr
        # This is more than a pipe holds, so the command is reading by the time it is written.
        process.stdin.write(b"truth,prediction\n" + b"3,4.5\n9,7.5\n" * 20_000)
        process.stdin.flush()
        process.send_signal(signal.SIGINT)
        assert process.wait(300) == status
        assert b"Traceback" not in process.stderr.read()


def test_it_merges_python_s_snapshots(tmp_path: Path) -> None:
    for device in (1, 2):
        evaluator = ordeval.Evaluator("phq8")
        evaluator.update(*phq8(150, device))
        (tmp_path / f"{device}.snapshot").write_bytes(evaluator.save(device=device))
    assert "300" in subprocess.check_output([COMMAND, "merge", tmp_path], text=True)
