"""Say how a revision's version of a claim differs from the one before: in which words, and how gravely."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property

import regex

from curation.compiler.conflicts import changed_values
from curation.compiler.governed import Governed, is_governed_otherwise
from curation.compiler.pairing import overlap
from curation.compiler.statements import Shape
from curation.compiler.tables import RowEdit
from sources.language.english.words import REMARK_LABELS
from sources.language.frames import Frame
from sources.language.terms import UNSPACED, fold, terms, words
from sources.language.typography import spelling, without_numbering

MAX_LABEL_WORDS = 8
MAX_VALUE_WORDS = 5  # More words than this are prose, which can be put in other words.
MAX_TOKENS = 1000  # Comparing takes quadratic time.
LABELLED = regex.compile(r"(.+?)(?::\s+|：| [-–—=] )(\S.*)", regex.S)
# A provision's number with its subsections, in brackets or not: "164.312(d)", "164.312d", "12(a)(2)(iv)".
CITATION = regex.compile(r"\b\d+(?:\.\d+)*(?:\([a-z]{1,4}\)|(?<=\.\d{3,})[a-z](?![a-z]))(?:\(\w{1,4}\)|\w)*")
SYMBOL = regex.compile(r"[\p{Sm}\p{Sc}\p{So}--[|©®™]]|(?<=[\d ])[*/^-](?= ?\d)|(?<= )[*/^](?= )", regex.V1)
SITE = regex.compile(r"(?:\w+:)?//([^/?#]*)(.*)", regex.S)
# An address or a number is one token, so that a substitution is named by all of it.
TOKEN = regex.compile(rf"[{UNSPACED}]\s*|\w+(?:(?:[.,:@/-]|://)\w+)*\s*|\S\s*")

Substitution = tuple[str, str]  # Words that left, and those that took their place.


@dataclass(frozen=True)
class Version:
    """A claim as one revision puts it."""

    text: str
    quote: str
    shape: str
    headings: tuple[str, ...]  # The title first.
    frame: Frame
    targets: tuple[str, ...]  # Of its links.
    own_words: str
    context: tuple[str, ...]

    @property
    def governed(self) -> Governed:
        return Governed(self.text, self.own_words, self.context, self.headings)

    @cached_property
    def labelled(self) -> tuple[str, str]:
        """The label and the value of "Status: Draft", or of a heading with only "Draft" under it."""
        if self.shape in (Shape.SENTENCE, Shape.ITEM) and (match := LABELLED.fullmatch(without_numbering(self.quote))):
            label = " ".join(words(match[1]))
            if len(label.split()) <= MAX_LABEL_WORDS and fold(match[1]) not in REMARK_LABELS:
                return label, match[2]
        is_a_value = self.shape == Shape.SENTENCE and len(words(self.quote)) <= MAX_VALUE_WORDS
        if is_a_value and self.text.endswith(f": {self.quote}"):
            return self.text.removesuffix(self.quote), self.quote
        return "", ""


def at_stake(old: Version, new: Version, row: RowEdit | None = None) -> tuple[str, ...]:
    """What changes beyond the wording. Nothing, for a rewording."""
    found = list(_in_a_row(old, new, row) if row else _in_prose(old, new))
    if not found and is_governed_otherwise(old.governed, new.governed):
        found.append("context")
    before, after = (set(map(_destination, each.targets)) for each in (old, new))
    is_redirected = before - after and after - before
    return tuple(dict.fromkeys([*found, *(["link"] if is_redirected else [])]))


def substitutions(old: Version, new: Version) -> tuple[Substitution, ...]:
    """All that differs. Two claims that have the same were edited alike."""
    found = {*_replaced(old.text, new.text), *_replaced(old.quote, new.quote)}
    gone, come = (
        [each for each in dict.fromkeys(a.targets) if each not in b.targets] for a, b in ((old, new), (new, old))
    )
    if gone or come:
        found.add((" ".join(gone), " ".join(come)))
    return tuple(sorted(found)) or in_headings(old, new)


def in_headings(old: Version, new: Version) -> tuple[Substitution, ...]:
    return tuple(_replaced(" › ".join(old.headings), " › ".join(new.headings))) if old.headings != new.headings else ()


def _destination(target: str) -> tuple[str, ...]:
    """A page that has moved to another folder of its site is still that page."""
    site, rest = match.groups() if (match := SITE.fullmatch(target)) else ("", target)
    path, _, query = rest.partition("?")
    return site.lower(), path.replace("/#", "#").rstrip("/").rpartition("/")[2], query


def _in_prose(old: Version, new: Version) -> Iterator[str]:
    (label, before), (new_label, after) = old.labelled, new.labelled
    if label and label == new_label and _is_another_value(before, after):
        yield "value"
    if new.shape == Shape.CODE and old.quote.split() != new.quote.split():
        yield "value"
    yield from _in_words(old.text, new.text, (old.frame, new.frame))


def _in_a_row(old: Version, new: Version, row: RowEdit) -> Iterator[str]:
    if any(change.how == "removed" for change in row.columns):
        yield "value"
    for before, after in row.cells:
        yield from ["value"] if _is_another_value(before, after) else _in_words(before, after)
    for change in row.columns:
        yield from _in_words(change.former, change.name) if change.former else ()


def _in_words(old: str, new: str, frames: Sequence[Frame] = ()) -> Iterator[str]:
    cited = [Counter(map(_plainly_cited, CITATION.findall(text))) for text in (old, new)]
    symbols = [Counter(SYMBOL.findall(spelling(text))) for text in (old, new)]
    if cited[0] != cited[1] or (symbols[0] - symbols[1] and symbols[1] - symbols[0]):
        yield "value"
    if any(cited) or not frames:  # A frame takes the "d" of "164.312d" for days.
        frames = [Frame.of(CITATION.sub("", without_numbering(text))) for text in (old, new)]
    yield from changed_values(*frames)


def _plainly_cited(citation: str) -> tuple[str, ...]:
    return tuple(regex.findall(r"[\d.]+|[a-z]+|[A-Z]+", citation))


def _is_another_value(old: str, new: str) -> bool:
    """Under one label, a few words are a value, and so are many that have little in common."""
    before, after = (spelling(CITATION.sub(lambda m: " ".join(_plainly_cited(m[0])), text)) for text in (old, new))
    if min(len(words(before)), len(words(after))) <= MAX_VALUE_WORDS:
        return before.casefold() != after.casefold() or (before != after and any(map(str.isdigit, before)))
    return overlap(frozenset(terms(before)), frozenset(terms(after))) < 0.5


def _replaced(old: str, new: str) -> Iterator[Substitution]:
    before, after = (TOKEN.findall(spelling(text)) for text in (old, new))
    if max(len(before), len(after)) > MAX_TOKENS:
        yield from [(old, new)] if before != after else ()
        return
    matcher = SequenceMatcher(None, list(map(str.rstrip, before)), list(map(str.rstrip, after)), autojunk=False)
    for verb, start, end, new_start, new_end in matcher.get_opcodes():
        if verb != "equal":
            yield "".join(before[start:end]).rstrip(), "".join(after[new_start:new_end]).rstrip()
