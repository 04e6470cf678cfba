"""Keep sources in step with a folder: work out what has happened to its files, and then do the same to the sources."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from django.db.models.fields.files import FieldFile

from curation.connectors.renaming import rename_source
from curation.models import Candidate, Kind, Status, SyncedFile
from curation.planning.desk import Desk
from curation.review.actions import propose_retraction
from curation.review.verdicts import conclude, obsolete
from sources.actions import upload
from sources.limits import MAX_FILE_BYTES
from sources.models import NEWEST_UPLOAD_FIRST, Revision, Source
from sources.models import Status as RevisionStatus
from tenants.actors import Actor
from tenants.errors import Outdated, Refusal

SYNC = Actor("trail sync")
SAME_FILE = 0.6  # the share of lines that a renamed and edited file keeps
MIN_LINES = 3
MAX_COMPARED = 100  # files that came, and that went, before only exact copies count as renamed
MANY = 0.5
FEW = 3


@dataclass(frozen=True)
class FolderFile:
    path: Path
    sha256: str


@dataclass
class Plan:
    """By the sources' names."""

    new: list[str] = field(default_factory=list)
    changed: list[str] = field(default_factory=list)  # or back again, or adopted
    renamed: dict[str, str] = field(default_factory=dict)  # the new name by the old
    removed: list[str] = field(default_factory=list)
    foreign: list[str] = field(default_factory=list)  # other text, under the name of a source from elsewhere
    unchanged: list[str] = field(default_factory=list)
    erased: list[str] = field(default_factory=list)
    known: int = 0

    @property
    def removes_too_much(self) -> bool:
        """As when a drive is not mounted, or a copy is half made."""
        return bool(self.removed) and (
            len(self.removed) == self.known or len(self.removed) > max(FEW, MANY * self.known)
        )


def plan(
    folder: str, files: Mapping[str, FolderFile], *, unreadable: Collection[str] = (), adopt: bool = False
) -> Plan:
    """What is at or under an `unreadable` name is not taken to be gone."""
    rows = list(SyncedFile.objects.filter(folder=folder).select_related("source"))
    erased = {row.sha256 for row in rows if row.source.is_erased}
    ours = {row.source.name: row for row in rows if not row.source.is_erased}
    latest = Revision.objects.filter(source__name__in=files).order_by("source", *NEWEST_UPLOAD_FIRST).distinct("source")
    existing = {revision.source.name: revision for revision in latest.select_related("source")}
    claimed = Source.objects.filter(name__in=files).exclude(synced_file=None, web_address=None)
    followed = set(claimed.values_list("name", flat=True))
    found = Plan(known=sum(not row.is_gone for row in ours.values()))
    for name, file in sorted(files.items()):
        if row := ours.get(name):
            has_failed = existing[name].status == RevisionStatus.FAILED and existing[name].sha256 == file.sha256
            is_same = row.sha256 == file.sha256 and not row.is_gone and not has_failed
            (found.unchanged if is_same else found.changed).append(name)
        elif revision := existing.get(name):
            is_its_copy = revision.sha256 == file.sha256 and revision.status != RevisionStatus.RETRACTED
            (found.changed if adopt or (is_its_copy and name not in followed) else found.foreign).append(name)
        else:
            (found.erased if file.sha256 in erased else found.new).append(name)
    hidden = set(unreadable)
    gone = {
        name: row
        for name, row in sorted(ours.items())
        if name not in files and hidden.isdisjoint([name, *map(str, PurePosixPath(name).parents)])
    }
    found.renamed = _renames(gone, {name: files[name] for name in found.new})
    found.new = sorted(set(found.new) - set(found.renamed.values()))
    found.removed = [name for name, row in gone.items() if name not in found.renamed and not row.is_gone]
    return found


def _renames(gone: Mapping[str, SyncedFile], new: Mapping[str, FolderFile]) -> dict[str, str]:
    """A file with the same bytes, or else with mostly the same lines. Another extension means another reader."""
    copies = defaultdict(list)
    for name, file in new.items():
        copies[file.sha256, _extension(name)].append(name)
    renamed = {}
    for old, row in gone.items():
        if names := copies[row.sha256, _extension(old)]:
            renamed[old] = max(names, key=lambda name: PurePosixPath(name).name == PurePosixPath(old).name)
            names.remove(renamed[old])
    went = [old for old, row in gone.items() if old not in renamed and not row.is_gone]
    came = [name for names in copies.values() for name in names]
    if not (0 < len(went) <= MAX_COMPARED and 0 < len(came) <= MAX_COMPARED):
        return renamed
    before = {old: _lines(gone[old].source.latest_revision().file) for old in went}
    likeness = [
        (len(lines & before[old]) / max(len(lines), len(before[old])), old, name)
        for name in came
        if len(lines := _lines(new[name].path)) >= MIN_LINES
        for old in went
        if _extension(old) == _extension(name)
    ]
    for share, old, name in sorted(likeness, reverse=True):
        if share >= SAME_FILE and old not in renamed and name not in renamed.values():
            renamed[old] = name
    return renamed


def _extension(name: str) -> str:
    return PurePosixPath(name).suffix.lower()


def _lines(file: Path | FieldFile) -> set[int]:
    with suppress(OSError), file.open("rb") as opened:
        return {hash(line.strip()) for line in opened.read(MAX_FILE_BYTES).splitlines() if line.strip()}
    return set()


def take(folder: str, name: str, file: FolderFile) -> Revision:
    """Upload a new or changed file, with the options of its source's latest upload."""
    row = SyncedFile.objects.filter(source__name=name).first()
    latest = Revision.objects.filter(source__name=name).order_by(*NEWEST_UPLOAD_FIRST).first()
    with file.path.open("rb") as opened:
        day = latest.given_date if latest and latest.sha256 == file.sha256 else None
        revision = upload(name, opened, actor=SYNC, effective_on=day, compile=not latest or latest.compile)
    if row and row.is_gone:
        _withdraw_retraction(revision.source)
    seen = {"folder": folder, "sha256": revision.sha256, "is_gone": False}
    SyncedFile.objects.update_or_create(source=revision.source, defaults=seen)
    return revision


def move(folder: str, old: str, name: str, file: FolderFile) -> Revision | None:
    """Returns a revision if the file was edited too, or had been taken for removed."""
    row = _synced(folder, old)
    rename_source(row.source, name, actor=SYNC)
    return take(folder, name, file) if row.sha256 != file.sha256 or row.is_gone else None


def remove(folder: str, name: str) -> None:
    row = _synced(folder, name)
    with suppress(Outdated):  # an editor has retracted it already
        propose_retraction(row.source, actor=SYNC)
    row.is_gone = True
    row.save(update_fields=["is_gone"])


def _synced(folder: str, name: str) -> SyncedFile:
    if not (row := SyncedFile.objects.filter(folder=folder, source__name=name).select_related("source").first()):
        raise Refusal("Its source has just been renamed or erased. Sync again.")
    return row


def _withdraw_retraction(source: Source) -> None:
    desk = Desk.take()
    waiting = Candidate.objects.filter(status=Status.PENDING, kind=Kind.RETRACT, changeset__revision=None)
    own = waiting.filter(changeset__source=source, changeset__proposed_by=SYNC.name)
    conclude(((candidate, obsolete("The file is back in its folder.", by=SYNC)) for candidate in own), desk)
