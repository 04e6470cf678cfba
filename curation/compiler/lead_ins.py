"""Lead-ins: the words above a statement that it completes, depends on, or is the exception or the alternative to."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

import regex

from curation.compiler import units
from curation.compiler.alternatives import Earlier, negated_by
from curation.compiler.context import MAX_NAMING_WORDS, SENTENCE_END, stands_alone
from curation.compiler.statements import Shape, Statement
from sources.document import Block, Kind
from sources.language import governing
from sources.language.english import clauses as english
from sources.language.english.words import AUXILIARIES, SALUTATION
from sources.language.governing import sets_a_case
from sources.language.labels import counts_of, is_whole
from sources.language.terms import words
from sources.language.values import find_values

MAX_LABEL_WORDS = 25  # A longer item is a rule of its own, and not a name for the items under it.
MAX_BARE_LEAD_WORDS = 2
NEXT_BLOCK_ONLY = -1  # The level of a lead-in that introduces a paragraph, some code or a table, and no list.
INTRODUCES_A_LIST = regex.compile(english.INTRODUCES_A_LIST, regex.I)


@dataclass(frozen=True)
class Lead:
    """Words that govern the blocks after them: "These are not allowed:"."""

    text: str
    level: int = 0  # It applies to the blocks that are deeper than this.
    shown: bool = True  # It is a claim or a heading, so a page need not print it again.
    binds: bool = True  # The blocks complete it. Otherwise it is only the item that they stand under.
    number: str | None = None  # If it is of a numbered item and no claim. It is empty if a claim shows the number.

    def is_needed_by(self, text: str, block: Block) -> bool:
        """Whether a statement would be incomplete or false without it."""
        if not stands_alone(text):
            return True
        if self.binds:
            return governing.names_nothing(self.text) or not governing.only_introduces(self.text)
        # Clause 7.1.1 is drafted to be read alone, unlike a bullet.
        # A web page cannot show "7.1", and numbers that clause "1." inside "7.".
        is_clause = block.label and (is_whole(block.label) or (block.level > 1 and block.clause[-1:].isdigit()))
        return not (is_clause and stands_alone(self.text)) or governing.restricts(self.text)


class OpenLeads:
    """The lead-ins that are in effect as a passage is read, and the statements that have stood under them."""

    def __init__(self) -> None:
        self._leads: list[Lead] = []
        self._first_items: dict[Lead, Block] = {}
        self.earlier: list[Earlier] = []

    def enter(self, block: Block) -> None:
        """A paragraph inside an item is at the item's own level."""
        continues_an_item = block.level > 0 and block.kind != Kind.ITEM
        self._leads = [lead for lead in self._leads if lead.level < block.level + continues_an_item]
        if block.kind == Kind.ITEM:
            lists = [(lead, self._first_items.setdefault(lead, block)) for lead in self._leads]
            self._leads = [lead for lead, first in lists if not _resumes_after(first, block)]

    def over(self, block: Block, *, is_its_opening: bool) -> list[Lead]:
        """A lead-in binds a whole list. Unless it restricts, it binds no more of a paragraph than the opening."""
        if block.kind == Kind.ITEM or any(_binds_every_sentence(lead.text) for lead in self._leads if lead.binds):
            return list(self._leads)
        if block.level and any(sets_a_case(lead.text) for lead in self._leads):
            return list(self._leads)
        if not is_its_opening or block.kind == Kind.ROW:
            return []
        return [lead for lead in self._leads if lead.shown or not block.level]

    def opened_by(self, block: Block, offset: int, following: Block, *, ends_in_context: bool) -> list[Lead]:
        """What a block's sentences lay over the blocks after it. Ask before any of them is stated."""
        sentences = units.sentence_texts(block.text)
        *before, last = sentences
        leads_on = leads_into(last, block, following)
        over = tuple(lead.text for lead in self.over(block, is_its_opening=True))
        earlier = [*self.earlier, *(Earlier(over, each, offset, block.kind == Kind.ITEM) for each in before)]
        if leads_on and not block.level:
            level = 0 if following.kind == Kind.ITEM else NEXT_BLOCK_ONLY
            # "Examples:" brings the sentence before it, which says of what.
            naming = [each.text for each in earlier[-1:] if governing.names_nothing(last) and not each.is_an_item]
            leads = [*(Lead(text, level, binds=False) for text in naming), Lead(last, level, shown=not ends_in_context)]
            negated = negated_by(last, over, earlier)
        else:
            leads = _leads_of(block, sentences, following, leads_on=leads_on)
            negated = negated_by(sentences[0], over, self.earlier)
            if ends_in_context:
                leads[-1] = replace(leads[-1], number="" if before else block.label)
                negated = negated_by(last, over, earlier) or negated
        # What follows "Otherwise:" needs the same context as a sentence that opens with it.
        said = [lead.text for lead in leads]
        return [*(Lead(text, leads[0].level, binds=False) for text in negated if leads and text not in said), *leads]

    def add(self, lead: Lead) -> None:
        """A second lead-in in one item ends the first, unless that is the case of the whole item."""
        self._leads = [each for each in self._leads if not (lead.binds and self._is_ended_by(each, lead))]
        self._leads.append(lead)
        self._first_items.pop(lead, None)

    def put_under(self, condition: str) -> None:
        """It governs the list that comes next, and that list's lead-in."""
        if all(lead.text != condition for lead in self._leads):
            self._leads.insert(0, Lead(condition, binds=False))

    def drop_spent(self) -> None:
        self._leads = [lead for lead in self._leads if lead.level != NEXT_BLOCK_ONLY]

    def _is_ended_by(self, lead: Lead, later: Lead) -> bool:
        has_had_its_list = lead.binds and lead.level == later.level and lead in self._first_items
        return has_had_its_list and (sets_a_case(later.text) or not sets_a_case(lead.text))


