"""Stand-ins that follow the services' API references. They share one model of files, so one test fits them all."""

import hashlib
import json
import re
from base64 import b64encode
from dataclasses import dataclass
from functools import cache
from itertools import count
from urllib.parse import parse_qsl, quote, unquote, urlencode, urlsplit

import jwt
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

PAGE_SIZE = 2
MISSING = 404, {"error": {"code": "itemNotFound"}}


@dataclass
class Node:
    id: str
    name: str
    parent: str | None
    content: bytes | None = None  # A folder has none.
    kind: str = "text/html"
    version: int = 1
    changed_at: int = 0
    is_restricted: bool = False
    is_deleted: bool = False
    is_unlisted: bool = False  # as when an index is behind


class Service:
    def __init__(self):
        self.url = self.downloads_url = ""
        self.secret, self.clock, self.tokens = "s3cret-Zq81xw", count(1), set()
        self.nodes = {"1": Node("1", "root", None), "2": Node("2", "Policies", "1")}
        self.fetched, self.requests, self.leaked = [], [], []
        self.fault = lambda path, query: None  # A reply, in place of the right one.

    def add(self, name, text=None, parent="2", **fields):
        """A page, or with no text a folder."""
        node = Node(str(len(self.nodes) + 1), name, parent, text and self.body(text), changed_at=next(self.clock))
        self.nodes[node.id] = node
        return self.change(node, **fields)

    def body(self, text):
        return f"<p>{text}</p>".encode()

    def change(self, node, text=None, **fields):
        if text:
            node.content, node.version = self.body(text), node.version + 1
        vars(node).update(fields, changed_at=next(self.clock))
        return node

    def above(self, node):
        return [parent := self.nodes[node.parent], *self.above(parent)] if node.parent else []

    def inherits(self, node, mark):
        return any(getattr(each, mark) for each in (node, *self.above(node)))

    def found(self, key):
        return node if (node := self.nodes.get(key)) and not self.inherits(node, "is_deleted") else None

    def listed(self):
        return [node for node in self.nodes.values() if self.found(node.id) and not node.is_unlisted]

    def file_name(self, node):
        return node.name + (".html" if node.content and node.kind == "text/html" else "")

    def respond(self, handler):
        address = urlsplit(handler.path)
        body = handler.rfile.read(int(handler.headers.get("Content-Length", 0))).decode()
        path, query = unquote(address.path), dict(parse_qsl(address.query or body))
        self.requests.append(path)
        reply = self.fault(path, query) or self.route(path, query, handler.headers.get("Authorization", ""))
        status, content, *headers = reply
        handler.begin(status, **(headers[0] if headers else {}))
        handler.wfile.write(content if isinstance(content, bytes) else json.dumps(content).encode())

    def redirect(self, node):
        return 302, b"", {"Location": f"{self.downloads_url}/{node.id}"}

    def download(self, handler):
        """Another server, to which credentials must not go."""
        self.leaked += handler.headers.get_all("Authorization", [])
        handler.begin(200)
        handler.wfile.write(self.hand_over(self.nodes[handler.path[1:]]))

    def hand_over(self, node):
        self.fetched.append(node.name)
        return node.content

    def new_token(self):
        self.tokens.add(f"Bearer {(token := f'access-{next(self.clock)}')}")
        return 200, {"token_type": "Bearer", "expires_in": 3599, "access_token": token}

    def expire(self):
        self.secret = "renewed-Kp27vm"
        self.tokens.clear()


