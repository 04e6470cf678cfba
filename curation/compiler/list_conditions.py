"""The condition in a paragraph that holds for the list under it, although no lead-in says so."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

import regex

from curation.compiler import units
from curation.compiler.lead_ins import leads_into
from sources.document import Block, Kind
from sources.language import governing
from sources.language.english import clauses as english
from sources.language.labels import is_whole
from sources.language.terms import terms
from sources.language.values import find_values

_SETS_THE_SCOPE = regex.compile(english.SETS_THE_SCOPE, regex.I)
_NARROWS = regex.compile(english.NARROWS, regex.I)
_OFFERS_HELP = regex.compile(english.OFFERS_HELP, regex.I)
_GRANTS = regex.compile(english.GRANTS, regex.I)
_TELLS_THE_READER = regex.compile(english.TELLS_THE_READER, regex.I)
_KNOWN_THING = regex.compile(english.KNOWN_THING, regex.I)
_NAME = regex.compile(r"(?<!^)\b\p{Lu}\p{Ll}+|^\p{Lu}\p{Ll}+(?= \p{Lu})")
_PLAIN_TERMS = frozenset(terms(" ".join(english.PLAIN_LEAD_WORDS)))


def conditions_over_lists(blocks: Sequence[Block]) -> Iterator[tuple[int, str]]:
    """The position of each paragraph whose list takes up a condition in it, and the sentence that sets it."""
    read = [(at, block) for at, block in enumerate(blocks) if block.kind != Kind.SKIPPED]
    for place, (at, block) in enumerate(read):
        if block.kind != Kind.PARAGRAPH or block.level:
            continue
        below = takewhile(lambda each: each.level > 0, (read[later][1] for later in range(place + 1, len(read))))
        items = [each for each in below if each.kind == Kind.ITEM and each.level == 1]
        if items and (condition := _condition_over(items, block)):
            yield at, condition


def _condition_over(items: list[Block], paragraph: Block) -> str:
    sentences = units.sentence_texts(paragraph.text)
    lead_in = sentences.pop() if leads_into(sentences[-1], paragraph, items[0]) else ""
    if scope := next(filter(_SETS_THE_SCOPE.search, sentences), ""):
        return scope
    cases = [each for each in sentences if _sets_a_condition(each) and not _OFFERS_HELP.search(each)]
    # One in the middle of a paragraph is a passing remark, and of several nothing says which the list is of.
    if not cases or (cases[-1] != sentences[-1] and cases != sentences[:1]):
        return ""
    condition = cases[-1]
    if lead_in:
        is_plain = governing.only_introduces(lead_in) and condition == sentences[-1]
        is_taken_up = is_plain or _takes_up(lead_in, condition)
        return condition if is_taken_up and not _sets_a_condition(lead_in) else ""
    # Further cases stand beside this one, and a clause such as 4.2 is drafted to be read alone.
    if governing.sets_a_case(items[0].text) or (items[0].label and is_whole(items[0].label)):
        return ""
    # Orders under a case that has a paragraph to itself say what to do in that case.
    ties = [_takes_up(item.text, condition) or (len(sentences) == 1 and _asks_for_action(item.text)) for item in items]
    return condition if ties[0] or 2 * sum(ties) >= len(ties) else ""


def _sets_a_condition(sentence: str) -> bool:
    if sentence.endswith("?") or regex.match(english.SETS_NO_CASE, sentence):
        return False
    return governing.sets_a_case(sentence) or bool(_NARROWS.search(sentence))


def _takes_up(text: str, condition: str) -> bool:
    """Whether it points back, says more of what is granted or must be done, or speaks of the same things."""
    if units.points_back(text) or (_asks_for_action(text) and _asks_for_action(condition)):
        return True
    states_a_sum = any(value.kind == "money" for value in find_values(text))
    if _GRANTS.search(condition) and (_GRANTS.search(text) or (states_a_sum and not governing.has_a_main_verb(text))):
        return True
    said = _topical(condition)
    known = _topical(" ".join(_KNOWN_THING.findall(text)))
    return len(said & _topical(text)) > 1 or not said.isdisjoint(known)


def _asks_for_action(sentence: str) -> bool:
    return units.opens_an_order(sentence) or bool(_TELLS_THE_READER.search(sentence))


def _topical(text: str) -> set[str]:
    """An organisation's own name is in sentences of every kind."""
    return set(terms(_NAME.sub("", text))) - _PLAIN_TERMS
