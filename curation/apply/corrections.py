"""Give corrections the places of the claims that they correct, and keep them there as those claims come and go."""

from collections.abc import Collection, Iterable, Sequence

from django.db.models import Exists, OuterRef, Q, QuerySet

from curation.apply.refitting import refitted
from curation.compiler.validity import own_period
from curation.models import Candidate, Decision
from curation.operations import Publish, Replace
from curation.planning.corrections import stand_ins
from sources.dating import Period
from sources.models import Status
from sources.queries import timeline
from tenants.errors import Outdated
from wiki.models import Evidence, Relation, Wording
from wiki.pages.governed import governed_by
from wiki.store import evidence
from wiki.store.change import Change
from wiki.store.evidence import Citing

Verdict = Decision.Verdict


def publish(typed: Sequence[Citing], corrected: int, change: Change) -> None:
    """Put an editor's statements in a claim's place. If that claim is a correction itself, they take over from it."""
    earlier = {each.source for each in stand_ins([corrected]) if each.claim == corrected}
    taken_over = Decision.objects.filter(verdict=Verdict.CORRECTED, source__any=earlier)
    places = {*taken_over.values_list("other", flat=True)}
    if _own_rows([corrected]).exists():
        places.add(corrected)
    taken_over.update(lapsed_by=change.candidate)
    change.claims.add(corrected)
    for place in sorted(places):
        _give_place(typed[0].source, typed[0].claim, place, change)
        for claim in sorted({row.claim for row in typed} - {place}):
            _prevail(claim, place, change)
    evidence.add(_beside(typed, _own_rows(places).select_related("wording")), change)


def stay_beside(claim: int, operation: Publish, change: Change) -> None:
    """Keep the corrections that a later edition's claim disputes, by giving them its place too."""
    if isinstance(operation, Replace) and (rivals := {rival.claim for rival in operation.rivals}):
        disputed = (each for each in stand_ins(rivals) if each.place == operation.claim)
        for source, correction in {each.source: each.claim for each in disputed}.items():
            _give_place(source, correction, claim, change)


def before_removing(claims: Collection[int], change: Change) -> set[int]:
    """Returns the claims whose evidence must be closed, so that these leave and nothing else comes or goes."""
    standing = stand_ins(claims)
    # A correction needs the evidence of a later edition that disputes it. So that one is overruled instead.
    overruled = {(each.claim, each.place) for each in standing if each.place in claims and each.claim not in claims}
    for claim, place in sorted(overruled):
        _prevail(claim, place, change)
    hidden = {each.place for each in standing if each.claim in claims and (each.prevails or each.place == each.claim)}
    still_hidden = {each.place for each in stand_ins(hidden) if each.claim not in claims and each.prevails}
    return {*claims, *(hidden - still_hidden)} - {place for _, place in overruled}


def check_undoing(candidate: Candidate, *, together: Collection[int]) -> None:
    """A correction cannot be undone from under a later decision about it, unless that is undone together with it."""
    if not candidate.changeset.corrects_id:
        return
    decisions = Decision.ever.filter(verdict=Verdict.CORRECTED, source=candidate.changeset.source_id)
    standing = decisions.filter(Q(lapsed_by=None) | Q(lapsed_by__in=together))
    own_places = decisions.filter(candidate__in=together).values("other")
    if decisions.exists() and (not standing.exists() or standing.exclude(other__in=own_places).exists()):
        raise Outdated("This correction has been replaced or disputed since. Undo that first, or correct it again.")


def rewind(lapsing: Sequence[Decision], reviving: Sequence[Decision], change: Change) -> None:
    """End some decisions on corrections, and make others again."""
    Decision.objects.filter(pk__any=[each.pk for each in lapsing]).update(lapsed_by=change.candidate)
    for each in reviving:
        same = {name: getattr(each, name) for name in ("verdict", "source_id", "key", "claim_id", "other_id")}
        Decision.objects.create(candidate_id=change.candidate, **same)
    typed = Evidence.objects.filter(source__any={each.source_id for each in (*lapsing, *reviving)})
    change.claims.update(typed.values_list("claim", flat=True))


def follow(change: Change) -> None:
    """Call this when an apply has written all its other evidence."""
    written = Evidence.objects.filter(Q(recorded_at=change.at) | Q(closed_at=change.at))
    is_affected = (
        Q(claim__any=change.claims)
        | Q(other__any=change.claims)
        | Exists(written.filter(Q(claim=OuterRef("other")) | Q(source=OuterRef("source"))))
    )
    affected = Decision.ever.filter(is_affected, verdict=Verdict.CORRECTED)
    last = change.candidate
    for source in sorted(set(affected.values_list("source", flat=True))):
        _follow(source, change)
        change.candidate = last


