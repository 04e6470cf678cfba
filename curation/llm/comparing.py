"""Ask a model which new statements conflict with their related claims, and check its reply. No query is made here."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby, zip_longest
from typing import Any, NamedTuple

import regex

from curation.annotations.models import Verdict
from curation.llm.sections import MAX_HEADING, MAX_SHOWN
from curation.planning.related import Related, Said
from sources.language.stakes import stakes
from tenants.llm.faults import Cause, Fault
from tenants.llm.models import Purpose
from tenants.llm.requests import Prompt, Request, tokens_in

PROMPT = Prompt("curation.llm", "judge.v2.txt", Purpose.JUDGE)
MOST_RELATED = 10  # for one statement
POOL_TOKENS, POOL_TOKENS_A_TOKEN = 1600, 0.7  # A request's related claims take this many, and more as it has more.
TOKENS_A_CLAIM = 10  # for its number and its place
REPLY_TOKENS, REPLY_TOKENS_A_STATEMENT = 200, 40
NEVER_THE_SAME = frozenset({"value", "frequency", "negation", "obligation", "condition"})
LINE = regex.compile(r"^[ |-]*([0-9]{1,4}) *\| *([0-9]{1,4}) *\|(?:.*\|)? *([a-z]+)[ .|\r]*$", regex.I | regex.M)

# Each request also holds these pairs, of which only the first conflict. A model that misjudges one is not believed.
CONTROL_PLACES = "Notice at the lido", "Lido handbook"
CONTROLS = (
    ("Swimmers can hold on to a locker for a fortnight.", "No locker at the lido may be kept for more than 3 days."),
    ("The paddling pool's water is tested every day.", "Water in the paddling pool is tested at least once a week."),
    ("The sauna closes at 8pm.", "The diving pool closes at 6pm."),
)

Neighbours = Mapping[Said, Sequence[Related]]


class Pair(NamedTuple):
    new: Said
    other: Said
    verdict: Verdict


def tells_something(said: Said) -> bool:
    """False of a citation or a heading, in which a model has found nothing to ask about."""
    return bool(said.annotation.questions) if said.annotation else said.frame.comparable


def may_meet(ours: Said, theirs: Said) -> bool:
    """Two contracts or two meetings have nothing to do with each other, and nor have two editions of one source."""
    if ours.fingerprint == theirs.fingerprint or not tells_something(theirs):
        return False
    if ours.source == theirs.source:
        return ours.revision == theirs.revision
    return not (_is_of_a_case(ours) and _is_of_a_case(theirs)) or _share_a_case(ours, theirs)


def request_for(pack: Sequence[Said], neighbours: Neighbours) -> Request[list[Pair] | None]:
    """The statements are of one document. The result is None if the model is not to be believed."""
    pool = sorted(_pool(pack, neighbours), key=lambda said: said.place)
    new_controls, known_controls = zip(*CONTROLS, strict=True)
    numbered = dict(enumerate(pack, 1)) | dict(enumerate(pool, len(pack) + len(CONTROLS) + 1))
    numbers = {said: number for number, said in numbered.items()}
    first_new, first_known = len(pack) + 1, len(numbered) + len(CONTROLS) + 1
    data = {
        "new": [*_passages(pack, numbers), _passage(CONTROL_PLACES[0], enumerate(new_controls, first_new))],
        "known": [*_passages(pool, numbers), _passage(CONTROL_PLACES[1], enumerate(known_controls, first_known))],
    }

    def read(reply: str) -> list[Pair] | None:
        lines = ((sorted((int(a), int(b))), verdict.lower()) for a, b, verdict in LINE.findall(reply))
        verdicts = {(a, b): Verdict(verdict) for (a, b), verdict in lines if a != b and verdict in Verdict.values}
        if not verdicts:
            raise Fault(Cause.MALFORMED)
        conflicts = {pair for pair, verdict in verdicts.items() if verdict == Verdict.CONFLICT}
        if {pair for pair in conflicts if not numbered.keys() >= set(pair)} != {(first_new, first_known)}:
            return None
        real = ((a, b) for a, b in verdicts if a in numbered and b in numbered and a < first_new)
        return list(filter(None, (_checked(numbered[a], numbered[b], verdicts[a, b]) for a, b in real)))

    room = REPLY_TOKENS + REPLY_TOKENS_A_STATEMENT * len(pack)
    quotes = tuple(dict.fromkeys(said.source_name for said in numbered.values() if said.source))
    return Request(PROMPT, data, read, room, quotes=quotes, source=pack[0].source_name, is_kept=bool(pack[0].source))


def _pool(pack: Sequence[Said], neighbours: Neighbours) -> list[Said]:
    """Each statement's nearest claim, then each one's second nearest, and so on for as long as there is room."""
    room = POOL_TOKENS + POOL_TOKENS_A_TOKEN * sum(map(_size, pack))
    shown = {said.fingerprint for said in pack}
    others = ([each for each in neighbours[said] if each.said.fingerprint not in shown] for said in pack)
    pool = []
    for rank in zip_longest(*others):
        for said, _ in sorted(filter(None, rank), key=lambda each: -each.score):
            if said.fingerprint not in shown and _size(said) <= room:
                shown.add(said.fingerprint)
                pool.append(said)
                room -= _size(said)
    return pool


def _size(said: Said) -> int:
    return tokens_in(said.text[:MAX_SHOWN]) + TOKENS_A_CLAIM


def _passages(statements: Sequence[Said], numbers: Mapping[Said, int]) -> list[dict[str, Any]]:
    def place(said: Said) -> str:
        return " › ".join(dict.fromkeys(text[:MAX_HEADING] for text in (said.title, *said.section[-2:])))

    return [
        _passage(where, ((numbers[said], said.text[:MAX_SHOWN]) for said in passage))
        for where, passage in groupby(statements, key=place)
    ]


def _passage(where: str, statements: Iterable[tuple[int, str]]) -> dict[str, Any]:
    return {"in": where, **{str(number): text for number, text in statements}}


def _checked(new: Said, other: Said, verdict: Verdict) -> Pair | None:
    """Code cannot check a conflict, but it can see that two statements are of different cases or differ in a value."""
    if not may_meet(new, other):
        return None
    is_of_one_case = _share_a_case(new, other) or not (_is_of_a_case(new) or _is_of_a_case(other))
    is_certain = is_of_one_case and max(len(new.text), len(other.text)) <= MAX_SHOWN
    if verdict == Verdict.SAME:
        return Pair(new, other, verdict) if is_certain and _could_be_one(new, other) else None
    return Pair(new, other, verdict if is_certain else Verdict.DOUBT)


def _is_of_a_case(said: Said) -> bool:
    return said.frame.has_a_case or bool(said.annotation and said.annotation.case)


def _share_a_case(ours: Said, theirs: Said) -> bool:
    a, b = ours.frame, theirs.frame
    if ours.source == theirs.source or (a.parties and a.parties == b.parties):
        return True
    return (a.has_a_case or b.has_a_case) and a.words.issuperset(b.within) and b.words.issuperset(a.within)


def _could_be_one(ours: Said, theirs: Said) -> bool:
    def has_the_names_of(said: Said, other: Said) -> bool:
        names = {token.text for token in other.frame.tokens if token.kind == "name"}
        return names <= {*(token.text for token in said.frame.tokens), *said.frame.subject}

    same_names = has_the_names_of(ours, theirs) and has_the_names_of(theirs, ours)
    return same_names and NEVER_THE_SAME.isdisjoint(stakes(ours.text, theirs.text))
