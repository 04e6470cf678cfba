"""A small cross-encoder, which reads a question and a passage together and scores how well one answers the other."""

import math
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

from sources.language.local_models import THREADS, VOCABULARY_FILE, LocalModel, session_of, tokenizer_of

WEIGHTS_FILE = "model.safetensors"
GRAPH_FILE = "trail-1.onnx"  # made from the weights. Its number rises when the way of making it changes
RERANKER = LocalModel(
    role="reranker",
    name="cross-encoder/ms-marco-MiniLM-L6-v2",
    revision="233902d25c440f23af6f7d6e94d2946bac0bee0a",
    checksums={
        WEIGHTS_FILE: "821d1aa69520101d6e0737f78a042ae25b19e5cb9160701909d10434f4aeb0ae",
        VOCABULARY_FILE: "d241a60d5e8f04cc1b2b3e9ef7a4921b27bf526d9f6050ab90f9267a1f9e5c66",
    },
    graph=GRAPH_FILE,
    variable="TRAIL_RERANKER",
    loss="Trail is sure of fewer answers",
)
MAX_QUESTION_TOKENS = 64
MAX_TOKENS = 192


class Reranker:
    def __init__(self, folder: Path) -> None:
        self._tokenizer = tokenizer_of(folder, MAX_TOKENS)
        self._session = session_of(folder / GRAPH_FILE)
        self._threads = ThreadPoolExecutor(THREADS)  # shared by all requests, which so cannot crowd out the machine
        if not math.isfinite(self.scores("A trial?", ["A trial."])[0]):
            raise ValueError(f"This is not {RERANKER.name}.")

    def scores(self, question: str, passages: Sequence[str]) -> list[float]:
        """From about -11 for an unrelated passage to 11 for a plain answer. None depends on the other passages."""
        *opening, separator = self._tokenizer.encode(question).ids
        asked = [*opening[:MAX_QUESTION_TOKENS], separator]
        return list(self._threads.map(lambda passage: self._score(asked, passage), passages))

    def _score(self, asked: list[int], passage: str) -> float:
        import numpy as np

        _, *said = self._tokenizer.encode(passage).ids  # only the question has an opening token
        ids = np.array([*asked, *said], dtype=np.int64)
        types = np.array([0] * len(asked) + [1] * len(said), dtype=np.int64)
        return float(self._session.run(None, {"ids": ids, "types": types})[0].item())


@cache
def reranker(folder: Path) -> Reranker:
    """Loaded on first use, because an ONNX session does not survive a fork."""
    return Reranker(folder)
