"""The pages of a site, as its sitemap lists them (sitemaps.org)."""

import zlib
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from urllib.parse import urldefrag, urlsplit

import httpx2
import regex

from curation.connectors.places.base import Download, Interrupted, Item, Json, Listing, Place, Unavailable
from curation.connectors.places.session import GONE, Session
from curation.connectors.places.web_page import extension_of, read_page
from sources import addresses
from sources.digests import digest
from sources.document import Unreadable
from sources.limits import MAX_FILE_BYTES
from sources.readers.xml import Xml, parse_xml
from tenants import outbound
from tenants.errors import Refusal
from tenants.models import Tenant

MAX_SITEMAPS = 200
NOT_A_SITEMAP = "What answered is not a whole sitemap. Give its own address, such as https://example.org/sitemap.xml."
NO_DOCUMENT = regex.compile(r"\.(?:gif|svg|webp|avif|ico|mp[34]|mov|webm|css|js|exe|dmg|gz)$", regex.I)


class Sitemap(Place):
    def __init__(self, session: Session, url: str, tenant: Tenant, *, path: str, accept: bool) -> None:
        self.session, self.url, self.tenant, self.path = session, url, tenant, f"/{path.strip('/')}".rstrip("/")
        self.hosts, self.accept = {_host_of(url)}, accept

    def changes(self, cursor: Json, listing: Listing) -> bool:
        for url, changed in dict(self._pages()).items():
            path = urlsplit(url).path
            if not f"{path}/".startswith(f"{self.path}/"):
                continue
            if NO_DOCUMENT.search(path):
                listing.unsupported += 1
            else:
                name = addresses.source_name(url, extension_of(path.rstrip("/")) or ".html")
                listing.add(Item(name, _version(changed), key=digest(url), link=url))
        return True

    def fetch(self, item: Item, memo: Json) -> Download:
        reply = self.session.send(item.link, memo.get("validators"))
        fetched = outbound.Fetched(reply.url, reply.status, reply.headers, reply.content)
        return read_page(
            fetched, memo, name=item.path, asked=item.link, tenant=self.tenant, accept=self.accept and bool(memo)
        )

    def locate(self, key: str, link: str) -> str | None:
        """A page that has left the sitemap has gone only if the site says so. One that redirects has moved."""
        try:
            reply = self.session.send(link)
        except (Unavailable, outbound.Barred, outbound.TooLarge):
            return key
        if reply.status in GONE:
            return None
        return digest(reply.url) if reply.status == 200 and httpx2.URL(reply.url) != httpx2.URL(link) else key

    def _pages(self) -> Iterator[tuple[str, str]]:
        sitemaps = [self.url]
        for url in sitemaps:  # It grows as the indexes are read.
            root = self._read(url)
            for entry in root:
                address = urldefrag((entry.findtext("loc") or "").strip()).url
                if root.tag == "urlset":
                    if _host_of(address) in self.hosts:  # A sitemap speaks only for its own site.
                        yield address, (entry.findtext("lastmod") or "").strip()
                elif address and address not in sitemaps:
                    sitemaps.append(address)
            if len(sitemaps) > MAX_SITEMAPS:
                raise Interrupted(f"The site has more than {MAX_SITEMAPS} sitemaps. Connect one of them.")

    def _read(self, url: str) -> Xml:
        reply = self.session.expect(self.session.send(url))
        if url == self.url:
            self.hosts.add(_host_of(reply.url))
        content = reply.content
        try:
            if content.startswith(b"\x1f\x8b"):
                content = zlib.decompressobj(wbits=31).decompress(content, MAX_FILE_BYTES)
            root = parse_xml(content.strip())
        except (Unreadable, zlib.error):
            raise Interrupted(NOT_A_SITEMAP) from None
        if root.tag not in ("urlset", "sitemapindex"):
            raise Interrupted(NOT_A_SITEMAP)
        return root


def _host_of(url: str) -> str:
    try:
        outbound.check_url(url)
    except Refusal:
        return ""
    return httpx2.URL(url).netloc.decode().removeprefix("www.")


def _version(changed: str) -> str:
    """A bare day does not tell whether the page changed again before that day was over."""
    still_open = str(datetime.now(UTC).date() - timedelta(days=1))
    return changed if "T" in changed or (len(changed) == len(still_open) and changed < still_open) else ""
