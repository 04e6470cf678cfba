"""The places that keep sources up to date."""

import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from django.db import models
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from sources import addresses
from sources.limits import MAX_NAME_LENGTH
from sources.models import Revision, Source, Status
from tenants import secrets
from tenants.actors import ACCOUNT, Actor
from tenants.errors import Refusal
from tenants.models import WITHIN_TENANT, TenantOwned, User, group_ids

MAX_URL_LENGTH = 2000
MAX_LEFT_OUT = 1000  # names that a connection lists


class Connection(TenantOwned):
    """A place whose files are kept in step with sources. Trail syncs a service, and `trail sync` a folder.

    Only admins see one, unless it is a web address. That has one source, and is hidden or erased with it.
    """

    class Kind(models.TextChoices):
        GIT = "git", "git"
        SHAREPOINT = "sharepoint", "SharePoint"
        GOOGLE_DRIVE = "google_drive", "Google Drive"
        CONFLUENCE = "confluence", "Confluence"
        SITEMAP = "sitemap", "a sitemap"
        FOLDER = "folder", "a folder"
        ADDRESS = "address", "a web address"

    kind = models.CharField(max_length=20, choices=Kind)
    name = models.CharField(max_length=200)
    url = models.TextField(help_text="For a folder, its path and its prefix.")
    branch = models.CharField(max_length=200, blank=True)
    library = models.CharField(max_length=200, blank=True)
    path = models.CharField(max_length=MAX_NAME_LENGTH, blank=True, help_text="For a web address, the name asked for.")
    source = models.OneToOneField(Source, null=True, blank=True, related_name="+", **WITHIN_TENANT)  # of a web address
    compile = models.BooleanField(default=True, help_text="False if a web address is for search only.")
    history = models.BooleanField(default=False, help_text="Past commits become dated editions.")
    directory = models.CharField(max_length=200, blank=True, help_text="Microsoft's id of the organisation.")
    account = models.CharField(max_length=200, blank=True)
    secret = models.TextField(blank=True, help_text="Encrypted.")
    has_secret = models.BooleanField(default=False, help_text="It stays true when an export leaves the secret out.")
    into = models.CharField(max_length=200, blank=True, help_text="The folder that its sources are put in.")
    adopt = models.BooleanField(default=False, help_text="It takes over uploaded sources that have its files' names.")
    groups = group_ids("Those that its sources get. With none, they are open.")
    every_hours = models.PositiveIntegerField(default=1)
    added_by = models.CharField(max_length=300, blank=True)
    adder = models.ForeignKey(User, **ACCOUNT)

    cursor = models.TextField(blank=True, help_text="Encrypted, since it holds the service's tokens and names.")
    next_at = models.DateTimeField(default=timezone.now)
    checked_at = models.DateTimeField(null=True, blank=True)
    synced_at = models.DateTimeField(null=True, blank=True, help_text="When a sync last ran to its end.")
    error = models.TextField(blank=True, help_text="Why the latest sync fell short.")
    failing_since = models.DateTimeField(null=True, blank=True)
    is_failure_told = models.BooleanField(default=False, help_text="Admins have had a notice of this failure.")
    left_out = models.JSONField(default=list, help_text="Pairs of a name and a reason.")
    held_removals = models.PositiveIntegerField(default=0, help_text="Files that are missing, and may not have gone.")
    allows_removals = models.BooleanField(default=False, help_text="An admin says that they have.")
    in_doubt = models.BooleanField(default=False, help_text="A page was served, but looked like an error page.")
    accept_next = models.BooleanField(default=False, help_text="Someone says that it is none.")

    @classmethod
    def places(cls) -> "models.QuerySet[Connection]":
        """All but the web addresses."""
        return cls.objects.exclude(kind=cls.Kind.ADDRESS)

    @classmethod
    def addresses(cls) -> "models.QuerySet[Connection]":
        """Each says whether it `is_paused`, as it is while its source is retracted."""
        live = Revision.objects.filter(source=OuterRef("source")).exclude(status=Status.RETRACTED)
        return cls.objects.filter(kind=cls.Kind.ADDRESS).annotate(is_paused=Q(~Exists(live), source__isnull=False))

    @property
    def is_address(self) -> bool:
        return self.kind == self.Kind.ADDRESS

    @property
    def is_folder(self) -> bool:
        return self.kind == self.Kind.FOLDER

    @property
    def actor(self) -> Actor:
        if self.is_address:
            return Actor(f"{self.adder.email if self.adder else self.added_by} (by URL)", self.adder_id)
        if not self.is_folder:
            return Actor(f"sync with {self.get_kind_display()}")
        return Actor(f"{self.added_by} (trail sync)", self.adder_id) if self.adder_id else Actor("trail sync")

    def leave_out(self, reasons: Mapping[str, str]) -> None:
        self.left_out = list(reasons.items())[:MAX_LEFT_OUT]

    def write_secret(self, secret: str) -> None:
        self.secret, self.has_secret = self._encrypted(secret) if secret else "", bool(secret)

    def read_secret(self) -> str:
        """Without its secret a service might show only what is public, and the rest would seem deleted."""
        if not (secret := self._decrypted(self.secret)) and self.has_secret:
            raise Refusal("Its secret cannot be read, as after an import or a new secret key. Enter it again.")
        return secret

    def without_secrets(self, message: str) -> str:
        secret = self._decrypted(self.secret)
        return addresses.without_secrets(message.replace(secret, addresses.HIDDEN) if secret else message, self.url)

    def write_cursor(self, cursor: Mapping[str, Any]) -> None:
        self.cursor = self._encrypted(json.dumps(cursor))

    def read_cursor(self) -> dict[str, Any]:
        """One that is lost costs a new listing, and no more."""
        return dict(json.loads(self._decrypted(self.cursor) or "{}"))

    def _encrypted(self, text: str) -> str:
        return secrets.encrypt(text, purpose="connection", owner=f"{self.tenant_id} {self.url}")

    def _decrypted(self, text: str) -> str:
        with suppress(secrets.UnreadableSecret):
            return secrets.decrypt(text, purpose="connection", owner=f"{self.tenant_id} {self.url}")
        return ""


class SyncedFile(TenantOwned):
    """A source that a connection keeps in step with a file, and that file as it was last seen."""

    source = models.OneToOneField(Source, related_name="synced_file", **WITHIN_TENANT)
    # It is empty only while an export of an earlier Trail is being imported.
    connection = models.ForeignKey(Connection, null=True, related_name="files", **WITHIN_TENANT)
    key = models.TextField(blank=True, default="", help_text="What its place knows it by. A folder's files have none.")
    version = models.TextField(blank=True, default="")
    memo = models.JSONField(default=dict, help_text="What its place wants to know at the next fetch.")
    sha256 = models.CharField(max_length=64)
    checked_at = models.DateTimeField(null=True, blank=True)
    is_restricted = models.BooleanField(default=False, help_text="At its origin, so that only admins read its source.")
    groups = group_ids("Those that its source had until then.")
    is_gone = models.BooleanField(default=False, help_text="Its retraction has been proposed, which happens once.")