def is_only_context(sentence: str, block: Block, following: Block) -> bool:
    """Whether the sentence that ends a block only introduces what follows, and so makes no claim.

    One that states a value is a claim, so that it can be corrected, and is compared with other sources.
    """
    if not leads_into(sentence, block, following) or _states_a_value(sentence):
        return False
    return not block.level or (bool(block.label) and sentence.endswith(":") and not governing.qualifies(following.text))


def _states_a_value(lead_in: str) -> bool:
    """A question states none, and nor does a number that only counts or labels: "these three steps", "Option 2"."""
    return not lead_in.endswith("?") and any(
        value.kind not in ("number", "ordinal")
        or regex.search(english.BEFORE_AN_AMOUNT, lead_in[: value.start], regex.I)
        for value in find_values(lead_in)
    )


def excepted_by(opening: str, block: Block, leads: list[Lead], rule: Statement, headings: Sequence[str]) -> list[str]:
    """If a block opens with an exception to the statement before it, that rule. A list's rule is its lead-in."""
    if block.kind == Kind.ROW or rule.shape in (Shape.ROW, Shape.CODE) or not governing.qualifies(opening):
        return []
    is_an_answer = leads and leads[-1].text.endswith("?") and block.kind == Kind.PARAGRAPH
    if is_an_answer or (block.kind == Kind.ITEM and any(lead.binds for lead in leads)):
        return []
    headed = [each for each in rule.context if each not in headings]
    ends_a_list = rule.level > block.level and not (rule.label and stands_alone(rule.quote))
    if rule.is_exception or (ends_a_list and headed):
        return headed if rule.is_exception else headed[: block.level + 1]
    return [*headed, rule.text[rule.own_from :]]


def _binds_every_sentence(lead_in: str) -> bool:
    return governing.restricts(lead_in) or governing.names_nothing(lead_in)


def _resumes_after(first: Block, item: Block) -> bool:
    """True of clause 4.3 after the items (i) and (ii), where nothing indents those under clause 4.2."""
    counts = counts_of(item.label)
    if item.level != first.level or not counts or any(count.value == 1 for count in counts):
        return False
    is_of_the_list = not {count.style for count in counts}.isdisjoint(count.style for count in counts_of(first.label))
    return not (is_of_the_list or (first.label and is_whole(first.label))) and (
        is_whole(item.label) or stands_alone(item.text)
    )


def leads_into(sentence: str, block: Block, following: Block) -> bool:
    if following.kind in (Kind.HEADING, Kind.HEADER, Kind.ROW) or following.level < block.level:
        return False
    if regex.fullmatch(SALUTATION, block.text, regex.I):
        return False
    if following.kind != Kind.ITEM:
        is_a_lone_question = sentence.endswith("?") and sentence == block.text and ":" not in sentence
        return sentence.endswith((":", "：")) or is_a_lone_question
    if following.level == block.level:
        return False
    return not SENTENCE_END.search(sentence) or sentence.endswith("?") or bool(INTRODUCES_A_LIST.search(sentence))


def _leads_of(block: Block, sentences: list[str], following: Block, *, leads_on: bool) -> list[Lead]:
    """Those of a block's own claims that govern what follows it."""
    first, last = sentences[0], sentences[-1]
    if following.kind in (Kind.HEADER, Kind.ROW) and last.endswith(":") and governing.restricts(last):
        return [Lead(last, NEXT_BLOCK_ONLY)]
    if leads_on:
        has_a_case = len(sentences) > 1 and sets_a_case(first)
        # "Examples:" does not say of what.
        named_by = sentences[-2:-1] if len(words(last)) <= MAX_BARE_LEAD_WORDS or governing.names_nothing(last) else []
        above = dict.fromkeys([*([first] if has_a_case else []), *named_by])
        return [*(Lead(each, block.level, binds=False) for each in above), Lead(last, block.level)]
    if block.kind == Kind.ITEM:
        is_a_label = len(words(first)) <= MAX_LABEL_WORDS or sets_a_case(first)
        return [Lead(first, block.level, binds=False)] if is_a_label else []
    # "The items below are banned. Ask if you are unsure."
    introducing = [each for each in sentences if INTRODUCES_A_LIST.search(each) and governing.restricts(each)]
    opens_a_list = following.kind == Kind.ITEM and following.level > block.level
    return [Lead(each, block.level) for each in introducing[-1:] if opens_a_list]


def count_aside(leads: Sequence[str], text: str) -> int:
    """How many of the outermost lead-ins a whole sentence only stands under, and neither completes nor depends on."""
    if not (leads and text[:1].isupper() and SENTENCE_END.search(text)) or units.points_back(text):
        return 0
    if AUXILIARIES.isdisjoint(words(text)) or units.opens_an_order(text):
        return 0
    return len(list(takewhile(_is_aside, leads)))


def _is_aside(lead: str) -> bool:
    if lead.endswith(":") or INTRODUCES_A_LIST.search(lead):
        return governing.only_introduces(lead)
    return len(words(lead)) > MAX_NAMING_WORDS and not sets_a_case(lead)
