"""Pick out who a rule binds, how often and by when, in its own words. What cannot be told is left empty."""

from typing import NamedTuple

import regex

from sources.language.actors import actor_before, is_an_agent
from sources.language.english import duties as english
from sources.language.values import find_values

BINDING, OFTEN, DEADLINE = (
    regex.compile(rf"\b(?:{pattern})\b", regex.I) for pattern in (english.BINDING, english.OFTEN, english.DEADLINE)
)
BINDS = regex.compile(rf"\b(?:{english.BINDING}|{english.ROUTINE})\b", regex.I)
FORBIDS = regex.compile(rf"\b(?:{english.FORBIDDING})\b", regex.I)
PASSIVE, AGENT = regex.compile(english.PASSIVE), regex.compile(english.AGENT)
COLUMNS = [regex.compile(rf"(?:^|[:;] )(?:{name}): ([^;]+)", regex.I) for name in english.COLUMNS]


class Duty(NamedTuple):
    who: str
    how_often: str
    by_when: str


def force_of(text: str) -> str:
    """Whether it says "must" or "must not". It is empty if its wording binds nobody."""
    if text.endswith("?") or not (BINDS.search(text) or _scheduled(text)):
        return ""
    return "must not" if FORBIDS.search(text) else "must"


def duty_in(text: str) -> Duty:
    return _scheduled(text) or Duty(_who(text), "; ".join(OFTEN.findall(text)), "; ".join(DEADLINE.findall(text)))


def _scheduled(text: str) -> Duty | None:
    """A row of a schedule has no verb. Its columns say how often or by when, and perhaps who."""
    if "; " not in text:
        return None
    duty = Duty._make(cell[1] if (cell := column.search(text)) else "" for column in COLUMNS)
    is_routine = OFTEN.search(duty.how_often) or (duty.who and duty.how_often)  # "Frequency: 50 Hz" is no routine.
    return duty if is_routine or (duty.who and duty.by_when) else None


def _who(text: str) -> str:
    verb = BINDING.search(text)
    if verb and regex.search(r"(?:is|are) (?:required|prohibited|forbidden|not \w+)$", verb[0]):
        return ""  # Its subject is the thing that is required or forbidden.
    if not verb or (regex.match(r" (?:\w+ )?be\b", text[verb.end() :]) and PASSIVE.search(text, verb.end())):
        passive = PASSIVE.search(text, verb.end() if verb else 0)
        agent = passive and AGENT.search(regex.split(r"[.:;] ", text[passive.end() :])[0])
        return agent[1] if agent and not find_values(agent[1]) and is_an_agent(agent[1]) else ""
    clause, deed = regex.split(r"[:;.?] ", text[: verb.start()])[-1], text[verb.end() :]
    actor = actor_before(clause, deed, is_responsible=verb[0].endswith(" for"))
    return "" if regex.match(english.STATE, deed) and actor.lower() != "you" else actor
