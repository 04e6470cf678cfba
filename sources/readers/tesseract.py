"""Whether scans can be read. It stands apart from the PDF reader, which is slow to import."""

import shutil
from collections.abc import Iterable

MISSING = "Install Tesseract on the server for OCR, or run OCR on the file and upload the result."


def is_available() -> bool:
    return shutil.which("tesseract") is not None


def was_missing(notes: Iterable[str]) -> bool:
    """Whether a revision's notes say that pages were left unread for lack of Tesseract."""
    return any(MISSING in note for note in notes)


def would_read_more(notes: Iterable[str]) -> bool:
    return was_missing(notes) and is_available()
