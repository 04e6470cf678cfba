"""The built-in extractor: one passage in, verbatim statements out, and a reason for all that is left."""

from dataclasses import replace
from itertools import pairwise

import regex

from curation.compiler import context, lead_ins, units
from curation.compiler.aboutness import topics_of
from curation.compiler.alternatives import Earlier, negated_by
from curation.compiler.context import SENTENCE_END
from curation.compiler.fingerprints import fingerprint
from curation.compiler.list_conditions import conditions_over_lists
from curation.compiler.procedures import steps_among
from curation.compiler.sections import Section
from curation.compiler.setting import LABEL, Setting, is_binding
from curation.compiler.skipping import NAVIGATION, is_a_greeting, reasons_to_skip
from curation.compiler.statements import Aside, Extract, Shape, Statement
from curation.compiler.units import Unit
from curation.compiler.validity import own_period
from sources.chunking import Passage, block_starts
from sources.details import is_labels_and_values
from sources.document import Block, Kind, Link
from sources.language import governing
from sources.language.english import words as english
from sources.language.english.clauses import GIVES_EXAMPLES
from sources.language.english.letters import FIRST_PERSON, SECOND_PERSON
from sources.language.frames import Frame
from sources.language.governing import led_into
from sources.language.names import Form, Name, find_names, is_generic, link_key
from sources.language.terms import fold, name_key, terms, words
from sources.language.tokens import tokenise
from sources.language.typography import heading_spelling, without_numbering

MAX_WHOLE_WORDS = 70  # a list item or a turn of dialogue up to this length is one claim
MAX_BARE_WORDS = 12  # with its lead-ins, a longer fragment needs no heading to be understood
MAX_TITLE_WORDS = 5  # of a title that runs into its clause: "Late payment. Interest is ..."
MAX_RULE_CELLS, MAX_RULE_BLOCKS = 4, 40  # A wider or longer table is a list of records.
PERSONAL = regex.compile(f"{FIRST_PERSON}|{SECOND_PERSON}")
ODD_CHARACTER = regex.compile(r"[\ufffd\p{Co}\p{Cn}]")


def extract(passage: Passage, setting: Setting, *, as_in: Passage | None = None) -> Extract:
    """Offsets count from the start of the passage. An edited one has its steps and conditions `as_in` the original."""
    return _Extractor(passage, setting, as_in or passage).run()


