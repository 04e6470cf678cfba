"""Say how a revision's version of a claim differs from the one before: in which words, and how gravely."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from functools import cached_property

import regex

from curation.compiler.fingerprints import spelled_text
from curation.compiler.governed import Governed, changed_headings, is_governed_otherwise
from curation.compiler.pairing import overlap
from curation.compiler.statements import Shape
from curation.compiler.tables import RowEdit
from sources.language.english.words import REMARK_LABELS
from sources.language.frames import Frame
from sources.language.rewording import is_rewording
from sources.language.stakes import GRAVE, in_order, stakes
from sources.language.terms import UNSPACED, fold, terms, words
from sources.language.typography import spelling, without_numbering

MAX_LABEL_WORDS = 8
MAX_VALUE_WORDS = 5  # More words than this are prose, which can be put in other words.
MAX_TOKENS = 1000  # Comparing takes quadratic time.
LABELLED = regex.compile(r"(.+?)(?::\s+|：| [-–—=] )(\S.*)", regex.S)
SYMBOL = regex.compile(r"[\p{Sm}\p{Sc}\p{So}--[|©®™]]|(?<=[\d ])[*/^-](?= ?\d)|(?<= )[*/^](?= )", regex.V1)
SITE = regex.compile(r"(?:https?:)?//(?:www\.)?([^/?#]*)(.*)", regex.S)
# An address or an amount is one token, so that a substitution is named by all of it.
TOKEN = regex.compile(rf"[{UNSPACED}]\s*|\p{{Sc}}?\w+(?:(?:[.,:@/-]|://)\w+)*%?\s*|\S\s*")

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
    number: str = ""  # That of its clause, which an earlier edition may have had among its words.

    @property
    def governed(self) -> Governed:
        return Governed(self.text, self.own_words, self.context, self.headings)

    @property
    def opening(self) -> str:
        """What governs it, less its document's title."""
        said = self.text.removesuffix(self.own_words).removeprefix(self.headings[0])
        return " ".join([said, *(each for each in self.context if each.rstrip(":") not in said)])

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
    """What changes, the gravest first. Nothing, only if it has been shown to be a rewording."""
    found = list(_in_a_row(row) if row else _in_prose(old, new))
    if is_governed_otherwise(old.governed, new.governed):
        found += set(GRAVE).intersection(stakes(old.opening, new.opening)) or ["context"]
    elif any(changed_headings(old.governed, new.governed)):
        found += _in_a_heading(old.opening, new.opening)
    if set(map(_destination, old.targets)) - set(map(_destination, new.targets)):
        found.append("link")
    return tuple(in_order(set(found) - {"wording"} if set(found) & set(GRAVE) else found))


def is_split(old: Version, first: Version, second: Version) -> bool:
    """Whether two sentences are, between them, only a rewording of one."""
    text, quote, own_words = (f"{each} {second.quote}" for each in (first.text, first.quote, first.own_words))
    joined = replace(first, text=text, quote=quote, own_words=own_words, targets=(*first.targets, *second.targets))
    return old.shape in (Shape.SENTENCE, Shape.ITEM) and not at_stake(old, joined)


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


def _destination(target: str) -> tuple[str, str]:
    site, path = match.groups() if (match := SITE.fullmatch(target)) else ("", target)
    return site.lower(), path.replace("/#", "#").rstrip("/")


def _in_prose(old: Version, new: Version) -> Iterator[str]:
    if Shape.CODE in (old.shape, new.shape) and old.quote.split() != new.quote.split():
        yield "value"
    if new.number and is_rewording(old.quote, f"{new.number} {new.quote}"):
        return
    (label, before), (new_label, after) = old.labelled, new.labelled
    if label and label == new_label and _is_another_value(before, after):
        yield "value"
    yield from _in_words(without_numbering(old.quote), without_numbering(new.quote))
    # Under the same words may stand another subject, where a pronoun has given way to a name.
    if old.headings[0] == new.headings[0] and not _has_the_same_subject(old, new):
        yield from stakes(old.text, new.text)


def _has_the_same_subject(old: Version, new: Version) -> bool:
    if is_rewording(*(spelled_text(each.text, each.quote, each.shape) for each in (old, new))):
        return True
    if old.own_words == old.text and old.text.endswith(new.own_words):  # Trail 0.1 did not note where they start.
        return True
    return is_rewording(without_numbering(old.own_words), without_numbering(new.own_words))


def _in_a_row(row: RowEdit) -> Iterator[str]:
    if any(change.how == "removed" for change in row.columns):
        yield "value"
    for before, after in row.cells:
        yield from ["value"] if _is_another_value(before, after) else _in_words(before, after)
    for change in row.columns:
        if change.former and not is_rewording(change.former, change.name):
            yield from _in_a_heading(change.former, change.name)


def _in_a_heading(old: str, new: str) -> set[str]:
    return set(GRAVE).intersection(stakes(old, new)) or {"heading"}


def _in_words(old: str, new: str) -> Iterator[str]:
    if not is_rewording(old, new):
        before, after = (SYMBOL.findall(spelling(text)) for text in (old, new))
        yield from ["value"] if before and after and before != after else stakes(old, new)


def _is_another_value(old: str, new: str) -> bool:
    """Under one label, a few words are a value, and so are many that have little in common."""
    is_short = min(len(words(old)), len(words(new))) <= MAX_VALUE_WORDS
    return (is_short or overlap(frozenset(terms(old)), frozenset(terms(new))) < 0.5) and not is_rewording(old, new)


def _replaced(old: str, new: str) -> Iterator[Substitution]:
    """In the source's own words. What differs only in typography is left out."""
    before, after = (TOKEN.findall(" ".join(text.split()).rstrip(".。")) for text in (old, new))
    if max(len(before), len(after)) > MAX_TOKENS:
        yield from [(old, new)] if spelling(old) != spelling(new) else ()
        return
    matcher = SequenceMatcher(None, list(map(spelling, before)), list(map(spelling, after)), autojunk=False)
    for verb, start, end, new_start, new_end in matcher.get_opcodes():
        gone, come = "".join(before[start:end]).rstrip(), "".join(after[new_start:new_end]).rstrip()
        if verb != "equal" and spelling(gone) != spelling(come):
            yield gone, come
