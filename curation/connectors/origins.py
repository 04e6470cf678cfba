"""Takes in a local file, unless it is another document that only shares its name with a source."""

import io
import os
from datetime import date
from difflib import SequenceMatcher
from pathlib import Path

from curation.models import SyncedFile
from sources.actions import lock_name, upload
from sources.digests import sha256
from sources.document import Unreadable
from sources.language.terms import words
from sources.limits import MAX_FILE_BYTES
from sources.models import Revision, Source, Status
from sources.names import clean_name
from sources.readers import sandbox
from sources.titles import title_of
from tenants.actors import COMMAND_LINE
from tenants.errors import Refusal

WORDS_COMPARED = 2000
SAME_DOCUMENT = 0.6  # the share of its words, in their order, that an edition with another title keeps


def ingest_file(name: str, path: Path, *, effective_on: date | None, revise: bool) -> Revision:
    """With `revise`, the file is the next edition of the source that has its name, wherever that came from."""
    if path.is_symlink() and path.is_dir():
        raise Refusal("A link to a folder is not followed. Name that folder itself.")
    if name != name.encode(errors="replace").decode():
        raise Refusal("The file's name is not UTF-8. Rename it.")
    name = clean_name(name)
    with path.open("rb") as file:
        content = file.read(MAX_FILE_BYTES + 1)
    lock_name(name)
    source = Source.objects.filter(name=name).first()
    is_its_origin = revise or not source or _take_over(source, path, content)
    revision = upload(name, io.BytesIO(content), actor=COMMAND_LINE, effective_on=effective_on)
    if is_its_origin:
        Revision.objects.filter(pk=revision.pk).update(ingested_from=_origin_of(path))
    return revision


def _origin_of(path: Path) -> str:
    """Links stay as they were named, so that one which is pointed at each new edition remains one place."""
    return os.fsencode(os.path.abspath(path)).decode(errors="backslashreplace")  # noqa: PTH100


def _take_over(source: Source, path: Path, content: bytes) -> bool:
    """True when the source comes from this file from now on, and False for a mere copy. Anything else is refused."""
    revisions = source.revisions.order_by("number")
    latest, known = source.latest_revision(), revisions.exclude(ingested_from="").last()
    if known and _is_one_file(known.ingested_from, _origin_of(path)):
        return True
    if not revisions.exclude(status=Status.FAILED).exists():  # it has never said anything
        return True
    synced = SyncedFile.objects.filter(source=source).first()
    if synced and synced.connection and Path(synced.connection.url, source.name).resolve() == path.resolve():
        return True
    if latest.sha256 == sha256(content) and latest.status != Status.RETRACTED:
        # Two teams may start from one template, so a copy takes over only if the first file has gone, as in a move.
        return not synced and not (known and os.path.lexists(known.ingested_from))
    unrecorded = None if known or synced else revisions.filter(uploaded_by=COMMAND_LINE.name).last()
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
