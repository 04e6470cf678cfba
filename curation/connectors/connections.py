"""Make, change, test and remove connections, and queue their syncs."""

from collections.abc import Collection
from typing import Any, NamedTuple
from urllib.parse import SplitResult, urlsplit

import regex
from django.db.models import Count, Q, QuerySet

from curation.connectors.places.base import Listing, OutOfTime
from curation.connectors.scheduling import sync_soon
from curation.inbox.queueing import forget_failures
from curation.models import Connection, SyncedFile
from curation.review.access import set_for_sources
from sources import audiences
from sources.actions import check_folder
from sources.addresses import without_query
from sources.language.english.numbers import counted
from sources.names import clean_name
from tenants import auditing, groups
from tenants.actors import Actor
from tenants.errors import Refusal
from tenants.scope import lock
from tenants.viewers import EVERYTHING

Kind = Connection.Kind

MAX_CONNECTIONS = 200
MAX_HOURS = 24 * 366
TEST_SECONDS = 20
# What each kind takes besides its address, and which of those it cannot do without.
SETTINGS = {
    Kind.GIT: ("branch", "path", "history", "account", "secret"),
    Kind.SHAREPOINT: ("library", "path", "directory", "account", "secret"),
    Kind.GOOGLE_DRIVE: ("secret",),
    Kind.CONFLUENCE: ("account", "secret"),
    Kind.SITEMAP: ("path",),
}
NEEDED = {Kind.SHAREPOINT: ("directory", "account", "secret"), Kind.GOOGLE_DRIVE: ("secret",)}


class Trial(NamedTuple):
    works: bool
    detail: str


def drafted(*, secret: str = "", **fields: Any) -> Connection:
    """A connection whose settings are sound, unsaved."""
    given = {name for names in SETTINGS.values() for name in names if (fields | {"secret": secret}).get(name)}
    connection = Connection(**fields)
    if unused := sorted(given - set(SETTINGS[Kind(connection.kind)])):
        raise Refusal(f"A connection to {connection.get_kind_display()} takes no {unused[0]}.")
    connection.groups = groups.checked_ids(connection.groups, EVERYTHING)
    connection.into = clean_name(connection.into) if connection.into else ""
    check_folder(f"{connection.into}/")
    address = checked_address(connection.url)
    connection.url = (address if connection.kind == Kind.SITEMAP else address._replace(query="")).geturl()
    connection.name = connection.name or f"{address.netloc}{address.path}".rstrip("/")[:200]
    _set_secret(connection, secret)
    return connection


def checked_address(url: str) -> SplitResult:
    """Without its fragment."""
    from tenants import outbound  # slow to import, and most processes never need it

    if any(character.isspace() or not character.isprintable() for character in url):
        raise Refusal("An address cannot hold spaces or control characters. Write a space as %20.")
    outbound.check_url(url)
    try:
        return urlsplit(url)._replace(fragment="")
    except ValueError as error:
        raise Refusal("The address has a malformed host.") from error


def connect(*, actor: Actor, **fields: Any) -> Connection:
    connection = drafted(**fields)
    check_room()
    connection.added_by, connection.adder_id = actor.name, actor.user_id
    connection.save()
    record(connection, "connected", actor, f"for {groups.names_of(connection.groups)}")
    sync_soon(connection)
    return connection


def check_room() -> None:
    lock("connections")
    if Connection.places().count() >= MAX_CONNECTIONS:
        raise Refusal(f"An organisation may have at most {MAX_CONNECTIONS} connections.")


def change(connection: Connection, *, actor: Actor, **fields: Any) -> Connection:
    """Its address never changes, so a stored secret cannot be sent anywhere else."""
    current = _scheduled(connection)
    secret, wanted = fields.pop("secret", None), fields.pop("groups", None)
    changed = [name for name, value in fields.items() if getattr(current, name) != value]
    for name in changed:
        setattr(current, name, fields[name])
    if secret is not None:
        _set_secret(current, secret)
        changed.append("secret")
    if wanted is not None and set(wanted) != set(current.groups):
        _regroup(current, groups.checked_ids(wanted, EVERYTHING), actor)
        changed.append(f"now for {groups.names_of(current.groups)}")
    if changed:
        current.save()
        record(current, "changed", actor, ", ".join(changed))
        sync_soon(current)
    return current


