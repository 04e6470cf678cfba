"""Tell what a turn of a conversation says from its greetings, questions and small talk. English only."""

import re
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from sources.language.english import talk
from sources.language.english.logic import OBLIGATIONS
from sources.language.english.topics import ABSTRACT, DESCRIBING, INTERJECTIONS
from sources.language.english.words import REMARK_LABELS, STOP_WORDS
from sources.language.names import is_generic
from sources.language.sentences import split_sentences
from sources.language.terms import fold, stem, words

SPEAKER = re.compile(r"([^\W\d_a-z][\w.'’-]*(?: [^\W\d_a-z][\w.'’-]*){0,2}):\s+(?=\S)")
# "Thanks, Ines, " before the rest of a sentence, and ", Ines!" at its end
SALUTE = re.compile(rf"^(?:(?i:{'|'.join(sorted(INTERJECTIONS))}|yes|well)\b[, ]*(?:[A-Z]\w+ ?(?:[,!.-] *|$))?)+")
ADDRESSEE = re.compile(r", [A-Z]\w+(?=[,.!?]| -|$)")
REACTION, SECOND_THOUGHTS, POINTS_BACK, WHEN, DEED, SELF_DESCRIPTION = (
    re.compile(pattern, re.I)
    for pattern in (talk.REACTION, talk.SECOND_THOUGHTS, talk.POINTS_BACK, talk.WHEN, talk.DEED, talk.SELF_DESCRIPTION)
)
IDLE_STEMS = frozenset(map(stem, talk.SENTIMENT | talk.FILLERS | INTERJECTIONS | DESCRIBING | ABSTRACT))
WARM_STEMS = frozenset(map(stem, talk.SENTIMENT))
LEFT_OUT = "…"


class Telling(IntEnum):
    """How much a sentence tells of its speaker."""

    NOTHING = 0
    REMARK = 1
    DEED = 2
    DATED_DEED = 3
    SELF = 4


class Said(NamedTuple):
    text: str
    gist: str  # without the name of whoever it addresses
    telling: Telling


class Turn(NamedTuple):
    speaker: str
    sentences: tuple[Said, ...]

    @property
    def telling(self) -> Telling:
        return max(said.telling for said in self.sentences)

    def on(self, name: str) -> list[Said]:
        """The sentences that tell something of its speaker, or of a thing that it names."""
        if name == self.speaker:
            least = min(self.telling, Telling.DEED) or Telling.REMARK
            return [said for said in self.sentences if said.telling >= least]
        return [said for said in self.sentences if said.telling and name.casefold() in said.gist.casefold()]

    def calls(self, name: str) -> bool:
        """Whether the name stands as it does in "I was away, Ines." and "Ines, I was away."."""
        called = re.compile(rf"(?:^|, ){re.escape(name)}(?:[,.!?]| -|$)")
        return name != self.speaker and any(called.search(said.text) for said in self.sentences)

    def cut_down_to(self, wanted: list[Said]) -> str:
        """Those sentences, each with what it points back at and with any second thoughts on it."""
        kept = [said in wanted for said in self.sentences]
        for at in reversed(range(1, len(kept))):
            if kept[at] and POINTS_BACK.match(self.sentences[at].gist) and self.sentences[at - 1].telling:
                kept[at - 1] = True
        for at in range(1, len(kept)):
            said = self.sentences[at]
            kept[at] |= kept[at - 1] and any(map(SECOND_THOUGHTS.match, (said.text, said.gist)))
        pieces: list[str] = []
        for at, said in enumerate(self.sentences):
            if kept[at]:
                pieces += [LEFT_OUT, said.text] if pieces and not kept[at - 1] else [said.text]
        return " ".join(pieces)


@lru_cache(maxsize=2000)
def read_turn(text: str) -> Turn | None:
    """Nothing, unless it opens with a name and a colon."""
    label = SPEAKER.match(text)
    if not label or fold(label[1]) in REMARK_LABELS or is_generic(label[1]):
        return None
    spoken = text[label.end() :]
    return Turn(label[1], tuple(_said(spoken[start:end]) for start, end in split_sentences(spoken)))


def is_idle(word: str) -> bool:
    return word in STOP_WORDS or stem(word) in IDLE_STEMS


def _said(sentence: str) -> Said:
    gist = SALUTE.sub("", sentence)
    if SALUTE.match(sentence) or REACTION.match(gist) or len(gist.split()) < 6:
        gist = ADDRESSEE.sub("", gist)
    return Said(sentence, gist, _telling(gist))


def _telling(sentence: str) -> Telling:
    found = words(sentence)
    substance = sum(not is_idle(word) for word in found)
    if not substance or sentence.endswith("?"):
        return Telling.NOTHING
    is_dated = bool(WHEN.search(sentence))
    is_of_self = not talk.FIRST_PERSON.isdisjoint(found)
    is_to_the_other = REACTION.match(sentence) or not talk.SECOND_PERSON.isdisjoint(found)
    warmth = sum(stem(word) in WARM_STEMS for word in found)
    if is_dated and (is_of_self or not is_to_the_other) and (substance > 1 or not warmth):
        return Telling.DATED_DEED
    if SELF_DESCRIPTION.search(sentence) and not is_to_the_other:
        return Telling.SELF
    if DEED.search(sentence) and substance + 1 > warmth + bool(is_to_the_other):
        return Telling.DEED
    # "You must send it by Friday" is no small talk.
    is_exact = (is_dated and not warmth) or any(word[0].isdigit() or OBLIGATIONS.get(word) == "must" for word in found)
    if is_exact:
        return Telling.REMARK
    if not warmth and not sentence.endswith("!") and not REACTION.match(sentence):
        return Telling.REMARK
    is_small_talk = is_to_the_other or substance + is_of_self <= max(1, warmth)
    return Telling.NOTHING if is_small_talk else Telling.REMARK
