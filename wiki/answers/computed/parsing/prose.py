"""Read questions about mentions, events and stated amounts. Nothing here touches the database."""

import re
from collections.abc import Iterator

from sources.language.english.words import STOP_WORDS
from sources.language.terms import words
from wiki.answers.computed.cells import read_date
from wiki.answers.computed.days import NUMBER, UNIT, read_length, read_unit
from wiki.answers.computed.query import Calculation, Query

_BE = r"(?:is|are|was|were|did|does|do|will|has|have|had)"
_AMONG = r"(?P<among>sources?|documents?|docs|files?|pages?|claims?|statements?)"
_MENTION = (
    r"(?:mentions?|mentioning|mentioned|refer(?:s|ring)? to|references?|names?|contains? the (?:word|term|phrase))"
)
_OPENING = r"(?:(?P<count>(?:in )?how many|count|(?:what is )?the number of)|(?:in )?which|what|list|show(?: me)?)"
_THE = r"(?: (?:all|of|the|our|different|distinct|wiki))*"
_WHEN = r"(?:when|(?:on )?(?:what|which) (?:date|day)|what (?:is|was) the date)"
_GAP = rf"what (?:is|was) the (?:gap|interval|time|number of (?P<of>{UNIT}))(?: in (?P<in>{UNIT}))?"
_HOW_LONG = rf"(?:how many (?P<unit>{UNIT})|how long|how much time|{_GAP})"
_PASSED = rf"(?: (?:{_BE}|there|it|been|passed|pass|elapsed|elapse|went by|lie|lay|left|remain|take))*"
_EARLY = r"first|earlier|earliest|sooner"
_RANK = rf"(?:(?P<early>{_EARLY})|last|later|latest|(?:more|most) recently)"
_PREPOSITION = r"\bof (?:the )?"


def readings(question: str) -> Iterator[Query]:
    """The queries that a question could be, likeliest first. Each uses all of its words."""
    for read in (_mentions, _additions, _intervals, _orders, _whens, _amounts):
        yield from read(question)


def _match(pattern: str, text: str) -> re.Match[str] | None:
    return re.fullmatch(pattern, text, re.IGNORECASE)


def _mentions(question: str) -> Iterator[Query]:
    match = _match(
        rf"{_OPENING}{_THE} {_AMONG}(?: in the wiki)?(?: that| which)? {_MENTION} (?P<what>.+)", question
    ) or _match(rf"{_OPENING}{_THE} {_AMONG} (?:is|are) (?P<what>.+) (?:mentioned|named|referred to)(?: in)?", question)
    if not match:
        return
    operation = Calculation.COUNT_MENTIONS if match["count"] else Calculation.LIST_MENTIONS
    among = {"pag": "pages", "cla": "claims", "sta": "claims"}.get(match["among"][:3].lower(), "sources")
    what = re.sub(r"^(?:the|an?|both|either) ", "", match["what"])
    if not what.startswith(('"', "“")):
        parts = tuple(re.sub(r"^the ", "", part) for part in re.split(r",? (?:and|or) |, ", what))
        if len(parts) > 1 and {"and", "or"} - {*words(what)}:
            # "Health and Safety" may be one name.
            yield Query(operation, phrases=(what,), among=among)
            yield Query(operation, phrases=parts, among=among, match="any" if " or " in what else "all")
            return
    yield Query(operation, phrases=(what.strip("\"“”'‘’"),), among=among)


def asks_for_mentions(question: str) -> bool:
    return any(_mentions(question))


def is_a_plain_name(phrase: str) -> bool:
    """Whether finding no mention of it means that there is none, and not that the question was misread."""
    return STOP_WORDS.isdisjoint(words(phrase)) and (" " not in phrase or phrase.istitle())


def _additions(question: str) -> Iterator[Query]:
    opening = rf"(?:{_WHEN}|what)(?: {_BE}| falls| comes| it| be)*"
    pattern = rf"{opening} (?P<length>{NUMBER} {UNIT}) (after|from|before|prior to) (.+)"
    if match := _match(pattern, question):
        amount, unit = read_length(match["length"])
        sign = 1 if match[2].lower() in ("after", "from") else -1
        yield Query(Calculation.ADD, phrases=(match[3],), amount=sign * amount, unit=unit)


def _intervals(question: str) -> Iterator[Query]:
    if not (match := _match(rf"{_HOW_LONG}{_PASSED} (?P<rest>.+)", question)) or "fortnight" in question.lower():
        return
    rest, unit = match["rest"], read_unit(match["unit"] or match["in"] or match["of"] or "days")
    pairs: list[tuple[str, str]] = []
    if found := _match(rf"(?:between|separated?|apart {_BE}) (.+)", rest):
        for pair in _splits(found[1], "and"):
            yield from (Query(Calculation.INTERVAL, phrases=whole, unit=unit) for whole in _completed(*pair))
    elif found := _match(r"from (.+)", rest):
        pairs = _splits(found[1], "to|until")
    elif found := _match(rf"(after|before) (.+?) {_BE} (.+)", rest):
        splits = _splits(rest.split(" ", 1)[1], _BE)
        pairs = [(a, b) if found[1].lower() == "after" else (b, a) for a, b in splits]
    elif found := _match(rf"(later|earlier) {_BE} (.+) than (.+)", rest):
        pairs = [(b, a) if found[1].lower() == "later" else (a, b) for a, b in _completed(found[2], found[3])]
    elif found := _match(rf"(?:since|ago {_BE}) (.+)", rest):
        pairs = [(found[1], "today")]
    elif found := _match(r"(?:until|till) (.+)", rest):
        pairs = [("today", found[1])]
    elif found := _match(rf"{_HOW_LONG} did (?P<what>.+) (?:last|take|run)", question):
        pairs = [(f"{found['what']} start", f"{found['what']} end")]
    for pair in pairs:
        yield from (Query(Calculation.ELAPSED, phrases=whole, unit=unit) for whole in _completed(*pair))


