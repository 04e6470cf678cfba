"""The job that fetches an address, and makes a revision only of a good page whose text has changed."""

import io
from dataclasses import dataclass
from email.message import Message
from urllib.parse import urlsplit

import regex
from django.db import transaction
from django.utils import timezone

from curation.connectors.error_pages import Outline, doubt, outline
from curation.models import WebAddress
from sources import addresses
from sources.actions import clean_name, upload
from sources.document import Unreadable
from sources.limits import MAX_FILE_BYTES
from sources.models import Source, Status
from sources.readers import EXTENSIONS, sandbox
from sources.readers.decoding import encoding_of
from tenants import groups, outbound
from tenants.actors import Actor
from tenants.errors import Outage, Refusal
from tenants.jobs import finishing
from tenants.models import Job, Membership
from tenants.outbound import Fetched
from tenants.scope import tenant_scope
from tenants.viewers import EVERYTHING, NO_GROUPS, Viewer, reading_as

SECONDS = 60
VALIDATORS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}
WEB_PAGES = ("text/html", "application/xhtml+xml")
OFFICE = "application/vnd.openxmlformats-officedocument"
EXTENSION_OF = {
    **dict.fromkeys(WEB_PAGES, ".html"),
    "text/markdown": ".md",
    "text/csv": ".csv",
    "text/vtt": ".vtt",
    "application/json": ".json",
    "application/pdf": ".pdf",
    "application/epub+zip": ".epub",
    "application/zip": ".zip",
    f"{OFFICE}.wordprocessingml.document": ".docx",
    f"{OFFICE}.presentationml.presentation": ".pptx",
    f"{OFFICE}.spreadsheetml.sheet": ".xlsx",
}


class InDoubt(Refusal):
    """It was served as a success, but does not look like the document."""


@dataclass(frozen=True)
class Download:
    name: str
    content: bytes
    outline: Outline
    validators: dict[str, str]


def fetch(job: Job) -> None:
    with tenant_scope(job.tenant_id):
        address = WebAddress.objects.select_related("source", "tenant").filter(pk=job.target).first()
        latest = address.source.latest_revision() if address and address.source else None
    # Whatever it says, it must then be uploaded again.
    is_lost = not latest or latest.status in (Status.FAILED, Status.RETRACTED)
    edition, failure = None, None
    try:
        edition = _download(address, is_lost) if address else None
    except (Refusal, Unreadable) as error:
        failure = error
    with finishing(job):
        if not address or not (current := WebAddress.objects.select_for_update().filter(pk=address.pk).first()):
            return  # no longer followed
        try:
            if edition:
                with transaction.atomic():
                    _take(current, edition, is_lost)
        except Outage:
            raise  # the address is not at fault, so the job waits and resumes
        except Refusal as error:
            failure = error
        current.checked_at, current.error = timezone.now(), addresses.without_secrets(str(failure or ""), address.url)
        current.failing_since = (current.failing_since or current.checked_at) if failure else None
        current.in_doubt = isinstance(failure, InDoubt)
        current.accept_next = current.accept_next and not address.accept_next
        current.save()


def _download(address: WebAddress, is_lost: bool) -> Download | None:
    """None when the server says that nothing has changed."""
    validators = {} if is_lost else address.validators
    fetched = outbound.fetch(address.url, max_bytes=MAX_FILE_BYTES, seconds=SECONDS, headers=validators)
    if fetched.status == 304 and validators:
        return None
    if fetched.status not in (200, 203):
        raise Refusal(f"The server answered with status {fetched.status}.")
    headers = Message()
    for header in ("Content-Type", "Content-Disposition"):
        headers[header] = fetched.headers.get(header, "")
    name = address.source.name if address.source else _name_for(address, headers)
    content = _in_a_known_encoding(fetched.content, headers)
    document = sandbox.read(name, content, address.tenant.locale, tenant=address.tenant_id)
    is_web_page = headers.get_content_type() in WEB_PAGES and not content.startswith((b"%PDF", b"PK"))
    new = outline(document, content, is_web_page=is_web_page)
    good = Outline(**address.last_good) if address.last_good else None
    is_known = address.accept_next or (good and good.digest == new.digest)
    if not is_known and (reason := doubt(new, good, asked=address.url, reached=fetched.url)):
        raise InDoubt(f"This looks like an error or sign-in page: {reason}.")
    return Download(name, content, new, _validators(fetched))


def _take(address: WebAddress, edition: Download, is_lost: bool) -> None:
    if is_lost or edition.outline.digest != address.last_good.get("digest"):
        existing = None if address.source else Source.objects.filter(name=edition.name).first()
        if existing and WebAddress.objects.filter(source=existing).exists():
            raise Refusal(f"{existing.name} follows another address. Add this one again, with a name of its own.")
        actor = Actor(f"{address.adder.email if address.adder else address.added_by} (by URL)", address.adder_id)
        name = address.source.name if address.source else edition.name
        with reading_as(EVERYTHING if address.source else _viewer_of_adder(address)):
            address.source = upload(name, io.BytesIO(edition.content), actor=actor, compile=_compiles(address)).source
    address.last_good, address.validators = edition.outline._asdict(), edition.validators


def _viewer_of_adder(address: WebAddress) -> Viewer:
    """Its first fetch must not revise a source, or add to a folder, that is hidden from them."""
    if not address.adder_id:
        return EVERYTHING
    member = Membership.objects.filter(tenant=address.tenant_id, user=address.adder_id).first()
    return groups.viewer_of(member) if member else NO_GROUPS


def _compiles(address: WebAddress) -> bool:
    """A search-only source that has been promoted stays compiled."""
    latest = address.source.latest_revision() if address.source else None
    return address.compile or bool(latest and latest.compile)


def _name_for(address: WebAddress, headers: Message) -> str:
    """The name that was asked for, or the host and path. It ends so that the right reader is chosen."""
    if address.name and _extension(address.name):
        return address.name
    stated = _extension(headers.get_filename() or "") or _extension(urlsplit(address.url).path.rstrip("/"))
    served = EXTENSION_OF.get(headers.get_content_type())
    # Servers call many a file plain text, but a web page is one whatever its address ends in.
    extension = served if served == ".html" and stated not in (".htm", ".xhtml") else stated or served or ".txt"
    return clean_name(address.name + extension) if address.name else addresses.source_name(address.url, extension)


def _extension(name: str) -> str:
    return next((extension for extension in EXTENSIONS if name.lower().endswith(extension)), "")


def _in_a_known_encoding(content: bytes, headers: Message) -> bytes:
    """The stored file has no headers, so text whose encoding only they give is stored as UTF-8."""
    charset = headers.get_content_charset() if headers.get_content_maintype() == "text" else None
    if not charset or content.startswith((b"%PDF", b"PK")):
        return content
    encoding = encoding_of(content, charset)
    return content if encoding.startswith("utf") else content.decode(encoding, "replace").encode()


def _validators(fetched: Fetched) -> dict[str, str]:
    given = {asking: fetched.headers.get(header, "") for header, asking in VALIDATORS.items()}
    return {header: value for header, value in given.items() if regex.fullmatch(r"[ -~]{1,200}", value)}
