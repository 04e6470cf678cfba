"""Where uploaded files are kept. A fault of the disk or the bucket is an outage, and a missing file is not."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from django.core.files.base import File
from django.core.files.storage import FileSystemStorage, Storage

from tenants.errors import Outage, StorageFailure


class ReportsOutages(Storage):
    faults: tuple[type[Exception], ...] = (OSError, Outage)

    def save(self, name: str | None, content: Any, max_length: int | None = None) -> str:
        try:
            return super().save(name, content, max_length)
        except self.faults as error:
            raise StorageFailure(f"The file could not be stored{_cause(error)}. Send it again later.") from error

    def open(self, name: str, mode: str = "rb") -> File:
        with self._reporting():
            opened = super().open(name, mode)
            opened.read(0)  # a bucket's file is fetched by the first read
            return opened

    def exists(self, name: str) -> bool:
        with self._reporting():
            return super().exists(name)

    def listdir(self, path: str) -> tuple[list[str], list[str]]:
        with self._reporting():
            return super().listdir(path)

    def delete(self, name: str) -> None:
        with self._reporting():
            super().delete(name)

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except (FileNotFoundError, Outage):
            raise
        except self.faults as error:
            raise Outage(f"The file storage does not answer{_cause(error)}. Try again later.") from error


def _cause(error: Exception) -> str:
    """A bucket's own message names the bucket and the key, which are no business of a tenant."""
    return f" ({error.strerror})" if isinstance(error, OSError) and error.strerror else ""


class DurableStorage(ReportsOutages, FileSystemStorage):
    """A file is on the disk before its upload is acknowledged, and a write that fails leaves no part of it."""

    def _save(self, name: str, content: Any) -> str:
        try:
            saved: str = super()._save(name, content)  # type: ignore[misc]
        except OSError:
            with suppress(Outage):
                self.delete(name)
            raise
        for path in (self.path(saved), Path(self.path(saved)).parent):
            descriptor = os.open(path, os.O_RDONLY)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)
        return saved
