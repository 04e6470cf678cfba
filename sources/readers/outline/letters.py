"""The head of a letter or a memo states nothing. It gives the title and the date, and says who "I" and "you" are."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

import regex

from sources.document import OWN_DATE, Block, Document, Kind
from sources.language.english import control
from sources.language.english import letters as english
from sources.language.english.calendar import WEEKDAYS
from sources.language.english.words import SIGN_OFF, STOP_WORDS
from sources.language.governing import has_a_main_verb
from sources.language.terms import find_words, words
from sources.language.values import find_values
from sources.readers.outline.blocks import cut
from sources.readers.outline.signatures import SIGNATURE, only_names

MOST_HEAD_BLOCKS = 25
LONGEST_LINE = 250
LONGEST_VALUE = 6  # In words. With a full stop, a longer one is a sentence.
LETTERHEAD = "head of a letter or memo"
_LABELS = "|".join(f"(?<{name}>{pattern})" for name, pattern in english.LABELS.items())
_FIELD = regex.compile(rf"(?<!\S)(?=\p{{Lu}})(?i:{_LABELS})\.?(?: ?:(?: \|)?| \|) ")
_SALUTATION = regex.compile(english.SALUTATION, regex.I)
_CONTROL_LINE = regex.compile(rf"\b(?:{'|'.join(control.LABELS[name] for name in ('effective', 'status'))})\b", regex.I)


def as_a_letter(document: Document) -> Document:
    """Any other document is returned as it is. A message or a workbook has parts, and is never a letter."""
    opening = [each for block in document.blocks[:MOST_HEAD_BLOCKS] for each in _lines_of(block)]
    head = list(takewhile(_can_be_in_a_head, opening))
    if document.parts or document.unit not in ("line", "page", "paragraph"):
        return document
    is_signed = any(block.reason == SIGNATURE for block in document.blocks)
    is_a_note = len(document.blocks) <= MOST_HEAD_BLOCKS and all(each.kind is not Kind.HEADING for each in opening[1:])
    if not ((length := _length_of(head, is_signed=is_signed)) or (is_signed and is_a_note)):
        return document
    head, body = head[:length], [*opening[length:], *document.blocks[MOST_HEAD_BLOCKS:]]
    fields = dict(filter(None, map(_field, reversed(head))))
    greeted = next((found["addressee"] for block in head if (found := _salutation(block))), "")
    length = _length_of_body(body)
    writer = fields.get("writer") or _signer(body[:length])
    body[:length] = _addressed(body[:length], writer, fields.get("addressee") or greeted or "")
    is_addressed = any(_is_an_address(block) or _is_the_date(block) for block in head)
    head = [_as_read(block, is_addressed=is_addressed) for block in head]
    is_no_title = any(block.reason == LETTERHEAD and block.text == document.title for block in head)
    title = fields.get("subject") or ("" if is_no_title else document.title)
    return replace(document, blocks=(*head, *body), title=title)


def _lines_of(block: Block) -> Iterator[Block]:
    """A format that keeps no line ends runs a memo's fields together, and a salutation into what follows it."""
    if block.kind not in (Kind.PARAGRAPH, Kind.HEADING) or (block.kind is Kind.PARAGRAPH and block.level):
        yield block
    elif (salutation := _SALUTATION.match(block.text)) and salutation.end() < len(block.text):
        yield cut(block, 0, salutation.end())
        yield cut(block, salutation.end() + 1)
    elif _FIELD.match(block.text) and len(block.text) <= 2 * LONGEST_LINE:
        # "Subject: Re: Parking" is one field.
        fields = list(_FIELD.finditer(block.text))
        starts = [each.start() for each in fields if each.start() not in (other.end() for other in fields)]
        yield from (
            cut(block, start, end) for start, end in zip(starts, [*(at - 1 for at in starts[1:]), None], strict=True)
        )
    else:
        yield block


def _can_be_in_a_head(block: Block) -> bool:
    if block.kind is Kind.SKIPPED or _salutation(block):
        return True
    if block.kind in (Kind.ITEM, Kind.CODE) or len(block.text) > LONGEST_LINE:
        return False
    if _field(block):
        return True
    is_a_sentence = block.text.endswith((".", "!", ":")) and not only_names(block.text) and not _is_an_address(block)
    return not is_a_sentence and (block.kind is Kind.HEADING or not has_a_main_verb(block.text.replace("May", "")))


def _length_of(lines: list[Block], *, is_signed: bool) -> int:
    """How many of a document's first lines are the head of a letter or a memo. None are in any other document."""
    read = [(at, block) for at, block in enumerate(lines) if block.kind is not Kind.SKIPPED]
    fields = {at: field for at, block in read if (field := _field(block))}
    for place, (at, block) in enumerate(read):
        if _SALUTATION.fullmatch(block.text) or (is_signed and _salutation(block)):
            subject = [later for later, _ in read[place + 1 : place + 2] if fields.get(later, [""])[0] == "subject"]
            return max([at, *subject]) + 1
    given = dict(fields.values())
    is_a_memo = "subject" in given or any(regex.fullmatch(english.MEMO, block.text, regex.I) for _, block in read)
    has_both = {"writer", "addressee"} <= given.keys() and not given["writer"][0].isdigit()
    if not ((is_a_memo and has_both) or (is_signed and "subject" in given)):
        return 0
    # A table that goes on after these fields is a form.
    last = max(at for at, (name, _) in fields.items() if name != "other" or at - 1 in fields)
    return 0 if lines[last].cells and any(each.kind is Kind.ROW for each in lines[last + 1 : last + 2]) else last + 1


