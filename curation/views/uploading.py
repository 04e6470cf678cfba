"""Take files and pasted text. A script sends a large upload in parts, and is answered in JSON."""

import io
from dataclasses import asdict, dataclass, field
from pathlib import PurePosixPath
from typing import IO, Any

from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.defaultfilters import pluralize
from django.utils import timezone

from curation.connectors import namesakes
from curation.views.forms import PasteForm, UploadForm
from sources import actions
from sources.digests import sha256
from sources.limits import MAX_FILE_BYTES
from sources.models import Source, Status
from tenants import groups
from tenants.api.base import checked
from tenants.errors import Refusal
from tenants.models import Role
from tenants.views import MemberRequest, form_view

MAX_REFUSALS_SHOWN = 5  # messages travel in a cookie
TEXT_SUFFIXES = (".md", ".markdown", ".txt", ".html", ".htm", ".csv", ".tsv")


@dataclass
class Receipt:
    queued: int = 0
    unchanged: int = 0
    refusals: list[str] = field(default_factory=list)
    questions: list[dict[str, Any]] = field(default_factory=list)  # not stored: each may be a known source's revision


@form_view(Role.EDITOR)
def upload(request: MemberRequest) -> HttpResponse:
    fields, files = checked(UploadForm, request.POST), request.FILES.getlist("files")
    if not files:
        raise Refusal("Choose at least one file.")
    if fields["name"] and len(files) > 1:
        raise Refusal("A name is for a single file. Leave it empty to upload several.")
    paths = fields["paths"] if len(fields["paths"]) == len(files) else [file.name or "" for file in files]
    names = [f"{fields['folder']}/{fields['name'] or path}".lstrip("/") for path in paths]
    return _answer(request, _store(list(zip(names, files, strict=True)), fields, request))


@form_view(Role.EDITOR)
def paste(request: MemberRequest) -> HttpResponse:
    fields = checked(PasteForm, request.POST)
    if not fields["name"]:
        raise Refusal("Give the text a name.")
    name = fields["name"] if PurePosixPath(fields["name"]).suffix.lower() in TEXT_SUFFIXES else f"{fields['name']}.md"
    text = io.BytesIO(fields["text"].replace("\r\n", "\n").encode())
    return _answer(request, _store([(name, text)], fields, request))


@form_view(Role.EDITOR)
def revise(request: MemberRequest, pk: int) -> HttpResponse:
    source, fields = get_object_or_404(Source, pk=pk), checked(UploadForm, request.POST)
    if len(files := request.FILES.getlist("files")) != 1:
        raise Refusal("Choose one file.")
    fields |= {"existing": "revision", "search_only": not source.latest_revision().compile}
    receipt = _store([(source.name, files[0])], fields, request)
    if receipt.refusals:
        raise Refusal(receipt.refusals[0])
    _report(request, receipt)
    return redirect("source", request.tenant.slug, pk)


def _store(files: list[tuple[str, IO[bytes]]], fields: dict[str, Any], request: MemberRequest) -> Receipt:
    began, receipt = timezone.now(), Receipt()
    options: dict[str, Any] = {
        "actor": request.actor,
        "groups": groups.checked_ids(fields["groups"], request.viewer),
        "effective_on": fields.get("effective_on"),
        "compile": not fields["search_only"],
    }
    taken: set[int] = set()  # sources. A second file for one of them would withdraw all that the first says
    # In order of name, since each takes its name's lock and two uploads must not wait for each other.
    for at, (name, file) in sorted(enumerate(files), key=lambda numbered: numbered[1][0]):
        try:
            with transaction.atomic():
                sent_as = getattr(file, "name", name)
                known = namesakes.namesake(name, before=began) or namesakes.earlier_edition(name, before=began)
                if known and not fields["existing"] and not _is_sent_again(known, name, file):
                    receipt.questions.append({"file": at, "name": name, "source": known.name})
                    continue
                if known and known.pk in taken and fields["existing"] == "revision":
                    raise Refusal(f"Another of these files is already the next revision of {known.name}.")
                if known:
                    name = namesakes.free_name(name) if fields["existing"] == "separate" else known.name
                stored = actions.upload(name, file, sent_as=sent_as, **options)
        except Refusal as refusal:
            receipt.refusals.append(str(refusal) if name in str(refusal) else f"{name[:80]}: {refusal}")
        else:
            taken.add(stored.source_id)
            is_new = stored.uploaded_at >= began or stored.status == Status.QUEUED
            receipt.queued, receipt.unchanged = receipt.queued + is_new, receipt.unchanged + (not is_new)
    return receipt


def _is_sent_again(source: Source, name: str, file: IO[bytes]) -> bool:
    """The same bytes, or the next try under the very name of a source that could never be read."""
    checksum = sha256(file.read(MAX_FILE_BYTES + 1))
    file.seek(0)
    was_never_read = not source.revisions.exclude(status=Status.FAILED).exists()
    return checksum == source.latest_revision().sha256 or (was_never_read and source.name == name)


def _answer(request: MemberRequest, receipt: Receipt) -> HttpResponse:
    if request.headers.get("Accept") == "application/json":
        return JsonResponse(asdict(receipt))
    _report(request, receipt)
    return redirect("sources", request.tenant.slug)


def _report(request: MemberRequest, receipt: Receipt) -> None:
    if receipt.queued:
        messages.success(request, f"Uploaded {receipt.queued} file{pluralize(receipt.queued)}.")
    if unchanged := receipt.unchanged:
        messages.info(request, f"{unchanged} file{pluralize(unchanged, ' is,s are')} unchanged since the last upload.")
    refusals = receipt.refusals + [
        f"{question['source']} exists. Is this a new revision or a separate source? Say which, and send it again."
        for question in receipt.questions
    ]
    for refusal in refusals[:MAX_REFUSALS_SHOWN]:
        messages.error(request, refusal)
    if more := len(refusals[MAX_REFUSALS_SHOWN:]):
        messages.error(request, f"{more} more file{pluralize(more, ' was,s were')} refused.")
