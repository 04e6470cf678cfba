"""The pages of a Confluence space and their attachments, on Atlassian's cloud or on Data Center."""

from collections.abc import Iterator
from html import escape
from urllib.parse import quote

import regex

from curation.connectors.places.base import (
    Download,
    Edition,
    Interrupted,
    Item,
    Json,
    Listing,
    Place,
    as_one_name,
    as_title,
)
from curation.connectors.places.session import REFUSED, Session, basic, with_query
from tenants.errors import Refusal

SPACE = regex.compile(r"(?P<base>https?://[^?#]+?)/(?:spaces|display)/(?P<key>~?[\w.:@-]+)(?:[/?#].*)?", regex.A)
EXPANDED = "space,version,ancestors,container,restrictions.read.restrictions.user,restrictions.read.restrictions.group"
PAGE = '<!doctype html>\n<meta charset="utf-8">\n<title>{title}</title>\n<main>\n<h1>{title}</h1>\n{body}\n</main>\n'


class Confluence(Place):
    def __init__(self, session: Session, url: str, *, account: str, secret: str) -> None:
        if not (named := SPACE.fullmatch(url)):
            raise Refusal("Give the address of a space, which has /spaces/KEY or /display/KEY in it.")
        self.session, self.base, self.space, self.signs_in = session, named["base"], named["key"], bool(secret)
        self.is_cloud = self.base.endswith("/wiki") and (bool(account) or not secret)
        self.space_id = ""
        self.restrictions: dict[str, bool] = {}  # whether a page or a folder has one of its own
        if secret:
            session.authorise(url, lambda: basic(account, secret) if account else f"Bearer {secret}")

    def changes(self, cursor: Json, listing: Listing) -> bool:
        """Confluence has no feed of deletions or of restrictions, so the space is listed."""
        self._check_signed_in()
        pages = {page["id"]: page for page in self._search("page")}
        for key, page in pages.items():
            self.space_id = str(page["space"]["id"])
            if "restrictions" in (read := page.get("restrictions", {}).get("read", {})):
                self.restrictions[key] = _names_anyone(read)
        for page in pages.values():
            item = self._item(f"{as_title(page['title'])}.html", page)
            listing.add(item, is_restricted=self._is_restricted(page))
        for file in {file["id"]: file for file in self._search("attachment")}.values():
            if page := pages.get(str(file["container"]["id"]), {}):  # and not a blog post's
                item = self._item(f"{as_title(page['title'])}/{as_one_name(file['title'])}", file)
                listing.add(item, is_restricted=self._is_restricted(page))
        return True

    def fetch(self, item: Item, memo: Json) -> Download:
        if item.handle:
            return Download([Edition(self.session.file(self.base + item.handle))])
        if not (page := self._page(item.key, with_body=True)):
            raise Refusal("The service lists it, but did not hand it over.")
        html = PAGE.format(title=escape(page["title"]), body=page["body"]["export_view"]["value"])
        return Download([Edition(html.encode(errors="replace"))])

    def locate(self, key: str, link: str) -> str | None:
        """The search that lists a space reads an index, which may be behind."""
        self._check_signed_in()
        page_key = key
        if key.startswith("att"):
            if self.is_cloud:
                file = self.session.json_unless_gone(f"{self.base}/api/v2/attachments/{quote(key)}")
            else:
                file = self.session.json_unless_gone(self._content(key.removeprefix("att")), expand="container")
            if not file or file["status"] != "current":
                return None
            page_key = str(file["pageId"] if self.is_cloud else file["container"]["id"])
        if not (page := self._page(page_key)) or page["status"] != "current":
            return None
        space = str(page["spaceId"] if self.is_cloud else page["space"]["id"])
        return key if self.space_id in ("", space) else None

    def _check_signed_in(self) -> None:
        """With a token that has expired, Confluence may go on answering, and show only what is public."""
        if self.signs_in and self.session.json(f"{self.base}/rest/api/user/current")["type"] == "anonymous":
            raise Interrupted(f"{REFUSED} (it treats Trail as anonymous).")

    def _content(self, key: str) -> str:
        return f"{self.base}/rest/api/content/{quote(key, safe='')}"

    def _page(self, key: str, *, with_body: bool = False) -> Json | None:
        if self.is_cloud:
            query = {"body-format": "export_view"} if with_body else {}
            return self.session.json_unless_gone(f"{self.base}/api/v2/pages/{quote(key, safe='')}", **query)
        return self.session.json_unless_gone(self._content(key), expand="body.export_view" if with_body else "space")

    def _search(self, kind: str) -> Iterator[Json]:
        cql = f'space = "{self.space}" and type = {kind} order by created'
        expanded = EXPANDED if kind == "page" else "version,container"
        following = with_query("/rest/api/content/search", cql=cql, expand=expanded, limit=100)
        while following:
            found = self.session.json(self.base + following)
            yield from (each for each in found["results"] if each["status"] == "current")
            following = found["_links"].get("next")

    def _item(self, path: str, content: Json) -> Item:
        key, version, links = content["id"], str(content["version"]["number"]), content["_links"]
        link = self.base + links["webui"]
        if content["type"] == "page":
            return Item(path, version, key=key, link=link)
        # The cloud refuses an API token at the address that it gives for a download.
        in_the_api = f"/rest/api/content/{content['container']['id']}/child/attachment/{key}/download"
        size, download = (
            content.get("extensions", {}).get("fileSize"),
            in_the_api if self.is_cloud else links["download"],
        )
        return Item(path, version, key=f"att{key.removeprefix('att')}", link=link, size=size, handle=download)

    def _is_restricted(self, page: Json) -> bool:
        """A restriction holds for all that is under it, and the API shows it only where it was set."""
        for key in (page["id"], *(ancestor["id"] for ancestor in page["ancestors"])):
            if key not in self.restrictions:
                url = f"{self._content(key)}/restriction/byOperation/read"
                read = self.session.json_unless_gone(url, expand="restrictions.user,restrictions.group")
                self.restrictions[key] = not read or _names_anyone(read)
            if self.restrictions[key]:
                return True
        return False


def _names_anyone(read: Json) -> bool:
    return any(read["restrictions"][kind]["results"] for kind in ("user", "group"))