def disconnect(connection: Connection, *, actor: Actor) -> None:
    """Its sources stay as they are."""
    if locked(connection.pk):
        record(connection, "no longer followed" if connection.is_address else "disconnected", actor)
        SyncedFile.objects.filter(connection=connection).delete()
        forget_failures(connection)
        connection.delete()


def try_out(connection: Connection) -> Trial:
    """List the place, and take nothing. Call it outside any transaction."""
    from curation.connectors.places.session import Session  # slow to import, and most processes never need them
    from curation.connectors.reaching import expecting_its_api, opened

    session, listing = Session(TEST_SECONDS), Listing(connection.into)
    try:
        with opened(connection, session) as place, expecting_its_api():
            place.changes({}, listing)
    except Refusal as error:
        if isinstance(error, OutOfTime) and session.has_answered:
            return Trial(True, "It answers. Listing all of it takes longer than a test may.")
        return Trial(False, connection.without_secrets(str(error)))
    others = {
        "more restricted, and will be left out": len(listing.restricted),
        "cannot be taken": len(listing.failures),
    }
    others["of no supported format"] = listing.unsupported
    besides = "".join(f" {count:,} {what}." for what, count in others.items() if count)
    return Trial(bool(listing.files), f"It has {counted(len(listing.files), 'file')} to read.{besides}")


def sync_now(connection: Connection, *, actor: Actor, allow_removals: bool = False, accept: bool = False) -> None:
    """With `allow_removals`, the files that the listing lacks are taken to have gone, this once.

    With `accept`, a web page replaces its source's text even if it looks like an error page.
    """
    current = _scheduled(connection)
    if allow_removals:
        Connection.objects.filter(pk=current.pk).update(allows_removals=True)
        record(current, "allowed removals", actor)
    if accept:
        Connection.objects.filter(pk=current.pk).update(accept_next=True)
    sync_soon(current)


def with_counts() -> QuerySet[Connection]:
    """Each has `file_count`, of the files that it feeds."""
    return Connection.places().defer("cursor").annotate(file_count=Count("files", filter=Q(files__is_gone=False)))


def locked(pk: int) -> Connection | None:
    """A sync's steps and an admin's changes take turns."""
    lock(f"connection {pk}")
    return Connection.objects.defer("cursor").select_for_update(no_key=True).filter(pk=pk).first()


def _scheduled(connection: Connection) -> Connection:
    if connection.is_folder:
        raise Refusal("A folder is synced by running `trail sync` on the machine that has it.")
    if not (current := locked(connection.pk)):
        raise Refusal("This connection has just been removed.")
    return current


def _set_secret(connection: Connection, secret: str) -> None:
    from curation.connectors.places.session import Session
    from curation.connectors.reaching import opened

    kind, address = Kind(connection.kind), urlsplit(connection.url)
    if secret and "secret" not in SETTINGS[kind]:
        raise Refusal(f"A connection to {kind.label} takes no secret.")
    for name in NEEDED.get(kind, ()):
        if not (secret if name == "secret" else getattr(connection, name)):
            raise Refusal(f"A connection to {kind.label} needs its {name}.")
    if kind != Kind.GOOGLE_DRIVE and not regex.fullmatch(r"[ -~]*", secret):
        raise Refusal("The secret holds a line break, or a character that is not ASCII.")
    is_exposed = address.scheme != "https" and address.hostname not in ("127.0.0.1", "::1", "localhost")
    if secret and is_exposed:
        raise Refusal("A secret is sent only to an address that starts with https://.")
    connection.write_secret(secret)
    with opened(connection, Session(0)):  # Each place checks the form of its own address and secret.
        pass


def _regroup(connection: Connection, after: list[int], actor: Actor) -> None:
    """What had the connection's groups gets its new ones. What has groups of its own is never widened."""

    def followed(own: Collection[int]) -> list[int]:
        return after if set(own) == set(connection.groups) else sorted(audiences.narrowed(own, after))

    rows = list(connection.files.select_related("source").order_by("source"))
    set_for_sources({row.source: followed(row.source.groups) for row in rows}, actor=actor)
    for row in rows:
        if row.is_restricted:
            SyncedFile.objects.filter(pk=row.pk).update(groups=followed(row.groups))
    connection.groups = after


def record(connection: Connection, action: str, actor: Actor, details: str = "") -> None:
    subject = without_query(connection.url)
    auditing.record(actor, auditing.Kind.ADDRESS, action, subject, source=connection.source_id, details=details)
