"""The entries that come from uploads, proposals, decisions and the log's own table."""

from django.db.models import OuterRef, Q, Subquery
from django.db.models.functions import Coalesce

from curation.models import UNDOS, Candidate, Changeset, Kind
from curation.reports.audit.entry import Description, Stream, joined
from sources.models import ERASED_FOLDER, Revision, Source
from tenants.models import AuditEntry


def record_streams() -> list[Stream]:
    source_name = Subquery(Source.objects.filter(pk=OuterRef("source")).values("name"))
    written = AuditEntry.objects.annotate(source_name=source_name)
    return [
        _uploads(),
        _proposals(),
        _decisions(),
        *(Stream(kind, written.filter(kind=kind), "at", "actor", _describe_written) for kind in AuditEntry.Kind.values),
    ]


def _describe_written(row: AuditEntry) -> Description:
    source = row.source_name or ""  # type: ignore[attr-defined]
    return Description(row.action, row.subject or source, joined(row.subject and source, row.details))


def _uploads() -> Stream:
    """Every way in makes a revision, which names its sender. What an editor types is listed as their proposal."""
    names = Source.history.filter(id=OuterRef("source"), history_date__lte=OuterRef("uploaded_at"))
    name_then = Coalesce(Subquery(names.order_by("-history_date").values("name")[:1]), "source__name")
    rows = Revision.objects.filter(changeset__page=None).annotate(name=name_then)
    return Stream("source", rows, "uploaded_at", "uploaded_by", _describe_upload)


def _describe_upload(revision: Revision) -> Description:
    name = revision.name  # type: ignore[attr-defined]
    details = joined(
        f"revision {revision.number}",
        revision.given_date and f"effective {revision.given_date}",
        not name.startswith(f"{ERASED_FOLDER}/") and f"{revision.size:,} bytes; SHA-256 {revision.sha256[:12]}",
        not revision.compile and "search only",
    )
    return Description("created" if revision.number == 1 else "revised", name, details)


def _proposals() -> Stream:
    """Edits, retractions and undos. One that the policy publishes has no decision to name its author."""
    is_upload = Q(revision__isnull=False, page=None)
    rows = Changeset.objects.exclude(is_upload | Q(by_trail=True)).exclude(candidates__kind=Kind.ERASE)
    return Stream("proposal", rows, "created_at", "proposed_by", _describe_proposal)


def _describe_proposal(changeset: Changeset) -> Description:
    return Description("made", changeset.title, f"changeset {changeset.pk}")


def _decisions() -> Stream:
    rows = Candidate.objects.filter(reviewed=True).select_related("changeset__source", *UNDOS).defer("payload")
    return Stream("decision", rows, "decided_at", "decided_by", _describe_decision)


def _describe_decision(candidate: Candidate) -> Description:
    source = candidate.changeset.source
    about = f"{candidate.kind} candidate {candidate.pk}{f' of {source.name}' if source else ''}"
    details = joined(about, candidate.resolution, candidate.reason, candidate.undoing)
    return Description(candidate.status, candidate.summary, details)
