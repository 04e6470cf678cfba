"""A large corpus from a small public one. Each copy renames the rare names and shifts the values, from a seed.

Common names are kept, so they recur in every copy as "United States" does in life. Rare ones recur within their copy.
"""

import random
import re
from collections import Counter
from collections.abc import Iterator
from itertools import count

from question_sets import QuestionSet

from sources.language.sentences import split_sentences

SENTENCES = 9  # at least, in a source
COMMON = 12  # a name in this many documents is kept
CAPITALISED = re.compile(r"\b[A-Z][a-z]{2,}\b")
NUMBER = re.compile(r"\b\d{2,4}\b")


def sources(sets: list[QuestionSet]) -> Iterator[tuple[str, bytes]]:
    """Names and Markdown, without end. The first copy is the text as it is, so the sets' questions apply to it."""
    documents = [document["text"].strip() for found in sets for document in found.documents]
    small = {word for text in documents for word in re.findall(r"\b[a-z]+\b", text)}
    spread = Counter(word for text in documents for word in set(CAPITALISED.findall(text)))
    rare = sorted(word for word, found in spread.items() if found < COMMON and word.lower() not in small)
    numbers = count()
    for copy in count():
        chance = random.Random(copy)
        texts = _varied(chance.sample(documents, len(documents)), rare, chance) if copy else documents
        for text in _joined(texts):
            yield f"{next(numbers):06}.md", text.encode()


def _varied(documents: list[str], rare: list[str], chance: random.Random) -> list[str]:
    names = {word: word[: len(word) // 2 + 1] + chance.choice(rare)[-3:] for word in rare}
    shift = chance.randrange(1, 9)

    def shifted(number: re.Match[str]) -> str:
        return str(int(number[0]) - shift) if int(number[0]) > 31 else number[0]

    renamed = (CAPITALISED.sub(lambda word: names.get(word[0], word[0]), text) for text in documents)
    return [NUMBER.sub(shifted, text) for text in renamed]


def _joined(documents: list[str]) -> Iterator[str]:
    """A short document takes those after it as its sections."""
    parts: list[str] = []
    for text in documents:
        parts.append(f"#{text}" if parts else text)
        if sum(len(split_sentences(part.partition("\n\n")[2])) for part in parts) >= SENTENCES:
            yield "\n\n".join(parts) + "\n"
            parts = []
