"""Make the reranker's ONNX graph from its published weights, which would otherwise need PyTorch to run.

    python -m trail.runtime.reranker_graph WEIGHTS GRAPH

It runs as a process of its own, which gives its memory back when it ends.
"""

import logging
import os
import sys
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from safetensors.numpy import load_file

LAYERS, HEADS, WIDTH = 6, 12, 384
EPSILON = 1e-12
OPSET, IR_VERSION = 20, 9


class BertGraph:
    """BERT with a head that gives one score. It reads one sequence at a time, so it needs no padding and no mask."""

    def __init__(self, weights: dict[str, NDArray[Any]]) -> None:
        self._weights = weights
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []

    def model(self) -> onnx.ModelProto:
        states = self._embedded()
        for layer in range(LAYERS):
            # Only the first token is scored, so the last layer works out no other.
            wanted = self._first_token(states) if layer == LAYERS - 1 else states
            states = self._layer(f"bert.encoder.layer.{layer}", wanted, states)
        pooled = self._node("Tanh", self._dense("bert.pooler.dense", states))
        score = self._dense("classifier", pooled)
        inputs = [helper.make_tensor_value_info(name, TensorProto.INT64, ["tokens"]) for name in ("ids", "types")]
        outputs = [helper.make_tensor_value_info(score, TensorProto.FLOAT, [1, 1])]
        graph = helper.make_graph(self._nodes, "reranker", inputs, outputs, self._constants)
        return helper.make_model(graph, opset_imports=[helper.make_opsetid("", OPSET)], ir_version=IR_VERSION)

    def _embedded(self) -> str:
        words = self._node("Gather", self._weight("bert.embeddings.word_embeddings.weight"), "ids")
        types = self._node("Gather", self._weight("bert.embeddings.token_type_embeddings.weight"), "types")
        every_position = self._weight("bert.embeddings.position_embeddings.weight")
        positions = self._node("Slice", every_position, self._integers(0), self._node("Shape", "ids"))
        return self._normalised_sum("bert.embeddings", self._node("Add", words, types), positions)

    def _layer(self, name: str, wanted: str, states: str) -> str:
        attended = self._dense(f"{name}.attention.output.dense", self._attention(name, wanted, states))
        attended = self._normalised_sum(f"{name}.attention.output", attended, wanted)
        widened = self._node("Gelu", self._dense(f"{name}.intermediate.dense", attended))
        return self._normalised_sum(f"{name}.output", self._dense(f"{name}.output.dense", widened), attended)

    def _attention(self, name: str, wanted: str, states: str) -> str:
        def by_head(part: str, tokens: str, order: list[int]) -> str:
            projected = self._dense(f"{name}.attention.self.{part}", tokens)
            split = self._node("Reshape", projected, self._integers(-1, HEADS, WIDTH // HEADS))
            return self._node("Transpose", split, perm=order)

        products = self._node("MatMul", by_head("query", wanted, [1, 0, 2]), by_head("key", states, [1, 2, 0]))
        scale = self._constant(np.array((WIDTH // HEADS) ** -0.5, np.float32))
        shares = self._node("Softmax", self._node("Mul", products, scale))
        mixed = self._node("MatMul", shares, by_head("value", states, [1, 0, 2]))
        return self._node("Reshape", self._node("Transpose", mixed, perm=[1, 0, 2]), self._integers(-1, WIDTH))

    def _first_token(self, states: str) -> str:
        return self._node("Slice", states, self._integers(0), self._integers(1))

    def _dense(self, name: str, states: str) -> str:
        product = self._node("MatMul", states, self._constant(self._weights[f"{name}.weight"].T))
        return self._node("Add", product, self._weight(f"{name}.bias"))

    def _normalised_sum(self, name: str, first: str, second: str) -> str:
        scale, bias = self._weight(f"{name}.LayerNorm.weight"), self._weight(f"{name}.LayerNorm.bias")
        return self._node("LayerNormalization", self._node("Add", first, second), scale, bias, epsilon=EPSILON)

    def _node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        output = f"{operator}_{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, inputs, [output], name=output, **attributes))
        return output

    def _weight(self, name: str) -> str:
        return self._constant(self._weights[name])

    def _integers(self, *values: int) -> str:
        return self._constant(np.array(values, np.int64))

    def _constant(self, values: NDArray[Any]) -> str:
        name = f"constant_{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(values, name))
        return name


def write_graph(weights: Path, graph: Path) -> None:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    from onnxruntime.quantization import quantize_dynamic

    logging.disable(logging.WARNING)  # the quantiser's advice is for other graphs
    model = BertGraph(load_file(weights)).model()
    # With all eight bits, the sums overflow on processors that lack VNNI.
    quantize_dynamic(model, graph, op_types_to_quantize=["MatMul", "Gather"], per_channel=True, reduce_range=True)


if __name__ == "__main__":
    write_graph(*map(Path, sys.argv[1:]))
