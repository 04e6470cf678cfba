"""Whether a file is the next edition of the source that has its name, or another document that only shares the name."""

import os
from difflib import SequenceMatcher
from pathlib import Path

from curation.models import SyncedFile, WebAddress
from sources.digests import sha256
from sources.document import Unreadable
from sources.language.terms import words
from sources.models import Revision, Source, Status
from sources.readers import sandbox
from sources.titles import title_of
from tenants.actors import COMMAND_LINE
from tenants.errors import Refusal

WORDS_COMPARED = 2000
SAME_DOCUMENT = 0.6  # the share of its words, in their order, that an edition with another title keeps


def origin_of(path: Path) -> str:
    """Links stay as they were named, so that one which is pointed at each new edition remains one place."""
    return os.fsencode(os.path.abspath(path)).decode(errors="backslashreplace")  # noqa: PTH100


def take_over(source: Source, path: Path, content: bytes) -> bool:
    """True when the source comes from this file from now on, and False for a mere copy. Anything else is refused."""
    revisions = source.revisions.order_by("number")
    latest, known = source.latest_revision(), revisions.exclude(ingested_from="").last()
    if known and _is_one_file(known.ingested_from, origin_of(path)):
        return True
    if not revisions.exclude(status=Status.FAILED).exists():  # it has never said anything
        return True
    synced = SyncedFile.objects.filter(source=source).first()
    is_followed = bool(synced) or WebAddress.objects.filter(source=source).exists()
    if synced and Path(synced.folder, source.name).resolve() == path.resolve():
        return True
    if latest.sha256 == sha256(content) and latest.status != Status.RETRACTED:
        # Two teams may start from one template, so a copy takes over only if the first file has gone, as in a move.
        return not is_followed and not (known and os.path.lexists(known.ingested_from))
    unrecorded = None if known or is_followed else revisions.filter(uploaded_by=COMMAND_LINE.name).last()
    if unrecorded and _is_edition_of(revisions.exclude(text_sha256="").last(), source.name, content):
        return True
    raise Refusal(
        f"A source of this name came from {known.ingested_from if known else 'elsewhere'}, and is left alone. "
        "Use --into FOLDER to keep the two apart, or --revise if this is its new edition."
    )


def _is_one_file(first: str, second: str) -> bool:
    return os.path.realpath(first) == os.path.realpath(second)


def _is_edition_of(revision: Revision | None, name: str, content: bytes) -> bool:
    """Trail 0.1 did not record where a file came from, so the title and the text must tell."""
    if not revision:
        return False
    try:
        document = sandbox.read(name, content, revision.tenant.locale, tenant=revision.tenant_id)
    except Unreadable as cause:
        raise Refusal(str(cause)) from cause
    texts = (revision.text, " ".join(block.text for block in document.blocks))
    before, after = (words(text)[:WORDS_COMPARED] for text in texts)
    return title_of(document, name) == revision.title or SequenceMatcher(None, before, after).ratio() >= SAME_DOCUMENT
