from contextlib import suppress
from pathlib import PurePosixPath

from django.core.files.storage import default_storage

from curation.apply.erasure.traces import traces_of
from curation.erasure import records
from curation.erasure.leftovers import leftovers_of
from curation.models import Candidate, Changeset, Kind, Status
from curation.operations import Erase
from curation.planning.candidates import draft
from curation.planning.desk import Desk
from curation.review import queue
from curation.review.verdicts import Verdict, conclude
from sources.actions import lane_of, lock_name, stored_name
from sources.models import UNFINISHED, Revision, Source
from sources.names import clean_name
from tenants import auditing
from tenants.actors import Actor
from tenants.errors import Outdated, Refusal
from tenants.jobs import finishing
from tenants.models import Job, Tenant
from tenants.scope import tenant_scope
from wiki.history.events import take_the_log


def erase_source(source: Source, *, confirm: str, actor: Actor, reason: str = "") -> Candidate:
    """For admins. Naming the source is the review itself, so no policy and no editor ever decides an erasure."""
    lock_name(source.name)
    desk = Desk.take()
    take_the_log()
    source.refresh_from_db()
    if source.is_erased:
        raise Outdated("This source has already been erased.")
    if clean_name(confirm) != source.name:
        raise Refusal("To erase a source, confirm with its whole name. Nothing was erased.")
    sources = [source, *_holding_its_text(source)]
    _require_at_rest(sources)
    candidates = [_erase(each, desk, actor, reason) for each in sources]
    for left in leftovers_of(source):
        auditing.record(actor, auditing.Kind.ERASURE, "left", source=left.source.pk, details=left.reason)
    desk.extracts.clear()
    queue.settle(desk)
    return Candidate.objects.get(pk=candidates[0].pk)


def _holding_its_text(source: Source) -> list[Source]:
    """The files of an archive, and the archives that a file came in."""
    archives = Source.objects.filter(pk__in=Revision.objects.filter(unit="entry").values("source"))
    around = archives.filter(name__in=[str(folder) for folder in PurePosixPath(source.name).parents])
    inside = Source.objects.filter(name__startswith=f"{source.name}/") if archives.contains(source) else ()
    return [*inside, *around]


def _erase(source: Source, desk: Desk, actor: Actor, reason: str) -> Candidate:
    traces = traces_of(source)
    records.clear_queue(traces, desk)
    records.clear_answers(traces)
    records.clear_findings(traces)
    records.clear_addresses(traces)
    changeset = Changeset.by(actor, title="Erase a source", source=source)
    changeset.save()
    checksums = tuple(sorted(set(source.revisions.values_list("sha256", flat=True))))
    candidate = draft(changeset, Kind.ERASE, [Erase(checksums=checksums)])
    candidate.save()
    conclude([(candidate, Verdict(Status.APPROVED, actor, reason, reviewed=True))], desk)
    auditing.record(actor, auditing.Kind.ERASURE, "made", source=source.pk, details=f"candidate {candidate.pk}")
    return candidate


def _require_at_rest(sources: list[Source]) -> None:
    """A job on one of these could write its text back. Any other job looks again before it stores what it read."""
    tenant, lanes = sources[0].tenant_id, [lane_of(source.pk) for source in sources]
    Tenant.objects.select_for_update().get(pk=tenant)  # no new row of the tenant commits until this has
    compiling = Revision.objects.filter(source__in=sources, status__in=UNFINISHED)
    running = Job.objects.filter(tenant=tenant, lane__in=lanes, status=Job.Status.RUNNING)
    applying = Candidate.objects.filter(changeset__source__in=sources, status=Status.APPROVED, applied_at=None)
    if compiling.exists() or running.exists() or applying.exists():
        raise Outdated("Trail is still working on this source, so nothing was erased. Try again when it has finished.")


def delete_files(job: Job) -> None:
    """By checksum, which also finds the copies that refused uploads left. Another source's own copy stays."""
    with tenant_scope(job.tenant_id):
        checksums = Candidate.objects.get(pk=job.target).payload[0].get("checksums", [])
    for checksum in checksums:
        folder, names = str(PurePosixPath(stored_name(job.tenant_id, checksum)).parent), set[str]()
        with suppress(FileNotFoundError):
            names = {f"{folder}/{name}" for name in default_storage.listdir(folder)[1] if name.startswith(checksum)}
        with tenant_scope(job.tenant_id):
            names -= set(Revision.objects.filter(sha256=checksum).values_list("file", flat=True))
        for name in names:
            default_storage.delete(name)
    with finishing(job):
        Candidate.objects.filter(pk=job.target).update(payload=[Erase().to_json()])
