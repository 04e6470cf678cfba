"""Which sources, pages or claims mention something."""

from collections import defaultdict

from sources.language.english.numbers import counted
from sources.language.terms import singular, terms, words
from tenants.errors import Refusal
from wiki.answers.computed.query import Calculation, Query
from wiki.answers.computed.results import Input, Result, listed
from wiki.clocks import Moment, in_force
from wiki.models import Posting

_NAMES = {"sources": "source__name", "pages": "page__title", "claims": "claim__anchor"}


def mentions(query: Query, moment: Moment) -> Result:
    among = query.among or "sources"
    found = [_mentioning(phrase, among, moment) for phrase in query.phrases]
    keys = [set(one) for one in found]
    names = sorted(set.union(*keys) if query.match == "any" else set.intersection(*keys))
    each = [[item for one in found for item in one.get(name, ())] for name in names]
    inputs = [*(items[0] for items in each), *(item for items in each for item in items[1:])]
    what = (" or " if query.match == "any" else " and ").join(f"“{phrase}”" for phrase in query.phrases)
    verb = "mentions" if len(names) == 1 else "mention"
    text = f"{counted(len(names), among.removesuffix('s'))} {verb} {what}"
    text += f": {listed(names)}." if names and among != "claims" else "."
    return Result(len(names) if query.operation == Calculation.COUNT_MENTIONS else names, text, inputs)


def _mentioning(phrase: str, among: str, moment: Moment) -> dict[str, list[Input]]:
    if not (wanted := set(terms(phrase))):
        raise Refusal(f"“{phrase}” has no word that can be searched for.")
    evidence = in_force(moment)
    for term in wanted:
        evidence = evidence.filter(wording__in=Posting.objects.filter(term=term).values("wording"))
    fields = (_NAMES[among], "claim", "wording__text", "wording__title", "wording__section")
    found, run = defaultdict(list), _run(phrase)
    for name, claim, text, title, section in evidence.order_by("source__name", "start").values_list(*fields):
        # A heading is part of its source and its page, but of no claim.
        if any(run in _run(part) for part in ([text] if among == "claims" else [text, title, *section])):
            found[name].append(Input(claim, text, name))
    return found


def _run(text: str) -> str:
    return f" {' '.join(map(singular, words(text)))} "