def _follow(source: int, change: Change) -> None:
    decisions = Decision.ever.filter(verdict=Verdict.CORRECTED, source=source)
    ever = set(decisions.values_list("other", flat=True))
    places = {place.pk: place for place in _places(decisions.filter(lapsed_by=None), change)}
    wanted = {refitted(row, places[row.stands_for or 0]) for row in _beside(_typed(source), places.values())}
    standing = evidence.load(Evidence.objects.filter(source=source, closed_at=None))
    corrected = _own_rows(ever).select_related("wording")
    change.reshown.update(row.claim_id for row in governed_by(corrected, Evidence.objects.filter(closed_at=None)))
    if wanted == set(standing.values()):
        return
    change.candidate = _last_to_write(ever, change)
    evidence.close({pk: row for pk, row in standing.items() if row not in wanted}, change)
    evidence.add(sorted(wanted - set(standing.values()), key=lambda row: (row.stands_for, row.start)), change)
    change.claims |= ever  # Whether they are hidden decides whether they conflict with others.


def _places(decisions: QuerySet[Decision], change: Change) -> list[Evidence]:
    """The rows that a correction stands for. An edition that changes back to the corrected value is meant as it is."""
    given = decisions.order_by("id").values_list("other", "candidate__applied_at")
    given_at = {place: at or change.at for place, at in given}
    revisions = Relation.objects.filter(kind=Relation.Kind.REVISES, claim__any=given_at, closed_at=None)
    returns = [each for each in revisions if each.recorded_at > given_at[each.claim_id]]
    return [
        row
        for row in _own_rows(given_at).select_related("wording")
        if not any(
            each.claim_id == row.claim_id and each.valid_from <= row.valid_from and each.recorded_at <= row.recorded_at
            for each in returns
        )
    ]


def _typed(source: int) -> list[Citing]:
    """One row for each statement of a correction, from its past if it has no place just now."""
    removed = Decision.objects.filter(verdict=Verdict.REJECTED, source=source).values("key")
    rows = Evidence.objects.filter(source=source, revision__status=Status.COMPILED)
    left = rows.exclude(end__in=rows.filter(wording__fingerprint__in=removed).values("end"))
    return list({row.end: row for row in evidence.load(left).values()}.values())


def _beside(typed: Sequence[Citing], places: Iterable[Evidence]) -> list[Citing]:
    quotes = dict(Wording.objects.filter(pk__any={row.wording for row in typed}).values_list("pk", "quote"))
    return [
        row._replace(
            page=place.page_id,
            ordinal=place.ordinal,
            label=place.label,
            clause=place.clause,
            stated_on=place.stated_on,
            stands_for=place.pk,
        ).for_days(days)
        for place in places
        for row in typed
        if (days := _days(place, own_period(quotes[row.wording])[0]))
    ]


def _days(place: Evidence, stated: Period) -> Period:
    """A correction has the days of what it corrects, unless the days that a sentence states are what is corrected."""
    if stated == Period() or own_period(place.wording.quote)[0] == Period():
        return place.period & stated
    return timeline(place.source.revisions.all()).get(place.revision_id, place.period) & stated


def _own_rows(claims: Collection[int]) -> QuerySet[Evidence]:
    return Evidence.objects.filter(claim__any=claims, closed_at=None, stands_for=None).order_by("id")


def _last_to_write(places: Collection[int], change: Change) -> int:
    """The candidate that moved a correction's place, so that history names the right approver."""
    rows = Evidence.objects.filter(claim__any=places, stands_for=None)
    opened = rows.filter(recorded_at=change.at).values_list("opened_by", flat=True)
    closed = rows.filter(closed_at=change.at).values_list("closed_by", flat=True)
    return max(filter(None, [*opened, *closed]), default=change.candidate)


def _give_place(source: int, claim: int, place: int, change: Change) -> None:
    Decision.objects.create(
        verdict=Verdict.CORRECTED, candidate_id=change.candidate, source_id=source, claim_id=claim, other_id=place
    )


def _prevail(claim: int, other: int, change: Change) -> None:
    Decision.objects.create(verdict=Verdict.PREVAILS, candidate_id=change.candidate, claim_id=claim, other_id=other)
    change.claims.update((claim, other))
