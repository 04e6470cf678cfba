"""A revision's text, with a cited range highlighted, and its original file."""

from django.core.paginator import Paginator
from django.http import FileResponse, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe

from curation.views.forms import RangeForm
from sources.downloads import as_attachment
from sources.models import Revision
from tenants import auditing
from tenants.api.base import checked
from tenants.models import Role
from tenants.views import MemberRequest, screen_view

PART_BYTES = 100_000


@screen_view(Role.EDITOR)
def revision_text(request: MemberRequest, pk: int) -> HttpResponse:
    revision, fields = get_object_or_404(Revision.objects.defer(None), pk=pk), checked(RangeForm, request.GET)
    text = revision.text.encode()
    start, end = fields["start"], fields["end"]
    part = Paginator(range(len(text)), PART_BYTES).get_page(request.GET.get("page") or start // PART_BYTES + 1)
    first = (part.number - 1) * PART_BYTES
    last = first + PART_BYTES
    if not first <= start < min(end, last):
        start = end = first
    # A range that crosses into the next part is still shown whole.
    first, start, end, last = (_character_start(text, at) for at in (first, start, end, max(end, last)))
    context = {
        "revision": revision,
        "part": part,
        "before": _numbered(revision, text, first, start),
        "marked": _numbered(revision, text, start, end),
        "after": _numbered(revision, text, end, last),
        "location": revision.locate(start),
    }
    return render(request, "curation/text.html", context)


@screen_view(Role.EDITOR)
def original(request: MemberRequest, pk: int) -> FileResponse:
    revision = get_object_or_404(Revision, pk=pk)
    details = f"revision {revision.number}"
    auditing.record_export(request.actor, "an original file", source=revision.source_id, details=details)
    return as_attachment(revision)


def _numbered(revision: Revision, text: bytes, start: int, end: int) -> SafeString:
    """A stretch of the text, with the line or page of the original beside each paragraph that starts in it."""
    pieces, shown = [], revision.locate(start - 1) if start else ""
    for line in text[start:end].splitlines(keepends=True):
        if line.strip() and text[start - 1 : start] in (b"", b"\n") and (place := revision.locate(start)) != shown:
            pieces.append(f'<span class="place" data-place="{escape(shown := place)}"></span>')
        pieces.append(escape(line.decode()))
        start += len(line)
    return mark_safe("".join(pieces))


def _character_start(text: bytes, offset: int) -> int:
    while offset < len(text) and text[offset] & 0xC0 == 0x80:
        offset -= 1
    return offset