class Graph(Service):
    oldest_token = 0
    everyone = ("3",)

    def settings(self):
        ids = {"directory": "acme", "account": "app", "secret": self.secret}
        return {"kind": "sharepoint", "url": f"{self.url}/sites/hr", "library": "documents", "path": "Policies", **ids}

    def is_listing(self, path):
        return path.endswith("/delta")

    def route(self, path, query, authorization):
        if path == "/acme/oauth2/v2.0/token":
            form = {"grant_type": "client_credentials", "client_id": "app", "scope": f"{self.url}/.default"}
            refusal = {"error": "invalid_client", "error_description": f"Invalid secret {query['client_secret']}"}
            return self.new_token() if query == form | {"client_secret": self.secret} else (401, refusal)
        if authorization not in self.tokens:
            return 401, {"error": {"code": "InvalidAuthenticationToken"}}
        match path.removeprefix("/v1.0/").split("/"):
            case ["sites", "127.0.0.1:", "sites", "hr"]:
                return 200, {"id": "site,1"}
            case ["sites", "site,1", "drives"]:
                return 200, {"value": [{"id": "x", "name": "Forms"}, {"id": "b!d", "name": "Documents"}]}
            case ["drives", "b!d", "root:", "Policies"]:
                return 200, self.entry(self.nodes["2"])
            case ["drives", "b!d", "root", "delta"]:
                return self.delta(int(query.get("token", 0)), int(query.get("skip", 0)))
            case ["drives", "b!d", "items", key, *rest] if node := self.found(key):
                if rest == ["permissions"]:
                    readers = ["1", *(() if self.inherits(node, "is_restricted") else self.everyone)]
                    return 200, {"value": [{"grantedToV2": {"siteGroup": {"id": each}}} for each in readers]}
                return self.redirect(node) if rest == ["content"] else (200, self.entry(node))
        return MISSING

    def delta(self, since, skip):
        address = f"{self.url}/v1.0/drives/b!d/root/delta"
        if 0 < since < self.oldest_token:
            return 410, {"error": {"code": "resyncChangesApplyDifferences"}}, {"Location": address}
        nodes = [node for node in self.nodes.values() if node.changed_at > since] if since else self.listed()
        page = {"value": [self.entry(node) for node in nodes[skip : skip + PAGE_SIZE]]}
        if nodes[skip + PAGE_SIZE :]:
            return 200, page | {"@odata.nextLink": f"{address}?token={since}&skip={skip + PAGE_SIZE}"}
        return 200, page | {"@odata.deltaLink": f"{address}?token={next(self.clock)}"}

    def entry(self, node):
        if node.is_deleted:
            return {"id": node.id, "deleted": {"state": "deleted"}}
        entry = {"id": node.id, "name": self.file_name(node), "eTag": str(node.changed_at)}
        entry |= {"parentReference": {"id": node.parent} if node.parent else {}, "webUrl": f"{self.url}/open/{node.id}"}
        if node.content is None:
            return entry | {"folder": {}}
        return entry | {"file": {"hashes": {"quickXorHash": f"hash{node.version}"}}, "size": len(node.content)}


@cache
def private_key(generation):
    return rsa.generate_private_key(65537, 2048)


class Drive(Service):
    is_incomplete = False

    def __init__(self):
        super().__init__()
        self.use_key(0)

    def use_key(self, generation):
        self.key = private_key(generation)
        form = serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
        pem = self.key.private_bytes(*form).decode()
        self.secret = json.dumps({"client_email": "trail@example.org", "private_key": pem}, indent=2)

    def expire(self):
        self.use_key(1)
        self.tokens.clear()

    def settings(self):
        return {"kind": "google_drive", "url": f"{self.url}/drive/u/0/folders/2?usp=sharing", "secret": self.secret}

    def is_listing(self, path):
        return path == "/drive/v3/files"

    def route(self, path, query, authorization):
        if path == "/token":
            try:
                claims = jwt.decode(query["assertion"], self.key.public_key(), ["RS256"], audience=f"{self.url}/token")
            except jwt.InvalidTokenError:
                return 400, {"error": "invalid_grant"}
            assert claims["scope"].endswith("/auth/drive.readonly") and query["grant_type"].endswith(":jwt-bearer")
            return self.new_token()
        if authorization not in self.tokens:
            return 401, {"error": {"code": 401, "errors": [{"reason": "authError"}]}}
        match path.removeprefix("/drive/v3/").split("/"):
            case ["files"]:
                parent, start = re.match(r"'(\w+)' in parents", query["q"])[1], int(query.get("pageToken", 0))
                nodes = [node for node in self.listed() if node.parent == parent]
                page = {"files": [self.entry(node) for node in nodes[start : start + PAGE_SIZE]]}
                more = {"nextPageToken": str(start + PAGE_SIZE)} if nodes[start + PAGE_SIZE :] else {}
                return 200, page | more | {"incompleteSearch": self.is_incomplete}
            case ["files", key, "export"]:
                wanted = {
                    "document": "wordprocessingml",
                    "spreadsheet": "spreadsheetml",
                    "presentation": "presentationml",
                }
                assert wanted[self.nodes[key].kind.rpartition(".")[2]] in query["mimeType"]
                return 200, self.hand_over(self.nodes[key])
            case ["files", key] if node := self.nodes.get(key):
                if query.get("alt") != "media":
                    return 200, self.entry(node)
                if "google-apps" in node.kind:
                    return 403, {"error": {"code": 403, "errors": [{"reason": "fileNotDownloadable"}]}}
                return 200, self.hand_over(node)
        return MISSING

    def entry(self, node):
        is_folder = node.content is None
        entry = {
            "id": node.id,
            "name": self.file_name(node),
            "mimeType": "application/vnd.google-apps.folder" if is_folder else node.kind,
            "trashed": self.inherits(node, "is_deleted"),
            "modifiedTime": f"2024-01-01T00:00:00.{node.changed_at:03}Z",
            "webViewLink": f"{self.url}/open/{node.id}",
            "permissionIds": ["owner", *(["staff"] if is_folder or not node.is_restricted else [])],
            "inheritedPermissionsDisabled": is_folder and node.is_restricted,
        } | ({"parents": [node.parent]} if node.parent else {})
        if "google-apps" not in entry["mimeType"]:
            entry |= {"md5Checksum": hashlib.md5(node.content).hexdigest(), "size": str(len(node.content))}
        return entry


