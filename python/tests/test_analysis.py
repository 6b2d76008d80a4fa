"""`score` and `compare`, against the command."""

import json
import multiprocessing
import pickle
import subprocess
import sys
from pathlib import Path
from typing import Any

import numpy as np
import ordeval
import pandas as pd
import pytest
from samples import affect, lin_ccc, phq8


def _command(folder: Path, arguments: str) -> str:
    command = [sys.executable, "-m", "ordeval", *arguments.split()]
    return subprocess.check_output(command, cwd=folder, text=True)


def _table() -> Any:
    """Recordings whose rows are mixed up, by fewer people, with some truth missing."""
    truth, prediction = phq8(600)
    truth[::50] = np.nan
    recording = np.random.default_rng(0).integers(0, 12, 600)
    return pd.DataFrame({"truth": truth, "prediction": prediction}).assign(
        recording=[f"r{number}" for number in recording],
        speaker=[f"s{number // 2}" for number in recording],
    )


@pytest.mark.parametrize(
    ("columns", "options", "arguments"),
    [
        ([], "", {}),
        (
            [],
            "--scale phq8 --intervals independent",
            {"scale": "phq8", "intervals": "independent"},
        ),
        (["recording"], "--all --ccc muse", {"all": True, "ccc": "muse"}),
        (
            ["recording", "speaker"],
            "--group recording --scale 0..24 --levels 6 --bands 0,8",
            {"scale": ordeval.Scale((0, 24), levels=6, bands=[0, 8])},
        ),
    ],
)
def test_score_gives_the_command_s_json_and_table(
    tmp_path: Path, columns: list[str], options: str, arguments: dict[str, Any]
) -> None:
    table = _table()[["truth", "prediction", *columns]]
    table.to_csv(tmp_path / "a.csv", index=False)
    named = {"groups": table.get("recording"), "people": table.get("speaker")}
    scores = ordeval.score(table.truth, table.prediction, **named, **arguments)
    assert scores.to_dict() == json.loads(
        _command(tmp_path, f"score a.csv --json {options}")
    )
    assert f"{scores}\n" == _command(tmp_path, f"score a.csv {options}")


def test_compare_gives_the_command_s_json(tmp_path: Path) -> None:
    table = _table()
    systems = {"a": table.prediction, "b": table.prediction.round() + 1}
    table[["truth", "recording"]].to_csv(tmp_path / "truth.csv", index=False)
    for name, values in systems.items():
        values.to_csv(tmp_path / f"{name}.csv", index=False)
    options = "--by-position --measure rmse,ccc --json"
    expected = json.loads(
        _command(tmp_path, f"compare truth.csv a.csv b.csv {options}")
    )
    for result in (expected["results"][0], *expected["results"][0]["systems"]):
        result["used"]["paired_in_order"] = False
    comparison = ordeval.compare(
        table.truth, systems, table.recording, measures=["rmse", "ccc"]
    )
    assert comparison.to_dict() == expected


def test_subgroups_and_their_gaps_are_the_command_s(tmp_path: Path) -> None:
    table = _table()
    # Each speaker has a recording in each language.
    table["language"] = np.where(table.recording.str[1:].astype(int) % 2, "de", "hu")
    table.loc[7, "prediction"] = np.nan
    table.to_csv(tmp_path / "a.csv", index=False)
    scores = ordeval.score(
        table.truth,
        table.prediction,
        groups=table.recording,
        people=table.speaker,
        by=table.language,
        skip_bad=True,
    )
    command = "score a.csv --group recording --by language --skip-bad"
    assert scores.to_dict() == json.loads(_command(tmp_path, f"{command} --json"))
    assert f"{scores}\n" == _command(tmp_path, command)
    assert 0 < scores.to_dict()["gaps"][0]["pairs"][0]["p_holm"] <= 1
    assert "gaps by language" in scores._repr_html_()
    german = table[table.language == "de"].dropna()
    assert scores["de", "ccc"] == pytest.approx(
        lin_ccc(german.truth.to_numpy(), german.prediction.to_numpy())
    )


def test_a_key_names_the_output_and_then_the_subgroup() -> None:
    truth, prediction = (side.reshape(6, 100, 2) for side in affect(1200))
    mask = np.ones((6, 100), bool)
    scores = ordeval.score(
        truth, prediction, mask=mask, by=[7, 3] * 3, outputs=["x", "y"]
    )
    expected = lin_ccc(truth[1::2, :, 1].ravel(), prediction[1::2, :, 1].ravel())
    assert (
        scores["y", 3, "ccc"]
        == dict(scores)["y", "3", "ccc"]
        == pytest.approx(expected)
    )
    assert [gaps["truth"] for gaps in scores.to_dict()["gaps"]] == ["x", "y"]


@pytest.mark.parametrize("by", [None, "site"])
def test_a_baseline_and_the_tables_for_papers_are_the_command_s(
    tmp_path: Path, by: str | None
) -> None:
    table = _table().drop(columns="recording")
    error = table.pop("prediction") - table.truth.fillna(0)
    names = ["a_1", "b|2", "c%"]
    for size, name in enumerate(names, 1):
        table[name] = table.truth.fillna(0) + size * error
    command = "compare a.csv --measure ccc,rmse --baseline b|2"
    command += "".join(f" --prediction {name}" for name in names)
    if by:
        table[by] = ["north", "south"] * 300
        command += f" --by {by}"
    table.to_csv(tmp_path / "a.csv", index=False)
    comparison = ordeval.compare(
        table.truth,
        table[names],
        table.speaker,
        people=table.speaker,
        by=table.get(by),
        measures=["ccc", "rmse"],
        baseline="b|2",
    )
    assert comparison.to_dict() == json.loads(_command(tmp_path, f"{command} --json"))
    assert len(comparison.to_dict()["results"][0]["pairs"]) == 4
    assert comparison.to_markdown() == _command(tmp_path, f"{command} --markdown")
    assert comparison.to_latex() == _command(tmp_path, f"{command} --latex")
    assert r"b\|2" in comparison.to_markdown()
    assert r"c\%" in comparison.to_latex()


