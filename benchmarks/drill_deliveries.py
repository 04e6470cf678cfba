"""The drill's webhook and mail server. Both are slow and sometimes refuse, so that kills fall in mid-delivery."""

import json
import random
import threading
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from email import message_from_bytes
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Self

import httpx2
from aiosmtpd.controller import Controller
from drill_clients import STUCK_SECONDS, Clients
from served import Api, free_port, wait_until
from standardwebhooks import Webhook, WebhookVerificationError

HOLD_SECONDS = 3
REFUSED_SHARE = 0.03


class Deliveries:
    def __init__(self, chance: random.Random) -> None:
        self.chance, self.secret = chance, ""
        self.ids_of_event: dict[int, set[str]] = defaultdict(set)  # under which it was offered
        self.taken_events: list[int] = []
        self.taken_mail: list[str] = []
        self.offered_mail: set[str] = set()
        self.badly_signed = self.cut_off = 0
        self._holds_next, self._is_holding, self._released = (threading.Event() for _ in range(3))
        self._servers = ExitStack()

    def __enter__(self) -> Self:
        receive = self._receive

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self) -> None:
                with suppress(ConnectionError):
                    self.send_response(
                        receive(self.rfile.read(int(self.headers["Content-Length"])), dict(self.headers))
                    )
                    self.end_headers()

            def log_message(self, *arguments: Any) -> None:
                pass

        http = self._servers.enter_context(ThreadingHTTPServer(("127.0.0.1", 0), Handler))
        threading.Thread(target=http.serve_forever, daemon=True).start()
        self._servers.callback(http.shutdown)
        smtp = Controller(self, hostname="127.0.0.1", port=free_port(), ready_timeout=STUCK_SECONDS)
        smtp.start()
        self._servers.callback(smtp.stop)
        self.url = f"http://127.0.0.1:{http.server_port}/"
        self.variables = {
            "TRAIL_ALLOWED_NETWORKS": "127.0.0.1/32",
            "TRAIL_SMTP_URL": f"smtp://127.0.0.1:{smtp.port}?tls=off",
        }
        return self

    def __exit__(self, *error: object) -> None:
        self._servers.close()

    def subscribe(self, url: str, key: str) -> None:
        self.api = Api(url, key)
        self.api.http.timeout = httpx2.Timeout(60)
        self.secret = self.api.call("POST", "webhooks/", json={"url": self.url, "events": ["page.changed"]})["secret"]

    def await_one_in_flight(self, clients: Clients) -> None:
        """Ask for some acknowledgements, which are mailed at once, and leave the next delivery unanswered."""
        self._released.clear()
        self._is_holding.clear()
        self._holds_next.set()
        for upload in clients.uploads[-15::3]:
            with suppress(httpx2.HTTPError):  # One that is not published yet is refused, which does no harm.
                self.api.http.post("acknowledgements/", json={"revision": upload.revision, "group": None})
        self.cut_off += self._is_holding.wait(HOLD_SECONDS)

    def release(self) -> None:
        self._holds_next.clear()
        self._released.set()

    def _takes_it(self) -> bool:
        if self._holds_next.is_set():
            self._holds_next.clear()
            self._is_holding.set()
            self._released.wait(2 * HOLD_SECONDS)
            return False
        return self.chance.random() > REFUSED_SHARE

    def _receive(self, body: bytes, headers: dict[str, str]) -> int:
        try:
            Webhook(self.secret).verify(body, headers, json_parse=False)
        except WebhookVerificationError:
            self.badly_signed += bool(body)  # Its sender may have been killed after the headers.
            return 400
        event = json.loads(body)["data"]["event"]
        self.ids_of_event[event].add(headers["webhook-id"])
        if not self._takes_it():
            return 500
        self.taken_events.append(event)
        return 204

    async def handle_DATA(self, server: Any, session: Any, envelope: Any) -> str:
        message_id = message_from_bytes(envelope.content)["Message-ID"].strip("<> \r\n").partition("@")[0]
        self.offered_mail.add(message_id)
        if not self._takes_it():
            return "451 Try later"
        self.taken_mail.append(message_id)
        return "250 OK"

    def failures(self) -> Iterator[str]:
        """Call it when the wiki is at rest."""
        self.release()
        self.api.http.post("acknowledgements/", json={"revision": _published_revision(), "group": None})
        try:
            wait_until(_nothing_is_owed, 0.5, STUCK_SECONDS)
        except TimeoutError:
            yield "Deliveries are stuck."
        events, notices = {event["id"] for event in self.api.all("events/")}, _mail_ids()
        print(
            f"{len(events):,} events and {len(notices)} notices were sent, with {self.cut_off} in flight at a kill. "
            f"{len(events - set(self.taken_events)) + len(set(notices) - set(self.taken_mail))} never arrived."
        )
        if differing := events ^ set(self.taken_events):
            yield f"The webhook and the log differ in the events {sorted(differing)[:10]}."
        if renamed := [event for event, ids in self.ids_of_event.items() if len(ids) > 1]:
            yield f"The events {renamed[:10]} came under more than one id."
        if not notices or not set(notices) == set(self.taken_mail) == self.offered_mail:
            yield f"{len(notices)} notices came as {len(set(self.taken_mail))} of {len(self.offered_mail)} messages."
        if self.badly_signed:
            yield f"{self.badly_signed} deliveries were badly signed."


def _drilled() -> Any:
    from django.db import connection

    from tenants.models import Tenant
    from tenants.scope import tenant_scope

    connection.close()
    return tenant_scope(Tenant.objects.get(slug="drilled").pk)


def _published_revision() -> int:
    from wiki.models import Evidence

    with _drilled():
        return Evidence.objects.filter(closed_at=None).latest("id").revision_id


def _nothing_is_owed() -> bool:
    """A second or third retry is minutes away, so the waits are cut short. The jobs must be Trail's own."""
    from django.utils import timezone

    from curation.inbox.models import Notice
    from tenants import jobs
    from tenants.webhooks.models import Delivery, Webhook

    with _drilled():
        now = timezone.now()
        Webhook.objects.update(paused_until=None)
        owed = Delivery.objects.filter(status="waiting").update(due_at=now)
        owed += Notice.objects.exclude(mail_due_at=None).update(mail_due_at=now)
        jobs.own().filter(status="queued", calls_out=True).update(not_before=None)
    return not owed


def _mail_ids() -> list[str]:
    from curation.inbox.models import Notice

    with _drilled():
        return [str(mail_id) for mail_id in Notice.objects.values_list("mail_id", flat=True)]
