"""A program that converts one file with LibreOfficeKit. The `soffice` command needs a socket, which no reader has."""

import ctypes
import os
import sys
from ctypes import CFUNCTYPE, POINTER, c_char_p, c_int, c_void_p
from pathlib import Path

# Each object of the kit points to a table of its size, its destructor, and then the one function that is needed here.
_PLACE_IN_TABLE = 2
_LOAD = CFUNCTYPE(c_void_p, c_void_p, c_char_p)
_SAVE_AS = CFUNCTYPE(c_int, c_void_p, c_char_p, c_char_p, c_char_p)


def convert(library: Path, source: Path, target: Path) -> bool:
    start = ctypes.CDLL(str(library), os.RTLD_LAZY).libreofficekit_hook_2
    start.restype = c_void_p
    office = start(bytes(library.parent), (source.parent / "profile").as_uri().encode())
    if not office:
        raise RuntimeError("LibreOffice did not start.")
    if not (document := _LOAD(_function_of(office))(office, source.as_uri().encode())):
        return False
    return bool(_SAVE_AS(_function_of(document))(document, target.as_uri().encode(), target.suffix[1:].encode(), None))


def _function_of(address: int) -> int:
    function: int = ctypes.cast(address, POINTER(POINTER(c_void_p)))[0][_PLACE_IN_TABLE]
    return function


if __name__ == "__main__":
    os._exit(0 if convert(*map(Path, sys.argv[1:])) else 2)  # LibreOffice's own way of ending is slow, and may hang.