def test_padded_sequences_are_scored_as_their_real_frames() -> None:
    truth, prediction = (side.reshape(5, 120, 2) for side in affect(1200))
    lengths = np.array([120, 80, 0, 100, 60])
    mask = np.arange(120) < lengths[:, None]
    truth[~mask] = -100
    names = list("abcde")
    scores = ordeval.score(truth, prediction, (-1, 1), names, mask, outputs=["x", "y"])
    flat = ordeval.score(
        truth[mask],
        prediction[mask],
        (-1, 1),
        np.repeat(names, lengths),
        outputs=["x", "y"],
    )
    assert scores == flat
    assert scores["y", "ccc"] == pytest.approx(
        lin_ccc(truth[mask, 1], prediction[mask, 1])
    )
    result = scores.to_dict()
    assert result["results"][0]["groups"]["count"] == 4
    mean = (scores["x", "ccc"] + scores["y", "ccc"]) / 2
    assert result["mean"]["ccc"]["value"] == pytest.approx(mean)
    assert dict(scores)["x", "ccc"] == scores["x", "ccc"]
    with pytest.raises(KeyError, match="'x', 'ccc'"):
        scores["ccc"]


def test_bad_rows_raise_or_are_skipped_for_every_system() -> None:
    truth, good, bad = [1, 2, 3, 30, 5], [1, 2, 3, 4, 9], [1, 2, 3, 4, np.nan]
    with pytest.raises(ValueError, match=r"'b': prediction is NaN at \[4\]"):
        ordeval.compare(truth, {"a": good, "b": bad})
    with pytest.raises(ValueError, match=r"truth 30.0 is off the scale"):
        ordeval.score(truth, good, "phq8")
    result = ordeval.compare(
        truth, {"a": good, "b": bad}, scale="phq8", skip_bad=True
    ).to_dict()
    systems = result["results"][0]["systems"]
    counts = [
        (s["n"], s["counts"]["bad_truth"], s["counts"]["skipped"]) for s in systems
    ]
    assert counts == [(3, 1, 0), (3, 1, 1)]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"groups": ["a", "b"]}, "groups has shape"),
        ({"groups": ["a", np.nan, "b"]}, "groups has missing values"),
        ({"people": np.array([1, np.nan, 2])}, "people has missing values"),
        ({"by": ["a", None, "b"]}, "by has missing values"),
        ({"by": [1, "1", 2]}, "print alike"),
        (
            {"by": list("xxy"), "scale": (1, 2), "skip_bad": True},
            "where subgroup is 'y'",
        ),
        ({"by": list("xxy"), "mask": [0, 0, 0]}, "no rows"),
        ({"baseline": "c"}, "baseline 'c' is not among the systems: a, b"),
        ({"intervals": "groups"}, "intervals='groups' needs .* groups="),
        ({"intervals": "yes"}, "intervals cannot be 'yes'"),
        ({"measures": "uar"}, "uar needs a scale="),
        ({"measures": "bias"}, "cannot compare by 'bias'"),
        ({"measures": []}, "no measure"),
        ({"mask": [0, 0, 0]}, "no rows"),
        ({"report": "truth.csv"}, "report="),
    ],
)
def test_an_error_names_python_s_arguments(
    arguments: dict[str, Any], message: str
) -> None:
    with pytest.raises(ValueError, match=message) as caught:
        ordeval.compare([1, 2, 3], {"a": [1, 2, 2], "b": [3, 2, 2]}, **arguments)
    assert "--" not in str(caught.value)


@pytest.mark.parametrize("count", [0, 1, 65])
def test_the_number_of_systems_is_limited(count: int) -> None:
    with pytest.raises(ValueError, match="2 to 64"):
        ordeval.compare([1, 2], {str(name): [1, 2] for name in range(count)})


def test_a_note_names_python_s_arguments() -> None:
    text = str(ordeval.score(*phq8(20)))
    assert "intervals='independent'" in text
    assert "--" not in text


def test_names_stay_text_in_a_notebook_and_in_the_report(tmp_path: Path) -> None:
    truth, prediction = phq8(100)
    systems = {"<script>a": prediction, "b\x1b[2J": prediction + 1}
    comparison = ordeval.compare(truth, systems, report=tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text("utf-8")
    assert "<svg" in page
    assert "scale= sets them" in page
    for html in (comparison._repr_html_(), page):
        assert "<table>" in html
        assert "script&#62;a" in html
        assert "<script" not in html
    assert "\x1b" not in str(comparison)
    assert pickle.loads(pickle.dumps(comparison)) == comparison


def _ccc(seed: int) -> float:
    return ordeval.score(*phq8(100, seed))["ccc"]


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_worker_can_score_after_its_parent_has() -> None:
    expected = _ccc(0)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(_ccc, [0]).get(300) == expected
