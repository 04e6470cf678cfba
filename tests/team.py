"""A tenant, driven through the API as a program would drive it."""

import secrets
from contextlib import contextmanager
from copy import copy

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from curation.tasks import queue_due_day
from tenants import actions, jobs
from tenants.models import Role
from tenants.scope import tenant_scope
from wiki.verify import problems


class Team:
    def __init__(self, preset="automatic"):
        self.slug = f"t{secrets.token_hex(5)}"
        self.owner = actions.create_tenant(self.slug, owner=f"owner@{self.slug}.example.org")
        self.tenant = self.owner.tenant
        self.client = self.client_with(Role.ADMIN)
        self.tampered = False  # set by a test that damages the wiki on purpose
        self.policy(preset)

    def client_with(self, role):
        return Client(headers={"Authorization": f"Bearer {actions.create_key(self.owner, role)}"})

    @contextmanager
    def acting_as(self, name):
        """Requests carry the key of another admin, whose address starts with this name."""
        email = f"{name}@{self.slug}.example.org"
        member = self.tenant.memberships.filter(user__email=email).first()
        key = actions.create_key(member or actions.add_member(self.tenant, email, Role.ADMIN), Role.ADMIN)
        own, self.client = self.client, Client(headers={"Authorization": f"Bearer {key}"})
        yield
        self.client = own

    def member(self, role=Role.EDITOR):
        """This team as a new member sees it through their key. `screens` is a client that they are signed in to."""
        membership = actions.add_member(self.tenant, f"{role}-{secrets.token_hex(3)}@{self.slug}.example.org", role)
        seen = copy(self)
        seen.membership, seen.email, seen.screens = membership, membership.user.email, Client()
        seen.client = Client(headers={"Authorization": f"Bearer {actions.create_key(membership, role)}"})
        seen.screens.force_login(membership.user)
        return seen

    def group(self, name, *members):
        return self.post("groups/", name=name, members=[member.email for member in members])["id"]

    def restrict(self, source, *groups):
        return self.call("put", f"sources/{source['id']}/access/", groups=groups)

    def browser(self, role=Role.OWNER):
        """A client that is signed in as a member with this role."""
        email = f"{role}-{secrets.token_hex(3)}@{self.slug}.example.org"
        client = Client()
        client.force_login(actions.add_member(self.tenant, email, role).user)
        return client

    def scope(self):
        return tenant_scope(self.tenant.pk)

    def work(self):
        while jobs.run_next(self.tenant.pk):
            pass

    def begin_day(self):
        """What the schedule does soon after midnight."""
        with self.scope():
            queue_due_day()
        self.work()

    def check_sound(self):
        if not self.tampered:
            with self.scope():
                assert list(problems()) == []

    def send(self, method, path, **fields):
        """The bare response."""
        if method == "get":
            return self.client.get(f"/api/v1/{path}", fields)
        return getattr(self.client, method)(f"/api/v1/{path}", fields, content_type="application/json")

    def call(self, method, path, **fields):
        response = self.send(method, path, **fields)
        assert response.status_code < 300, response.content
        if method != "get":
            self.work()
        return response.json()

    def get(self, path, **filters):
        return self.call("get", path, **filters)

    def post(self, path, **fields):
        return self.call("post", path, **fields)

    def all(self, path, **filters):
        page = self.get(path, **filters)
        rows = page["results"]
        while page["next"]:
            page = self.client.get(page["next"]).json()
            rows += page["results"]
        return rows

    def submit(self, name, content, **fields):
        """Upload without running the jobs. Returns the bare response."""
        file = SimpleUploadedFile("upload", content.encode() if isinstance(content, str) else content)
        return self.client.post("/api/v1/sources/", {"name": name, "file": file, **fields})

    def upload(self, name, content, **fields):
        response = self.submit(name, content, **fields)
        assert response.status_code == 202, response.content
        self.work()
        return self.get(f"sources/{response.json()['id']}/")

    def retract(self, source):
        return self.call("delete", f"sources/{source['id']}/")

    def policy(self, preset):
        self.call("put", "policy/", preset=preset)

    def pending(self, **filters):
        return self.all("candidates/", status="pending", **filters)

    def decide(self, candidate, verdict, **fields):
        return self.post(f"candidates/{candidate['id']}/{verdict}/", **fields)

    def decide_all(self, verdict, **fields):
        while waiting := self.pending():
            self.decide(waiting[0], verdict, **fields)

    def ask(self, question, **fields):
        return self.post("ask/", question=question, **fields)

    def claims(self, containing="", **filters):
        return [claim for claim in self.all("claims/", **filters) if containing in claim["text"]]

    def claim(self, containing, **filters):
        (claim,) = self.claims(containing, **filters)
        return claim

    def quotes(self, **filters):
        return sorted(citation["quote"] for claim in self.claims(**filters) for citation in claim["citations"])

    def titles(self, **filters):
        return sorted(page["title"] for page in self.all("pages/", **filters))

    def page(self, title, **filters):
        (slug,) = [page["slug"] for page in self.all("pages/", **filters) if page["title"] == title]
        return self.get(f"pages/{slug}/", **filters)
