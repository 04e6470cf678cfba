"""Sentence embeddings from a small ONNX model. They find candidates, and never decide sameness."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

MODEL_NAME = "Xenova/all-MiniLM-L6-v2"
MODEL_FILES = ("onnx/model_quantized.onnx", "tokenizer.json")
DIMENSIONS = 384
MAX_TOKENS = 192  # the word index still holds all of a longer claim
BATCH = 16


class Embedder:
    def __init__(self, folder: Path) -> None:
        import onnxruntime
        from tokenizers import Padding, Tokenizer, Truncation

        weights, vocabulary = (folder / name for name in MODEL_FILES)
        tokenizer = Tokenizer.from_file(vocabulary)
        tokenizer.padding, tokenizer.truncation = Padding(), Truncation(MAX_TOKENS)
        self._tokenizer = tokenizer.compile()
        options = onnxruntime.SessionOptions()
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")  # other processes need the cores
        self._session = onnxruntime.InferenceSession(str(weights), options, providers=["CPUExecutionProvider"])

    def embed(self, texts: Sequence[str]) -> list[list[float]]:
        """Unit vectors, in the order of the texts."""
        import numpy as np

        vectors = np.empty((len(texts), DIMENSIONS), dtype=np.float32)
        by_length = sorted(range(len(texts)), key=lambda n: len(texts[n]))  # like lengths need little padding
        for first in range(0, len(texts), BATCH):
            batch = by_length[first : first + BATCH]
            encodings = self._tokenizer.encode_batch([texts[n] for n in batch])
            ids = np.array([encoding.ids for encoding in encodings], dtype=np.int64)
            mask = np.array([encoding.attention_mask for encoding in encodings], dtype=np.int64)
            inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
            summed = (self._session.run(None, inputs)[0] * mask[..., None].astype(np.float32)).sum(axis=1)
            vectors[batch] = summed / np.linalg.norm(summed, axis=1, keepdims=True)
        return vectors.tolist()


@cache
def embedder(folder: Path) -> Embedder:
    """Loaded on first use, because an ONNX session does not survive a fork."""
    return Embedder(folder)
