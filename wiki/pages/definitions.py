"""Find the claim that says what a topic is, so that the topic's page can open with it."""

import re
from collections.abc import Sequence
from typing import TypeVar

from sources.language.english.words import PREPOSITIONS

Said = TypeVar("Said")

NAME = "\ue000"  # Stands for the topic's name in the patterns below.
OPENS_A_CLAUSE = rf"\W*(?:note: )?(?:if|once|when|while|because|although|{'|'.join(sorted(PREPOSITIONS))})\b"
# The ways to say what something is, the plainest first.
DEFINITIONS = [
    re.compile(pattern, re.I)
    for pattern in (
        rf"^(?:An? |The )?{NAME}(?: \([^)]*\))?,? "
        r"(?:is (?:an?|the|our|what|where|how|used)|means|stands for|refers to)\b",
        rf"^{NAME} \|",
        rf"(?:^|: ){NAME}(?: \([^)]*\))?: (?:an?|the|this|our) ",
        # After an opening clause, the comma only ends that clause: "If you booked in Concur, the trip is listed".
        rf"^(?!{OPENS_A_CLAUSE}[^,]*{NAME}\*?,).*{NAME}\*?, (?:the|our|an?|which is|\w+['’]s) ",
        rf"^(?:An? |The |Your )?{NAME} (?:will help|helps|lets|allows|provides|offers)\b",
        rf"{NAME} \((?-i:[A-Z]{{2,}})s?\)|\({NAME}\)",
    )
]


def plainest_definition(candidates: Sequence[tuple[Said, str, str]]) -> Said | None:
    """Each candidate comes with its quote, and with the words by which that quote names the topic."""
    marked = [(said, quote.replace(name, NAME)) for said, quote, name in candidates]
    return next((said for pattern in DEFINITIONS for said, quote in marked if pattern.search(quote)), None)