def _field(block: Block) -> tuple[str, str] | None:
    """What a line such as "From: Ada Byron" gives, and its value."""
    if block.kind is Kind.SKIPPED or not (label := _FIELD.match(block.text)):
        return None
    value = block.text[label.end() :].partition(" | ")[0]
    if regex.search(r"\p{Ll}{3}[.!?] \p{Lu}\p{Ll}* \p{Ll}", value) or _states(value):  # The body runs on from it.
        return None
    name = next(name for name in english.LABELS if label[name])
    return (name, regex.sub(r"^(?i:re): ", "", value).rstrip(".") if name == "subject" else value) if value else None


def _states(value: str) -> bool:
    return value.endswith((".", "!")) and (has_a_main_verb(value) or len(words(value)) > LONGEST_VALUE)


def _salutation(block: Block) -> regex.Match[str] | None:
    return _SALUTATION.fullmatch(block.text) or regex.fullmatch(english.OTHER_SALUTATION, block.text, regex.I)


def _as_read(block: Block, *, is_addressed: bool) -> Block:
    """A title, a stamp such as "Draft" and an effective date stay as they are."""
    name, value = _field(block) or ("", "")
    line = replace(block, cells=(), columns=(), merged=(), level=0)
    if name == "subject" and len(block.cells) <= 2:
        return replace(cut(line, block.text.index(value)), kind=Kind.HEADING, level=1)
    if block.kind is Kind.SKIPPED or _salutation(block):
        return replace(line, kind=Kind.SKIPPED, reason=block.reason or "greeting")
    if _is_the_date(block):
        return replace(line, kind=Kind.SKIPPED, reason=OWN_DATE)
    is_a_stamp = regex.match(rf"\W*(?:{control.UNAPPROVED}|{control.WITHDRAWN})\b", block.text, regex.I)
    if not name and (is_a_stamp or _CONTROL_LINE.search(block.text)):
        return block
    is_a_name = only_names(block.text) and (is_addressed or regex.search(control.ORGANISATION, block.text, regex.I))
    if block.kind is Kind.HEADING:
        is_a_name = is_a_name and regex.search(control.ORGANISATION, block.text, regex.I)
    is_a_label = regex.fullmatch(f"{english.MEMO}|{control.NO_TITLE}", block.text, regex.I)
    is_of_the_head = name or is_a_name or is_a_label or _is_an_address(block)
    return replace(line, kind=Kind.SKIPPED, reason=LETTERHEAD) if is_of_the_head else block


def _is_the_date(block: Block) -> bool:
    """It may come after a label or a weekday."""
    name, text = _field(block) or ("", block.text)
    dates = [value for value in find_values(text) if value.kind in ("date", "ambiguous") and len(value.value) > 4]
    if block.kind is Kind.SKIPPED or not dates:
        return False
    rest = words(text[: dates[0].start] + text[dates[0].end :])
    return name == "date" or (not name and all(word in WEEKDAYS for word in rest))


def _is_an_address(block: Block) -> bool:
    found = [word.text for word in find_words(regex.sub(r"\S*(?:@|www\.|://)\S*", "", block.text))]
    small = [word for word in found if word.islower() and word.isalpha() and word not in STOP_WORDS]
    sign = english.POSTCODE if block.kind is Kind.HEADING and not block.text[0].isdigit() else english.ADDRESS
    return bool(regex.search(sign, block.text)) and 4 * len(small) <= len(found)


def _length_of_body(blocks: Sequence[Block]) -> int:
    """It ends with its signature and postscripts, or where another letter starts."""
    is_signed = False
    for at, block in enumerate(blocks):
        is_signed |= block.reason == SIGNATURE
        is_after_it = is_signed and block.kind is not Kind.SKIPPED and not regex.match(english.POSTSCRIPT, block.text)
        if is_after_it or (at and _SALUTATION.match(block.text)) or (_field(block) or [""])[0] == "writer":
            return at
    return len(blocks)


def _signer(body: Sequence[Block]) -> str:
    lines = (regex.sub(rf"(?i)^{SIGN_OFF}[,.!]? ", "", block.text) for block in body if block.reason == SIGNATURE)
    return ", ".join(line.rstrip(",") for line in lines)


def _addressed(body: Sequence[Block], writer: str, addressee: str) -> Iterator[Block]:
    """A paragraph and its list have the envelope together, so that their claims have the same context."""
    addressee = "" if regex.fullmatch(english.ANYONE, addressee, regex.I) else addressee
    wording = english.FROM_AND_TO if writer and addressee else english.FROM if writer else english.TO
    envelope = wording.format(writer=writer, addressee=addressee)
    runs: list[list[Block]] = []
    for block in body:
        if not runs or block.kind is Kind.HEADING or not (block.level or block.kind is Kind.SKIPPED):
            runs.append([])
        runs[-1].append(block)
    for run in runs:
        said = " ".join(block.text for block in run if block.kind in (Kind.PARAGRAPH, Kind.ITEM))
        is_personal = addressee or (writer and regex.search(english.FIRST_PERSON, said))
        yield from (replace(block, envelope=envelope) if is_personal else block for block in run)
