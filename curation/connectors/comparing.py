"""Work out what has happened to a place's files since the last sync. Nothing is written."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import PurePosixPath

from curation.connectors.places.base import Listing, Place
from curation.connectors.plans import MAX_COMPARED, Contents, Plan, lines_of
from curation.models import Connection, SyncedFile
from sources.limits import MAX_FILE_BYTES
from sources.models import NEWEST_UPLOAD_FIRST, Revision, Source, Status

SAME_FILE = 0.6  # the share of lines that a renamed and edited file keeps
MIN_LINES = 3


@dataclass(frozen=True)
class Known:
    """What Trail has, by the sources' names. It is read first, so that no transaction waits for a service."""

    rows: dict[str, SyncedFile]
    erased: list[SyncedFile]
    latest: dict[str, Revision]  # of the rows' sources, and of any others with a listed name
    followed: set[str]  # those that something feeds
    connected: set[str]  # those that a service or a web address feeds, which nothing else may take over
    checksums: set[str]  # of all the rows' revisions, if the place has deleted files to offer
    adopts_from_folders: bool


def known_of(connection: Connection, listing: Listing) -> Known:
    own = SyncedFile.objects.filter(connection=connection.pk).select_related("source") if connection.pk else ()
    rows = {row.source.name: row for row in own if not row.source.is_erased}
    named = Source.objects.filter(name__any={*listing.files, *listing.former, *rows})
    latest = Revision.objects.filter(source__in=named).order_by("source", *NEWEST_UPLOAD_FIRST).distinct("source")
    taken = Revision.objects.filter(source__synced_file__connection=connection.pk)
    return Known(
        rows,
        [row for row in own if row.source.is_erased],
        {revision.source.name: revision for revision in latest.select_related("source")},
        set(named.exclude(synced_file=None).values_list("name", flat=True)),
        set(named.filter(synced_file__key__gt="").values_list("name", flat=True)),
        set(taken.values_list("sha256", flat=True)) if listing.former else set(),
        connection.is_folder or connection.is_address,
    )


def plan(
    known: Known, listing: Listing, *, adopt: bool, place: Place | None = None, contents: Contents | None = None
) -> Plan:
    """The `place` is asked after what is missing. With `contents`, renames are told by what files hold."""
    found = Plan(known=sum(not row.is_gone for row in known.rows.values()))
    _sort_listed(found, known, listing, adopt)
    missing = {name: row for name, row in sorted(known.rows.items()) if name not in listing.files}
    closed_keys = set(listing.restricted.values())
    unread = {*listing.failures, *listing.empty}
    for name, row in list(missing.items()):
        if _is_among(name, listing.restricted) or row.key in closed_keys:
            del missing[name]
            if not row.is_restricted:
                found.restricted.append(name)
        elif _is_among(name, unread):
            del missing[name]
    _follow_keys(found, missing, listing, place)
    if contents:
        found.renamed |= _renames(missing, [n for n in found.new if n not in found.renamed.values()], known, contents)
    found.new = sorted(set(found.new) - set(found.renamed.values()))
    found.removed = [name for name, row in missing.items() if name not in found.renamed and not row.is_gone]
    return found


def _sort_listed(found: Plan, known: Known, listing: Listing, adopt: bool) -> None:
    """The name counts before the key: a file that is put in another's place is that source's next revision."""
    erased = {mark for row in known.erased for mark in (row.sha256, row.key) if mark}
    for name, item in sorted(listing.files.items()):
        row, revision = known.rows.get(name), known.latest.get(name)
        if item.key in erased:
            found.erased.append(name)
        elif row and revision:
            has_failed = revision.status == Status.FAILED and revision.sha256 == item.sha256
            is_same = bool(item.version) and (row.key, row.version) == (item.key, item.version)
            (found.unchanged if is_same and not row.is_gone and not has_failed else found.changed).append(name)
        elif revision:
            is_its_copy = revision.sha256 == item.sha256 and revision.status != Status.RETRACTED
            is_free = name not in known.followed
            may_adopt = name not in known.connected if known.adopts_from_folders else is_free
            (found.changed if (adopt and may_adopt) or (is_its_copy and is_free) else found.foreign).append(name)
        else:
            (found.erased if item.sha256 in erased else found.new).append(name)


def _follow_keys(found: Plan, missing: dict[str, SyncedFile], listing: Listing, place: Place | None) -> None:
    """Takes out of `missing` the files that have another name now, and those that the listing merely left out."""
    new = {listing.files[name].key: name for name in found.new}
    listed = {item.key for item in listing.files.values()}
    for old, row in list(missing.items()):
        key: str | None = row.key
        if not key or not place:
            continue
        if key not in listed and not row.is_gone and listing.files:
            key = place.locate(key, row.source.link)
        if key in new and _extension(new[key]) == _extension(old):  # Another extension means another reader.
            found.renamed[old] = new.pop(key)
            del missing[old]
        elif key and key not in listed and not row.is_gone and listing.files:
            found.unlisted.append(old)
            del missing[old]


def _renames(gone: Mapping[str, SyncedFile], new: Collection[str], known: Known, contents: Contents) -> dict[str, str]:
    """A file with the same bytes, or else with mostly the same lines."""
    copies = defaultdict(list)
    for name in new if gone else ():
        copies[contents.sha256(name), _extension(name)].append(name)
    renamed = {}
    for old, row in gone.items():
        if names := copies[row.sha256, _extension(old)]:
            renamed[old] = max(names, key=lambda name: PurePosixPath(name).name == PurePosixPath(old).name)
            names.remove(renamed[old])
    went = [old for old, row in gone.items() if old not in renamed and not row.is_gone]
    came = [name for names in copies.values() for name in names]
    if not (0 < len(went) <= MAX_COMPARED and 0 < len(came) <= MAX_COMPARED):
        return renamed
    before = {old: _stored_lines(known.latest[old]) for old in went}
    likeness = [
        (len(lines & before[old]) / max(len(lines), len(before[old])), old, name)
        for name in came
        if len(lines := contents.lines(name)) >= MIN_LINES
        for old in went
        if _extension(old) == _extension(name)
    ]
    for share, old, name in sorted(likeness, reverse=True):
        if share >= SAME_FILE and old not in renamed and name not in renamed.values():
            renamed[old] = name
    return renamed


def _is_among(name: str, names: Collection[str]) -> bool:
    """Itself, or a folder that holds it."""
    return any(each in names for each in (name, *map(str, PurePosixPath(name).parents)))


def _extension(name: str) -> str:
    return PurePosixPath(name).suffix.lower()


def _stored_lines(revision: Revision) -> set[int]:
    with suppress(OSError), revision.file.open("rb") as opened:
        return lines_of(opened.read(MAX_FILE_BYTES))
    return set()
