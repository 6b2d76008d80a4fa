"""The examples in the manual and in the docstrings, run as they stand."""

import doctest
import re
from typing import Any

import numpy as np
import ordeval
import pytest
from samples import ROOT, lin_ccc, phq8

MANUAL = (ROOT / "docs/python.md").read_text("utf-8")
GUIDE, RECIPES = MANUAL.split("\n## Recipes\n")


def _run(text: str) -> dict[str, Any]:
    """What a text's Python examples define."""
    blocks = re.findall(r"```python\n(.*?)```", text, re.DOTALL)
    assert blocks
    names: dict[str, Any] = {"__name__": "example"}
    exec("\n".join(blocks), names)  # noqa: S102
    return names


def _recipe(word: str) -> dict[str, Any]:
    (text,) = (part for part in RECIPES.split("### ") if word in part.split("\n")[0])
    return _run(text)


def test_the_readme_prints_what_it_says(capsys: pytest.CaptureFixture[str]) -> None:
    readme = (ROOT / "README.md").read_text("utf-8")
    _run(readme)
    assert (
        capsys.readouterr().out.split() == re.findall(r"print\(.*# (\S+)", readme) != []
    )


def test_the_guide(capsys: pytest.CaptureFixture[str]) -> None:
    _run(GUIDE)
    assert "jackknife over 30 people" in capsys.readouterr().out


@pytest.mark.parametrize("module", [ordeval, ordeval._evaluator])
def test_the_docstrings(module: Any) -> None:
    failed, tried = doctest.testmod(module)
    assert tried > failed == 0


def test_the_scikit_learn_scorer() -> None:
    names = _recipe("scikit-learn")
    search, features, target = names["search"], names["features"], names["target"]
    assert search.best_params_ == {"alpha": 1}
    expected = lin_ccc(target, search.predict(features))
    assert search.score(features, target) == pytest.approx(expected)


def test_merging_over_dask_workers() -> None:
    from distributed import Client

    parts = [phq8(2000, seed) for seed in range(6)]
    with Client(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as client:
        merged = _recipe("Dask")["score_all"](
            client, lambda part: parts[part], range(6)
        )
    whole = ordeval.Evaluator("phq8")
    whole.update(*np.concatenate(parts, axis=1))
    for key in ("ccc", "rmse", "kappa_quadratic"):
        assert merged[key] == whole.compute()[key]
    assert merged["kendall_tau_b"] == pytest.approx(
        whole.compute()["kendall_tau_b"], abs=0.01
    )


@pytest.mark.torch
def test_the_pytorch_validation_loop() -> None:
    import torch

    torch.manual_seed(0)
    model = torch.nn.Sequential(torch.nn.Linear(3, 2), torch.nn.Tanh())
    features, lengths = torch.randn(20, 30, 3), torch.randint(10, 31, (20,))
    labels = torch.tanh(model(features).detach() + 0.3 * torch.randn(20, 30, 2))
    is_real = torch.arange(30) < lengths[:, None]
    labels[~is_real] = -100
    dataset = torch.utils.data.TensorDataset(features, labels, lengths)
    values = _recipe("PyTorch")["validate"](
        model, torch.utils.data.DataLoader(dataset, 8)
    )
    truth, prediction = (
        labels[is_real].numpy(),
        model(features)[is_real].detach().numpy(),
    )
    for place, name in enumerate(["arousal", "valence"]):
        expected = lin_ccc(truth[:, place], prediction[:, place])
        assert values[name]["ccc"] == pytest.approx(expected, abs=1e-6)
