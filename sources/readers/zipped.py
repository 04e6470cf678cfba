"""A ZIP container, opened with limits. Archives, Office files and books are all such."""

import zlib
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from sources.document import Unreadable, password_protected
from sources.limits import MAX_MEMBERS, MAX_UNPACKED_BYTES, megabytes

_ERRORS = (BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError, OSError, OverflowError)
_ENCRYPTED = 1


class Zipped:
    def __init__(self, data: bytes) -> None:
        try:
            self._zip = ZipFile(BytesIO(data))
        except _ERRORS as error:
            raise Unreadable("The file is damaged, or was cut short: it cannot be unpacked.") from error
        self.members = [entry for entry in self._zip.infolist() if not entry.filename.endswith(("/", "\\"))]
        self.entries = {entry.filename.replace("\\", "/").lower(): entry for entry in self.members}
        self.size = sum(entry.file_size for entry in self.members)
        check_unpacked(len(self.members), self.size)

    def read(self, entry: ZipInfo) -> bytes:
        if entry.flag_bits & _ENCRYPTED:
            raise password_protected()
        if entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):  # the others unpack without a bound
            raise Unreadable("The file is packed by an unusual method. Pack it again with Deflate.")
        try:
            with self._zip.open(entry) as stream:
                # Reading only the declared size keeps an entry that lies about it from unpacking further.
                return stream.read(entry.file_size)
        except _ERRORS as error:
            raise Unreadable("The file is damaged: a part of it cannot be unpacked.") from error

    def get(self, path: str) -> bytes | None:
        entry = self.entries.get(path.lower())
        return self.read(entry) if entry else None


def check_unpacked(members: int, size: int) -> None:
    if members > MAX_MEMBERS:
        raise Unreadable(f"The file is too large: it holds more than {MAX_MEMBERS:,} files. Split it into parts.")
    if size > MAX_UNPACKED_BYTES:
        raise Unreadable(f"The file is too large: it unpacks to more than {megabytes(MAX_UNPACKED_BYTES)}.")
