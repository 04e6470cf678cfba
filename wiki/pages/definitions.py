"""Find the claim that says what a topic is, so that the topic's page can open with it."""

import re
from collections.abc import Sequence

from sources.language.english.words import PREPOSITIONS
from wiki.pages.entries import PageEntry
from wiki.pages.listing import Target

NAME = "\ue000"  # Stands for the topic's name in the patterns below.
TERM = rf"[\"“]?(?:{NAME}|[^():.]{{1,60}} \({NAME}s?\))[\"”]?(?: \([^)]*\))?"
OPENS_A_CLAUSE = rf"\W*(?:note: )?(?:if|once|when|while|because|although|{'|'.join(sorted(PREPOSITIONS))})\b"
# "Training is a requirement" and "Access is the responsibility of the owner" say nothing of what the thing is.
ONLY_A_REMARK = r"(?:\w+ )?(?:responsibility|requirement|violation|priority|must|same|only|first|last|good|best)\b"
# The ways to say what something is, the plainest first.
DEFINITIONS = [
    re.compile(pattern, re.I)
    for pattern in (
        rf"^(?:An? |The |The term )?{TERM}[,:]? (?:means|shall mean|stands for|refers to|is defined as)\b",
        rf"^(?:An? |The )?{TERM},? (?:is|are) (?:an?|the|our|any|what|where|how|\w+['’]s) (?!{ONLY_A_REMARK})",
        rf"^{NAME} \|",
        rf"^{TERM}(?::| [-–—]) (?:an?|any|the|our) (?![^,.]*\b(?:shall|must|will|should|may|is|are)\b)",
    )
]
# After an opening clause, the comma only ends that clause: "If you booked in Concur, the trip is listed".
APPOSITION = re.compile(rf"^(?!{OPENS_A_CLAUSE}[^,]*{NAME}\*?,).*{NAME}\*?, (?:our|an?|which is (?:an?|the)) ", re.I)


def plainest_definition(entries: Sequence[PageEntry], page: Target) -> PageEntry | None:
    whole = (entry for entry in entries if not entry.wording.quote.endswith(":"))
    named = [(entry, name) for entry in whole for name in entry.words_for(page)]
    for pattern in DEFINITIONS:
        for entry, name in named:
            if any(pattern.search(text.replace(name, NAME)) for text in _readings(entry)):
                return entry
    proper = ((entry, name) for entry, name in named if name[0].isupper() and not entry.wording.context)
    return next((entry for entry, name in proper if APPOSITION.search(entry.wording.quote.replace(name, NAME))), None)


def _readings(entry: PageEntry) -> list[str]:
    """A glossary may have the term in one item, and its meaning in the item below."""
    wording = entry.wording
    return [wording.quote, *(f"{term.rstrip(':')}: {wording.quote}" for term in wording.context[-1:])]
