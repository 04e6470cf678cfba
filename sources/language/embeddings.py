"""Sentence embeddings from a small ONNX model. They find candidates, and never decide sameness."""

import math
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

from sources.language.local_models import THREADS, VOCABULARY_FILE, LocalModel, session_of, tokenizer_of

GRAPH_FILE = "onnx/model_quantized.onnx"
EMBEDDER = LocalModel(
    role="embedding model",
    name="Xenova/all-MiniLM-L6-v2",
    revision="751bff37182d3f1213fa05d7196b954e230abad9",
    checksums={
        GRAPH_FILE: "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
        VOCABULARY_FILE: "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
    },
    graph=GRAPH_FILE,
    variable="TRAIL_EMBEDDING_MODEL",
    loss="search runs on words alone",
)
DIMENSIONS = 384
MAX_TOKENS = 192  # the word index still holds all of a longer claim


class Embedder:
    def __init__(self, folder: Path) -> None:
        self._tokenizer = tokenizer_of(folder, MAX_TOKENS)
        self._session = session_of(folder / GRAPH_FILE)
        self._threads = ThreadPoolExecutor(THREADS)  # kept, as each new thread may claim a heap of its own
        if not all(map(math.isfinite, trial := self._vector("A trial."))) or len(trial) != DIMENSIONS:
            raise ValueError(f"This is not {EMBEDDER.name}.")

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
