"""A folder of Google Drive, read as a service account. Docs, Sheets and Slides are exported as Office files."""

import json
import time
from collections.abc import Iterator
from urllib.parse import quote, urlsplit

import jwt
import regex
from django.conf import settings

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
    is_inside,
)
from curation.connectors.places.session import Session
from tenants.errors import Refusal

SCOPE = "https://www.googleapis.com/auth/drive.readonly"
GOOGLE, OFFICE = "application/vnd.google-apps", "application/vnd.openxmlformats-officedocument"
FOLDER = f"{GOOGLE}.folder"
EXPORTS = {
    f"{GOOGLE}.document": (".docx", f"{OFFICE}.wordprocessingml.document"),
    f"{GOOGLE}.spreadsheet": (".xlsx", f"{OFFICE}.spreadsheetml.sheet"),
    f"{GOOGLE}.presentation": (".pptx", f"{OFFICE}.presentationml.presentation"),
}
FIELDS = (
    "id,name,mimeType,trashed,parents,size,md5Checksum,modifiedTime,webViewLink,"
    "permissionIds,inheritedPermissionsDisabled"
)


class GoogleDrive(Place):
    def __init__(self, session: Session, url: str, *, secret: str) -> None:
        if not (named := regex.search(r"/folders/([\w-]+)", urlsplit(url).path, regex.A)):
            raise Refusal("Give the address of a folder or a shared drive, which ends in /folders/ and an id.")
        self.session, self.top, self.files = session, named[1], f"{settings.GOOGLE_API}/drive/v3/files"
        login, grant = f"{settings.GOOGLE_LOGIN}/token", "urn:ietf:params:oauth:grant-type:jwt-bearer"
        _assertion(secret, login)  # A key that is no key is refused at once.
        session.authorise(
            self.files, lambda: session.token(login, grant_type=grant, assertion=_assertion(secret, login))
        )

    def changes(self, cursor: Json, listing: Listing) -> bool:
        """Drive's own feed of changes says nothing of what a moved folder holds, so the folders are walked."""
        top = self.session.json(self._address(self.top), fields=FIELDS, supportsAllDrives="true")
        if top["mimeType"] != FOLDER or top.get("trashed"):
            raise Interrupted("That is not a folder, or it is in the bin.")
        readers = set(top.get("permissionIds", ()))
        waiting, seen = [(self.top, "", False)], {self.top}
        while waiting:
            folder, path, is_closed = waiting.pop()
            for file in self._children(folder):
                if file["id"] in seen:
                    continue
                seen.add(file["id"])
                # An account that may only read is not always told the permissions, but is told of limited access.
                is_narrower = "permissionIds" in file and not readers <= set(file["permissionIds"])
                is_restricted = is_closed or is_narrower or bool(file.get("inheritedPermissionsDisabled"))
                name = path + (as_title if file["mimeType"] in EXPORTS else as_one_name)(file["name"])
                if file["mimeType"] == FOLDER:
                    waiting.append((file["id"], f"{name}/", is_restricted))
                    if is_restricted and not is_closed:  # What it holds may now be out of this account's sight.
                        listing.restricted[listing.name_of(name)] = file["id"]
                elif file["mimeType"] in EXPORTS or not file["mimeType"].startswith(GOOGLE):
                    listing.add(_item(name, file), is_restricted=is_restricted)
                else:
                    listing.unsupported += 1
        return True

    def fetch(self, item: Item, memo: Json) -> Download:
        if item.handle:
            return Download([Edition(self.session.file(f"{self._address(item.key)}/export", mimeType=item.handle))])
        return Download([Edition(self.session.file(self._address(item.key), alt="media", supportsAllDrives="true"))])

    def locate(self, key: str, link: str) -> str | None:
        return key if is_inside(key, self.top, self._parent_of) else None

    def _parent_of(self, key: str) -> str | None:
        found = self.session.json_unless_gone(self._address(key), fields=FIELDS, supportsAllDrives="true")
        return found["parents"][0] if found and not found["trashed"] and found.get("parents") else None

    def _address(self, key: str) -> str:
        return f"{self.files}/{quote(key, safe='')}"

    def _children(self, folder: str) -> Iterator[Json]:
        quoted = folder.replace("\\", "\\\\").replace("'", "\\'")
        query = {
            "q": f"'{quoted}' in parents and trashed = false",
            "fields": f"nextPageToken,incompleteSearch,files({FIELDS})",
            "orderBy": "createdTime",
            "pageSize": "1000",
            "supportsAllDrives": "true",
            "includeItemsFromAllDrives": "true",
        }
        while True:
            page = self.session.json(self.files, None, **query)
            if page.get("incompleteSearch"):
                raise Interrupted("Google Drive says that its listing is incomplete.")
            yield from page["files"]
            if not page.get("nextPageToken"):
                return
            query["pageToken"] = page["nextPageToken"]


def _item(name: str, file: Json) -> Item:
    extension, export = EXPORTS.get(file["mimeType"], ("", ""))
    version = file.get("md5Checksum") or file["modifiedTime"]
    size = int(file["size"]) if "size" in file and not export else None
    return Item(name + extension, version, key=file["id"], link=file.get("webViewLink", ""), size=size, handle=export)


def _assertion(secret: str, audience: str) -> str:
    """The key file's own `token_uri` is not used: a tenant does not choose where this goes."""
    now = int(time.time())
    try:
        key = json.loads(secret)
        claims = {"iss": key["client_email"], "scope": SCOPE, "aud": audience, "iat": now, "exp": now + 3600}
        return jwt.encode(claims, key["private_key"], algorithm="RS256")
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError, jwt.PyJWTError):
        raise Refusal("The secret must be the whole JSON key file of a service account.") from None
