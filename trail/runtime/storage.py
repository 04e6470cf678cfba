from collections.abc import Iterator

from django.core.files.storage import default_storage


def stored_files(folder: str = "") -> Iterator[str]:
    """The names of all files under a folder of the storage, on disk or in a bucket. A tenant's folder is its id."""
    try:
        folders, files = default_storage.listdir(folder)
    except FileNotFoundError:
        return
    above = f"{folder}/" if folder else ""
    yield from (above + name for name in sorted(files))
    for name in sorted(folders):
        yield from stored_files(above + name)
