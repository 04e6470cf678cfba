"""How much of its quotas a tenant's sources take."""

from django.db.models import Sum

from sources.models import ERASED_FOLDER, Revision, Source
from tenants import quotas
from tenants.quotas import Quota
from tenants.scope import lock
from tenants.viewers import reading_everything


def stored_megabytes() -> float:
    uploads = Revision.objects.filter(original=None)  # A further reading shares its upload's file.
    return (uploads.aggregate(size=Sum("size"))["size"] or 0) / 2**20


def source_count() -> int:
    """A retracted source is still stored, and counts. An erased one does not."""
    return Source.objects.exclude(name__startswith=f"{ERASED_FOLDER}/").count()


@reading_everything()
def require_room(size: int, *, is_new_source: bool) -> None:
    """Refuse a revision that would pass a quota. Its source has been made already, and rolls back with it."""

    def storage() -> float:
        lock("quota")  # or uploads that arrive together would each find room
        return stored_megabytes() + size / 2**20

    def sources() -> int:
        lock("quota")
        return source_count()

    quotas.require({Quota.STORAGE: storage} | ({Quota.SOURCES: sources} if is_new_source else {}))
