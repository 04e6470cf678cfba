"""Whether a revision is still one that people should sign for."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from django.db.models import Exists, OuterRef, Q

from curation.models import Candidate, Kind, Status
from sources.models import Revision
from sources.queries import timeline
from tenants import days
from tenants.viewers import reading_everything

WITHDRAWN = "withdrawn"


@reading_everything()
def fates(revisions: Collection[Revision]) -> dict[int, str]:
    """By id, what became of each that neither applies nor will. It is worked out, so an undo brings one back."""
    if not revisions:
        return {}
    own = Candidate.objects.filter(changeset__revision=OuterRef("pk")).exclude(kind=Kind.REAFFIRM)
    is_published = Q(status=Status.APPROVED, undone_by=None)
    is_held_back = Exists(own.exclude(is_published).exclude(status=Status.OBSOLETE)) & ~Exists(own.filter(is_published))
    editions = defaultdict(list)
    for each in Revision.objects.filter(source__any={each.source_id for each in revisions}).annotate(held=is_held_back):
        # One whose changes all wait, or were refused, has replaced nothing. A further reading is the same edition.
        if each.original_id or not each.held:
            editions[each.source_id].append(each)
    found = {each.pk: _fate(each, editions[each.source_id]) for each in revisions}
    return {pk: fate for pk, fate in found.items() if fate}


def _fate(revision: Revision, editions: Sequence[Revision]) -> str:
    by_id, windows = {each.pk: each for each in editions}, timeline(editions)
    own = [pk for pk in windows if by_id[pk].upload_id == revision.upload_id]
    if any(windows[pk] and days.today() < windows[pk].end for pk in own):
        return ""
    in_order = list(windows)
    later = in_order[in_order.index(own[-1]) + 1 :] if own else []
    if not (successor := next((by_id[pk] for pk in later if windows[pk]), None)):
        return WITHDRAWN
    return f"replaced by revision {successor.number} from {successor.starts_on or successor.undated_from}"
