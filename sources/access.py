"""The groups that a source gets from where it is put. Changing them later is `curation.review.access`."""

from collections.abc import Collection
from pathlib import PurePosixPath

from sources import audiences
from sources.models import RestrictedFolder, Source
from tenants.errors import Forbidden, Refusal
from tenants.viewers import Viewer, reading_everything


@reading_everything()
def groups_around(name: str) -> list[int]:
    """Those of the nearest restricted folder or archive that holds this name."""
    parents = [str(parent) for parent in PurePosixPath(name).parents[:-1]]
    if not parents:
        return []
    folders = RestrictedFolder.objects.filter(name__in=parents).values_list("name", "groups")
    archives = Source.objects.filter(name__in=parents).exclude(groups=[]).values_list("name", "groups")
    return max(folders.union(archives), key=lambda found: len(found[0]), default=("", []))[1]


def groups_of_a_new_source(name: str, asked: Collection[int], viewer: Viewer) -> list[int]:
    around = groups_around(name)
    if not viewer.may_read(around):
        raise _name_refused(name)
    if asked and not audiences.covers(around, asked):
        raise Refusal(f"The folder of {name} is restricted, and a new source in it can have only the folder's groups.")
    return sorted(asked or around)


def source_named(name: str, viewer: Viewer) -> Source | None:
    """One that is hidden still holds its name, so that nobody revises what they may not read."""
    with reading_everything():
        source = Source.objects.filter(name=name).first()
    if source and not viewer.may_read(source.groups):
        raise _name_refused(name)
    return source


def _name_refused(name: str) -> Forbidden:
    return Forbidden(f"You cannot add a source called {name}. Choose another name or folder.")
