"""Formats that no library reads well, which LibreOffice converts to ones that Trail reads."""

import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

from sources.document import Unreadable, damaged
from sources.limits import MAX_READING_BYTES, MAX_READING_CPU_SECONDS, megabytes

MISSING = "Install LibreOffice on the server (on Debian, libreoffice-writer and libreoffice-impress)"
# What packages keep outside LibreOffice's own folder.
_ELSEWHERE = (
    *("/etc/libreoffice", "/usr/share/libreoffice", "/var/lib/libreoffice", "/var/spool/libreoffice"),
    *("/etc/fonts", "/usr/share/fontconfig", "/var/cache/fontconfig", "/usr/share/liblangtag"),
)
_KITS = ("libsofficeapp.so", "libmergedlo.so")
_APPLICATIONS = {"docx": "libswlo.so", "pptx": "libsdlo.so"}  # Each is packaged on its own.
_NOT_LOADED = 2


class NeedsFolder(Exception):
    """LibreOffice works on files, and this reader may write none."""


def is_available() -> bool:
    return all(map(converts_to, _APPLICATIONS))


def converts_to(extension: str) -> bool:
    return _kit_for(extension) is not None


def was_missing(notes: Iterable[str]) -> bool:
    return any(MISSING in note for note in notes)


def would_read_more(notes: Iterable[str]) -> bool:
    return was_missing(notes) and is_available()


def files_needed() -> list[Path]:
    kits = filter(None, map(_kit_for, _APPLICATIONS))
    return [*(kit.parent.parent for kit in kits), *map(Path, _ELSEWHERE), Path(sys.prefix, "pyvenv.cfg")]


def convert(data: bytes, name: str, extension: str, to: str) -> bytes:
    """`name` is that of the file's format. The converter inherits the reader's confinement and caps."""
    if not (kit := _kit_for(to)):
        raise Unreadable(f"This {name} file needs converting. {MISSING}, or save the file as .{to} and upload that.")
    try:
        scratch = TemporaryDirectory(ignore_cleanup_errors=True)
    except (PermissionError, FileNotFoundError) as error:
        raise NeedsFolder from error
    with scratch as folder:
        source, target = Path(folder, f"source{extension}"), Path(folder, f"target.{to}")
        with source.open("xb") as file:  # A reader may truncate no file, which is what "w" asks for.
            file.write(data)
        status = subprocess.call(
            [sys.executable, "-I", Path(__file__).with_name("kit.py"), kit, source, target],
            env=os.environ | {"HOME": folder, "TMPDIR": folder},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        if status == 0:
            return target.read_bytes()
    if status == _NOT_LOADED:
        raise damaged(name)
    if status == -signal.SIGXCPU:
        raise Unreadable(f"Converting the file took more than {MAX_READING_CPU_SECONDS} seconds. Split it into parts.")
    raise Unreadable(
        f"LibreOffice stopped while converting the file, which may be damaged or need more than "
        f"{megabytes(MAX_READING_BYTES)} of memory. Save it as .{to} and upload that."
    )


def _kit_for(target: str) -> Path | None:
    if not (program := shutil.which("soffice") or shutil.which("libreoffice")):
        return None
    folder = Path(program).resolve().parent
    kits = (folder / name for name in _KITS if (folder / name).exists())
    return next(kits, None) if (folder / _APPLICATIONS[target]).exists() else None
