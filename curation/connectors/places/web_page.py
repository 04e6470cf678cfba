"""One page or file on the web. Only a good page whose text has changed is a new edition."""

from email.message import Message
from urllib.parse import urlsplit

import regex

from curation.connectors.places.base import Download, Edition, Item, Json, Listing, Place
from curation.connectors.places.error_pages import Outline, doubt, outline
from sources import addresses
from sources.document import Unreadable
from sources.limits import MAX_FILE_BYTES
from sources.names import clean_name
from sources.readers import EXTENSIONS, sandbox
from sources.readers.decoding import decode
from tenants import outbound
from tenants.errors import Refusal
from tenants.models import Tenant
from tenants.outbound import Fetched

SECONDS = 60
KEY = "page"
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


class WebPage(Place):
    """A place with one file, which is never taken to have gone."""

    def __init__(self, url: str, tenant: Tenant, *, source: str, name: str, accept: bool) -> None:
        """`source` is the name that its source has, and `name` the one that was asked for. Either may be empty."""
        self.url, self.tenant, self.source, self.name, self.accept = url, tenant, source, name, accept

    def changes(self, cursor: Json, listing: Listing) -> bool:
        fetched = None if self.source else self._get({})  # Only the answer tells what kind of file it is.
        name = self._name_for(_described(fetched)) if fetched else self.source
        # A query may hold a token, and a name is given to keep a path from readers.
        link = "" if self.name or urlsplit(self.url).query else self.url
        listing.files[name] = Item(name, "", key=KEY, link=link, handle=fetched)
        return True

    def fetch(self, item: Item, memo: Json) -> Download:
        fetched = item.handle or self._get(memo.get("validators", {}))
        return read_page(fetched, memo, name=item.path, asked=self.url, tenant=self.tenant, accept=self.accept)

    def _get(self, validators: Json) -> Fetched:
        return outbound.fetch(self.url, max_bytes=MAX_FILE_BYTES, seconds=SECONDS, headers=validators)

    def _name_for(self, headers: Message) -> str:
        """The name that was asked for, or the host and path. It ends so that the right reader is chosen."""
        if self.name and extension_of(self.name):
            return self.name
        stated = extension_of(headers.get_filename() or "") or extension_of(urlsplit(self.url).path.rstrip("/"))
        served = EXTENSION_OF.get(headers.get_content_type())
        # Servers call many a file plain text, but a web page is one whatever its address ends in.
        extension = served if served == ".html" and stated not in (".htm", ".xhtml") else stated or served or ".txt"
        return clean_name(self.name + extension) if self.name else addresses.source_name(self.url, extension)


def read_page(fetched: Fetched, memo: Json, *, name: str, asked: str, tenant: Tenant, accept: bool = False) -> Download:
    """With `accept`, what looks like an error page is taken too. A memo that `is_lost` asks for any good text."""
    if fetched.status == 304 and memo.get("validators"):
        return Download([], memo)
    if fetched.status not in (200, 203):
        raise Refusal(f"The server answered with status {fetched.status}.")
    headers = _described(fetched)
    content = _in_a_known_encoding(fetched.content, headers)
    try:
        document = sandbox.read(name, content, tenant.locale, tenant=tenant.pk)
    except Unreadable as error:
        raise Refusal(str(error)) from error
    is_web_page = headers.get_content_type() in WEB_PAGES and not content.startswith((b"%PDF", b"PK"))
    new = outline(document, content, is_web_page=is_web_page)
    good = Outline(**memo["outline"]) if memo.get("outline") else None
    is_same = bool(good and good.digest == new.digest)
    if not (accept or is_same) and (reason := doubt(new, good, asked=asked, reached=fetched.url)):
        raise InDoubt(f"This looks like an error or sign-in page: {reason}.")
    editions = [] if is_same and not memo.get("is_lost") else [Edition(content)]
    return Download(editions, {"outline": new._asdict(), "validators": _validators(fetched)})


def extension_of(name: str) -> str:
    return next((extension for extension in EXTENSIONS if name.lower().endswith(extension)), "")


def _described(fetched: Fetched) -> Message:
    headers = Message()
    for header in ("Content-Type", "Content-Disposition"):
        headers[header] = fetched.headers.get(header, "")
    return headers


def _in_a_known_encoding(content: bytes, headers: Message) -> bytes:
    """The stored file has no headers, so text whose encoding only they give is stored as UTF-8."""
    charset = headers.get_content_charset() if headers.get_content_maintype() == "text" else None
    if not charset or content.startswith((b"%PDF", b"PK")):
        return content
    return content if charset.startswith("utf") else decode(content, charset).encode()


def _validators(fetched: Fetched) -> dict[str, str]:
    given = {asking: fetched.headers.get(header, "") for header, asking in VALIDATORS.items()}
    return {header: value for header, value in given.items() if regex.fullmatch(r"[ -~]{1,200}", value)}
