import json
from contextlib import contextmanager
from datetime import timedelta
from types import SimpleNamespace

from django.utils import timezone

from tests.llm.loopback import serving

PARKING = "# Parking\n\nStaff parking costs ${} a day.\n"
QUESTION = "What does staff parking cost?"


class Receiver:
    """A webhook's endpoint. It answers with each of `replies`, and from then on with 204."""

    def __init__(self):
        self.received, self.replies = [], []

    @contextmanager
    def listening(self):
        with serving(self.respond) as url:
            self.url = f"{url}/hooks/T0kenInThePath"
            yield self

    def respond(self, request):
        body = request.rfile.read(int(request.headers["Content-Length"]))
        headers = {name.lower(): value for name, value in request.headers.items()}
        self.received.append(SimpleNamespace(headers=headers, body=body, json=json.loads(body)))
        reply = self.replies.pop(0) if self.replies else 204
        reply(request) if callable(reply) else request.begin(reply)

    def data(self, event):
        return [each.json["data"] for each in self.received if each.json["type"] == event]

    @property
    def text(self):
        return " ".join(each.body.decode() for each in self.received)


def later(team, clock, **time):
    """Move on, and run the jobs that are due by then. The database's clock, by which jobs wait, does not move."""
    clock(timezone.now() + timedelta(**time))
    for job in team.tenant.jobs.filter(status="queued").exclude(not_before=None):
        team.tenant.jobs.filter(pk=job.pk).update(not_before=job.not_before - timedelta(**time))
    team.work()


def items(member):
    return [item for notice in member.all("notices/") for item in notice["items"]]


def told(member):
    """Each item's kind and changes. They are then marked as read."""
    unread = [item for notice in member.all("notices/", unread=True) for item in notice["items"]]
    member.post("notices/read/")
    return [(item["kind"], [(each["old"], each["new"]) for each in item["changes"]]) for item in unread]


def costs(amount):
    return f"Staff parking costs ${amount} a day."
