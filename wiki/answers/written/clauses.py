"""Cut a claim into the pieces that stay true apart, and list the forms in which a model may repeat them."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import regex

from sources.language.english import grounding as english
from sources.language.english import logic
from sources.language.english.topics import VERBS
from sources.language.english.words import AUXILIARIES, PREPOSITIONS
from sources.language.sentences import split_sentences
from sources.language.terms import singular, words
from sources.language.tokens import Token, tokenise
from sources.language.values import find_values

MAX_CLAUSES = 6
MAX_SUBJECT = 3  # words
CONDITION = regex.compile(english.CONDITION, regex.I)
JOINT = regex.compile(r"; (?:and )?|,? and ")
# The "A" of "Ward A" and the "IT" of "the IT desk" are no function words.
CAPITALS = regex.compile(r"(?<=[\p{L}\d] )\p{Lu}\b|\b\p{Lu}{2}\b")


class Meaning(NamedTuple):
    """A word that carries meaning, or a value in its canonical form."""

    text: str
    kind: str = ""
    unit: str = ""


Meanings = tuple[Meaning, ...]


class SentenceForm(NamedTuple):
    items: Meanings
    clauses: range


@dataclass(frozen=True)
class Clauses:
    count: int
    forms: list[SentenceForm]  # the longest first
    label: frozenset[Meaning]  # what the title and headings supply. It must be there, but may stand anywhere


def items_of(text: str) -> Meanings:
    return _items(_tokens(text))


def is_negation(item: Meaning) -> bool:
    return item.text in logic.NEGATIONS or item.text in logic.PROHIBITIONS


def clauses_of(text: str, context: Collection[Meaning]) -> Clauses:
    label: set[Meaning] = set()
    while True:
        opening, colon, rest = text.partition(": ")
        if not colon or not all(item in context for item in items_of(opening)):
            break
        label.update(items_of(opening))
        text = rest
    parts = _parts(text) if _is_divisible(text) else [text]
    if not 1 < len(parts) <= MAX_CLAUSES:
        return Clauses(
            1, [SentenceForm(items_of(form), range(1)) for form in (text, *_turned_round(text))], frozenset(label)
        )
    return Clauses(len(parts), sorted(_forms(parts), key=lambda form: -len(form.items)), frozenset(label))


def _tokens(text: str) -> tuple[Token, ...]:
    def marked(match: regex.Match[str]) -> str:
        return match[0] + "Q" * (match[0].lower() in english.GRAMMATICAL | english.SPELLED_OUT.keys())

    return tokenise(CAPITALS.sub(marked, text))


def _items(tokens: Collection[Token]) -> Meanings:
    items: list[Meaning] = []
    for token in tokens:
        if token.is_value:
            items.append(Meaning(token.text, "number" if token.kind == "reference" else token.kind, token.unit))
        elif token.text not in english.GRAMMATICAL:
            items += map(Meaning, english.SPELLED_OUT.get(token.text, (singular(token.text),)))
    return tuple(items)


def _is_divisible(text: str) -> bool:
    """Whether a claim may be restated in parts. Its sentences may have been joined because one leans on another."""
    found = set(words(text))
    binds = found & (english.BINDING | logic.NEGATIONS | logic.PROHIBITIONS) or CONDITION.search(text)
    is_simple = len(split_sentences(text)) == 1 and ": " not in text and "(" not in text
    return is_simple and bool(found & english.TELLTALES) and not binds


def _turned_round(text: str) -> list[str]:
    """ "If A, B" may be put as "B if A", and a list's item may come before its lead-in."""
    conditions = list(CONDITION.finditer(text))
    if len(split_sentences(text)) > 1 or len(conditions) + text.count(": ") != 1:
        return []
    if not conditions:
        cut = text.index(": ")
    elif (cut := conditions[0].start()) == 0:
        cut = text.index(",") if text.count(", ") == 1 else 0
    return [f"{text[cut:]} , {text[:cut]}"]


def _parts(sentence: str) -> list[str]:
    """Cut at each "and" or semicolon that has a verb before it, and a verb or a short subject and a verb after it."""
    values = find_values(sentence)
    parts: list[str] = []
    start = 0
    for joint in JOINT.finditer(sentence):
        left = _tokens(sentence[start : joint.start()])
        right = _tokens(JOINT.split(sentence[joint.end() :])[0])
        # After "to apply" or "who", the next verb may belong to that clause and not to the sentence.
        is_plain = (
            english.EMBEDDING.isdisjoint(token.text for token in left) and sentence.count(", ", 0, joint.start()) < 2
        )
        has_verbs = _verb_at(left, 0 if parts else 1) is not None and _verb_at(right, 0) is not None
        in_a_value = any(value.start <= joint.start() < value.end for value in values)
        if is_plain and has_verbs and len(right) > 1 and _opens_a_clause(right) and not in_a_value:
            parts.append(sentence[start : joint.start()])
            start = joint.end()
    return [*parts, sentence[start:]]


def _opens_a_clause(tokens: tuple[Token, ...]) -> bool:
    subject = [token.text for token in tokens[: _verb_at(tokens, 0)]]
    return len(subject) <= MAX_SUBJECT and (english.EMBEDDING | english.POINTING).isdisjoint(subject)


def _verb_at(tokens: tuple[Token, ...], first: int) -> int | None:
    for at, token in enumerate(tokens[first:], first):
        is_a_noun = at > 0 and tokens[at - 1].text in ("a", "an", "the", *PREPOSITIONS)
        if not token.kind and (token.text in AUXILIARIES or (not is_a_noun and _may_be_a_verb(tokens, at))):
            return at
    return None


def _may_be_a_verb(tokens: tuple[Token, ...], at: int) -> bool:
    word, before_a_value = tokens[at].text, any(token.is_value for token in tokens[at + 1 : at + 3])
    return singular(word) in VERBS or word in logic.IRREGULAR_PAST or (before_a_value and word != singular(word))


def _forms(parts: list[str]) -> Iterator[SentenceForm]:
    """The ways to say part of a sentence: each run of its parts, after whatever that run needs of the first."""
    for start, part in enumerate(parts):
        for lead in _subjects(parts[0], part) if start else [()]:
            for end in range(start + 1, len(parts) + 1):
                yield SentenceForm(
                    lead + tuple(item for part in parts[start:end] for item in items_of(part)), range(start, end)
                )


def _subjects(opening: str, part: str) -> list[Meanings]:
    before, tokens = _tokens(opening), _tokens(part)
    if _verb_at(tokens, 0):  # it has a subject of its own, but "In winter, A and B" holds for B too
        return [items_of(opening.rpartition(", ")[0])]
    verb = _verb_at(before, 1) or 0
    # "Staff must sign in and wear a badge": the second half needs its "must".
    while tokens[0].text not in AUXILIARIES and verb < len(before) and before[verb].text in logic.OBLIGATIONS:
        verb += 1
    return [_items(before[:verb]), items_of(opening)]
