"""Find the claim that says what a topic is, so that the topic's page can open with it."""

import re
from collections.abc import Sequence
from typing import TypeVar

from sources.language.english.topics import GLOSSARY
from sources.language.english.words import DEMONSTRATIVES, PREPOSITIONS
from wiki.models import Wording

Said = TypeVar("Said")

NAME = "\ue000"  # Stands for the topic's name in the patterns below.
TERM = rf"[\"“]?(?:{NAME}|[^():.]{{1,60}} \({NAME}s?\))[\"”]?(?: \([^)]*\))?"
OPENS_A_CLAUSE = rf"\W*(?:note: )?(?:if|once|when|while|because|although|{'|'.join(sorted(PREPOSITIONS))})\b"
# "Training is a requirement" and "Access is the responsibility of the owner" say nothing of what the thing is.
ONLY_A_REMARK = r"(?:\w+ )?(?:responsibility|requirement|violation|priority|must|same|only|first|last|good|best)\b"
# "The clerk is the owner of this list" says who has a part in something else, which the page does not show.
POINTS_ELSEWHERE = rf"(?:\w+ ){{1,3}}(?:{'|'.join(sorted(PREPOSITIONS))}) (?:{'|'.join(sorted(DEMONSTRATIVES))})\b"
UP_TO_A_CLAUSE = r"(?:(?!\b(?:that|which|who)\b)[^,.])*"
# The ways to say what something is, the plainest first.
DEFINITIONS = [
    re.compile(pattern, re.I)
    for pattern in (
        rf"^(?:An? |The |The term )?{TERM}[,:]? (?:means|shall mean|stands for|is short for|refers to|is defined as)\b",
        rf"^(?:An? |The )?{TERM},? (?:is|are) (?:an?|the|our|any|what|where|how|\w+['’]s) "
        rf"(?!{ONLY_A_REMARK}|{POINTS_ELSEWHERE})",
        rf"^{NAME} \|",
        rf"^{TERM}(?::| [-–—]) (?:an?|any|the|our) (?!{UP_TO_A_CLAUSE}\b(?:shall|must|will|should|may|is|are)\b)",
    )
]
ENTRY = re.compile(rf"{TERM}(?::| [-–—]) (?![^.]*{NAME})")  # of a glossary
# After an opening clause, the comma only ends that clause: "If you booked in Concur, the trip is listed".
APPOSITION = re.compile(rf"^(?!{OPENS_A_CLAUSE}[^,]*{NAME}\*?,).*{NAME}\*?, (?:our|an?|which is (?:an?|the)) ", re.I)


def plainest_definition(said: Sequence[tuple[Said, Wording, str]]) -> Said | None:
    """Each candidate comes with its wording, and with the words by which that names the topic."""
    named = [(each, wording, name) for each, wording, name in said if not wording.quote.endswith(":")]
    marked = [(each, text.replace(name, NAME)) for each, wording, name in named for text in _readings(wording)]
    for pattern in DEFINITIONS:
        for each, text in marked:
            if pattern.search(text):
                return each
    for each, wording, name in named:
        is_in_a_glossary = re.search(GLOSSARY, " ".join([wording.title, *wording.section]), re.I)
        is_whole = all(":" not in lead_in.rstrip(":") for lead_in in wording.context)  # and no item of the meaning
        if is_in_a_glossary and is_whole and any(ENTRY.match(text.replace(name, NAME)) for text in _readings(wording)):
            return each
    for each, wording, name in named:
        if name[0].isupper() and not wording.context and APPOSITION.search(wording.quote.replace(name, NAME)):
            return each
    return None


def _readings(wording: Wording) -> list[str]:
    """A glossary may have the term in one item, and its meaning in the item below."""
    return [wording.quote, *(f"{term.rstrip(':')}: {wording.quote}" for term in wording.context[-1:])]
