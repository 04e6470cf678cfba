"""The drill's connection: a site whose pages come, change, move and go, and which is synced without pause."""

import random
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Self

import httpx2
from drill_checks import finish
from drill_clients import STUCK_SECONDS
from served import Api, Host, wait_until

PAGES = 6
SLOWNESS = 0.1  # seconds for each page, so that a sync is under way at nearly every moment
PAUSE = 0.3


class Syncs:
    """It has a tenant of its own. A page that has moved redirects, and only one that was removed is a 404."""

    def __init__(self, host: Host, url: str, chance: random.Random) -> None:
        self.api, self.chance = Api(url, host.tenant("synced")), chance
        self.api.http.timeout = httpx2.Timeout(20)
        self.paths = {shed: f"/sheds/{shed}" for shed in range(PAGES)}  # of those that stand
        self.crates = dict.fromkeys(self.paths, 10)
        self.begun = self.served = 0
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._keep_changing, daemon=True)

    def __enter__(self) -> Self:
        syncs = self

        class Site(BaseHTTPRequestHandler):
            def do_GET(self) -> None:
                with suppress(ConnectionError):  # its worker has been killed
                    syncs._serve(self)

            def log_message(self, *arguments: object) -> None:
                pass

        self.site = ThreadingHTTPServer(("127.0.0.1", 0), Site)
        threading.Thread(target=self.site.serve_forever, daemon=True).start()
        self.address = f"http://127.0.0.1:{self.site.server_port}"
        settings = {"kind": "sitemap", "url": f"{self.address}/sitemap.xml", "groups": []}
        self.route = f"connections/{self.api.call('POST', 'connections/', json=settings)['id']}/"
        self._thread.start()
        return self

    def __exit__(self, *details: object) -> None:
        self._stopping.set()
        with suppress(httpx2.HTTPError):  # or the next server would call a port that is no longer the site's
            self.api.http.delete(self.route)
        self.site.shutdown()
        self.site.server_close()

    def await_a_sync(self) -> None:
        """Until one is fetching pages, so that the next fault falls in its middle."""
        wanted = self.served + 2
        wait_until(lambda: self.served >= wanted, 0.02, STUCK_SECONDS)

    def failures(self) -> Iterator[str]:
        self._stopping.set()
        self._thread.join(30)
        self.api.call("POST", f"{self.route}sync/", json={})
        if stuck := finish(self.api):
            yield stuck
            return
        if error := self.api.call("GET", self.route)["error"]:
            yield f"The last sync failed: {error}"
        found = {(c["link"], c["quote"]) for claim in self.api.all("claims/") for c in claim["citations"]}
        expected = {(self.address + path, self._text(shed)) for shed, path in self.paths.items()}
        yield from (f"Lost in a sync: {each}" for each in sorted(expected - found))
        yield from (f"Left over from a sync: {each}" for each in sorted(found - expected))
        sheds = [int(source["name"].split("/")[-1].removesuffix(".html")) for source in self.api.all("sources/")]
        if len(sheds) != len(set(sheds)):
            yield "A page that moved became a second source."
        summaries = [candidate["summary"] for candidate in self.api.all("candidates/?kind=retract")]
        wrong = [each for each in summaries if any(each.endswith(f"/{shed}.html") for shed in self.paths)]
        yield from (f"Wrongly proposed: {each}" for each in wrong)
        print(f"{self.begun} syncs began. {len(expected)} pages stand, and {len(wrong)} were wrongly retracted.")

    def _keep_changing(self) -> None:
        seen = 0
        while not self._stopping.wait(PAUSE):
            if self.begun > seen:  # One change for each sync, so that they never add up to a mass removal.
                seen = self.begun
                self._change(seen)
            with suppress(httpx2.HTTPError):
                self.api.http.post(f"{self.route}sync/", json={})

    def _change(self, turn: int) -> None:
        shed = self.chance.choice(sorted(self.paths))
        if turn % 3 == 0:
            self.paths[shed] = f"/yard{turn}/{shed}"
        elif turn % 3 == 1:
            self.crates[shed] += 1
        else:
            self.crates[new := len(self.crates)] = 10
            self.paths = {each: path for each, path in self.paths.items() if each != shed} | {new: f"/sheds/{new}"}

    def _text(self, shed: int) -> str:
        return f"Shed S{shed} holds {self.crates[shed]} crates of rope."

    def _serve(self, request: BaseHTTPRequestHandler) -> None:
        paths, status, location, body = dict(self.paths), 200, "", ""
        if request.path == "/sitemap.xml":
            self.begun += 1
            body = f"<urlset>{''.join(f'<url><loc>{self.address}{p}</loc></url>' for p in paths.values())}</urlset>"
        elif (shed := int(request.path.rpartition("/")[2])) not in paths:
            status = 404
        elif paths[shed] != request.path:
            status, location = 301, paths[shed]
        else:
            self.served += 1
            time.sleep(SLOWNESS)
            body = f"<h1>Shed S{shed}</h1><p>{self._text(shed)}</p>"
        request.send_response(status)
        request.send_header(*(("Location", location) if location else ("Content-Type", "text/html")))
        request.end_headers()
        request.wfile.write(body.encode())
