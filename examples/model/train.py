#!/usr/bin/env python3
"""Trains a toy arousal and valence model on made-up features. It knows nothing of real people.

It writes model.onnx, an int8 model.tflite, and two C headers: model_tflite.h with those bytes, and
recording.h with frames that the model has not seen. rmse.txt has each output's RMSE on those.
"""

import argparse
from collections.abc import Iterable
from pathlib import Path

import flatbuffers
import numpy as np
import onnx
import tflite
from numpy.typing import NDArray

Array = NDArray[np.float64]
Layer = tuple[Array, Array]

FEATURES, HIDDEN, OUTPUTS, FRAMES = 4, 16, 2, 1500
# What one step of an int8 feature, label or output stands for.
STEP = 1 / 128


def sense(affect: Array, random: np.random.Generator) -> Array:
    """Two noisy sensors that saturate for arousal, and two for valence."""
    clean = 0.7 * np.tanh(np.repeat(affect, 2, axis=1) * [2.0, -1.0, 1.5, -0.8])
    return in_steps(clean + random.normal(0, 0.1, clean.shape))


def in_steps(values: Array) -> Array:
    return np.asarray(np.clip(np.round(values / STEP), -127, 127) * STEP)


def run(layers: list[Layer], features: Array) -> tuple[Array, Array]:
    """The hidden layer's values, and the outputs."""
    hidden = np.maximum(features @ layers[0][0].T + layers[0][1], 0)
    return hidden, hidden @ layers[1][0].T + layers[1][1]


def train(features: Array, affect: Array, random: np.random.Generator) -> list[Layer]:
    """Gradient descent on the squared error, in small batches."""
    layers = [
        (random.normal(0, inputs**-0.5, (outputs, inputs)), np.zeros(outputs))
        for inputs, outputs in [(FEATURES, HIDDEN), (HIDDEN, OUTPUTS)]
    ]
    for batch in random.integers(len(features), size=(4000, 64)):
        hidden, output = run(layers, features[batch])
        outer = 0.1 * (output - affect[batch]) / len(batch)
        inner = outer @ layers[1][0] * (hidden > 0)
        for (weights, bias), slope, inputs in zip(
            layers, [inner, outer], [features[batch], hidden], strict=True
        ):
            weights -= slope.T @ inputs
            bias -= slope.sum(axis=0)
    return layers


def to_onnx(layers: list[Layer]) -> bytes:
    make, real = onnx.helper, onnx.TensorProto.FLOAT
    nodes = [
        make.make_node("Gemm", ["features", "w0", "b0"], ["sums"], transB=1),
        make.make_node("Relu", ["sums"], ["hidden"]),
        make.make_node("Gemm", ["hidden", "w1", "b1"], ["affect"], transB=1),
    ]
    constants = [
        onnx.numpy_helper.from_array(values.astype(np.float32), f"{kind}{index}")
        for index, layer in enumerate(layers)
        for kind, values in zip("wb", layer, strict=True)
    ]
    inputs = [make.make_tensor_value_info("features", real, ["frames", FEATURES])]
    outputs = [make.make_tensor_value_info("affect", real, ["frames", OUTPUTS])]
    graph = make.make_graph(nodes, "affect", inputs, outputs, constants)
    opsets = [make.make_opsetid("", 13)]
    return bytes(
        make.make_model(graph, opset_imports=opsets, ir_version=7).SerializeToString()
    )


