"""Whether a claim can be understood away from its place in its document."""

import re

from sources.language.english.clauses import SEQUENCE_OPENING
from sources.language.english.topics import LEANS_ON_ITS_NEIGHBOURS
from sources.language.english.words import CONTINUATIONS
from sources.language.prominence import only_points_to_more
from wiki.models import Wording

LEANS = re.compile(
    rf"^\W*(?:(?!once\b|after you\b){SEQUENCE_OPENING}|(?:{'|'.join(CONTINUATIONS)})\b)|{LEANS_ON_ITS_NEIGHBOURS}", re.I
)
FEWEST_WORDS = 4
LONGEST_LEAD_IN = 25  # words


def stands_alone(wording: Wording) -> bool:
    """A short lead-in goes with it wherever it is shown. A chain of them would bury it."""
    if len(wording.context) > 1 or len(" ".join(wording.context).split()) > LONGEST_LEAD_IN:
        return False
    opening = [*wording.context, wording.own_words][0]
    is_a_scrap = wording.text.isascii() and (len(wording.text.split()) < FEWEST_WORDS or wording.text[:3].islower())
    only_asks_or_points = wording.own_words.endswith("?") or only_points_to_more(wording.own_words)
    return not (is_a_scrap or only_asks_or_points or LEANS.search(opening))
