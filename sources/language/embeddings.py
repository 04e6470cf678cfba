"""Sentence embeddings from a small ONNX model. They find candidates, and never decide sameness."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

MODEL_NAME = "Xenova/all-MiniLM-L6-v2"
MODEL_FILES = ("onnx/model_quantized.onnx", "tokenizer.json")
DIMENSIONS = 384
MAX_TOKENS = 192  # the word index still holds all of a longer claim
THREADS = min(8, os.cpu_count() or 1)


class Embedder:
    def __init__(self, folder: Path) -> None:
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        weights, vocabulary = (folder / name for name in MODEL_FILES)
        tokenizer = Tokenizer.from_file(vocabulary)
        tokenizer.padding, tokenizer.truncation = None, Truncation(MAX_TOKENS)
        self._tokenizer = tokenizer.compile()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(str(weights), options, providers=["CPUExecutionProvider"])
        self._threads = ThreadPoolExecutor(THREADS)  # kept, as each new thread may claim a heap of its own

    def embed(self, texts: Sequence[str]) -> list[list[float]]:
        """Unit vectors, in the order of the texts.

        Each text runs alone, on one thread. That is quicker than padded batches, whose quantisation would also make a
        vector depend on its neighbours.
        """
        if len(texts) == 1:
            return [self._vector(texts[0])]
        return list(self._threads.map(self._vector, texts))

    def _vector(self, text: str) -> list[float]:
        import numpy as np

        ids = np.array([self._tokenizer.encode(text).ids], dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        summed = self._session.run(None, inputs)[0][0].sum(axis=0)
        return (summed / np.linalg.norm(summed)).tolist()


@cache
def embedder(folder: Path) -> Embedder:
    """Loaded on first use, because an ONNX session does not survive a fork."""
    return Embedder(folder)
