"""Sentence embeddings from a small ONNX model. They find candidates, and never decide sameness."""

import logging
import math
import os
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import TypeVar

MODEL_NAME = "Xenova/all-MiniLM-L6-v2"
MODEL_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
MODEL_FILES = {  # with their SHA-256 at that revision
    "onnx/model_quantized.onnx": "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
    "tokenizer.json": "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
}
DIMENSIONS = 384
MAX_TOKENS = 192  # the word index still holds all of a longer claim
THREADS = min(8, os.cpu_count() or 1)
RELOAD_SECONDS = 60

Loaded = TypeVar("Loaded")
_failed_at: dict[tuple[object, Path], float] = {}

log = logging.getLogger(__name__)


class Embedder:
    def __init__(self, folder: Path) -> None:
        # ONNX Runtime reports to Microsoft from the moment that it is imported, unless this is set by then.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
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
        if not all(map(math.isfinite, trial := self._vector("A trial."))) or len(trial) != DIMENSIONS:
            raise ValueError(f"This is not {MODEL_NAME}.")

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


def if_loadable(load: Callable[[Path], Loaded], folder: Path | None) -> Loaded | None:
    """None while the model is off, not yet downloaded or unusable. No upload or question may fail for that."""
    if not folder or time.monotonic() < _failed_at.get((load, folder), -math.inf) + RELOAD_SECONDS:
        return None
    try:
        return load(folder) if all((folder / name).is_file() for name in MODEL_FILES) else None
    except Exception as error:  # each of the libraries has errors of its own
        _failed_at[load, folder] = time.monotonic()
        log.warning("The embedding model in %s cannot be loaded, so search runs on words alone: %s", folder, error)
        return None
