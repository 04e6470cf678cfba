"""Run a module like `python -m`, and end its whole process group if the parent is killed."""

import os
import runpy
import signal
import subprocess
import sys
import threading
from typing import Any

from trail.runtime.signals import repeat_lost_interrupts


def spawn(module_and_arguments: list[str], **options: Any) -> subprocess.Popen[bytes]:
    # -P keeps the current folder off the import path, where a "wiki" or "sources" folder would shadow Trail's.
    command = [sys.executable, "-P", "-m", "trail.runtime.child", *module_and_arguments]
    return subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True, **options)


def end_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)  # the parent holds the other end, and writes nothing
    os.killpg(0, signal.SIGKILL)


if __name__ == "__main__":
    threading.Thread(target=end_with_parent, daemon=True).start()
    repeat_lost_interrupts()
    del sys.argv[0]
    runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
