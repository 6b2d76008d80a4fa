"""PyTorch's tensors as input."""

import numpy as np
import ordeval
import pytest

pytestmark = pytest.mark.torch


@pytest.mark.parametrize(
    "kind", ["float32", "float64", "float16", "bfloat16", "int64", "uint8"]
)
def test_tensors_of_each_type(kind: str) -> None:
    import torch

    truth = torch.tensor([[0, 3], [9, 14]])
    prediction = torch.tensor([[2, 11], [3, 10]], dtype=getattr(torch, kind)).T
    prediction.requires_grad_(prediction.is_floating_point())
    evaluator = ordeval.Evaluator("phq8")
    evaluator.update(truth, prediction)
    evaluator.update(truth[0, 0], prediction[0, 0])
    assert evaluator.compute("mae") == {"mae": 2}
    assert ordeval.mae(truth, prediction, mask=truth > 0) == 2
    assert (
        ordeval.score(truth, prediction, groups=torch.arange(2), mask=truth > 0)["mae"]
        == 2
    )


def test_a_tensor_is_read_in_place() -> None:
    import torch

    tensor = torch.rand(100, requires_grad=True)
    array = ordeval._arrays.floats(tensor, "truth")
    assert np.shares_memory(array, tensor.detach().numpy())
