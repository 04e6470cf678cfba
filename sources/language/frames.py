"""A sentence reduced to what it is about and what it asserts, so that two can be compared."""

import hashlib
import zlib
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import combinations
from typing import Any

from sources.language.english import logic
from sources.language.english.clauses import NOT_FINITE
from sources.language.english.words import AUXILIARIES, PREPOSITIONS
from sources.language.measures import Measure, is_an_estimate, measures_in, with_frequencies
from sources.language.terms import stem, terms
from sources.language.tokens import Token, tokenise

MAX_RULE_WORDS = 30  # A longer sentence says too many things to be matched by one measure.
OPENING_WORDS = 3
_AFTER_A_NOUN = AUXILIARIES | PREPOSITIONS | {""}


@dataclass(frozen=True)
class Frame:
    subject: tuple[str, ...]  # terms that the title and headings supply, where the sentence leaves them implicit
    tokens: tuple[Token, ...]
    comparable: bool  # false of records, steps, examples and dialogue, which contradict nothing
    # The case, place or group that it holds for. It can conflict only with a sentence that has all of these terms.
    within: tuple[str, ...] = ()
    parties: tuple[str, ...] = ()  # to its contract
    # How many of the first tokens are those of a sentence above it or a column's name, which do not limit it.
    aside: int = 0
    has_a_case: bool = False  # Its document is about one contract or occasion.
    remark: int = 0  # How many of the last tokens only comment on the rule before them.

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset((*self.attribute, *self.subject, *self.within))

    @cached_property
    def compared(self) -> "Frame":
        """Itself as conflicts are looked for, with its frequencies as values, and with the rule's own words alone."""
        tokens = with_frequencies(self.tokens[self.aside : len(self.tokens) - self.remark])
        return self if tokens == self.tokens else replace(self, tokens=tokens, aside=0, remark=0)

    @cached_property
    def measures(self) -> tuple[Measure, ...]:
        return tuple(measures_in(self.compared.tokens)) if self.compared.values else ()

    @property
    def gist(self) -> str:
        """Its own words, without its values."""
        return " ".join(token.text for token in self.compared.tokens if not token.is_value)

    @cached_property
    def verb_position(self) -> int:
        """A guess at where the subject ends. Failing any sign of a verb, the subject is taken to be two words."""
        for at, token in enumerate(self.tokens):
            follows_a_subject = at == 1 or self.tokens[at - 1].kind == "name"
            is_a_verb = token.text in AUXILIARIES or token.text.endswith("ed") or token.text in logic.IRREGULAR_PAST
            is_a_verb |= follows_a_subject and token.is_content and token.text[-1] == "s"
            if at and not token.kind and is_a_verb:
                return at
        return 2

    @cached_property
    def is_past(self) -> bool:
        """Whether it tells what happened, and so lays down no rule."""
        said = set(self.plain_words)
        if (auxiliaries := said & AUXILIARIES - NOT_FINITE) or self.obligations:
            return not self.obligations and auxiliaries <= logic.PAST_TENSE
        verb, following = (*self.tokens[self.verb_position :], Token(""), Token(""))[:2]
        is_dated = any(value.kind == "date" for value in self.values)
        # Before a noun it may be an adjective: "Send completed forms".
        return (verb.text.endswith("ed") or verb.text in logic.IRREGULAR_PAST) and (
            is_dated or not following.is_content
        )

    @cached_property
    def is_reported(self) -> bool:
        """True of "The maker claims it lasts", and not of "Expense claims are paid" or "Staff must be told"."""
        texts = ["", *(token.text for token in self.tokens), ""]
        return "according" in texts or any(
            word in logic.REPORTING and before and before not in AUXILIARIES and after not in _AFTER_A_NOUN
            for before, word, after in zip(texts, texts[1:], texts[2:], strict=False)
        )

    @cached_property
    def sets(self) -> frozenset[str]:
        """What it measures, if it is a rule: how often, how long, or how many of something."""
        rule = self.compared
        if not self.comparable or not self.measures or rule.is_past or len(rule.attribute) > MAX_RULE_WORDS:
            return frozenset()
        if is_an_estimate(rule.tokens):
            return frozenset()
        return frozenset("time" if measure.is_of_time else measure.what for measure in self.measures)

    @cached_property
    def attribute(self) -> tuple[str, ...]:
        return tuple(filter(None, map(_content_stem, self.tokens)))

    @cached_property
    def scope(self) -> frozenset[str]:
        """Identifiers, such as MW-2. Two sentences that differ in them speak of different things."""
        return frozenset(word for word in self.attribute if not word.isalpha() and any(map(str.isdigit, word)))

    @cached_property
    def values(self) -> tuple[Token, ...]:
        return tuple(token for token in self.tokens if token.is_value)

    @property
    def negations(self) -> int:
        return sum(word in logic.NEGATIONS or word in logic.PROHIBITIONS for word in self.plain_words)

    @property
    def obligations(self) -> frozenset[str]:
        return frozenset(logic.OBLIGATIONS[word] for word in self.plain_words if word in logic.OBLIGATIONS)

    @cached_property
    def plain_words(self) -> tuple[str, ...]:
        return tuple(token.text for token in self.tokens if not token.kind)

    @cached_property
    def opening(self) -> tuple[str, ...]:
        """The first words of a rule that goes on to a name. Another may go on from them at any length."""
        rule = self.compared
        has_a_name = any(token.kind == "name" for token in rule.tokens[OPENING_WORDS:])
        return rule.attribute[:OPENING_WORDS] if has_a_name and "by" in rule.plain_words and not rule.is_past else ()

    @cached_property
    def keys(self) -> frozenset[int]:
        """Frames that may conflict share a key, so conflicts are found by index and not by a scan.

        Most keys are a few of the words that come first in a fixed, arbitrary order. Editing a sentence rarely
        displaces many of those. A rule also has a key for each of its words with what it measures.
        """
        if not self.comparable:
            return frozenset()
        attribute = self.compared.attribute
        picks: set[tuple[str, ...]] = {("", what, word) for what in self.sets for word in attribute}
        picks.add(self.opening)
        for found in ({*attribute}, {*attribute, *self.subject}):
            first = sorted(found, key=lambda word: (zlib.crc32(word.encode()), word))[:5]
            picks.update(combinations(first, min(3, len(first))))
            if 3 <= len(found) <= 8:  # a short sentence has fewer words to spare
                picks.update(combinations(first[:4], 2))
        scope = sorted(self.compared.scope)
        hashes = (hashlib.blake2b(repr((pick, scope)).encode(), digest_size=8) for pick in picks if pick)
        return frozenset(int.from_bytes(found.digest(), signed=True) for found in hashes)

    @classmethod
    def of(cls, text: str, *, subject: str = "", comparable: bool = True) -> "Frame":
        return cls(tuple(terms(subject)), tokenise(text), comparable)

    def to_json(self) -> dict[str, Any]:
        tokens = [list(token) if token.kind else token.text for token in self.tokens]
        stored = {"subject": self.subject, "tokens": tokens, "comparable": self.comparable, "within": self.within}
        rare = "parties", "aside", "has_a_case", "remark"
        return stored | {name: value for name in rare if (value := getattr(self, name))}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Frame":
        tokens = [_token(token) if type(token) is str else _token(*token) for token in stored["tokens"]]
        within, parties = tuple(stored.get("within", stored["subject"])), tuple(stored.get("parties", ()))
        rare = stored.get("aside", 0), stored.get("has_a_case", False), stored.get("remark", 0)
        return cls(tuple(stored["subject"]), tuple(tokens), stored["comparable"], within, parties, *rare)


_token = lru_cache(maxsize=20_000)(Token)  # a long source has the same few words tens of thousands of times


@lru_cache(maxsize=50_000)
def _content_stem(token: Token) -> str:
    return stem(token.text) if token.is_content else ""
