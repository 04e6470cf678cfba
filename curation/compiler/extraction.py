"""The built-in extractor: one passage in, verbatim statements out, and a reason for all that is left."""

from dataclasses import replace
from itertools import pairwise

import regex

from curation.compiler import alternatives, context, units
from curation.compiler.aboutness import topics_of
from curation.compiler.context import NEXT_BLOCK_ONLY, SENTENCE_END, Lead, OpenLeads
from curation.compiler.fingerprints import fingerprint
from curation.compiler.procedures import steps_among
from curation.compiler.setting import LABEL, Setting, is_binding, narrows_scope, section_of
from curation.compiler.statements import Aside, Extract, Shape, Statement
from curation.compiler.units import Unit
from curation.compiler.validity import own_period
from sources.chunking import Passage, block_starts
from sources.details import is_labels_and_values
from sources.document import Block, Kind, Link
from sources.language import governing
from sources.language.english import words as english
from sources.language.english.clauses import BARE_SIDE, GIVES_EXAMPLES, OCCASION
from sources.language.frames import Frame
from sources.language.governing import led_into
from sources.language.names import Form, Name, find_names, is_generic, is_signpost, link_key
from sources.language.terms import fold, name_key, terms, words
from sources.language.tokens import tokenise
from sources.language.typography import heading_spelling, without_numbering
from sources.language.values import find_values

MAX_WHOLE_WORDS = 70  # a list item or a turn of dialogue up to this length is one claim
MAX_BARE_WORDS = 12  # with its lead-ins, a longer fragment needs no heading to be understood
MAX_TITLE_WORDS = 5  # of a title that runs into its clause: "Late payment. Interest is ..."
MAX_GREETING_WORDS = 6
MAX_MENU_LABEL_WORDS = 4  # "Jump to a section:"
MAX_RULE_CELLS, MAX_RULE_BLOCKS = 4, 40  # A wider or longer table is a list of records.
ODD_CHARACTER = regex.compile(r"[\ufffd\p{Co}\p{Cn}]")


def extract(passage: Passage, setting: Setting, *, as_in: Passage | None = None) -> Extract:
    """Offsets count from the start of the passage. An edited passage has the same steps `as_in` the original."""
    return _Extractor(passage, setting, as_in or passage).run()


