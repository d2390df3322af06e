"""The two halves of SigLIP 2, built from its published weights for ONNX Runtime.

One half turns a picture into 768 numbers, and the other a text. Both are prepared as when the model was trained.
Nearly all of the time goes into the matrix products of the twelve encoder layers, so those are done in 8 bits,
which is about three times as fast as NumPy does them in 32.
"""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

# ONNX Runtime reports to its makers unless this is set before it loads.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from PIL import Image
from safetensors import safe_open
from sentencepiece import SentencePieceProcessor

from dixit_cards.sight.model import TOKENIZER, WEIGHTS
from dixit_cards.text import tidy

WIDTH = 768  # numbers in a vector

Vector = NDArray[np.float32]
"""What the model makes of a picture or a text, or a matrix with one in each row.

Its length is 1, and the closer two are, the better they fit.
"""

PICTURE_PX = 224
PATCH_PX = 16
TEXT_TOKENS = 64

_LAYERS = 12
_HEADS = 12
_NORM_EPSILON = 1e-6
_HIDDEN_WIDTH = 3072

_BYTE_STEP = np.float32(1 / 127)
_BYTE_ZERO = np.uint8(128)
# Half of what a byte holds. With more, sums of products overflow on x86 processors without the VNNI instructions.
_LARGEST_WEIGHT = 63
_MIXED_COLUMNS = 32
_TINY = np.float32(1e-12)  # keeps a row of zeros from being divided by zero

_RUNTIME_OPERATORS = "com.microsoft"
_ONNX_OPERATORS_VERSION = 18
_ONNX_FILE_VERSION = 8
_LOG_ONLY_ERRORS = 3
_INPUT = "input"

_MID_GREY = 127.5  # the model takes colours from -1 to 1
_PADDING_TOKEN = 0
_END_TOKEN = 1


def unit(vectors: Vector) -> Vector:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True), dtype=np.float32)


def _hadamard(size: int) -> Vector:
    """A rotation that spreads each of `size` numbers evenly over all of them."""
    matrix = np.ones((1, 1))
    while len(matrix) < size:
        matrix = np.block([[matrix, matrix], [matrix, -matrix]])
    return np.asarray(matrix / size**0.5, dtype=np.float32)


# One very large number in a row would leave few steps of a byte for the others. Rotating both sides of a product by
# this matrix evens the numbers out, and leaves the product as it is.
_MIXER = _hadamard(_MIXED_COLUMNS)


@dataclass(frozen=True)
class _ByteRows:
    """Rows that were rotated and rounded to 8 bits, as the names of two results in the graph."""

    values: str
    peaks: str  # what the largest byte of each row stands for


class Network:
    """Ready to run, from several threads at once."""

    def __init__(self, onnx_model: bytes) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # one card to each core is faster than all cores on one card
        options.log_severity_level = _LOG_ONLY_ERRORS
        onnxruntime.disable_telemetry_events()  # for Windows builds, which ignore the variable
        self._session = onnxruntime.InferenceSession(onnx_model, options, providers=["CPUExecutionProvider"])

    def run(self, rows: Vector) -> Vector:
        """`rows` has one row for each patch of a picture, or for each token of a text."""
        (output,) = self._session.run(None, {_INPUT: rows[np.newaxis]})
        return unit(output.ravel())


