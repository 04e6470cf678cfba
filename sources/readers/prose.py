"""The conventions that authors use in every format: typed bullets, labelled lines, bold headings."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import regex

from sources.document import Block, Kind
from sources.language.english.abbreviations import OF_FIRMS
from sources.language.labels import typed_label
from sources.readers.looks import opens_with_sign, see
from sources.readers.options import Options
from sources.readers.spans import Span, make_block, plain, unwrap

Line = list[Span]

BULLETS = "•◦▪▫■□●○‣⁃∙·➢➤►▸✓✔❖◆\uf0a7\uf0b7\uf0d8\uf076\uf0fc"
_MARKER = regex.compile(
    rf"\s*+(?:[{BULLETS}]\s*+|[-*+–]\s++|\(?(?:(?P<number>\d{{1,3}})[.)]|(?P<letter>[a-z])[.)])\s++)(?=\S)"
    r"(?!\d{3}[-.]\d{4}\b)"  # It is no item, but the area code of a telephone number.
)
# "Maria:", "Start date:", "[10:32] Maria:" or "Maria Ruiz (10:32):"
_LABEL = regex.compile(
    r"(?:[\[(]?\d[\d:/. -]{2,20}(?:[AaPp][Mm])?[\])]? )?"
    r"@?(?P<first>\p{L})[\w.'’&/#-]{0,30}(?: [\w.'’&/#-]{1,30}){0,3}(?: ?[(\[][^()\[\]]{1,40}[)\]])?(?:: |：)"
)
_SENTENCE_END = regex.compile(r"[.!?:…。！？：][\"'”’)\]]{0,3}$")
_SHORT_LINE = 50


class Marker(NamedTuple):
    length: int
    ordinal: int | None
    label: str = ""


def list_marker(text: str) -> Marker | None:
    if not (match := _MARKER.match(text)):
        return None
    if match["letter"]:
        return Marker(match.end(), ord(match["letter"]) - ord("a") + 1, match[0].strip())
    return Marker(match.end(), int(match["number"]), match[0].strip()) if match["number"] else Marker(match.end(), None)


def opens_clause(line: str, before: str) -> bool:
    """Whether a line starts with a clause's number, and not with a reference that happened to be wrapped there."""
    if not (typed := typed_label(line)) or typed.label.isdecimal():
        return False
    if ends_sentence(before) or before.endswith((";", "; and", "; or")):
        return True
    # A short clause or title may have no stop.
    return len(before) < _SHORT_LINE and bool(typed_label(before)) and not before.endswith(",")


def is_labelled(text: str) -> bool:
    match = _LABEL.match(text)
    return bool(match and not match["first"].islower())


def ends_sentence(text: str) -> bool:
    return bool(_SENTENCE_END.search(text[-4:]))


def could_be_heading(text: str) -> bool:
    return (
        len(text) <= 100
        and len(text.split()) <= 14
        and (not text.endswith(tuple(".!:,;。！：")) or _is_a_firms_name(text))
        and not is_bracketed(text)
        and any(character.isalpha() for character in text)
    )


def is_bracketed(text: str) -> bool:
    return text.startswith("(") and text.find(")") == len(text) - 1


def _is_a_firms_name(text: str) -> bool:
    """True of "Alder Foods, Inc.", whose stop ends no sentence."""
    *name, last = text.split()
    return last.lower().removesuffix(".") in OF_FIRMS and bool(name) and not any(word[0].islower() for word in name)


def is_bold(spans: Sequence[Span]) -> bool:
    weights = {span.bold for span in spans if span.text.strip()}
    return weights == {True}


def split_statements(lines: Sequence[Line]) -> list[list[Line]]:
    """Parts a run of lines at each turn of a dialogue or entry of a form, and leaves wrapped prose whole."""
    if len(lines) < 2:
        return [list(lines)]
    texts = [plain(line) for line in lines]
    if all(_LABEL.match(text) for text in texts):
        return [[line] for line in lines]
    labelled = [is_labelled(text) for text in texts]
    several = sum(labelled) > 1
    groups = [[lines[0]]]
    for index in range(1, len(lines)):
        before = texts[index - 1]
        finished = labelled[index - 1] or ends_sentence(before) or len(before) < _SHORT_LINE
        if (
            (several and labelled[index] and finished)
            or opens_with_sign(texts[index])
            or opens_clause(texts[index], before)
        ):
            groups.append([])
        groups[-1].append(lines[index])
    return groups


def drop_prefix(spans: Sequence[Span], length: int) -> list[Span]:
    kept = []
    for span in spans:
        if length < len(span.text):
            kept.append(span._replace(text=span.text[max(length, 0) :]))
        length -= len(span.text)
    return kept


class BlockWriter:
    """Collects a document's blocks, and remembers the heading that bold paragraphs fall under."""

    def __init__(self, options: Options) -> None:
        self.options = options
        self.blocks: list[Block] = []
        self.heading_level = 0
        self.notes: list[Block] = []  # They wait until they would part no list, nor a lead-in from what it introduces.

    def write_notes(self, *, is_section_over: bool) -> None:
        """Call this before each block that is in no list."""
        if self.notes:
            last = next((block.text for block in reversed(self.blocks) if block.kind is not Kind.SKIPPED), "")
            if is_section_over or not last.endswith(":"):
                self.blocks += self.notes
                self.notes = []

    def add(self, block: Block | None) -> None:
        if block:
            self.blocks.append(block)

    def heading(self, spans: Sequence[Span], level: int, label: str = "") -> None:
        self.write_notes(is_section_over=True)
        spans, asides = see(spans, self.options)
        if block := make_block(Kind.HEADING, spans, level=level):
            self.blocks.append(block.as_heading(level, label))
            self.heading_level = level
        self.blocks.extend(asides)

    def skip(self, spans: Sequence[Span], reason: str) -> None:
        self.add(make_block(Kind.SKIPPED, spans, reason=reason))

    def paragraph(self, spans: Sequence[Span], level: int = 0) -> None:
        spans, asides = see(spans, self.options)
        is_a_heading = not level and is_bold(spans) and could_be_heading(plain(spans))
        if not level:
            self.write_notes(is_section_over=is_a_heading)
        if is_a_heading:
            self.add(make_block(Kind.HEADING, spans, level=self.heading_level + 1))
        else:
            self.add(make_block(Kind.PARAGRAPH, spans, level=level))
        self.blocks.extend(asides)

    def item(self, lines: Sequence[Line], level: int, ordinal: int | None, label: str = "") -> None:
        first, *rest = split_statements(lines)
        spans, asides = see(unwrap(first), self.options)
        if block := make_block(Kind.ITEM, spans, level=level, ordinal=ordinal):
            self.blocks.append(block if ordinal is None else replace(block, label=label or f"{ordinal}."))
        self.blocks.extend(asides)
        for group in rest:
            self.paragraph(unwrap(group), level)

    def paragraphs(self, lines: Sequence[Line], level: int = 0) -> None:
        for group in split_statements(lines):
            self.paragraph(unwrap(group), level)
