"""Apply what is done to a source as a whole: retraction, authority, amendment and dates."""

from collections.abc import Iterable
from datetime import date
from typing import Any

from curation.compiler.periods import joined
from curation.models import Candidate
from curation.operations import Configure, End, Redate
from curation.planning.desk import Desk
from curation.planning.editions import stated_on
from sources.archives import retract_members
from sources.models import Revision, Source, Status
from sources.queries import timeline
from tenants.errors import Outdated, Refusal
from wiki.models import Evidence
from wiki.store import evidence
from wiki.store.change import Change


def source_of(candidate: Candidate) -> Source:
    return Source.objects.get(changesets=candidate.changeset_id)


def retract(source: Source, change: Change, desk: Desk, *, members: Iterable[int] = ()) -> None:
    leaving = [source.pk, *members]
    evidence.close(evidence.load(Evidence.objects.filter(source__any=leaving, closed_at=None)), change)
    Revision.objects.filter(source__any=leaving).update(status=Status.RETRACTED)
    desk.unsettled.update(leaving)
    retract_members(source)  # Any that came after this was proposed are asked about on their own.


def configure(operation: Configure, candidate: Candidate, change: Change, desk: Desk) -> None:
    source = source_of(candidate)
    settings: dict[str, Any] = {} if operation.authority is None else {"authority": operation.authority}
    if operation.amends or operation.amends_none:
        settings["amends_id"] = operation.amends
    _set({"source": source.pk}, settings, candidate, change, desk)


def check_settings(undone: Candidate) -> None:
    """Raise the reason why the settings that a candidate replaced cannot be put back."""
    if not (overwrote := undone.overwrote):
        return
    source = Source.objects.get(pk=overwrote["source"])
    if not source.revisions.exclude(status=Status.RETRACTED).exists():
        raise Outdated("The source has been retracted or erased since. A retraction can be undone first.")
    if _settings(overwrote, overwrote["after"]) != overwrote["after"]:
        raise Outdated("This has been set again since. Undo that first.")
    if "revision" in overwrote and source.revisions.filter(uploaded_at__gt=undone.applied_at).exists():
        raise Outdated("The source has been uploaded again since. Set the date again instead.")
    if amended := overwrote["before"].get("amends_id"):
        check_no_ring(source.pk, amended)


def check_no_ring(source: int | None, amended: int) -> None:
    amends = dict(Source.objects.exclude(amends=None).values_list("pk", "amends"))
    link: int | None = amended
    while link:
        if link == source:
            raise Refusal("A source cannot amend itself, directly or through others.")
        link = amends.pop(link, None)  # each is followed once, since an older version could store a ring


def put_back_settings(undone: Candidate, change: Change, desk: Desk) -> None:
    if overwrote := undone.overwrote:
        undo = Candidate.objects.select_related("changeset").get(pk=change.candidate)
        _set(overwrote, overwrote["before"], undo, change, desk)


def redate(operation: Redate, candidate: Candidate, change: Change, desk: Desk) -> None:
    """Whatever was published for a revision's days, kept claims included, is published for its new days."""
    source = source_of(candidate)
    before = timeline(source.revisions.all())
    dated = {"effective_on": operation.day.isoformat(), "effective_origin": Revision.DateOrigin.EDITOR.value}
    if isinstance(operation, End):
        dated = {"ends_on": operation.day.isoformat()}
    _set({"source": source.pk, "revision": operation.revision}, dated, candidate, change, desk)
    revisions = source.revisions.in_bulk()
    after, published = timeline(revisions.values()), _published(source)
    statements = {
        (pk, statement.start): statement
        for pk in {row.revision for row in published.values()}
        for statement in desk.statements(revisions[pk])
    }
    moved = []
    for row in published.values():
        statement = statements[row.revision, row.start]
        days = (after[pk] & statement.period for pk, window in before.items() if window & row.period)
        dated_row = row._replace(stated_on=stated_on(statement, revisions[row.revision].effective_on))
        moved += [dated_row.for_days(period) for period in joined(filter(None, days))]
    evidence.close(published, change)
    evidence.add(list(dict.fromkeys(moved)), change)


def _set(of: dict[str, Any], settings: dict[str, Any], candidate: Candidate, change: Change, desk: Desk) -> None:
    """Change the settings of a source or a revision. The candidate keeps the old ones, so that it can be undone."""
    candidate.overwrote = of | {"before": _settings(of, settings), "after": settings}
    candidate.save(update_fields=["overwrote"])
    source = Source.objects.get(pk=of["source"])
    if "revision" in of:
        Revision.objects.get(pk=of["revision"]).readings().update(**settings)
        desk.reopened.add(source.pk)
        return
    for name, value in (settings | {"_history_date": change.at}).items():
        setattr(source, name, value)
    candidate.changeset.author.signs(source).save()
    evidence.touch(_published(source).values(), change)
    desk.unsettled.add(source.pk)
    change.reweighs_a_source = True


def _settings(of: dict[str, Any], names: Iterable[str]) -> dict[str, Any]:
    """As they now are, in the form that JSON gives them."""
    row = Revision.objects.get(pk=of["revision"]) if "revision" in of else Source.objects.get(pk=of["source"])
    values = {name: getattr(row, name) for name in names}
    return {name: value.isoformat() if isinstance(value, date) else value for name, value in values.items()}


def _published(source: Source) -> dict[int, evidence.Citing]:
    return evidence.load(Evidence.objects.filter(source=source, closed_at=None))