class ConfluenceCloud(Service):
    """The space is all that is under the node 2. A node of another kind than a page is an attachment."""

    base, is_cloud = "/wiki", True

    def settings(self):
        account = {"account": "trail@example.org"} if self.is_cloud else {}
        return {
            "kind": "confluence",
            "url": f"{self.url}{self.base}/spaces/HR/overview",
            "secret": self.secret,
        } | account

    def is_listing(self, path):
        return path.endswith("/search")

    def route(self, path, query, authorization):
        basic = f"Basic {b64encode(f'trail@example.org:{self.secret}'.encode()).decode()}"
        is_known = authorization == (basic if self.is_cloud else f"Bearer {self.secret}")
        match path.removeprefix(f"{self.base}/").split("/"):
            case ["rest", "api", "user", "current"]:
                return 200, {"type": "known" if is_known else "anonymous"}
            case ["rest", "api", "content", "search"]:
                return self.search(query, is_known)
            case _ if not is_known:
                pass
            case ["rest", "api", "content", key, "restriction", "byOperation", "read"]:
                return 200, self.restrictions(self.nodes[key])
            case ["rest", "api", "content", _, "child", "attachment", key, "download"] if self.is_cloud:
                return self.redirect(self.nodes[key.removeprefix("att")])
            case ["download", "attachments", key, _]:
                return (401, b"") if self.is_cloud else (200, self.hand_over(self.nodes[key]))
            case ["api", "v2", "pages" | "attachments", key] if self.is_cloud:
                return self.one(key.removeprefix("att"), query.get("body-format") == "export_view")
            case ["rest", "api", "content", key] if not self.is_cloud:
                return self.one(key, "body.export_view" in query["expand"])
        return MISSING

    def search(self, query, is_known):
        kind, start = re.search(r'space = "HR" and type = (\w+)', query["cql"])[1], int(query.get("cursor", 0))
        inside = [self.entry(node) for node in self.listed() if node.content and self.nodes["2"] in self.above(node)]
        found = [entry for entry in inside if entry["type"] == kind][: None if is_known else 1]
        following = f"/rest/api/content/search?{urlencode(query | {'cursor': start + PAGE_SIZE})}"
        links = {"next": following} if found[start + PAGE_SIZE :] else {}
        return 200, {"results": found[start : start + PAGE_SIZE], "_links": links}

    def one(self, key, with_body):
        if not (node := self.found(key)):
            return MISSING
        entry = self.entry(node)
        body = {"body": {"export_view": {"value": self.hand_over(node).decode()}}} if with_body else {}
        if self.is_cloud:
            in_version_2 = {"spaceId": str(entry["space"]["id"]), "pageId": node.parent}
            entry = {"status": "current", "title": node.name} | in_version_2
        return 200, entry | body

    def restrictions(self, node):
        groups = [{"name": "board"}] if node.is_restricted else []
        return {"operation": "read", "restrictions": {"user": {"results": []}, "group": {"results": groups}}}

    def entry(self, node):
        is_page = node.kind == "text/html"
        return {
            "id": node.id if is_page or not self.is_cloud else f"att{node.id}",
            "type": "page" if is_page else "attachment",
            "status": "current",
            "title": node.name,
            "space": {"id": 7 if self.nodes["2"] in self.above(node) else 8},
            "version": {"number": node.version},
            "ancestors": [{"id": each.id} for each in reversed(self.above(node))],
            "container": {"id": node.parent},
            "restrictions": {"read": self.restrictions(node)},
            "_links": {"webui": f"/open/{node.id}", "download": f"/download/attachments/{node.id}/{quote(node.name)}"},
        }


class ConfluenceDataCenter(ConfluenceCloud):
    base, is_cloud = "/confluence", False


class Site:
    def __init__(self):
        self.url, self.pages, self.listed, self.replies, self.fetched = "", {}, {}, {}, []

    def settings(self):
        return {"kind": "sitemap", "url": f"{self.url}/sitemap.xml"}

    def publish(self, path, text, changed=""):
        self.pages[path], self.listed[path] = f"<h1>{path.rpartition('/')[2]}</h1><p>{text}</p>".encode(), changed

    def sitemap(self):
        entries = (f"<url><loc>{self.url}{p}</loc><lastmod>{day}</lastmod></url>" for p, day in self.listed.items())
        return f'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{"".join(entries)}</urlset>'.encode()

    def respond(self, handler):
        if handler.path in self.replies:
            status, body, headers = self.replies[handler.path]
        elif handler.path == "/sitemap.xml":
            status, body, headers = 200, self.sitemap(), {}
        elif body := self.pages.get(handler.path, b""):
            headers = {"ETag": f'"{hashlib.md5(body).hexdigest()}"', "Content_Type": "text/html"}
            status, body = (304, b"") if handler.headers.get("If-None-Match") == headers["ETag"] else (200, body)
            self.fetched += [handler.path] if body else []
        else:
            status, headers = 404, {}
        handler.begin(status, **headers)
        handler.wfile.write(body)
