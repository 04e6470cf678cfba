"""Every way of asking a command to end becomes one KeyboardInterrupt, so that it stops what it started."""

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tenants.interrupts import ENDINGS


def interrupt_on_endings() -> None:
    for ending in ENDINGS:
        if ending != signal.SIGHUP or signal.getsignal(ending) != signal.SIG_IGN:  # nohup still works
            signal.signal(ending, _interrupt)
    repeat_lost_interrupts(first=interrupt_on_endings)


def repeat_lost_interrupts(first: Callable[[], None] = lambda: None) -> None:
    """Python drops an exception that falls inside a finaliser, and the process would then run on."""

    def hook(lost: "sys.UnraisableHookArgs") -> None:
        if lost.exc_type is KeyboardInterrupt:
            first()
            threading.Timer(0.01, os.kill, [os.getpid(), signal.SIGTERM]).start()
        else:
            sys.__unraisablehook__(lost)

    sys.unraisablehook = hook


def _interrupt(number: int, frame: object) -> None:
    # A second signal must not cut the orderly stop short.
    for ending in ENDINGS:
        signal.signal(ending, lambda number, frame: None)
    raise KeyboardInterrupt


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Hold signals back until the block ends. A process that is half started cannot be found and stopped."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    held: list[int] = []
    handlers = {ending: signal.signal(ending, lambda number, frame: held.append(number)) for ending in ENDINGS}
    try:
        yield
    finally:
        for ending, handler in handlers.items():
            signal.signal(ending, handler)
        for number in held:
            signal.raise_signal(number)