def to_tflite(layers: list[Layer], largest_hidden: float) -> bytes:
    """Two fully connected int8 operators. Each tensor has one scale, and a zero point of 0."""
    builder = flatbuffers.Builder()

    def table(kind: str, **fields: int) -> int:
        getattr(tflite, f"{kind}Start")(builder)
        for name, value in fields.items():
            getattr(tflite, f"{kind}Add{name}")(builder, value)
        return int(getattr(tflite, f"{kind}End")(builder))

    def numbers(values: Iterable[float], kind: str) -> int:
        return int(builder.CreateNumpyVector(np.array([*values], kind)))

    def tables(offsets: list[int]) -> int:
        builder.StartVector(4, len(offsets), 4)
        for offset in reversed(offsets):
            builder.PrependUOffsetTRelative(offset)
        return int(builder.EndVector())

    buffers, tensors, operators = [table("Buffer")], [], []

    def tensor(
        shape: Iterable[int], scale: float, kind: str, values: Array | None = None
    ) -> int:
        if values is not None:
            data = np.round(values / scale).astype(kind).tobytes()
            buffers.append(table("Buffer", Data=builder.CreateByteVector(data)))
        scales, zeros = numbers([scale], "float32"), numbers([0], "int64")
        tensors.append(
            table(
                "Tensor",
                Shape=numbers(shape, "int32"),
                Type=getattr(tflite.TensorType, kind.upper()),
                Buffer=0 if values is None else len(buffers) - 1,
                Quantization=table(
                    "QuantizationParameters", Scale=scales, ZeroPoint=zeros
                ),
            )
        )
        return len(tensors) - 1

    scales = [STEP, largest_hidden / 127, STEP]
    activations = [
        tflite.ActivationFunctionType.RELU,
        tflite.ActivationFunctionType.NONE,
    ]
    first = last = tensor([1, FEATURES], STEP, "int8")
    for index, (weights, bias) in enumerate(layers):
        scale = np.abs(weights).max() / 127
        inputs = [
            last,
            tensor(weights.shape, scale, "int8", weights),
            tensor(bias.shape, scale * scales[index], "int32", bias),
        ]
        last = tensor([1, len(bias)], scales[index + 1], "int8")
        options = table(
            "FullyConnectedOptions", FusedActivationFunction=activations[index]
        )
        operators.append(
            table(
                "Operator",
                Inputs=numbers(inputs, "int32"),
                Outputs=numbers([last], "int32"),
                BuiltinOptionsType=tflite.BuiltinOptions.FullyConnectedOptions,
                BuiltinOptions=options,
            )
        )
    graph = table(
        "SubGraph",
        Tensors=tables(tensors),
        Inputs=numbers([first], "int32"),
        Outputs=numbers([last], "int32"),
        Operators=tables(operators),
    )
    dense = tflite.BuiltinOperator.FULLY_CONNECTED
    code = table(
        "OperatorCode", DeprecatedBuiltinCode=dense, BuiltinCode=dense, Version=4
    )
    parts = {"OperatorCodes": [code], "Subgraphs": [graph], "Buffers": buffers}
    model = table(
        "Model", Version=3, **{name: tables(part) for name, part in parts.items()}
    )
    builder.Finish(model, b"TFL3")
    return bytes(builder.Output())


def recording_header(features: Array, affect: Array) -> str:
    def braces(row: Array) -> str:
        return "{" + ", ".join(str(round(value / STEP)) for value in row) + "}"

    rows = "".join(
        f"{{{braces(sensed)}, {braces(felt)}}},\n"
        for sensed, felt in zip(features, affect, strict=True)
    )
    return f"""#include <stdint.h>
enum {{ FEATURES = {FEATURES}, OUTPUTS = {OUTPUTS}, RECORDED_FRAMES = {FRAMES} }};
static const float RECORDED_STEP = {STEP}f;
static const struct {{ int8_t features[FEATURES], labels[OUTPUTS]; }} recording[] = {{
{rows}}};
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directory", type=Path)
    directory = parser.parse_args().directory
    random = np.random.default_rng(1)
    affect = random.uniform(-0.8, 0.8, (20_000, OUTPUTS))
    features = sense(affect, random)
    layers = train(features, affect, random)
    quantised = to_tflite(layers, run(layers, features)[0].max())

    # Whole turns, so that the recording can be played in a loop.
    turn = np.linspace(0, 2 * np.pi, FRAMES, endpoint=False)[:, None]
    affect = in_steps(0.5 * np.sin(turn * [11, 13]) + 0.2 * np.sin(turn * [29, 19]))
    features = sense(affect, random)

    directory.mkdir(parents=True, exist_ok=True)
    (directory / "model.onnx").write_bytes(to_onnx(layers))
    (directory / "model.tflite").write_bytes(quantised)
    values = ", ".join(map(str, quantised))
    array = f"alignas(16) static const unsigned char model_tflite[] = {{{values}}};\n"
    (directory / "model_tflite.h").write_text(array, "utf-8")
    errors = run(layers, features)[1] - affect
    np.savetxt(directory / "rmse.txt", np.sqrt(np.mean(errors**2, axis=0)))
    # Last, since the build takes it for a sign that all are there.
    (directory / "recording.h").write_text(recording_header(features, affect), "utf-8")


if __name__ == "__main__":
    main()
