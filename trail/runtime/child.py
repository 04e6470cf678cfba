"""Run a module like `python -m`, and end its whole process group if the parent is killed."""

import os
import runpy
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from importlib import import_module
from typing import Any

from trail.runtime.signals import repeat_lost_interrupts

HELD = "TRAIL_HELD"  # in the environment of a child that is to wait for `release`
released = threading.Event()  # in a child


def spawn(module_and_arguments: list[str], **options: Any) -> subprocess.Popen[bytes]:
    # -P keeps the current folder off the import path, where a "wiki" or "sources" folder would shadow Trail's.
    command = [sys.executable, "-P", "-m", "trail.runtime.child", *module_and_arguments]
    return subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True, **options)


def release(process: subprocess.Popen[bytes]) -> None:
    assert process.stdin
    with suppress(BrokenPipeError):  # it has ended, which its parent will see
        os.write(process.stdin.fileno(), b"!")


def end_with_parent() -> None:
    while os.read(sys.stdin.fileno(), 1):  # the parent holds the other end
        released.set()
    os.killpg(0, signal.SIGKILL)


def main() -> None:
    threading.Thread(target=end_with_parent, daemon=True).start()
    repeat_lost_interrupts()
    del sys.argv[0]
    runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)


if __name__ == "__main__":
    import_module("trail.runtime.child").main()  # as the module that others import, or there would be two `released`
