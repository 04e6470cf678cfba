"""What governs a statement: the headings that forbid it or set its condition, and the lead-ins that it completes."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

import regex

from curation.compiler import units
from sources.document import Block, Kind
from sources.language import governing
from sources.language.english import clauses as english
from sources.language.english.words import AUXILIARIES
from sources.language.governing import sets_a_case
from sources.language.labels import counts_of, is_whole, parts_of, typed_label
from sources.language.terms import terms, words
from sources.language.typography import without_numbering

MAX_LABEL_WORDS = 25  # A longer item is a rule of its own, and not a name for the items under it.
MAX_NAMING_WORDS = 6  # A paragraph this short, with no verb, only names a thing.
MAX_BARE_LEAD_WORDS = 2
FEWEST_ANSWER_WORDS = 4
NEXT_BLOCK_ONLY = -1  # The level of a lead-in that introduces a paragraph, some code or a table, and no list.
SENTENCE_END = regex.compile(r"[\p{Sentence_Terminal}…][\"'”’)\]]*$")
INTRODUCES_A_LIST = regex.compile(english.INTRODUCES_A_LIST, regex.I)
_UNFINISHED = regex.compile(english.UNFINISHED_PROHIBITION, regex.I)
_UNTRUE = regex.compile(f"{english.UNTRUE}|{english.NO_LONGER_TRUE}", regex.I)
_OWN_STANCE = regex.compile(english.OWN_STANCE, regex.I)
_OWN_PROHIBITION = regex.compile(english.OWN_PROHIBITION, regex.I)
_ONLY_ANSWERS = regex.compile(english.ONLY_ANSWERS, regex.I)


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
    """The lead-ins that are in effect as a passage is read."""

    def __init__(self) -> None:
        self._leads: list[Lead] = []
        self._first_items: dict[Lead, Block] = {}

    def add(self, lead: Lead) -> None:
        """A second lead-in in one item ends the first, unless that is the case of the whole item."""
        self._leads = [each for each in self._leads if not (lead.binds and self._is_ended_by(each, lead))]
        self._leads.append(lead)
        self._first_items.pop(lead, None)

    def _is_ended_by(self, lead: Lead, later: Lead) -> bool:
        has_had_its_list = lead.binds and lead.level == later.level and lead in self._first_items
        return has_had_its_list and (sets_a_case(later.text) or not sets_a_case(lead.text))

    def enter(self, block: Block) -> None:
        """A paragraph inside an item is at the item's own level."""
        continues_an_item = block.level > 0 and block.kind != Kind.ITEM
        self._leads = [lead for lead in self._leads if lead.level < block.level + continues_an_item]
        if block.kind == Kind.ITEM:
            lists = [(lead, self._first_items.setdefault(lead, block)) for lead in self._leads]
            self._leads = [lead for lead, first in lists if not _resumes_after(first, block)]

    def drop_spent(self) -> None:
        self._leads = [lead for lead in self._leads if lead.level != NEXT_BLOCK_ONLY]

    def over(self, block: Block, *, is_its_opening: bool) -> list[Lead]:
        """A lead-in binds a whole list. Unless it restricts, it binds no more of a paragraph than the opening."""
        if block.kind == Kind.ITEM or any(_binds_every_sentence(lead.text) for lead in self._leads if lead.binds):
            return list(self._leads)
        if block.level and any(sets_a_case(lead.text) for lead in self._leads):
            return list(self._leads)
        if not is_its_opening or block.kind == Kind.ROW:
            return []
        return [lead for lead in self._leads if lead.shown or not block.level]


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
    if following.kind != Kind.ITEM:
        is_a_lone_question = sentence.endswith("?") and sentence == block.text and ":" not in sentence
        return sentence.endswith((":", "：")) or is_a_lone_question
    if following.level == block.level:
        return False
    return not SENTENCE_END.search(sentence) or sentence.endswith("?") or bool(INTRODUCES_A_LIST.search(sentence))


def leads_of(block: Block, sentences: list[str], following: Block, *, leads_on: bool) -> list[Lead]:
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


def has_own_stance(text: str) -> bool:
    return bool(_OWN_STANCE.search(text))


def stands_alone(text: str) -> bool:
    is_a_sentence = text[:1].isupper() and bool(SENTENCE_END.search(text))
    return is_a_sentence and governing.has_a_main_verb(text) and not units.points_back(text)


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


def needs_its_question(answer: str, question: str) -> bool:
    """An answer such as "Records are kept for a year." says what it is about. "For a year." does not."""
    if len(words(answer)) < FEWEST_ANSWER_WORDS or _ONLY_ANSWERS.match(answer):
        return True
    asked = set(terms(question))
    return 2 * len(asked.intersection(terms(answer))) < len(asked) or not asked


def governing_headings(headings: Sequence[str], body: str, block: Block, *, follows_a_list: bool) -> list[str]:
    """Those of the headings, outermost first, without which `body` would say something else."""
    found: list[str] = []
    for heading in headings:
        if heading == body:
            continue
        if governing.opens_with_a_condition(heading) or _UNTRUE.search(heading):
            found.append(heading)
        elif governing.permits(heading) and not governing.excepts(heading):
            found = [*filter(governing.opens_with_a_condition, found)]
        elif _turns_round(heading, body, block, follows_a_list=follows_a_list):
            found.append(heading)
    return found


def _turns_round(heading: str, body: str, block: Block, *, follows_a_list: bool) -> bool:
    if not (governing.forbids(heading) or governing.excepts(heading)):
        return False
    # "Assume visitors can enter" has a modal verb, and still completes "Never".
    if (_OWN_PROHIBITION if _UNFINISHED.search(heading) else _OWN_STANCE).search(body):
        return False
    if block.kind != Kind.PARAGRAPH or block.level:
        return not heading.endswith("?") or bool(regex.match(english.ASKS_FOR_A_LIST, heading, regex.I))
    # Under "Never", the paragraph after the list is a remark, and not one more thing that is forbidden.
    if follows_a_list or heading.endswith("?"):
        return False
    if units.opens_an_order(body):
        return bool(_UNFINISHED.search(heading))
    first, *others = words(body) or [""]
    names_a_thing = first.endswith("ing") or len(others) < MAX_NAMING_WORDS or not SENTENCE_END.search(body)
    return not governing.has_a_main_verb(body) and (names_a_thing or bool(_UNFINISHED.search(heading)))


def unnumbered(heading: str, clause: str) -> str:
    """`clause` is that of the text under the heading. It shows that "Article 7" or a bare "7" is only a number."""
    typed = typed_label(heading)
    if typed and typed.length < len(heading) and set(parts_of(typed.label)) <= set(parts_of(clause)):
        return heading[typed.length :]
    return without_numbering(heading, is_heading=True)
