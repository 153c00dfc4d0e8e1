"""A BERT network from its safetensors file, as a quantized network that onnxruntime runs.

Many small models are published only in that form, which would otherwise take torch.
"""

import functools
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

# Larger weights could overflow the 16-bit sums of processors that have only AVX2.
_LARGEST_WEIGHT = 63
_KEPT_TOKENS = 2**14
_FUSED = "com.microsoft"  # The domain of onnxruntime's own operators.
_STANDARD = "Add", "LayerNormalization"


def is_plain_bert(config: Mapping[str, Any]) -> bool:
    """Tell whether a model's config.json describes a network that can be built here."""
    positions = config.get("position_embedding_type", "absolute")
    return (config.get("model_type"), config.get("hidden_act"), positions) == (
        "bert",
        "gelu",
        "absolute",
    )


def bert_network(
    path: Path, config: Mapping[str, Any], start_session: Callable[[bytes], Any]
) -> Callable[[list[int]], np.ndarray]:
    """Return a function from a text's token ids to a vector for each token."""
    from safetensors import safe_open

    graph = _Graph(safe_open(path, "numpy"), config)
    session = start_session(graph.serialized())
    # The table of words is most of a multilingual model, so it stays on disk.
    words = graph.rows_of("embeddings.word_embeddings.weight")
    places = graph.tensor("embeddings.position_embeddings.weight")
    places = places + graph.tensor("embeddings.token_type_embeddings.weight")[0]

    @functools.lru_cache(_KEPT_TOKENS)
    def first_vector(token: int) -> np.ndarray:
        return words[token : token + 1][0]

    def token_vectors(ids: list[int]) -> np.ndarray:
        embedded = np.array([*map(first_vector, ids)]) + places[: len(ids)]
        return session.run(None, {"embedded": embedded[None]})[0][0]

    return token_vectors


class _Graph:
    """Gathers the nodes and the weights. Each method returns the name of what it has added."""

    def __init__(self, file: Any, config: Mapping[str, Any]) -> None:
        self._file, self._config = file, config
        self._prefix = "bert." * any(name.startswith("bert.") for name in file.keys())  # noqa: SIM118
        self._nodes, self._weights = list[Any](), list[Any]()

    def tensor(self, name: str) -> np.ndarray:
        return self._file.get_tensor(self._prefix + name).astype(np.float32)

    def rows_of(self, name: str) -> Any:
        return self._file.get_slice(self._prefix + name)

    def serialized(self) -> bytes:
        from onnx import TensorProto, helper

        tokens = self._normalized("embedded", "embeddings")
        for layer in range(self._config["num_hidden_layers"]):
            tokens = self._layer(tokens, f"encoder.layer.{layer}")
        shape = 1, "tokens", self._config["hidden_size"]
        given, made = (
            [helper.make_tensor_value_info(name, TensorProto.FLOAT, shape)]
            for name in ("embedded", tokens)
        )
        graph = helper.make_graph(self._nodes, "bert", given, made, self._weights)
        versions = [helper.make_opsetid("", 17), helper.make_opsetid(_FUSED, 1)]
        return helper.make_model(graph, opset_imports=versions, ir_version=8).SerializeToString()

    def _layer(self, tokens: str, name: str) -> str:
        parts = [
            self._dense(tokens, f"{name}.attention.self.{k}") for k in ("query", "key", "value")
        ]
        heads = self._config["num_attention_heads"]
        attended = self._node("MultiHeadAttention", parts, num_heads=heads)
        tokens = self._added(attended, tokens, f"{name}.attention.output")
        inner = self._node("Gelu", [self._dense(tokens, f"{name}.intermediate.dense")])
        return self._added(inner, tokens, f"{name}.output")

    def _added(self, values: str, tokens: str, name: str) -> str:
        """Project some values, add them to the tokens, and normalize the sums."""
        projected = self._dense(values, f"{name}.dense")
        return self._normalized(self._node("Add", [projected, tokens]), name)

    def _normalized(self, values: str, name: str) -> str:
        scales = [self._weight(self.tensor(f"{name}.LayerNorm.{k}")) for k in ("weight", "bias")]
        epsilon = self._config["layer_norm_eps"]
        return self._node("LayerNormalization", [values, *scales], epsilon=epsilon)

    def _dense(self, values: str, name: str) -> str:
        weights = self.tensor(f"{name}.weight").T
        scales = np.abs(weights).max(axis=0).clip(1e-12) / _LARGEST_WEIGHT
        rounded = np.rint(weights / scales).astype(np.int8)
        arrays = rounded, scales, np.zeros(len(scales), np.int8), self.tensor(f"{name}.bias")
        return self._node("DynamicQuantizeMatMul", [values, *map(self._weight, arrays)])

    def _weight(self, array: np.ndarray) -> str:
        from onnx.numpy_helper import from_array

        self._weights.append(from_array(array, f"weight {len(self._weights)}"))
        return self._weights[-1].name

    def _node(self, kind: str, inputs: list[str], **settings: Any) -> str:
        from onnx.helper import make_node

        output, domain = f"node {len(self._nodes)}", _FUSED * (kind not in _STANDARD)
        self._nodes.append(make_node(kind, inputs, [output], domain=domain, **settings))
        return output
