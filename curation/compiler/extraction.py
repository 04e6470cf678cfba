"""The built-in extractor: one passage in, verbatim statements out, and a reason for all that is left."""

from dataclasses import dataclass, replace
from itertools import pairwise

import regex

from curation.compiler import units
from curation.compiler.fingerprints import fingerprint
from curation.compiler.setting import LABEL, Setting, narrows_scope, section_of
from curation.compiler.statements import Aside, Extract, Shape, Statement
from curation.compiler.units import Unit
from curation.compiler.validity import own_period
from sources.chunking import Passage, block_starts
from sources.document import Block, Kind, Link
from sources.language.english import words as english
from sources.language.frames import Frame
from sources.language.names import Form, Name, find_names, is_generic, is_signpost, link_key
from sources.language.terms import fold, name_key, terms, words
from sources.language.typography import without_numbering

MAX_WHOLE_WORDS = 70  # a list item or a turn of dialogue up to this length is one claim
MAX_BARE_WORDS = 12  # with its lead-ins, a longer fragment needs no heading to be understood
MAX_LABEL_WORDS = 25
MAX_GREETING_WORDS = 6
MAX_MENU_LABEL_WORDS = 4  # "Jump to a section:"
NEXT_BLOCK_ONLY = -1  # the level of a lead-in that introduces no list
SENTENCE_END = regex.compile(r"[\p{Sentence_Terminal}…][\"'”’)\]]*$")
FULL_STOP = regex.compile(r"(?<!\b\w)\.+$")  # not that of "D.C."
INTRODUCES_A_LIST = regex.compile(r"\b(?:following|as follows|below|these)\b", regex.I)
ODD_CHARACTER = regex.compile(r"[\ufffd\p{Co}\p{Cn}]")


def extract(passage: Passage, setting: Setting) -> Extract:
    """Offsets count from the start of the passage."""
    return _Extractor(passage, setting).run()


@dataclass(frozen=True)
class _Lead:
    """Words that the blocks after them complete: "These are not allowed:"."""

    text: str
    level: int  # it applies to blocks that are deeper than this
    shown: bool  # it is a claim itself, so a page need not print it again


