"""Whether a statement stands alone, and which headings forbid it or set its condition."""

from collections.abc import Sequence

import regex

from curation.compiler import units
from sources.document import Block, Kind
from sources.language import governing
from sources.language.english import clauses as english
from sources.language.labels import parts_of, typed_label
from sources.language.terms import terms, words
from sources.language.typography import without_numbering

MAX_NAMING_WORDS = 6  # A paragraph this short, with no verb, only names a thing.
FEWEST_ANSWER_WORDS = 4
SENTENCE_END = regex.compile(r"[\p{Sentence_Terminal}…][\"'”’)\]]*$")
_UNFINISHED = regex.compile(english.UNFINISHED_PROHIBITION, regex.I)
_UNTRUE = regex.compile(f"{english.UNTRUE}|{english.NO_LONGER_TRUE}", regex.I)
_OWN_STANCE = regex.compile(english.OWN_STANCE, regex.I)
_OWN_PROHIBITION = regex.compile(english.OWN_PROHIBITION, regex.I)
_ONLY_ANSWERS = regex.compile(english.ONLY_ANSWERS, regex.I)


def has_own_stance(text: str) -> bool:
    return bool(_OWN_STANCE.search(text))


def stands_alone(text: str) -> bool:
    is_a_sentence = text[:1].isupper() and bool(SENTENCE_END.search(text))
    return is_a_sentence and governing.has_a_main_verb(text) and not units.points_back(text)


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
