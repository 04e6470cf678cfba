"""What a reader may reach, in case a file takes over its parser: programs and their data, to read, and nothing else."""

import mimetypes
import os
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

import sources
from sources.readers import libreoffice
from sources.readers.sandbox import kernel

_READ = kernel.READ_FILE | kernel.READ_DIR | kernel.EXECUTE
# Inside "/", "/usr" and wherever Python or Tesseract is installed. Not those whole: a home may be in /usr/local/var.
_INSTALLED = ("bin", "lib", "lib64", "share/fonts", "share/tessdata", "share/tesseract", "share/tesseract-ocr")
_SYSTEM = ("/etc/ld.so.cache", "/etc/localtime", "/usr/share/zoneinfo", "/dev/urandom", "/nix/store", "/gnu/store")


def warning() -> str:
    """What to tell the operator when workers start. Empty when readers are fully confined."""
    guards = {"Trail's own files": kernel.landlock_version(), "the database and the network": kernel.has_seccomp()}
    if not (exposed := [what for what, is_guarded in guards.items() if not is_guarded]):
        return ""
    return (
        f"Readers are not confined on this system, so a file that subverts one could reach {', '.join(exposed)}. "
        "Confining them needs Linux 5.13 or later, with Landlock and seccomp, on x86-64 or ARM64."
    )


def confine(home: Path | None, folder: Path | None = None) -> None:
    """Call it before any thread starts. Whatever the kernel offers must work, or the reader ends unused.

    A reader that runs LibreOffice may write in `folder`.
    """
    if sys.platform != "linux":
        return
    kernel.drop_privileges()
    if kernel.landlock_version():
        needed = {*_needed(), *(libreoffice.files_needed() if folder else ())}
        rules = [rule for path in needed for rule in _leaving_out(home, Path(os.path.realpath(path)))]
        if folder:
            rules.append((folder, kernel.READ_FILE | kernel.READ_DIR | kernel.WRITE_FILE | kernel.CHANGE_FOLDER))
        kernel.allow_only([*rules, (Path(os.devnull), kernel.READ_FILE | kernel.WRITE_FILE)])
    if kernel.has_seccomp():
        kernel.filter_calls()


def _needed() -> Iterator[Path]:
    package = Path(sources.__file__).parent
    yield package
    # A checkout is on the import path too, and may hold an operator's settings beside the code.
    yield from (path for path in map(Path, sys.path) if path != package.parent or path.name.endswith("-packages"))
    prefixes = [Path("/"), Path("/usr"), Path("/usr/local"), Path(sys.base_prefix)]
    if tesseract := shutil.which("tesseract"):
        yield Path(tesseract)
        prefixes += [Path(tesseract).parent.parent, Path(tesseract).resolve().parent.parent]
    yield from (prefix / folder for prefix in prefixes for folder in (*_INSTALLED, "Cellar"))
    yield from map(Path, (*_SYSTEM, *mimetypes.knownfiles))  # the Excel library reads the latter as it loads
    for variable in ("LD_LIBRARY_PATH", "TESSDATA_PREFIX"):
        yield from (Path(path) for path in os.environ.get(variable, "").split(os.pathsep) if path.startswith("/"))


def _leaving_out(home: Path | None, path: Path) -> Iterator[tuple[Path, int]]:
    """Landlock can only allow, so a folder that holds Trail's home is allowed piece by piece."""
    if not home or not home.is_relative_to(path):
        yield path, _READ
    elif path != home:
        yield path, kernel.READ_DIR
        yield from (rule for inner in path.iterdir() if not inner.is_symlink() for rule in _leaving_out(home, inner))
