"""What a model is asked for an answer, and what it may reply: lines, searches, a call for a sum, or no answer."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

import regex

from tenants.llm.faults import Cause, Fault
from tenants.llm.models import Purpose
from tenants.llm.requests import Prompt
from wiki.writing.lines import FORM, Line, cited_in, parse, plain
from wiki.writing.quotes import without_blanks

PROMPT = Prompt("wiki.answers.written", "answer.v2.txt", Purpose.ANSWER, ending=FORM)
MAX_REPLY_TOKENS = 1200
MAX_SEARCHES = 3
MAX_SEARCH_LENGTH = 300
MAX_CLOSEST = 3
MAX_CONFLICTS = 3


class Means(StrEnum):
    """What a model may ask for, in place of answering."""

    SEARCH = "SEARCH"
    COMPUTE = "COMPUTE"


_OPENING = regex.compile(r"[\s*#-]*+(?P<word>SEARCH|COMPUTE|NONE)\b[*:.]*(?P<rest>.*)", regex.S)
_CONFLICT = regex.compile(r"[*-]*+ ?\bCONFLICT[*:]*+((?: ?\[[\d, ]+\],?)++)\.?")
_PARTLY = regex.compile(r"[*-]*+ ?\bPARTLY\b[*.]*+")


@dataclass(frozen=True)
class Draft:
    """Claims are named by their positions in the offer. A draft with no lines does not answer."""

    lines: Sequence[Line] = ()
    conflicts: Sequence[tuple[int, int]] = ()
    is_partial: bool = False  # The question asks for several things, and the lines give only some.
    closest: Sequence[int] = ()
    searches: Sequence[str] = ()
    wants_computing: bool = False


def data_for(
    question: str, sections: list[dict[str, Any]], means: Sequence[Means], earlier: Mapping[str, str] | None = None
) -> dict[str, Any]:
    return {"sections": sections, **without_blanks({"earlier": earlier, "may": list(means)}), "question": question}


def read(reply: str, count: int) -> Draft:
    """`count` claims were offered."""
    if opening := _OPENING.match(reply):
        if opening["word"] == Means.SEARCH:
            return Draft(searches=_searches(opening["rest"]))
        closest = cited_in(opening["rest"], count)[:MAX_CLOSEST]
        return Draft(closest=closest, wants_computing=opening["word"] == Means.COMPUTE)
    lines = parse(_PARTLY.sub("", _CONFLICT.sub("", reply)), count)
    if not any(line.cites for line in lines):
        raise Fault(Cause.MALFORMED, "The model's reply cited no claim.")
    sides = [cited_in(marks, count) for marks in _CONFLICT.findall(reply)]
    conflicts = [(found[0], other) for found in sides for other in found[1:]]
    return Draft(lines, conflicts[:MAX_CONFLICTS], is_partial=bool(_PARTLY.search(reply)))


def _searches(text: str) -> list[str]:
    cleaned = (regex.sub(r"^(?:SEARCH:?|[-*]|\d[.)]) ", "", plain(line)) for line in text.splitlines())
    return [search[:MAX_SEARCH_LENGTH] for search in cleaned if regex.search(r"\w", search)][:MAX_SEARCHES]
