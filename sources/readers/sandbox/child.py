"""The reader's process: confines and caps itself, then answers one file after another."""

import math
import os
import resource
import shutil
import signal
import sys
import tempfile
import threading
import time
import traceback
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from sources.document import Unreadable
from sources.limits import MAX_UNPACKED_BYTES, megabytes
from sources.readers import read
from sources.readers.libreoffice import NeedsFolder
from sources.readers.sandbox import wire
from sources.readers.sandbox.confinement import confine

_LARGE_FILE_SECONDS = 2


def main(parent: int, memory: int, cpu_seconds: int, home: str, folder: str) -> None:
    confine(Path(home).resolve() if home else None, Path(folder) if folder else None)
    if folder:
        tempfile.tempdir = folder
        _cap(resource.RLIMIT_FSIZE, MAX_UNPACKED_BYTES)
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a library prints must not pass for a reply
    threading.Thread(target=_end_with, args=[parent, folder], daemon=True).start()
    _cap(resource.RLIMIT_CORE, 0)
    _cap(resource.RLIMIT_AS, memory)
    with suppress(EOFError, BrokenPipeError):
        while True:
            _cap(resource.RLIMIT_CPU, math.ceil(time.process_time()) + cpu_seconds)
            _answer(replies, memory)


def _answer(replies: BinaryIO, memory: int) -> None:
    request, [data] = wire.receive(sys.stdin.buffer.read)
    began = time.process_time()
    try:
        reading = read(request["name"], data, request["locale"], with_hidden=request["with_hidden"])
        document, contents = wire.from_document(reading)
        wire.send(replies.write, {"document": document, "spent": _is_spent(began, contents)}, contents)
    except NeedsFolder:
        wire.send(replies.write, {"needs_folder": True, "spent": True})
        refusal = ""
    except Unreadable as cause:
        refusal = str(cause)
    except MemoryError:
        refusal, began = (
            f"Reading the file needs more than {megabytes(memory)} of memory. Split it into parts.",
            -math.inf,
        )
    except RecursionError:
        refusal = "The file's structure is nested too deeply to be read."
    except Exception as error:
        traceback.print_tb(error.__traceback__)  # without the message, which may quote the file
        refusal = f"The file could not be read, and may be damaged ({type(error).__name__}). Save it again and retry."
    else:
        refusal = ""
    if refusal:
        wire.send(replies.write, {"refusal": refusal, "spent": _is_spent(began, [])})
    replies.flush()


def _is_spent(began: float, contents: list[bytes]) -> bool:
    """After a large file, a fresh process gives its memory back, and costs little beside that file."""
    return time.process_time() - began > _LARGE_FILE_SECONDS or bool(contents)


def _cap(kind: int, amount: int) -> None:
    _, hard = resource.getrlimit(kind)
    with suppress(ValueError):  # macOS refuses a cap on memory
        resource.setrlimit(kind, (amount if hard == resource.RLIM_INFINITY else min(amount, hard), hard))


def _end_with(parent: int, folder: str) -> None:
    while os.getppid() == parent:
        time.sleep(0.5)
    shutil.rmtree(folder, ignore_errors=True)
    os.killpg(0, signal.SIGKILL)  # with Tesseract or LibreOffice, if that is running


if __name__ == "__main__":
    main(int(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3]), *sys.argv[4:])
