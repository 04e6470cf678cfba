"""Answer "What changed in the leave policy since March?" from the record of that document's editions."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date

import regex
from django.db.models import Exists, OuterRef, Q

from sources.language.english.asking import WANTS_CHANGES
from sources.language.english.calendar import MONTHS
from sources.language.english.numbers import counted
from sources.language.english.words import DOCUMENT_KINDS, INSTRUMENT_KINDS
from sources.language.terms import stem, terms
from sources.language.values import find_values
from sources.models import Revision
from wiki.answers.computed.days import DaySpan, find_relative
from wiki.answers.computed.results import Computation
from wiki.clocks import Moment, claims_in_force
from wiki.history import editions
from wiki.history.briefings import CHANGED, Alteration, Briefing
from wiki.models import Evidence, Hold

MOST_TOLD, MOST_DISAGREEMENTS, MOST_NAMED = 10, 5, 8
KINDS = frozenset(map(stem, DOCUMENT_KINDS | INSTRUMENT_KINDS))
QUESTIONS = [regex.compile(pattern, regex.I) for pattern in WANTS_CHANGES]


def what_changed(question: str, moment: Moment) -> Computation | None:
    """None unless the question asks this of a document that the wiki has, or of the whole wiki since some day."""
    if not (asked := next(filter(None, (pattern.fullmatch(question) for pattern in QUESTIONS)), None)):
        return None
    since = _first_day(asked["since"], moment.valid_on) if asked["since"] else None
    if asked["since"] and not since:
        return None
    blank = Computation(None, "", [], {"operation": "changes"}, [], False, [], moment.valid_on)
    if "document" not in asked.re.groupindex:
        return replace(blank, text=_documents_revised(since, moment)) if since else None
    if not (named := _revisions_called(asked["document"], moment)):
        return None
    if len(named) > 1:
        names = "; ".join(f"{each.title} ({each.source.name})" for each in named[:MOST_NAMED])
        return replace(blank, text=f"Several documents have such a name. Ask about one of them: {names}.")
    revision = named[0]
    before, after = editions.stated_before(revision, moment, since), editions.stated(revision.source_id, moment)
    # "How has the climate changed?" asks what a document says, and not how it was revised.
    if not before and KINDS.isdisjoint(terms(asked["document"])):
        return None
    return _told(blank, revision, before, after, since, moment)


def _documents_revised(since: date, moment: Moment) -> str:
    """The latest few, each with a count of its changes."""
    own = Evidence.objects.filter(moment.holds, revision=OuterRef("pk"), stands_for=None)
    others = Evidence.objects.filter(source=OuterRef("source")).exclude(revision=OuterRef("pk"))
    ended = others.filter(Q(valid_to__range=(since, moment.valid_on)) | Q(closed_at__date__gte=since))
    revisions = Revision.objects.filter(Exists(own), Exists(ended)).select_related("source").order_by("id")
    latest = list({each.source_id: each for each in revisions}.values())[::-1]
    lines = []
    for revision in latest[:MOST_TOLD]:
        if before := editions.stated_before(revision, moment, since):
            altered = editions.alterations(before, editions.stated(revision.source_id, moment), moment)
            if tally := Briefing.of(revision.title, altered, most=0).tally:
                lines.append(f"{revision.title} ({revision.source.name}, {_edition(revision)}): {tally}.")
    if untold := len(latest[MOST_TOLD:]):
        lines.append(f"And up to {counted(untold, 'more document')}.")
    opening = f"Revised on or after {since}:" if lines else f"The wiki records no revision on or after {since}."
    closing = "Documents that were added or retracted, and changes that await review, are not counted."
    return "\n\n".join([opening, *lines, closing])


def _told(
    blank: Computation, revision: Revision, before: editions.Rows, after: editions.Rows, since: date | None, at: Moment
) -> Computation:
    briefing = Briefing.of(revision.title, editions.alterations(before, after, at) if before else (), most=MOST_TOLD)
    changed = {claim: row for claim, row in after.items() if before and claim not in before}
    disagreeing = editions.disagreements(changed, at)[:MOST_DISAGREEMENTS]
    told = [each.claim for each in briefing.alterations if each.claim]
    standing = claims_in_force(told, at)
    cited = list(dict.fromkeys([*(pk for pk in told if pk in standing), *(each.claim for each in disagreeing)]))
    marks = {claim: f"[{mark}]" for mark, claim in enumerate(cited, 1)}
    waits = Hold.objects.filter(at.holds, claim__any=after, flag=Hold.Flag.STALE).exists()
    lines = [
        _opening(briefing, revision, before, since),
        *(_line(each, marks) for each in briefing.alterations),
        briefing.untold,
        *(f"{each.source} {each.says}: “{each.theirs}” {marks[each.claim]}" for each in disagreeing),
        "Further changes are waiting for review." if waits else "",
    ]
    rows = list(_inputs(briefing, before, after, marks))
    return replace(
        blank, text="\n\n".join(filter(None, lines)), claims=cited, rows=rows, unreviewed=waits, marks=len(cited)
    )


def _opening(briefing: Briefing, revision: Revision, before: editions.Rows, since: date | None) -> str:
    now = f"{revision.title} ({_edition(revision)})"
    if not before and since and revision.number > 1:
        return f"The wiki records no change to {now} on or after {since}."
    if not before:
        return f"The wiki has no earlier edition of {now} to compare it with."
    earlier = Revision.objects.filter(pk__in={row.revision_id for row in before.values()}).latest("number")
    return f"{now}, against {_edition(earlier)}: {briefing.tally or 'no published claim differs'}."


def _edition(revision: Revision) -> str:
    dated = f", effective {revision.effective_on}" if revision.effective_on else ""
    return f"revision {revision.number}{dated}"


def _line(each: Alteration, marks: dict[int, str]) -> str:
    said = f"\nBefore: “{each.old}”\nAfter: “{each.new}”" if each.kind == CHANGED else f" “{each.old or each.new}”"
    mark = marks.get(each.claim, "(since corrected or superseded)") if each.claim else ""
    return f"{each.label}:{said} {mark}".rstrip()


def _inputs(
    briefing: Briefing, before: editions.Rows, after: editions.Rows, marks: dict[int, str]
) -> Iterator[dict[str, str]]:
    for each in briefing.alterations:
        mark = marks.get(each.claim or 0, "")
        for claim, rows, side in ((each.former, before, "before"), (each.claim, after, f"after {mark}".strip())):
            if claim:
                yield {"anchor": rows[claim].claim.anchor, "label": rows[claim].wording.text, "value": side}


def _revisions_called(name: str, moment: Moment) -> list[Revision]:
    """The editions in force whose title or file has the words of a name, and the fewest others."""
    asked = set(terms(name))
    if not (needed := asked - KINDS or asked):
        return []
    # A stem may end otherwise than its word, as "polici" does.
    has_words = Q(*(Q(title__icontains=term[:-1]) | Q(source__name__icontains=term[:-1]) for term in needed))
    in_force = Exists(Evidence.objects.filter(moment.holds, revision=OuterRef("pk"), stands_for=None))
    distances = {}
    for revision in Revision.objects.filter(has_words, in_force).select_related("source").order_by("number"):
        names = (set(terms(each)) for each in (revision.title, revision.source.name))
        if differing := [len(asked ^ name) for name in names if needed <= name]:
            distances[revision.source_id] = min(differing), revision
    least = min((distance for distance, _ in distances.values()), default=0)
    return [revision for _, (distance, revision) in sorted(distances.items()) if distance == least]


def _first_day(written: str, today: date) -> date | None:
    """A day or a month without its year is the latest that has begun."""
    spans = [each.span for each in find_relative(written, today, is_past=True)]
    dates = [value.value for value in find_values(f"since {written}") if value.kind == "date"]
    if month := MONTHS.get(written.lower().removeprefix("last ")):
        dates = [f"--{month:02}"]
    for day in dates:
        years = (today.year, today.year - 1) if day.startswith("--") else ()
        spans += [DaySpan.of(f"{year}{day[1:]}") for year in years] or [DaySpan.of(day)]
    return next((span.first for span in spans if span and span.first <= today), None)