class _Extractor:
    def __init__(self, passage: Passage, setting: Setting) -> None:
        self.blocks, self.setting = passage.blocks, setting
        self.section = section_of(passage, setting)
        headings = [without_numbering(heading, is_heading=True) for heading in self.section]
        self.subjects = [name for name in (setting.subject, *filter(narrows_scope, self.section)) if name]
        self.heading = next((h for h in reversed(headings) if not is_signpost(h)), setting.title)
        self.is_example = any(units.EXAMPLE.match(h) or "example" in terms(h)[-1:] for h in self.section)
        self.titled_contents = _heads_contents(setting.title)
        self.under_contents = any(map(_heads_contents, headings))
        self.statements: list[Statement] = []
        self.asides: list[Aside] = []
        self.leads: list[_Lead] = []
        self.subject_in_focus = passage.blocks[0].kind == Kind.HEADING or not passage.headings
        # The block in hand, and the byte at which it starts.
        self.block, self.offset = passage.blocks[0], 0

    def run(self) -> Extract:
        reasons = self._reasons_to_skip()
        kept = [at for at, reason in enumerate(reasons) if not reason]
        # What introduces a menu does not introduce whatever comes after the menu.
        following = {at: self.blocks[later] for at, later in pairwise(kept) if "navigation" not in reasons[at:later]}
        for at, offset in enumerate(block_starts(self.blocks)):
            self.block, self.offset = self.blocks[at], offset
            if reasons[at]:
                self._set_aside(0, len(self.block.text), reasons[at])
            else:
                self._read_block(following.get(at))
        return Extract(tuple(self.statements), tuple(self.asides))

    def _reasons_to_skip(self) -> list[str]:
        reasons, introduction = [], ""
        for block in self.blocks:
            if block.level:
                reasons.append(self._reason_to_skip(block, introduction))
            else:
                reasons.append(self._reason_to_skip(block, ""))
                introduction = block.text
        return reasons

    def _reason_to_skip(self, block: Block, introduction: str) -> str:
        """`introduction` is the text before the list that the block is in."""
        if block.kind == Kind.SKIPPED:
            return block.reason
        if not words(block.text[:1000]) and block.kind != Kind.CODE:
            return "no words"
        if block.kind not in (Kind.PARAGRAPH, Kind.ITEM) or not block.links:
            return ""
        only_links = len(words(block.text)) <= sum(len(words(link.label)) for link in block.links)
        completes_a_sentence = introduction.endswith(":") and len(words(introduction)) > MAX_MENU_LABEL_WORDS
        within_page = all(link.target.startswith("#") for link in block.links)
        in_a_menu = self.under_contents or ((within_page or self.titled_contents) and not completes_a_sentence)
        if only_links and (in_a_menu or regex.match(english.NAVIGATION, block.text, regex.I)):
            return "navigation"
        return ""

    def _read_block(self, following: Block | None) -> None:
        block = self.block
        if block.kind in (Kind.HEADING, Kind.HEADER):
            reason = "heading" if block.kind == Kind.HEADING else "table header"
            self._set_aside(0, len(block.text), reason, supports=True)
            return
        if block.kind == Kind.ROW:
            self._state(Unit(0, len(block.text), _row_text(block)), Shape.ROW)
        elif block.kind == Kind.CODE:
            for start, end in units.pieces_of(block.text, 0, len(block.text)):
                self._state(Unit(start, end, " ".join(block.text[start:end].split())), Shape.CODE)
            self._drop_spent_leads()
        else:
            self._read_prose(following)

    def _read_prose(self, following: Block | None) -> None:
        block, is_item = self.block, self.block.kind == Kind.ITEM
        self.leads = [lead for lead in self.leads if lead.level < block.level]
        sentences = units.sentences_of(block.text)
        last = block.text[sentences[-1][0] :]
        leads_on = following is not None and _leads_into(last, block, following)
        end = sentences[-1][0] if leads_on and not block.level else len(block.text)
        for unit in self._units(block.text[:end].rstrip()):
            if self._is_greeting(unit):
                self._set_aside(unit.start, unit.end, "greeting")
            else:
                self._state(unit, Shape.ITEM if is_item else Shape.SENTENCE)
                self.subject_in_focus = not is_item and units.keeps_focus(unit.text, self._subject)
        if end:  # Otherwise the whole block is one more lead-in.
            self._drop_spent_leads()
        if following and end < len(block.text):
            self._set_aside(end, len(block.text), "lead-in", supports=True)
            self.leads.append(_Lead(last, 0 if following.kind == Kind.ITEM else NEXT_BLOCK_ONLY, shown=False))
        elif is_item:
            label = last if leads_on else block.text[: sentences[0][1]]
            if leads_on or len(words(label)) <= MAX_LABEL_WORDS:
                self.leads.append(_Lead(label, block.level, shown=True))

    def _drop_spent_leads(self) -> None:
        self.leads = [lead for lead in self.leads if lead.level != NEXT_BLOCK_ONLY]

    @property
    def _subject(self) -> str:
        return self.subjects[-1] if self.subjects else self.setting.title

    def _units(self, text: str) -> list[Unit]:
        if not text:
            return []
        label = LABEL.match(text)
        if label and fold(label[1]) in english.REMARK_LABELS:
            label = None
        is_item = self.block.kind == Kind.ITEM
        is_step = is_item and self.block.ordinal is not None and len(text) <= units.MAX_CHARACTERS
        if is_step or ((is_item or label) and len(words(text)) <= MAX_WHOLE_WORDS):
            return [Unit(0, len(text), text, units.points_back(text), bool(units.EXAMPLE.match(text)))]
        in_focus = self.subject_in_focus and bool(self.subjects) and not is_item and not label
        found = units.units_of(text, "" if label else self._subject, subject_in_focus=in_focus)
        return [replace(unit, text=label[0] + unit.text) if label and unit.start else unit for unit in found]

    def _is_greeting(self, unit: Unit) -> bool:
        if self.block.level or len(words(unit.text)) > MAX_GREETING_WORDS or regex.search(r"\d", unit.text):
            return False
        return bool(
            regex.match(rf"{english.GREETING}(?:[,!.]|$| (?:to|for|all|everyone|\p{{Lu}}))", unit.text, regex.I)
        )

    def _state(self, unit: Unit, shape: Shape) -> None:
        block = self.block
        quote = block.text[unit.start : unit.end]
        # A lead-in binds a whole list, but only the opening of a paragraph.
        is_led = shape != Shape.ROW and (block.level or not unit.start)
        leads = self.leads if is_led else []
        label = LABEL.match(block.text)
        is_speech = bool(label and label[1] in self.setting.speakers)
        is_example = unit.example or self.is_example or any(units.EXAMPLE.match(lead.text) for lead in leads)
        is_step = block.ordinal is not None or shape in (Shape.ROW, Shape.CODE)
        has_a_stop = bool(SENTENCE_END.search(quote))
        is_bare = is_step or unit.dangling or not has_a_stop

        body = self._with_leads(unit, leads)
        if is_example and not units.EXAMPLE.match(body):
            body = f"For example: {body}"
        is_explained_by_leads = bool(leads) and len(words(body)) > MAX_BARE_WORDS
        supplied = [] if is_speech else self._supplied(body, is_bare=is_bare and not is_explained_by_leads)
        text = _joined([", ".join(supplied), body]) if supplied else body

        comparable = not (is_step or is_speech or is_example or quote.endswith("?"))
        period, asserted = own_period(without_numbering(body))
        frame = Frame.of(asserted, subject=" ".join(supplied), comparable=comparable)
        # Words that make sense only in their document are not the same claim in a document of another title.
        local_to = name_key(self.setting.title) if is_bare or is_speech else ""
        links = tuple(link for link in block.links if link.label in quote)
        start, end = self._bytes(unit.start, unit.end)
        statement = Statement(
            text=text,
            quote=quote,
            start=start,
            end=end,
            block=self.offset,
            section=self.section,
            shape=shape,
            fingerprint=fingerprint(body, quote, shape, links, supplied, local_to),
            frame=frame,
            names=self._names(unit.text, links),
            confidence=_confidence(quote, stands_alone=not unit.dangling, whole=has_a_stop or shape != Shape.SENTENCE),
            period=period,
            lead=_joined([lead.text for lead in leads if not lead.shown]),
            level=block.level,
            ordinal=block.ordinal,
            cells=block.cells,
            columns=block.columns,
            merged=block.merged,
            links=links,
        )
        self.statements.append(statement)

    def _with_leads(self, unit: Unit, leads: list[_Lead]) -> str:
        continues_an_item = self.block.level > 0 and self.block.kind == Kind.PARAGRAPH
        if continues_an_item:
            leads = [lead for lead in leads if lead.shown and not unit.start]
        return _joined([*(lead.text for lead in leads), unit.text])

    def _supplied(self, body: str, *, is_bare: bool) -> list[str]:
        """What the title and headings must add before a statement reads correctly alone."""
        wanted = [] if _opens_with_a_name(body) and not is_bare else list(self.subjects)
        if units.names_its_document(body):
            wanted = [self.setting.amends or self.setting.title, *self.subjects[bool(self.setting.subject) :]]
        answers_heading = not self.statements and self.heading.endswith("?")
        if is_bare or answers_heading:
            wanted.append(self.heading)
        present = set(terms(body))
        return [name for name in dict.fromkeys(wanted) if name.endswith("?") or not set(terms(name)) <= present]

    def _names(self, text: str, links: tuple[Link, ...]) -> tuple[Name, ...]:
        names = {name.key: name for name in find_names(text)}
        for heading in self.section[-1:]:
            if len(words(heading)) <= 4 and not is_generic(heading):
                names.setdefault(name_key(heading), Name(name_key(heading), heading, Form.HEADING))
        for link in links:
            if key := link_key(link.target):
                names.setdefault(key, Name(key, link.label, Form.LINK))
        return tuple(names.values())

    def _set_aside(self, start: int, end: int, reason: str, *, supports: bool = False) -> None:
        self.asides.append(Aside(*self._bytes(start, end), reason, supports))

    def _bytes(self, start: int, end: int) -> tuple[int, int]:
        text = self.block.text
        first = self.offset + (start if text.isascii() else len(text[:start].encode()))
        return first, first + len(text[start:end].encode())


