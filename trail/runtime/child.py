"""Run a module like `python -m`, and end its whole process group if the parent is killed."""

import os
import runpy
import signal
import sys
import threading


def end_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)  # the parent holds the other end, and never writes
    os.killpg(0, signal.SIGKILL)


if __name__ == "__main__":
    threading.Thread(target=end_with_parent, daemon=True).start()
    del sys.argv[0]
    runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