class _Extractor:
    def __init__(self, passage: Passage, setting: Setting, original: Passage) -> None:
        self.blocks, self.setting = passage.blocks, setting
        self.section = section_of(passage, setting)
        clause = passage.blocks[0].clause
        self.headings = headings = [context.unnumbered(heading, clause) for heading in self.section]
        narrowing = [plain for plain, heading in zip(headings, self.section, strict=True) if _narrows(plain, heading)]
        self.subjects = [name for name in (setting.subject, *narrowing) if name]
        self.heading = next((h for h in reversed(headings) if not is_signpost(h)), setting.title)
        self.is_example = any(units.EXAMPLE.match(h) or "example" in terms(h)[-1:] for h in self.section)
        self.titled_contents = _heads_contents(setting.title)
        self.under_contents = any(map(_heads_contents, headings))
        self.statements: list[Statement] = []
        self.asides: list[Aside] = []
        self.leads = OpenLeads()
        self.earlier: list[alternatives.Earlier] = []
        key = alternatives.key_of(original) if setting.negated else ""
        self.negated_headings = [negated for passage_key, negated in setting.negated if passage_key == key]
        self.steps = steps_among(original.blocks, (headings or [setting.title])[-1])
        self.opens_section = passage.blocks[0].kind == Kind.HEADING
        self.follows_a_list = False
        self.subject_in_focus = self.opens_section or not passage.headings
        # The block in hand, and the byte at which it starts.
        self.block, self.offset, self.is_step = passage.blocks[0], 0, False

    def run(self) -> Extract:
        reasons = self._reasons_to_skip()
        kept = [at for at, reason in enumerate(reasons) if not reason]
        # What introduces a menu does not introduce whatever comes after the menu.
        following = {at: self.blocks[later] for at, later in pairwise(kept) if "navigation" not in reasons[at:later]}
        for at, offset in enumerate(block_starts(self.blocks)):
            self.block, self.offset, self.is_step = self.blocks[at], offset, at in self.steps
            if reasons[at]:
                self._set_aside(0, len(self.block.text), reasons[at])
            else:
                self._read_block(following.get(at))
                self.follows_a_list |= self.block.kind == Kind.ITEM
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
        spans = units.sentences_of(block.text)
        sentences = [block.text[start:end] for start, end in spans]
        leads_on = following is not None and context.leads_into(sentences[-1], block, following)
        leads_on = leads_on and not regex.fullmatch(english.SALUTATION, block.text, regex.I)
        is_only_context = leads_on and (not block.level or self._is_a_numbered_lead_in(spans[-1][0], following))
        end = spans[-1][0] if is_only_context else len(block.text)
        own_leads = [lead.text for lead in self.leads.over(block, is_its_opening=True)]
        negated = self._negated(sentences[0], own_leads)
        for unit in self._units(block.text[:end].rstrip()):
            if self._is_greeting(unit):
                self._set_aside(unit.start, unit.end, "greeting")
            else:
                self._state(unit, Shape.ITEM if is_item else Shape.SENTENCE)
                self.subject_in_focus = not is_item and units.keeps_focus(unit.text, self._subject)
        if end:  # Otherwise the whole block is one more lead-in.
            self.leads.drop_spent()
        if following is None:
            return
        leads = context.leads_of(block, sentences, following, leads_on=leads_on)
        if is_only_context:
            self._set_aside(end, len(block.text), "lead-in", supports=True)
            if block.level:
                leads[-1] = replace(leads[-1], number="" if end else block.label)
            else:
                leads = self._leads_of_a_paragraph(sentences[-1], following)
            if end:
                negated = self._negated(sentences[-1], own_leads) or (negated if block.level else [])
        self._open(leads, negated)

    def _open(self, leads: list[Lead], negated: list[str]) -> None:
        """What follows "Otherwise:" needs the same context as a sentence that opens with it."""
        said = [lead.text for lead in leads]
        above = [Lead(text, leads[0].level, binds=False) for text in negated if leads and text not in said]
        for lead in (*above, *leads):
            self.leads.add(lead)

    def _is_a_numbered_lead_in(self, start: int, following: Block | None) -> bool:
        """Whether the sentence that ends a clause from `start` on only introduces what follows.

        A step stays a claim. So does a lead-in with a value, which an editor must be able to correct.
        """
        block = self.block
        if not (block.label and block.text.endswith(":")) or self.is_step or find_values(block.text[start:]):
            return False
        is_a_unit = self._units(block.text)[-1].start == start
        return is_a_unit and following is not None and not governing.qualifies(following.text)

    def _leads_of_a_paragraph(self, lead_in: str, following: Block) -> list[Lead]:
        """A lead-in such as "Examples:" brings the sentence before it, which says of what."""
        level = 0 if following.kind == Kind.ITEM else NEXT_BLOCK_ONLY
        before = [each.text for each in self.earlier[-1:] if governing.names_nothing(lead_in) and not each.is_an_item]
        return [*(Lead(text, level, binds=False) for text in before), Lead(lead_in, level, shown=False)]

    def _negated(self, text: str, leads: list[str]) -> list[str]:
        if not governing.is_an_alternative(text):
            return []
        # "You must not: ... Otherwise break the law." is one more item.
        completes_a_lead = leads and leads[-1].endswith(":") and not regex.search(r"[,:]", text)
        if completes_a_lead and not governing.has_a_main_verb(text):
            return []
        return alternatives.negated_by(text, leads, self.earlier)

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
        is_step = self.is_step and len(text) <= units.MAX_CHARACTERS
        if is_step or ((is_item or label) and len(words(text)) <= MAX_WHOLE_WORDS and not self._has_rules(text)):
            return [Unit(0, len(text), text, units.points_back(text), bool(units.EXAMPLE.match(text)))]
        in_focus = self.subject_in_focus and bool(self.subjects) and not is_item and not label
        found = units.units_of(text, "" if label else self._subject, subject_in_focus=in_focus)
        if self.block.label and len(found) > 1 and _is_a_title(found[0].text):
            found[:2] = [replace(found[1], start=0, text=f"{found[0].text} {found[1].text}")]
        return [replace(unit, text=label[0] + unit.text) if label and unit.start else unit for unit in found]

    def _has_rules(self, text: str) -> bool:
        """Whether a numbered clause is a paragraph of rules, each of which is true without the first."""
        if not self.block.label or LABEL.match(text):
            return False
        first = text[: units.sentences_of(text)[0][1]]
        completes_a_lead = any(lead.binds for lead in self.leads.over(self.block, is_its_opening=True))
        is_whole = context.stands_alone(first) or not completes_a_lead
        return is_whole and not _is_a_title(first) and not governing.sets_a_case(first)

    def _is_greeting(self, unit: Unit) -> bool:
        if self.block.level or len(words(unit.text)) > MAX_GREETING_WORDS or regex.search(r"\d", unit.text):
            return False
        return bool(
            regex.fullmatch(rf"{english.SIGN_OFF}[,.!]?", unit.text, regex.I)
            or regex.match(rf"{english.GREETING}(?:[,!.]|:?$| (?:to|for|all|everyone|\p{{Lu}}))", unit.text, regex.I)
        )

    def _state(self, unit: Unit, shape: Shape) -> None:
        block = self.block
        quote = block.text[unit.start : unit.end]
        leads = self.leads.over(block, is_its_opening=not unit.start)
        excepted = self._excepted(unit, leads)
        own_leads = [lead.text for lead in leads]
        is_prose = shape in (Shape.SENTENCE, Shape.ITEM)
        negated = self._negated(unit.text, own_leads) if is_prose and not excepted else []
        if is_prose:
            self.earlier.append(alternatives.Earlier(tuple(own_leads), unit.text, self.offset, shape == Shape.ITEM))
        label = LABEL.match(block.text)
        is_speech = bool(label and label[1] in self.setting.speakers)
        is_example = unit.example or self.is_example or any(map(_gives_examples, own_leads))
        has_a_place = self.is_step or shape in (Shape.ROW, Shape.CODE)
        has_a_stop = bool(SENTENCE_END.search(quote))
        needs_its_place = has_a_place or (unit.dangling and not (excepted or negated))
        is_bare = needs_its_place or not has_a_stop

        all_leads = excepted or [*own_leads, *negated]
        needed = excepted or [*(lead.text for lead in leads if lead.is_needed_by(unit.text, block)), *negated]
        above = [] if is_speech else self._governing_headings(led_into([*all_leads, unit.text]), all_leads)
        above = [*self.negated_headings, *above]
        marks_example = is_example and not any(map(_gives_examples, all_leads or [unit.text]))
        examples = ["For example:"] if marks_example else []
        body = led_into([*above, *examples, *needed, unit.text])
        whole = led_into([*map(heading_spelling, above), *examples, *all_leads, unit.text])
        is_explained_by_leads = bool(leads) and len(words(whole)) > MAX_BARE_WORDS
        supplied = [] if is_speech else self._supplied(body, is_bare=is_bare and not is_explained_by_leads)
        supplied = self._with_its_case(supplied) if not is_speech else supplied
        text = led_into([", ".join(supplied), body]) if supplied else body

        is_a_rule = shape == Shape.ROW and self._sets_one_amount()
        comparable = not ((has_a_place and not is_a_rule) or is_speech or is_example or quote.endswith("?"))
        period, asserted = own_period(without_numbering(body))
        # A row is shown under its document's title, which limits it no more than it would limit a sentence.
        limiting = [name for name in supplied if not is_a_rule or name != self.setting.title or name in self.subjects]
        lacks_only_a_stop = not needs_its_place and context.stands_alone(f"{quote}.")
        is_tied = is_bare and not (is_a_rule or lacks_only_a_stop)
        frame = self._frame(governing.without_variations(asserted), limiting, comparable=comparable, is_bare=is_tied)
        if is_a_rule and block.columns and body == unit.text:
            frame = replace(frame, aside=len(tokenise(block.columns[0])) if block.cells[0] else 0)
        elif comparable and not (above or excepted or negated) and (aside := context.count_aside(needed, unit.text)):
            frame = replace(frame, aside=len(tokenise(without_numbering(led_into([*needed[:aside], ""])))))
        # Words that make sense only in their document are not the same claim in a document of another title.
        local_to = name_key(self.setting.title) if is_bare or is_speech else ""
        local_to = " ".join([local_to, *self.setting.case.marks])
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
            fingerprint=fingerprint(whole, quote, shape, links, supplied, local_to),
            frame=frame,
            names=self._names(unit.text, links, shape, all_leads),
            confidence=_confidence(quote, stands_alone=not unit.dangling, whole=has_a_stop or shape != Shape.SENTENCE),
            period=period,
            lead=led_into([lead.text for lead in leads if not lead.shown]),
            numbered_leads=tuple((each.level, each.number, each.text) for each in leads if each.number is not None),
            context=(*above, *examples, *all_leads),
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

    def _with_its_case(self, supplied: list[str]) -> list[str]:
        """Where the title does not say which contract this is, each statement does."""
        if not (label := self.setting.case.label):
            return supplied
        title = self.setting.amends or self.setting.title
        return [title, label, *(name for name in supplied if not title.startswith(name))]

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
        binding = (name for name in supplied if is_tied or (name in self.subjects and is_binding(name)))
        within = dict.fromkeys((*case.marks, *terms(" ".join(binding))))
        return (
            replace(frame, within=tuple(within), parties=case.parties, has_a_case=bool(case.marks)) if within else frame
        )

    def _excepted(self, unit: Unit, leads: list[Lead]) -> list[str]:
        """If a block opens with an exception to the rule before it, that rule. A list's rule is its lead-in."""
        rule = self.statements[-1] if self.statements else None
        if not rule or unit.start or self.block.kind == Kind.ROW or not governing.qualifies(unit.text):
            return []
        if leads and leads[-1].text.endswith("?") and self.block.kind == Kind.PARAGRAPH:  # It is the answer.
            return []
        if rule.shape in (Shape.ROW, Shape.CODE) or (self.block.kind == Kind.ITEM and any(x.binds for x in leads)):
            return []
        headed = [each for each in rule.context if each not in self.headings and each != self.setting.title]
        ends_a_list = rule.level > self.block.level and not (rule.label and context.stands_alone(rule.quote))
        if rule.is_exception or (ends_a_list and headed):
            return headed if rule.is_exception else headed[: self.block.level + 1]
        return [*headed, rule.text[rule.own_from :]]

    def _governing_headings(self, body: str, leads: list[str]) -> list[str]:
        """The title is one of them only for a list, since it often names the theme of all the prose below it."""
        headings = [self.setting.title, *self.headings] if self.block.kind == Kind.ITEM else self.headings
        if any(governing.permits(lead) or (governing.forbids(lead) and lead.endswith(":")) for lead in leads):
            headings = [*filter(governing.opens_with_a_condition, headings)]
        if self.follows_a_list and any(map(governing.urges, leads)):
            headings = [heading for heading in headings if not regex.fullmatch(BARE_SIDE, heading, regex.I)]
        if _opens_with_a_name(body) and not context.has_own_stance(body):  # It is a fact, and not what to do then.
            headings = [heading for heading in headings if not regex.match(OCCASION, heading, regex.I)]
        return context.governing_headings(headings, body, self.block, follows_a_list=self.follows_a_list)

    def _supplied(self, body: str, *, is_bare: bool) -> list[str]:
        """What the title and headings must add before a statement reads correctly alone."""
        wanted = [] if _opens_with_a_name(body) and not is_bare else list(self.subjects)
        if units.names_its_document(body):
            wanted = [self.setting.amends or self.setting.title, *self.subjects[bool(self.setting.subject) :]]
        answers_heading = self.opens_section and not self.statements and self.heading.endswith("?")
        if is_bare or (answers_heading and context.needs_its_question(body, self.heading)):
            wanted.append(self.heading)
        wanted = [name for name in wanted if not any(other.startswith(f"{name} ") for other in wanted)]
        present = set(terms(body))
        unsaid = (name for name in dict.fromkeys(wanted) if not body.startswith(name))
        return [name for name in unsaid if name.endswith("?") or not set(terms(name)) <= present]

    def _names(self, text: str, links: tuple[Link, ...], shape: Shape, leads: list[str]) -> tuple[Name, ...]:
        """What it is about comes first."""
        names = {name.key: name for name in find_names(text)}
        is_a_record = shape == Shape.ROW and (not self.setting.has_prose or len(self.blocks) > MAX_RULE_BLOCKS)
        if shape != Shape.CODE and not is_a_record:
            said = "; ".join(self.block.cells) if shape == Shape.ROW else text
            heading = self.heading if self.heading != self.setting.title else ""
            topics = topics_of(said, lead_in="".join(leads[-1:]), heading=heading, title=self.setting.title)
            names = {topic.key: topic for topic in topics} | names
        for heading in self.headings[-1:]:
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


def _narrows(plain: str, heading: str) -> bool:
    """The capitals of a numbered heading are a style, so it narrows only by naming a group or a year."""
    return narrows_scope(plain if plain == heading else plain.lower())


def _heads_contents(heading: str) -> bool:
    heading = heading.casefold()
    return heading in english.CONTENTS_HEADINGS or bool(regex.search(english.CONTENTS_OF_SOMETHING, heading))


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
