"""Change who may read a source or a folder. It applies at once, to the past as well."""

from collections.abc import Collection, Mapping

from django.db.models import Q

from curation.annotations.progress import plan_articles_again
from curation.findings import LINT_JOB
from curation.models import Candidate, Changeset, Kind, Status
from curation.operations import Configure
from curation.planning.candidates import draft
from curation.planning.desk import Desk
from curation.review import queue
from curation.review.verdicts import Verdict, conclude, queue_topics
from sources import access, audiences
from sources.actions import check_folder
from sources.models import RestrictedFolder, Source
from sources.names import clean_name
from tenants import groups as member_groups
from tenants import jobs
from tenants.actors import TRAIL, Actor
from tenants.errors import Forbidden
from tenants.models import Job
from tenants.viewers import Viewer, reading_everything
from wiki.clocks import Moment, page_names
from wiki.models import Evidence, Mention, Page, Relation

COMPARING_JOB = "curation.review.access.compare_again"


def set_for_source(source: Source, groups: Collection[int], *, actor: Actor, viewer: Viewer) -> None:
    """An archive's files follow it, and so does what editors have typed about its claims."""
    wanted = member_groups.checked_ids(groups, viewer)
    with reading_everything():
        desk = Desk.take()
        source.refresh_from_db()
        _check_not_widened(source.groups, wanted, viewer)
        changed = _follow_folder(source.name, source.groups, wanted, actor)
        _follow([*changed, *_set(source, wanted, actor)], actor, desk)


@reading_everything()
def set_for_sources(wanted: Mapping[Source, Collection[int]], *, actor: Actor) -> None:
    """For a connection, whose groups an admin has chosen."""
    desk, changed = Desk.take(), []
    for source, groups in wanted.items():
        kept = _kept(source, groups)
        changed += [*_follow_folder(source.name, source.groups, kept, actor), *_set(source, kept, actor)]
    _follow(changed, actor, desk)


def set_for_folder(name: str, groups: Collection[int], *, actor: Actor, viewer: Viewer) -> list[int]:
    """With no groups, it gets those of the folder around it. Returns those that it has now."""
    name, wanted = clean_name(name), member_groups.checked_ids(groups, viewer)
    check_folder(f"{name}/")
    with reading_everything():
        desk = Desk.take()
        folder, around = RestrictedFolder.objects.filter(name=name).first(), access.groups_around(name)
        before, after = folder.groups if folder else around, wanted or around
        if not viewer.may_read(before):
            raise Forbidden(f"You cannot change who may read {name}.")
        _check_not_widened(before, after, viewer)
        if wanted:
            folder = folder or RestrictedFolder(name=name)
            folder.groups = wanted
            actor.signs(folder).save()
        elif folder:
            actor.signs(folder).delete()
        _follow(_follow_folder(name, before, after, actor), actor, desk)
    return after


def follow_new_names(renamed: Collection[Source], actor: Actor, desk: Desk) -> None:
    """One that has moved into a restricted folder is narrowed to it. One that has moved out stays as it was."""
    changed = [each for source in renamed for each in _set(source, _kept(source, source.groups), actor)]
    _follow(changed, actor, desk)


def groups_of_typed_text(page: Page, corrected: int | None) -> list[int]:
    """A correction is for those who may read its claim, and an addition for those who may read its page."""
    return sorted(audiences.of_any(_basis(page.pk, corrected).values()))


def compare_again(job: Job) -> None:
    """Which of a claim's sources speak for it in a conflict depends on who may read them."""
    with jobs.finishing(job):
        desk, source = Desk.take(), Source.objects.get(pk=job.target)
        title = f"Compare {source.name} with other sources again, since others may read it now"
        changeset = Changeset.by(TRAIL, title=title, source=source, created_at=desk.at)
        changeset.save()
        candidate = draft(changeset, Kind.REAFFIRM, [Configure()])
        candidate.save()
        conclude([(candidate, Verdict(Status.APPROVED, TRAIL))], desk)
        queue.settle(desk)


def _check_not_widened(before: Collection[int], after: Collection[int], viewer: Viewer) -> None:
    if not viewer.reads_all and not audiences.covers(before, after):
        raise Forbidden("Only an admin can let more people read something.")


def _follow_folder(name: str, before: list[int], after: list[int], actor: Actor) -> list[Source]:
    """What had the folder's groups gets its new ones. What had groups of its own is never widened."""

    for inner in RestrictedFolder.objects.filter(name__startswith=f"{name}/"):
        if (groups := sorted(audiences.narrowed(inner.groups, after))) != inner.groups:
            inner.groups = groups
            actor.signs(inner).save()
    inside = Source.objects.filter(name__startswith=f"{name}/").order_by("id")
    changed = []
    for source in inside:
        followed = after if source.groups == before else audiences.narrowed(source.groups, after)
        changed += _set(source, _kept(source, followed), actor)
    return changed


def _kept(source: Source, groups: Collection[int]) -> list[int]:
    """A restricted folder further in still holds."""
    return sorted(audiences.narrowed(groups, access.groups_around(source.name)))


def _set(source: Source, groups: list[int], actor: Actor) -> list[Source]:
    if source.groups == groups:
        return []
    source.groups = groups
    actor.signs(source).save(update_fields=["groups"])
    return [source]


def _follow(changed: list[Source], actor: Actor, desk: Desk) -> None:
    if not changed:
        return
    ids = {source.pk for source in changed}
    for typed in Changeset.objects.exclude(page=None).exclude(source=None).select_related("source").order_by("id"):
        basis = _basis(typed.page_id, typed.corrects_id, before=typed.source_id)
        if typed.source and typed.source_id not in ids and not ids.isdisjoint(basis):
            ids.update(each.pk for each in _set(typed.source, sorted(audiences.of_any(basis.values())), actor))
    claims = Evidence.objects.filter(closed_at=None, source__any=ids)
    related = Relation.objects.filter(closed_at=None).exclude(kind=Relation.Kind.REVISES)
    shared = Evidence.objects.filter(closed_at=None).exclude(source__any=ids)
    meets_others = Q(claim__in=related.values("claim")) | Q(claim__in=related.values("other"))
    due = claims.filter(meets_others | Q(claim__in=shared.values("claim"))).values_list("source", flat=True)
    jobs.enqueue_all([Job(name=COMPARING_JOB, target=pk, lane="apply", priority=2) for pk in sorted(set(due))])
    # What waits may name rivals that some of its editors can no longer read.
    waiting = Candidate.objects.filter(status=Status.PENDING, changeset__revision__isnull=False)
    desk.overtaken.update(waiting.values_list("changeset__source", flat=True))
    queue.settle(desk)
    queue_topics(since=0)
    jobs.enqueue_once(LINT_JOB, lane="lint", priority=-3)
    plan_articles_again(ids)


@reading_everything()
def _basis(page: int | None, corrected: int | None, *, before: int | None = None) -> dict[int, list[int]]:
    """The sources that typed text is about, with their groups. `before` leaves out it and later typed text."""
    rows = Evidence.objects.all()
    if before:
        typed = Changeset.objects.exclude(page=None).filter(source__gte=before)
        rows = rows.exclude(source__in=typed.values("source"))
    mentioning = Mention.objects.filter(key__in=page_names(Moment.at()).filter(page=page).values("key"))
    choices = [Q(claim=corrected)] if corrected else [Q(page=page), Q(wording__in=mentioning.values("wording"))]
    for choice in choices:
        if found := dict(rows.filter(choice).values_list("source", "source__groups").distinct()):
            return found
    return {}
