"""DINOv2-small (Oquab et al. 2023) as an ONNX graph with 8-bit weights."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from onnx import NodeProto, TensorProto, helper, numpy_helper

from photoclust.features.network import PATCH, WIDTH

LAYERS, HEADS, EPSILON = 12, 6, 1e-6
# Seven bits: processors without VNNI add pairs of products in 16 bits, which eight would overflow.
TOP_WEIGHT = 63
_RUNTIME = "com.microsoft"  # the domain of onnxruntime's own operators


def convert(weights: Mapping[str, np.ndarray]) -> tuple[bytes, np.ndarray]:
    """From the publisher's tensors to the graph and the table of positions that `Network` takes."""
    graph = _Graph(weights)
    positions = weights["embeddings.position_embeddings"][0]
    projection = "embeddings.patch_embeddings.projection"
    kernel = weights[f"{projection}.weight"].transpose(2, 3, 1, 0).reshape(-1, WIDTH)
    patches = graph.node("Add", graph.node("MatMul", "patches", kernel), "positions")
    first = weights["embeddings.cls_token"] + positions[0]
    tokens = graph.node("Concat", first, patches, axis=1)
    for layer in range(LAYERS):
        tokens = graph.layer(tokens, f"encoder.layer.{layer}")
    side = round(len(positions) ** 0.5)
    table = (positions[1:] + weights[f"{projection}.bias"]).reshape(side, side, WIDTH)
    return graph.serialised(graph.normalised(tokens, "layernorm")), table


class _Graph:
    def __init__(self, weights: Mapping[str, np.ndarray]) -> None:
        self._weights = weights
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []

    def layer(self, tokens: str, name: str) -> str:
        seen = self.normalised(tokens, f"{name}.norm1")
        roles = [
            self._linear(seen, f"{name}.attention.attention.{role}")
            for role in ("query", "key", "value")
        ]
        mixed = self.node("MultiHeadAttention", *roles, domain=_RUNTIME, num_heads=HEADS)
        mixed = self._linear(mixed, f"{name}.attention.output.dense", f"{name}.layer_scale1")
        tokens = self.node("Add", tokens, mixed)
        wide = self._linear(self.normalised(tokens, f"{name}.norm2"), f"{name}.mlp.fc1")
        wide = self.node("Gelu", wide, domain=_RUNTIME)
        return self.node(
            "Add", tokens, self._linear(wide, f"{name}.mlp.fc2", f"{name}.layer_scale2")
        )

    def normalised(self, tokens: str, name: str) -> str:
        gain, bias = self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]
        return self.node("LayerNormalization", tokens, gain, bias, epsilon=EPSILON)

    def node(self, kind: str, *inputs: str | np.ndarray, domain: str = "", **options: Any) -> str:
        """Add an operator, and return the name of its result."""
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        result = f"value{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, names, [result], None, None, domain, **options))
        return result

    def serialised(self, result: str) -> bytes:
        shapes = {"patches": 3 * PATCH**2, "positions": WIDTH, result: WIDTH}
        *inputs, output = (
            helper.make_tensor_value_info(name, TensorProto.FLOAT, [1, None, width])
            for name, width in shapes.items()
        )
        graph = helper.make_graph(self._nodes, "dinov2-small", inputs, [output], self._constants)
        versions = [helper.make_opsetid("", 17), helper.make_opsetid(_RUNTIME, 1)]
        return helper.make_model(graph, opset_imports=versions, ir_version=8).SerializeToString()

    def _linear(self, values: str, name: str, scaled_by: str = "") -> str:
        gain = self._weights[f"{scaled_by}.lambda1"] if scaled_by else np.float32(1)
        matrix, bias = (
            self._weights[f"{name}.weight"].T * gain,
            self._weights[f"{name}.bias"] * gain,
        )
        steps = np.maximum(np.abs(matrix).max(axis=0), 1e-20) / np.float32(TOP_WEIGHT)
        levels = np.rint(matrix / steps).astype(np.int8)
        return self.node("DynamicQuantizeMatMul", values, levels, steps, "", bias, domain=_RUNTIME)

    def _constant(self, array: np.ndarray) -> str:
        self._constants.append(numpy_helper.from_array(array, f"constant{len(self._constants)}"))
        return self._constants[-1].name
