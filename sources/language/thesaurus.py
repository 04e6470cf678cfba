"""Words of like meaning, read from the embedding model's own table of words. English, as the model is."""

import json
from functools import cache, lru_cache
from pathlib import Path

from sources.language.embeddings import MODEL_FILES
from sources.language.english.words import STOP_WORDS
from sources.language.terms import stem

TABLE = "embeddings.word_embeddings.weight_quantized"
NEAREST = 24
UNRELATED = 0.3  # the cosine at which the likeness of two words starts to count


class Thesaurus:
    def __init__(self, folder: Path) -> None:
        import numpy as np
        import onnx

        weights, vocabulary = (folder / name for name in MODEL_FILES)
        (table,) = (tensor for tensor in onnx.load(weights).graph.initializer if tensor.name == TABLE)
        rows: dict[str, int] = json.loads(vocabulary.read_bytes())["model"]["vocab"]
        self._words = [w for w in rows if w.isascii() and w.isalpha() and len(w) > 2 and w not in STOP_WORDS]
        self._row_of = {word: row for row, word in enumerate(self._words)}
        vectors = onnx.numpy_helper.to_array(table)[[rows[word] for word in self._words]].astype(np.float32)
        vectors -= vectors.mean(axis=0)
        self._vectors = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    def related(self, word: str) -> dict[str, float]:
        if word not in self._row_of:
            return {}
        import numpy as np

        # Not `@`, which wakes a pool of threads that then spin.
        cosines = np.einsum("ij,j", self._vectors, self._vectors[self._row_of[word]])
        rows = sorted((cosines > UNRELATED).nonzero()[0], key=lambda row: -cosines[row])[:NEAREST]
        likeness = {stem(self._words[row]): (float(cosines[row]) - UNRELATED) / (1 - UNRELATED) for row in rows[::-1]}
        return {term: like for term, like in likeness.items() if term != stem(word)}


@lru_cache(maxsize=5000)
def related_terms(folder: Path, word: str) -> dict[str, float]:
    """Other terms that a lower-case word may stand for, each with a likeness between 0 and 1."""
    return _thesaurus(folder).related(word)


@cache
def _thesaurus(folder: Path) -> Thesaurus:
    return Thesaurus(folder)
