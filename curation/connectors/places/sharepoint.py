"""A document library of SharePoint or OneDrive, through Microsoft Graph's delta.

A delta tells only what has changed, and gives no paths. So the cursor holds the library's tree, by id.
"""

import time
from collections.abc import Iterator
from urllib.parse import quote, unquote, urlsplit

from django.conf import settings

from curation.connectors.places.base import (
    MAX_DEPTH,
    Download,
    Edition,
    Interrupted,
    Item,
    Json,
    Listing,
    Place,
    is_document,
    is_inside,
)
from curation.connectors.places.session import NOT_UNDERSTOOD, Session

PREFER = {"Prefer": "deltashowremovedasdeleted, deltatraversepermissiongaps, deltashowsharingchanges"}
READERS_KEPT = 24 * 3600  # seconds. A delta tells of changed sharing only to an application with wide rights.
MAX_ITEMS = 200_000
KINDS_OF_READER = ("user", "group", "siteUser", "siteGroup")


class SharePoint(Place):
    def __init__(
        self, session: Session, url: str, *, library: str, path: str, directory: str, account: str, secret: str
    ) -> None:
        self.session, self.url, self.library, self.path = session, url, library, path.strip("/")
        self.api = f"{settings.MICROSOFT_API}/v1.0"
        self.drive, self.top = "", ""
        self.tree: dict[str, Json] = {}
        login = f"{settings.MICROSOFT_LOGIN}/{quote(directory, safe='')}/oauth2/v2.0/token"
        form = {"client_id": account, "client_secret": secret, "scope": f"{settings.MICROSOFT_API}/.default"}
        session.authorise(self.api, lambda: session.token(login, grant_type="client_credentials", **form))

    def changes(self, cursor: Json, listing: Listing) -> bool:
        if "top" not in cursor:  # By id from then on, so that the folder may be renamed.
            cursor.update(self._find_folder())
        self.drive, self.top = f"{self.api}/drives/{quote(cursor['drive'])}", cursor["top"]
        self._follow_delta(cursor)
        if not (readers := self._readers(self.top)):
            raise Interrupted("Microsoft does not say who may read this folder, so restricted files cannot be told.")
        if self.top not in self.tree:
            cursor.clear()
            raise Interrupted("The listing lacks the folder that is connected.")
        self._set_readers(self.top, readers)
        inside = {key: path for key in self.tree if (path := self._path_of(key))}
        for key, path in sorted(inside.items(), key=lambda found: found[1]):  # A folder comes before what it holds.
            node = self.tree[key]
            if "version" in node and not is_document(path):
                listing.unsupported += 1
                continue
            if time.time() - node.get("asked", 0) > READERS_KEPT:
                self._set_readers(key, self._readers(key))
            if "version" in node:
                item = Item(path, node["version"], key=key, link=node["link"], size=node["size"])
                listing.add(item, is_restricted=not set(readers) <= set(node["readers"]))
        return True

    def fetch(self, item: Item, memo: Json) -> Download:
        return Download([Edition(self.session.file(f"{self._address(item.key)}/content"))])

    def locate(self, key: str, link: str) -> str | None:
        return key if is_inside(key, self.top, self._parent_of) else None

    def _parent_of(self, key: str) -> str | None:
        found = self.session.json_unless_gone(self._address(key))
        return found.get("parentReference", {}).get("id") if found and "deleted" not in found else None

    def _address(self, key: str) -> str:
        return f"{self.drive}/items/{quote(key, safe='!')}"

    def _find_folder(self) -> Json:
        address = urlsplit(self.url)
        inside = quote(unquote(address.path).rstrip("/"))
        site = self.session.json(f"{self.api}/sites/{address.hostname}{':' * bool(inside)}{inside}")["id"]
        if self.library:
            drives = self._all(f"{self.api}/sites/{site}/drives")
            named = (each["id"] for each in drives if each["name"].casefold() == self.library.casefold())
            if not (drive := next(named, None)):
                raise Interrupted(f"The site has no library called {self.library}.")
        else:
            drive = self.session.json(f"{self.api}/sites/{site}/drive")["id"]
        top = self.session.json(f"{self.api}/drives/{quote(drive)}/root" + (self.path and f":/{quote(self.path)}"))
        if "folder" not in top:
            raise Interrupted(f"{self.path} is not a folder.")
        return {"drive": drive, "top": top["id"]}

    def _follow_delta(self, cursor: Json) -> None:
        self.tree, has_begun_again = cursor.setdefault("tree", {}), False
        while True:
            reply = self.session.send(cursor.get("next") or f"{self.drive}/root/delta", PREFER)
            if reply.status == 410 and not has_begun_again:  # The token is too old, so all is listed afresh.
                self.tree.clear()
                cursor["next"], has_begun_again = reply.headers.get("Location"), True
                continue
            page = self.session.expect(reply).json()
            for entry in page["value"]:
                self._note(entry)
            if len(self.tree) > MAX_ITEMS:
                raise Interrupted(f"The library holds more than {MAX_ITEMS:,} items.")
            if not (following := page.get("@odata.nextLink") or page.get("@odata.deltaLink")):
                raise Interrupted(NOT_UNDERSTOOD)
            cursor["next"] = following
            if "@odata.nextLink" not in page:
                return

    def _note(self, entry: Json) -> None:
        if "deleted" in entry:
            self.tree.pop(entry["id"], None)
            return
        node = {"name": entry.get("name", ""), "parent": entry.get("parentReference", {}).get("id")}
        if "file" in entry:
            # The tag also changes with the name. SharePoint's delta leaves out the one that does not.
            version = entry["file"].get("hashes", {}).get("quickXorHash") or entry.get("cTag") or entry["eTag"]
            node |= {"version": version, "link": entry.get("webUrl", ""), "size": entry.get("size")}
        self.tree[entry["id"]] = node | {"readers": self.tree.get(entry["id"], {}).get("readers")}

    def _above(self, key: str) -> Iterator[str]:
        for _ in range(MAX_DEPTH):
            if (key := self.tree[key]["parent"]) not in self.tree:
                return
            yield key

    def _path_of(self, key: str) -> str:
        """Empty for what is not inside the connected folder."""
        names = [self.tree[key]["name"]]
        for folder in self._above(key):
            if folder == self.top:
                return "/".join(reversed(names))
            names.append(self.tree[folder]["name"])
        return ""

    def _set_readers(self, key: str, readers: list[str]) -> None:
        """What inherits from a folder changes with it, and no delta says so."""
        node = self.tree[key]
        if "version" not in node and node["readers"] not in (None, readers):
            for other in self.tree:
                if key in self._above(other):
                    self.tree[other].pop("asked", None)
        node.update(readers=readers, asked=time.time())

    def _readers(self, key: str) -> list[str]:
        readers = set()
        for permission in self._all(f"{self._address(key)}/permissions"):
            if scope := permission.get("link", {}).get("scope"):
                readers.add(f"link {scope}")
            for granted in (permission.get("grantedToV2", {}), *permission.get("grantedToIdentitiesV2", ())):
                named = (kind for kind in KINDS_OF_READER if granted.get(kind, {}).get("id"))
                readers.update(f"{kind} {granted[kind]['id']}" for kind in named)
        return sorted(readers)

    def _all(self, url: str | None) -> Iterator[Json]:
        while url:
            page = self.session.json(url)
            yield from page["value"]
            url = page.get("@odata.nextLink")
