"""Cut a claim into the pieces that stay true apart, and list the forms in which a model may repeat them."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

import regex

from sources.language.english import grounding as english
from sources.language.english import logic
from sources.language.english.topics import VERBS
from sources.language.english.words import AUXILIARIES, PREPOSITIONS
from sources.language.frames import Token, tokenise
from sources.language.sentences import split_sentences
from sources.language.terms import singular, words
from sources.language.values import find_values

MAX_CLAUSES = 6
CONDITION = regex.compile(english.CONDITION, regex.I)
JOINT = regex.compile(r"; (?:and )?|,? and ")
# The "A" of "Ward A" and the "IT" of "the IT desk" are no function words.
CAPITALS = regex.compile(r"(?<=[\p{L}\d] )\p{Lu}\b|\b\p{Lu}{2}\b")


class Item(NamedTuple):
    """A word that carries meaning, or a value in its canonical form."""

    text: str
    kind: str = ""
    unit: str = ""


Items = tuple[Item, ...]


class Form(NamedTuple):
    items: Items
    clauses: range


@dataclass(frozen=True)
class Clauses:
    count: int
    forms: list[Form]  # the longest first
    label: frozenset[Item]  # what the title and headings supply. It must be there, but may stand anywhere


def items_of(text: str) -> Items:
    return _items(_tokens(text))


def is_negation(item: Item) -> bool:
    return item.text in logic.NEGATIONS or item.text in logic.PROHIBITIONS


def clauses_of(text: str, context: Collection[Item]) -> Clauses:
    label: set[Item] = set()
    while True:
        opening, colon, rest = text.partition(": ")
        if not colon or not all(item in context for item in items_of(opening)):
            break
        label.update(items_of(opening))
        text = rest
    sentences = [_parts(text[start:end]) for start, end in split_sentences(text)] if _is_divisible(text) else []
    count = sum(map(len, sentences))
    if not 1 < count <= MAX_CLAUSES:
        return Clauses(1, [Form(items_of(form), range(1)) for form in (text, *_turned_round(text))], frozenset(label))
    forms, first = [], 0
    for parts in sentences:
        forms += _forms(parts, first, sentences[0][0])
        first += len(parts)
    return Clauses(count, sorted(forms, key=lambda form: -len(form.items)), frozenset(label))


def _tokens(text: str) -> tuple[Token, ...]:
    def marked(match: regex.Match[str]) -> str:
        return match[0] + "Q" * (match[0].lower() in english.GRAMMATICAL | english.SPELLED_OUT.keys())

    return tokenise(CAPITALS.sub(marked, text))


def _items(tokens: Collection[Token]) -> Items:
    items: list[Item] = []
    for token in tokens:
        if token.is_value:
            items.append(Item(token.text, "number" if token.kind == "reference" else token.kind, token.unit))
        elif token.text not in english.GRAMMATICAL:
            items += map(Item, english.SPELLED_OUT.get(token.text, (singular(token.text),)))
    return tuple(items)


def _is_divisible(text: str) -> bool:
    found = set(words(text))
    binds = found & (english.BINDING | logic.NEGATIONS | logic.PROHIBITIONS) or CONDITION.search(text)
    return bool(found & english.TELLTALES) and not binds and ": " not in text and "(" not in text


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
    """Cut at each "and" or semicolon with a verb on both sides."""
    values = find_values(sentence)
    parts: list[str] = []
    start = 0
    for joint in JOINT.finditer(sentence):
        left = _tokens(sentence[start : joint.start()])
        right = _tokens(JOINT.split(sentence[joint.end() :])[0])
        verb = _verb_at(left, 0 if parts else 1)
        agrees = verb is not None and left[verb].text.endswith("s") and right[:1] and right[0].text.endswith("s")
        in_a_value = any(value.start <= joint.start() < value.end for value in values)
        has_verbs = verb is not None and (_verb_at(right, 0) is not None or (agrees and not right[0].kind))
        if (has_verbs or (parts and agrees)) and not in_a_value and len(right) > 1:
            parts.append(sentence[start : joint.start()])
            start = joint.end()
    return [*parts, sentence[start:]]


def _verb_at(tokens: tuple[Token, ...], first: int) -> int | None:
    for at, token in enumerate(tokens[first:], first):
        is_a_noun = at > 0 and tokens[at - 1].text in ("a", "an", "the", *PREPOSITIONS)
        if not token.kind and (token.text in AUXILIARIES or (not is_a_noun and _may_be_a_verb(tokens, at))):
            return at
    return None


def _may_be_a_verb(tokens: tuple[Token, ...], at: int) -> bool:
    word, before_a_value = tokens[at].text, any(token.is_value for token in tokens[at + 1 : at + 3])
    return singular(word) in VERBS or word in logic.IRREGULAR_PAST or (before_a_value and word != singular(word))


def _forms(parts: list[str], first: int, opening: str) -> list[Form]:
    """Each run of a sentence's parts. One that has no subject of its own takes that of the text's `opening`."""
    forms = []
    for start, part in enumerate(parts):
        for lead in _subjects(parts[0] if start else opening, part, is_sentence=not start) if first + start else [()]:
            for end in range(start + 1, len(parts) + 1):
                items = lead + tuple(item for part in parts[start:end] for item in items_of(part))
                forms.append(Form(items, range(first + start, first + end)))
    return forms


def _subjects(opening: str, part: str, *, is_sentence: bool) -> list[Items]:
    before, tokens = _tokens(opening), _tokens(part)
    verb, own_verb = _verb_at(before, 1), _verb_at(tokens, 0)
    has_own_subject = tokens and tokens[0].text not in english.POINTING and (own_verb or is_sentence)
    if has_own_subject:
        # "In winter, A and B" holds for B too, and so may an opening sentence for those after it.
        setting = opening.rpartition(", ")[0]
        return [items_of(opening)] if is_sentence else [items_of(setting)]
    if verb is None:
        return [items_of(opening)]
    # "Staff must sign in and wear a badge": the second half needs its "must".
    while own_verb == 0 and tokens[0].text not in AUXILIARIES and before[verb].text in logic.OBLIGATIONS:
        verb += 1
        if verb == len(before):
            break
    return [_items(before[:verb]), items_of(opening)]
