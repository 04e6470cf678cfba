"""A revision's text, with a cited range highlighted."""

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from curation.forms import RangeForm, cleaned
from sources.models import Revision
from tenants.models import Role
from tenants.views import MemberRequest, member_view

PART_BYTES = 200_000


@member_view(Role.EDITOR)
@require_safe
def revision_text(request: MemberRequest, pk: int) -> HttpResponse:
    revision, fields = get_object_or_404(Revision, pk=pk), cleaned(RangeForm, request.GET)
    text = revision.text.encode()
    start, end = fields["start"] or 0, fields["end"] or 0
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
        "before": text[first:start].decode(),
        "marked": text[start:end].decode(),
        "after": text[end:last].decode(),
        "location": revision.locate(start),
    }
    return render(request, "curation/text.html", context)


def _character_start(text: bytes, offset: int) -> int:
    while offset < len(text) and text[offset] & 0xC0 == 0x80:
        offset -= 1
    return offset