class _Extractor:
    def __init__(self, passage: Passage, setting: Setting, original: Passage) -> None:
        self.blocks, self.setting, self.section = passage.blocks, setting, Section(original, setting)
        self.statements: list[Statement] = []
        self.asides: list[Aside] = []
        self.leads = lead_ins.OpenLeads()
        self.steps = steps_among(original.blocks, (self.section.headings or [setting.title])[-1])
        self.conditions = dict(conditions_over_lists(original.blocks))
        self.opens_section = passage.blocks[0].kind == Kind.HEADING
        self.follows_a_list = False
        self.subject_in_focus = self.opens_section or not passage.headings
        # The block in hand, and the byte at which it starts.
        self.block, self.offset, self.is_step = passage.blocks[0], 0, False

    def run(self) -> Extract:
        reasons = list(reasons_to_skip(self.blocks, self.setting.title, self.section.headings))
        kept = [at for at, reason in enumerate(reasons) if not reason]
        # What introduces a menu does not introduce whatever comes after the menu.
        following = {at: self.blocks[later] for at, later in pairwise(kept) if NAVIGATION not in reasons[at:later]}
        for at, offset in enumerate(block_starts(self.blocks)):
            self.block, self.offset, self.is_step = self.blocks[at], offset, at in self.steps
            if reasons[at]:
                self._set_aside(0, len(self.block.text), reasons[at])
            else:
                self._read_block(following.get(at))
                if at in self.conditions:
                    self.leads.put_under(self.conditions[at])
                self.follows_a_list |= self.block.kind == Kind.ITEM
        return Extract(tuple(self.statements), tuple(self.asides))

    def _read_block(self, following: Block | None) -> None:
        block = self.block
        if block.kind in (Kind.HEADING, Kind.HEADER):
            reason = "heading" if block.kind == Kind.HEADING else "table header"
            heading = block.text if block.kind == Kind.HEADING else ""
            self.asides.append(Aside(*self._bytes(0, len(block.text)), reason, supports=True, heading=heading))
            return
        self.leads.enter(block)
        if block.kind == Kind.ROW:
            self._state(Unit(0, len(block.text), _row_text(block)), Shape.ROW)
            if not following or following.kind != Kind.ROW:
                self.leads.drop_spent()
        elif block.kind == Kind.CODE:
            for start, end in units.pieces_of(block.text, 0, len(block.text)):
                self._state(Unit(start, end, " ".join(block.text[start:end].split())), Shape.CODE)
            self.leads.drop_spent()
        else:
            self._read_prose(following)

    def _read_prose(self, following: Block | None) -> None:
        block, is_item = self.block, self.block.kind == Kind.ITEM
        end = self._end_of_claims(following) if following else len(block.text)
        ends_in_context = end < len(block.text)
        opened = (
            self.leads.opened_by(block, self.offset, following, ends_in_context=ends_in_context) if following else []
        )
        for unit in self._units(block.text[:end].rstrip()):
            if not block.level and is_a_greeting(unit.text):
                self._set_aside(unit.start, unit.end, "greeting")
            else:
                self._state(unit, Shape.ITEM if is_item else Shape.SENTENCE)
                self.subject_in_focus = not is_item and units.keeps_focus(unit.text, self.section.subject)
        if end:  # Otherwise the whole block is one more lead-in.
            self.leads.drop_spent()
        if ends_in_context:
            self._set_aside(end, len(block.text), "lead-in", supports=True)
        for lead in opened:
            self.leads.add(lead)

    def _end_of_claims(self, following: Block) -> int:
        """Where a lead-in starts that is no claim. A step stays one, and an item that is one claim stays whole."""
        block = self.block
        start, end = units.sentences_of(block.text)[-1]
        if not lead_ins.is_only_context(block.text[start:end], block, following):
            return len(block.text)
        is_whole = block.level and (self.is_step or self._units(block.text)[-1].start != start)
        return len(block.text) if is_whole else start

    def _units(self, text: str) -> list[Unit]:
        if not text:
            return []
        label = LABEL.match(text)
        if label and fold(label[1]) in english.REMARK_LABELS:
            label = None
        is_item = self.block.kind == Kind.ITEM
        is_step = self.is_step and len(text) <= units.MAX_CHARACTERS
        if is_step or ((is_item or label) and len(words(text)) <= MAX_WHOLE_WORDS and not self._has_rules(text)):
            return [Unit(0, len(text), text, units.points_back(text), bool(units.EXAMPLE.match(text)))]
        in_focus = self.subject_in_focus and bool(self.section.subjects) and not is_item and not label
        found = units.units_of(text, "" if label else self.section.subject, subject_in_focus=in_focus)
        if self.block.label and len(found) > 1 and _is_a_title(found[0].text):
            found[:2] = [replace(found[1], start=0, text=f"{found[0].text} {found[1].text}")]
        return [replace(unit, text=label[0] + unit.text) if label and unit.start else unit for unit in found]

    def _has_rules(self, text: str) -> bool:
        """Whether a numbered clause is a paragraph of rules, each of which is true without the first."""
        if not self.block.label or LABEL.match(text):
            return False
        first = units.sentence_texts(text)[0]
        completes_a_lead = any(lead.binds for lead in self.leads.over(self.block, is_its_opening=True))
        is_whole = context.stands_alone(first) or not completes_a_lead
        return is_whole and not _is_a_title(first) and not governing.sets_a_case(first)

    def _state(self, unit: Unit, shape: Shape) -> None:
        block, section = self.block, self.section
        quote = block.text[unit.start : unit.end]
        leads = self.leads.over(block, is_its_opening=not unit.start)
        excepted = []
        if self.statements and not unit.start:
            headings = [self.setting.title, *section.headings, self.statements[-1].envelope]
            excepted = lead_ins.excepted_by(unit.text, block, leads, self.statements[-1], headings)
        own_leads = [lead.text for lead in leads]
        is_prose = shape in (Shape.SENTENCE, Shape.ITEM)
        negated = negated_by(unit.text, own_leads, self.leads.earlier) if is_prose and not excepted else []
        if is_prose:
            self.leads.earlier.append(Earlier(tuple(own_leads), unit.text, self.offset, shape == Shape.ITEM))
        label = LABEL.match(block.text)
        is_speech = bool(label and label[1] in self.setting.speakers)
        is_example = unit.example or section.is_example or any(map(_gives_examples, own_leads))
        has_a_place = self.is_step or shape in (Shape.ROW, Shape.CODE)
        has_a_stop = bool(SENTENCE_END.search(quote))
        needs_its_place = has_a_place or (unit.dangling and not (excepted or negated))
        is_bare = needs_its_place or not has_a_stop

        all_leads = excepted or [*own_leads, *negated]
        needed = excepted or [*(lead.text for lead in leads if lead.is_needed_by(unit.text, block)), *negated]
        above = [] if is_speech else section.governing(unit.text, all_leads, block, follows_a_list=self.follows_a_list)
        above = [*section.negated, *above]
        marks_example = is_example and not any(map(_gives_examples, all_leads or [unit.text]))
        examples = ["For example:"] if marks_example else []
        body = led_into([*above, *examples, *needed, unit.text])
        whole = led_into([*map(heading_spelling, above), *examples, *all_leads, unit.text])
        is_personal = block.envelope and (block.level or PERSONAL.search(whole) or units.opens_an_order(unit.text))
        envelope = [block.envelope] if is_personal else []
        is_explained_by_leads = bool(leads) and len(words(whole)) > MAX_BARE_WORDS
        needs_a_heading, is_first = is_bare and not is_explained_by_leads, self.opens_section and not self.statements
        supplied = [] if is_speech else section.supplied(body, is_bare=needs_a_heading, is_first=is_first)
        text = led_into([", ".join(supplied), body]) if supplied else body

        is_a_rule = shape == Shape.ROW and self._sets_one_amount()
        comparable = not ((has_a_place and not is_a_rule) or is_speech or is_example or quote.endswith("?"))
        period, asserted = own_period(without_numbering(body))
        # A row is shown under its document's title, which limits it no more than it would limit a sentence.
        limiting = [
            name for name in supplied if not is_a_rule or name != self.setting.title or name in section.subjects
        ]
        lacks_only_a_stop = not needs_its_place and context.stands_alone(f"{quote}.")
        is_tied = is_bare and not (is_a_rule or lacks_only_a_stop)
        frame = self._frame(governing.without_variations(asserted), limiting, comparable=comparable, is_bare=is_tied)
        if is_a_rule and block.columns and body == unit.text:
            frame = replace(frame, aside=len(tokenise(block.columns[0])) if block.cells[0] else 0)
        elif comparable and not (above or excepted or negated) and (aside := lead_ins.count_aside(needed, unit.text)):
            frame = replace(frame, aside=len(tokenise(without_numbering(led_into([*needed[:aside], ""])))))
        if comparable and (remark := units.closing_remark(unit.text)):
            frame = replace(frame, remark=len(tokenise(governing.without_variations(remark))))
        # Words that make sense only in their document are not the same claim in a document of another title.
        local_to = name_key(self.setting.title) if is_bare or is_speech else ""
        local_to = " ".join([local_to, *self.setting.case.marks, *envelope])
        links = tuple(link for link in block.links if link.label in quote)
        start, end = self._bytes(unit.start, unit.end)
        statement = Statement(
            text=text,
            quote=quote,
            start=start,
            end=end,
            block=self.offset,
            section=section.path,
            shape=shape,
            fingerprint=fingerprint(whole, quote, shape, links, supplied, local_to),
            frame=frame,
            names=self._names(unit.text, links, shape, all_leads),
            confidence=_confidence(quote, stands_alone=not unit.dangling, whole=has_a_stop or shape != Shape.SENTENCE),
            period=period,
            lead=led_into([lead.text for lead in leads if not lead.shown]),
            numbered_leads=tuple((each.level, each.number, each.text) for each in leads if each.number is not None),
            context=(*envelope, *above, *examples, *all_leads),
            envelope=block.envelope,
            topic=", ".join(supplied),
            own_from=len(text) - len(unit.text),
            is_exception=bool(excepted or negated),
            level=block.level,
            ordinal=block.ordinal if self.is_step else None,
            label=block.label,
            clause=block.clause,
            cells=block.cells,
            columns=block.columns,
            merged=block.merged,
            links=links,
        )
        self.statements.append(statement)

    def _sets_one_amount(self) -> bool:
        """Whether the row in hand is a rule, such as "Hotel | £120 a night", and no record of a list."""
        cells = self.block.cells
        if not self.setting.has_prose or len(self.blocks) > MAX_RULE_BLOCKS or not 1 < len(cells) <= MAX_RULE_CELLS:
            return False
        first, *others = (Frame.of(cell) for cell in cells)
        return not first.values and [bool(cell.measures) for cell in others if cell.compared.values] == [True]

    def _frame(self, asserted: str, supplied: list[str], *, comparable: bool, is_bare: bool) -> Frame:
        frame, case = Frame.of(asserted, subject=" ".join(supplied), comparable=comparable), self.setting.case
        is_tied = is_bare or frame.is_past or units.names_its_document(asserted)
        binding = (name for name in supplied if is_tied or (name in self.section.subjects and is_binding(name)))
        within = dict.fromkeys((*case.marks, *terms(" ".join(binding))))
        return (
            replace(frame, within=tuple(within), parties=case.parties, has_a_case=bool(case.marks)) if within else frame
        )

    def _names(self, text: str, links: tuple[Link, ...], shape: Shape, leads: list[str]) -> tuple[Name, ...]:
        """What it is about comes first."""
        names = {name.key: name for name in find_names(text)}
        is_a_record = shape == Shape.ROW and (not self.setting.has_prose or len(self.blocks) > MAX_RULE_BLOCKS)
        if shape != Shape.CODE and not is_a_record:
            said = "; ".join(self.block.cells) if shape == Shape.ROW else text
            heading = self.section.heading if self.section.heading != self.setting.title else ""
            topics = topics_of(said, lead_in="".join(leads[-1:]), heading=heading, title=self.setting.title)
            names = {topic.key: topic for topic in topics} | names
        for heading in self.section.headings[-1:]:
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


def _gives_examples(text: str) -> bool:
    return bool(units.EXAMPLE.match(text) or regex.fullmatch(GIVES_EXAMPLES, text, regex.I))


def _is_a_title(sentence: str) -> bool:
    return len(words(sentence)) <= MAX_TITLE_WORDS and not governing.has_a_main_verb(sentence)


def _row_text(row: Block) -> str:
    if row.columns:
        columns = [*row.columns, *[""] * len(row.cells)]
        return "; ".join(
            led_into([c, cell]) if c else cell for c, cell in zip(columns, row.cells, strict=False) if cell
        )
    if is_labels_and_values(row.cells):
        pairs = zip(row.cells[::2], row.cells[1::2], strict=True)
        return "; ".join(led_into([label, value]) if value else label for label, value in pairs)
    label, *rest = [cell for cell in row.cells if cell]
    return led_into([label, "; ".join(rest)]) if rest else label


def _confidence(quote: str, *, stands_alone: bool, whole: bool) -> float:
    """The weighted share of checks that passed. Garbled text weighs most: it is how a bad read shows."""
    return 0.5 * (not ODD_CHARACTER.search(quote)) + 0.25 * stands_alone + 0.25 * whole