def _splits(text: str, joint: str) -> list[tuple[str, str]]:
    return [(text[: at.start()], text[at.end() :]) for at in re.finditer(rf" (?:{joint}) ", text, re.IGNORECASE)][:3]


def _completed(one: str, other: str) -> list[tuple[str, str]]:
    """Two phrases, with the words that one of them leaves to the other: "the start and end of the trial"."""
    if read_date(one) or read_date(other):
        return [(one, other)]
    head, tail = (_match(rf"(.+? ){_PREPOSITION}(.+)", phrase) for phrase in (one, other))
    if owned := _match(r"(?:its|their|it) (.+)", other):
        owner = head[2] if head else re.split(r"['’]s | (?=\S+$)", one)[0]
        return [(one, f"{owner} {owned[1]}")]
    if head and (not tail or tail[1] == "that "):
        return [(one, f"{head[1]}of {other}"), (one, other)]
    if tail and not head:
        return [(one, other), (f"{one} of {tail[2]}", other)]
    verbs = [phrase.split()[-1] for phrase in (one, other)]
    if verbs[0].islower() != verbs[1].islower():
        return [(one, f"{other} {verbs[0]}") if verbs[0].islower() else (f"{one} {verbs[1]}", other), (one, other)]
    return [(one, other)]


def _orders(question: str) -> Iterator[Query]:
    kinds = r"(?:which|who|what)(?: one| of (?:these|the two))?"
    names = r"(?P<names>.+ (?:or|and) .+)"
    match = (
        _match(rf"{kinds} (?P<event>.+?) {_RANK}\s?[,:–—-]? {names}", question)
        or _match(rf"(?:of|between|out of) {names}, {kinds} (?P<event>.+?) {_RANK}", question)
        or _match(rf"which of {names} (?P<event>(?:{_BE} )?\w+) {_RANK}", question)
    )
    if match:
        operation = Calculation.FIRST if match["early"] else Calculation.LAST
        event = re.sub(r"\b(?:came|comes|happened|occurred|took place|event|was|is|were)\b", "", match["event"]).strip()
        yield Query(operation, phrases=_names(match["names"]), event=event)
    elif match := _match(rf"which (\w+) (?:{_BE} )?(\w+) {_RANK}", question):
        yield Query(Calculation.FIRST if match["early"] else Calculation.LAST, phrases=(match[1],), event=match[2])
    elif match := _match(rf"in (?:what|which) order {_BE} (.+) (\w+)", question) or _match(
        r"(?:list|put|sort|order) (.+?) (?:in (?:the )?order of|by) (\w+)(?: date)?", question
    ):
        yield Query(Calculation.ORDER, phrases=_names(match[1]), event=match[2])
    elif match := _match(rf"{_BE} (.+) before or after (.+)", question):
        yield from (Query(Calculation.FIRST, phrases=pair) for pair in _completed(match[1], match[2]))
    elif match := _match(rf"{_BE} (.+) (before|(?<! or )after|earlier than|later than) (?!or )(.+)", question):
        for a, b in _completed(match[1], match[3]):
            is_before = match[2].lower() in ("before", "earlier than")
            yield Query(Calculation.IS_BEFORE, phrases=(a, b) if is_before else (b, a))


def _names(written: str) -> tuple[str, ...]:
    names = re.split(r",? or |, " if " or " in written else r",? and |, ", written)
    return tuple(name.removeprefix("the ") for name in names)


def _whens(question: str) -> Iterator[Query]:
    if match := _match(rf"(?:{_WHEN} {_BE}|what (?:is|was) the date of) (.+)", question):
        which = re.search(r"\b(?:(first)|last|latest|most recent(?:ly)?)\b(?: time)? ?", match[1])
        phrase = match[1].replace(which[0], "") if which else match[1]
        yield Query(Calculation.WHEN, phrases=(phrase,), occurrence=(which[1] or "last") if which else "")


def _amounts(question: str) -> Iterator[Query]:
    if not (match := _match(r"(?:what|how much) (?:is|was|will be) (.+)", question)):
        return
    if now := _match(r"(?:the|our) current (.+)|(.+) (?:now|today|currently)", match[1]):
        yield Query(Calculation.STATED, phrases=(now[1] or now[2],))
    elif then := _match(r"(.+?)(?: in force)? (?:on|as of|as at) (.+)", match[1]):
        day = read_date(then[2])
        if day and day.is_day:
            yield Query(Calculation.STATED, phrases=(then[1],), on=day.first)
