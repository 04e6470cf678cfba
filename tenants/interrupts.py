"""A process that is told to stop must stop, wherever the signal falls."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

ENDINGS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


@contextmanager
def unwinding_on_sigterm() -> Iterator[None]:
    """Let a worker that is told to stop put its job back first, so that nobody waits for the lease to end."""
    usual = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    except KeyboardInterrupt:
        raise SystemExit from None
    finally:
        signal.signal(signal.SIGTERM, usual)


@contextmanager
def insisting() -> Iterator[None]:
    """End the block with the interrupt that fell in it, even if a library has swallowed that or raised another error.

    NumPy turns one into an ImportError, and can then never be imported. A process that went on would fail every job.
    """
    numbers = ENDINGS if threading.current_thread() is threading.main_thread() else ()
    usual = {int(number): handler for number in numbers if callable(handler := signal.getsignal(number))}
    interrupts: list[BaseException] = []

    def note(number: int, frame: FrameType | None) -> None:
        try:
            usual[number](number, frame)
        except BaseException as interrupt:
            interrupts.append(interrupt)
            raise

    for number in usual:
        signal.signal(number, note)
    try:
        yield
    finally:
        for number, handler in usual.items():
            if signal.getsignal(number) is note:  # a handler may have put another in its own place
                signal.signal(number, handler)
        if interrupts:
            raise interrupts[0]
