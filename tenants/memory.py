"""Keeps a worker's memory level over a long import."""

import ctypes
import gc

_trim = getattr(ctypes.CDLL(None), "malloc_trim", None)  # glibc's, which otherwise keeps what is freed


def give_back() -> None:
    """What lived through a long job counts as old, and Python would seldom look at it again."""
    gc.collect()
    if _trim:
        _trim(0)