def _leads_into(sentence: str, block: Block, following: Block) -> bool:
    if following.kind in (Kind.HEADING, Kind.HEADER, Kind.ROW) or following.level < block.level:
        return False
    if following.kind != Kind.ITEM:
        is_a_lone_question = sentence.endswith("?") and sentence == block.text and ":" not in sentence
        return sentence.endswith((":", "：")) or is_a_lone_question
    if following.level == block.level:
        return False
    return not SENTENCE_END.search(sentence) or sentence.endswith("?") or bool(INTRODUCES_A_LIST.search(sentence))


def _joined(parts: list[str]) -> str:
    """Each part leads into the next."""
    leading = (part if part.endswith((":", "：", "?", ",")) else FULL_STOP.sub("", part) + ":" for part in parts[:-1])
    return " ".join([*leading, *parts[-1:]])


def _heads_contents(heading: str) -> bool:
    heading = heading.casefold()
    return heading in english.CONTENTS_HEADINGS or bool(regex.search(english.CONTENTS_OF_SOMETHING, heading))


def _row_text(row: Block) -> str:
    if row.columns:
        columns = [*row.columns, *[""] * len(row.cells)]
        return "; ".join(_joined([c, cell]) if c else cell for c, cell in zip(columns, row.cells, strict=False) if cell)
    label, *rest = [cell for cell in row.cells if cell]
    return _joined([label, "; ".join(rest)]) if rest else label


def _opens_with_a_name(sentence: str) -> bool:
    """Whether a sentence brings a subject of its own."""
    opening = sentence.removeprefix("The ")
    first, second, *_ = [*opening.split(maxsplit=2), "", ""]
    is_plain = first.isalpha() and first == first.capitalize() and opening.count(first) == 1
    if is_plain and second.islower() and second not in english.NAME_JOINERS:
        return False  # as for most sentences, whose first word has a capital only because it is first
    return any(
        name.form == Form.NAME and opening.startswith(name.text) and not is_generic(name.text)
        for name in find_names(opening[:100])
    )


def _confidence(quote: str, *, stands_alone: bool, whole: bool) -> float:
    """The weighted share of checks that passed. Garbled text weighs most: it is how a bad read shows."""
    return 0.5 * (not ODD_CHARACTER.search(quote)) + 0.25 * stands_alone + 0.25 * whole
