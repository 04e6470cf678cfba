"""Words of like meaning, read from the embedding model's own table of words. English, as the model is."""

import json
from collections.abc import Collection
from functools import cache
from pathlib import Path

from sources.language.embeddings import GRAPH_FILE
from sources.language.english.words import STOP_WORDS
from sources.language.local_models import VOCABULARY_FILE
from sources.language.terms import stem

TABLE = "embeddings.word_embeddings.weight_quantized"
NEAREST = 24
UNRELATED = 0.3  # the cosine at which the likeness of two words starts to count


class Thesaurus:
    def __init__(self, folder: Path) -> None:
        import numpy as np
        import onnx

        weights, vocabulary = folder / GRAPH_FILE, folder / VOCABULARY_FILE
        (table,) = (tensor for tensor in onnx.load(weights).graph.initializer if tensor.name == TABLE)
        rows: dict[str, int] = json.loads(vocabulary.read_bytes())["model"]["vocab"]
        self._words = [w for w in rows if w.isascii() and w.isalpha() and len(w) > 2 and w not in STOP_WORDS]
        self._row_of = {word: row for row, word in enumerate(self._words)}
        vectors = onnx.numpy_helper.to_array(table)[[rows[word] for word in self._words]].astype(np.float32)
        vectors -= vectors.mean(axis=0)
        self._columns = np.ascontiguousarray((vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).T)

    def related_to_each(self, words: Collection[str]) -> dict[str, dict[str, float]]:
        """For each lower-case word, the other terms that it may stand for, with likenesses between 0 and 1."""
        known = [word for word in words if word in self._row_of]
        cosines = self._columns[:, [self._row_of[word] for word in known]].T @ self._columns
        found: dict[str, dict[str, float]] = {word: {} for word in words}
        for word, of_word in zip(known, cosines, strict=True):
            rows = (of_word > UNRELATED).nonzero()[0]
            nearest = rows[of_word[rows].argsort(kind="stable")[-NEAREST:]].tolist()
            found[word] = {stem(self._words[r]): (float(of_word[r]) - UNRELATED) / (1 - UNRELATED) for r in nearest}
            found[word].pop(stem(word), None)
        return found


@cache
def thesaurus(folder: Path) -> Thesaurus:
    return Thesaurus(folder)
