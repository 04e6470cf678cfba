"""Whether an upload's name is that of a source which the wiki already has."""

from datetime import datetime
from itertools import count
from pathlib import PurePosixPath

from curation.connectors import successions
from sources.models import Source
from sources.names import clean_name
from sources.versions import FileName
from tenants.viewers import reading_everything


def namesake(name: str, *, before: datetime) -> Source | None:
    """The source of this name, or else the one that it names with a folder more, or with its folders left out.

    Only sources from `before` an upload began are guessed at: its own files are not revisions of each other.
    """
    name, older = clean_name(name), Source.objects.filter(created_at__lt=before)
    if exact := Source.objects.filter(name=name).first():
        return exact
    if inside_its_folder := name.partition("/")[2]:
        return older.filter(name=inside_its_folder).first()
    ending_so = list(older.filter(name__endswith=f"/{name}")[:2])
    return ending_so[0] if len(ending_so) == 1 else None


def earlier_edition(name: str, *, before: datetime) -> Source | None:
    """The latest source whose name differs only by its version or stage, as `policy_v1.docx` from `policy_v2.docx`."""
    alike = [source for source in successions.named_alike(clean_name(name)) if source.created_at < before]
    return max(alike, key=lambda source: (FileName.of(source.name).order, source.pk), default=None)


@reading_everything()
def free_name(name: str) -> str:
    """The name itself if no source has it, and otherwise such as "leave (2).md"."""
    path = PurePosixPath(clean_name(name))
    names = (str(path if n == 1 else path.with_name(f"{path.stem} ({n}){path.suffix}")) for n in count(1))
    return next(free for free in names if not Source.objects.filter(name=free).exists())