class _Graph:
    """Each method adds steps to the graph, and returns the name of their result."""

    def __init__(self, weights_path: Path) -> None:
        self._weights_path = weights_path
        self._steps: list[Any] = []
        self._constants: list[Any] = []

    def weight(self, name: str) -> Vector:
        # Opened anew each time: an open file keeps all that was read from it in memory.
        with safe_open(self._weights_path, "numpy") as weights:
            return np.asarray(weights.get_tensor(name))

    def step(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        """An input is the name of an earlier result, or a constant."""
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        result = f"step{len(self._steps)}"
        self._steps.append(helper.make_node(operator, names, [result], **attributes))
        return result

    def _constant(self, value: Any) -> str:
        name = f"constant{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(np.asarray(value), name))
        return name

    def exact_linear(self, rows: str, matrix: Vector, bias: Vector) -> str:
        return self.step("Add", self.step("MatMul", rows, matrix.T), bias)

    def in_bytes(self, rows: str, width: int = WIDTH) -> _ByteRows:
        """Each row gets a scale of its own, since a few rows hold far larger numbers than the rest."""
        groups = self.step("Reshape", rows, [-1, _MIXED_COLUMNS])
        mixed = self.step("Reshape", self.step("MatMul", groups, _MIXER), [1, -1, width])
        peaks = self.step("Add", self.step("ReduceMax", self.step("Abs", mixed), [-1]), _TINY)
        return _ByteRows(self.step("QuantizeLinear", self.step("Div", mixed, peaks), _BYTE_STEP, _BYTE_ZERO), peaks)

    def linear(self, rows: _ByteRows, name: str) -> str:
        matrix = self.weight(f"{name}.weight")
        mixed = (matrix.reshape(-1, _MIXED_COLUMNS) @ _MIXER).reshape(matrix.shape)
        scales = np.abs(mixed).max(axis=1) / _LARGEST_WEIGHT + _TINY
        matrix_bytes = np.rint(mixed.T / scales).astype(np.int8)
        product = self.step(
            "MatMulIntegerToFloat", rows.values, matrix_bytes, _BYTE_STEP, scales, _BYTE_ZERO, domain=_RUNTIME_OPERATORS
        )
        return self.step("Add", self.step("Mul", product, rows.peaks), self.weight(f"{name}.bias"))

    def norm(self, rows: str, name: str) -> str:
        scale, bias = self.weight(f"{name}.weight"), self.weight(f"{name}.bias")
        return self.step("LayerNormalization", rows, scale, bias, epsilon=_NORM_EPSILON)

    def attention(self, query: str, key: str, value: str) -> str:
        return self.step("MultiHeadAttention", query, key, value, num_heads=_HEADS, domain=_RUNTIME_OPERATORS)

    def perceptron(self, rows: str, name: str) -> str:
        hidden = self.step("FastGelu", self.linear(self.in_bytes(rows), f"{name}.fc1"), domain=_RUNTIME_OPERATORS)
        return self.linear(self.in_bytes(hidden, _HIDDEN_WIDTH), f"{name}.fc2")

    def encoder(self, rows: str, half: str) -> str:
        rows = self.step("Add", rows, self.weight(f"{half}.embeddings.position_embedding.weight"))
        for number in range(_LAYERS):
            layer = f"{half}.encoder.layers.{number}"
            normed = self.in_bytes(self.norm(rows, f"{layer}.layer_norm1"))
            query, key, value = (self.linear(normed, f"{layer}.self_attn.{part}_proj") for part in "qkv")
            attended = self.linear(self.in_bytes(self.attention(query, key, value)), f"{layer}.self_attn.out_proj")
            rows = self.step("Add", rows, attended)
            rows = self.step("Add", rows, self.perceptron(self.norm(rows, f"{layer}.layer_norm2"), f"{layer}.mlp"))
        return rows

    def finish(self, result: str, input_shape: tuple[int, int]) -> Network:
        graph = helper.make_graph(
            self._steps,
            "siglip2",
            [helper.make_tensor_value_info(_INPUT, TensorProto.FLOAT, (1, *input_shape))],
            [helper.make_tensor_value_info(result, TensorProto.FLOAT, None)],
            self._constants,
        )
        self._constants.clear()  # the graph has its own copy
        operators = [helper.make_opsetid("", _ONNX_OPERATORS_VERSION), helper.make_opsetid(_RUNTIME_OPERATORS, 1)]
        content = helper.make_model(graph, opset_imports=operators, ir_version=_ONNX_FILE_VERSION).SerializeToString()
        del graph
        return Network(content)


def picture_network(weights_path: Path) -> Network:
    """Its input has a row of pixels for each square patch of the picture."""
    graph = _Graph(weights_path)
    patch_matrix = graph.weight("vision_model.embeddings.patch_embedding.weight").reshape(WIDTH, -1)
    patches = graph.exact_linear(_INPUT, patch_matrix, graph.weight("vision_model.embeddings.patch_embedding.bias"))
    patches = graph.norm(graph.encoder(patches, "vision_model"), "vision_model.post_layernorm")

    # One learnt query, the probe, gathers all patches into one row.
    head = "vision_model.head"
    query_matrix, key_matrix, value_matrix = np.split(graph.weight(f"{head}.attention.in_proj_weight"), 3)
    query_bias, key_bias, value_bias = np.split(graph.weight(f"{head}.attention.in_proj_bias"), 3)
    gathered = graph.attention(
        graph.exact_linear(graph.step("Identity", graph.weight(f"{head}.probe")), query_matrix, query_bias),
        graph.exact_linear(patches, key_matrix, key_bias),
        graph.exact_linear(patches, value_matrix, value_bias),
    )
    gathered = graph.linear(graph.in_bytes(gathered), f"{head}.attention.out_proj")
    result = graph.step("Add", gathered, graph.perceptron(graph.norm(gathered, f"{head}.layernorm"), f"{head}.mlp"))
    return graph.finish(result, ((PICTURE_PX // PATCH_PX) ** 2, patch_matrix.shape[1]))


def text_network(weights_path: Path) -> Network:
    """Its input has the embedding of each token."""
    graph = _Graph(weights_path)
    last_token = graph.step("Gather", graph.encoder(_INPUT, "text_model"), TEXT_TOKENS - 1, axis=1)
    normed = graph.norm(last_token, "text_model.final_layer_norm")
    result = graph.exact_linear(normed, graph.weight("text_model.head.weight"), graph.weight("text_model.head.bias"))
    return graph.finish(result, (TEXT_TOKENS, WIDTH))


class PictureEncoder:
    def __init__(self, model_folder: Path) -> None:
        self._network = picture_network(model_folder / WEIGHTS.name)

    def encode(self, image: Image.Image) -> Vector:
        """The picture is squeezed into a square, so that nothing is cut off."""
        square = image.convert("RGB").resize((PICTURE_PX, PICTURE_PX), Image.Resampling.BILINEAR)
        pixels = np.asarray(square, dtype=np.float32) / np.float32(_MID_GREY) - np.float32(1)
        across = PICTURE_PX // PATCH_PX
        # From (patch row, y, patch column, x, colour) to (patch row, patch column, colour, y, x).
        patches = pixels.reshape(across, PATCH_PX, across, PATCH_PX, 3).transpose(0, 2, 4, 1, 3)
        return self._network.run(patches.reshape(across * across, -1))


class TextEncoder:
    def __init__(self, model_folder: Path) -> None:
        self._network = text_network(model_folder / WEIGHTS.name)
        self._tokenizer = SentencePieceProcessor(model_proto=(model_folder / TOKENIZER.name).read_bytes())
        # Half of the model's file is this table, so only the rows that a text needs are read.
        self._weights = safe_open(model_folder / WEIGHTS.name, "numpy")
        table_name = "text_model.embeddings.token_embedding.weight"
        self._embeddings = self._weights.get_slice(table_name)  # type: ignore[no-untyped-call]

    def encode(self, text: str) -> Vector:
        """The model reads about the first fifty words."""
        tokens = [*self._tokenizer.encode(tidy(text).lower())[: TEXT_TOKENS - 1], _END_TOKEN]
        tokens += [_PADDING_TOKEN] * (TEXT_TOKENS - len(tokens))
        return self._network.run(np.concatenate([self._embeddings[token : token + 1] for token in tokens]))
