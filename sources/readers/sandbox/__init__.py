"""Reads files in a process of their own, so that one that hangs, crashes or subverts its parser harms nothing else."""

import atexit
import os
import select
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from tempfile import TemporaryDirectory

from sources import limits
from sources.document import Document, Unreadable
from sources.readers.sandbox import wire

# The reader gets no other variable, and so none of the service's secrets.
_INHERITED = ("PATH", "PYTHONPATH", "LD_LIBRARY_PATH", "TMPDIR", "TESSDATA_PREFIX")
_FRUGAL = {"OPENBLAS_NUM_THREADS": "1", "OMP_THREAD_LIMIT": "1", "MALLOC_ARENA_MAX": "1", "PYTHONUTF8": "1"}
_PIECE = 2**16


class Sandbox:
    """Keeps its process between one tenant's files, as an import may be thousands of small ones."""

    def __init__(
        self,
        *,
        memory: int = limits.MAX_READING_BYTES,
        cpu_seconds: int = limits.MAX_READING_CPU_SECONDS,
        seconds: float = limits.MAX_READING_SECONDS,
    ) -> None:
        self.memory, self.cpu_seconds, self.seconds = memory, cpu_seconds, seconds
        self.process: subprocess.Popen[bytes] | None = None
        self._owner = os.getpid()
        self._tenant: int | None = None
        self._lock = threading.Lock()
        self._deadline = 0.0

    def read(
        self, name: str, data: bytes, locale: str = "", *, tenant: int | None = None, with_hidden: bool = False
    ) -> Document:
        with self._lock:
            if tenant != self._tenant:  # a reader that one tenant's file has subverted must see no other's
                self.stop()
                self._tenant = tenant
            request: dict[str, str | bool] = {"name": name, "locale": locale, "with_hidden": with_hidden}
            reply, contents = self._ask(request, data)
            if "needs_folder" in reply:
                reply, contents = self._ask_with_folder(request, data)
        if "refusal" in reply:
            raise Unreadable(reply["refusal"])
        return wire.to_document(reply["document"], contents)

    def stop(self) -> int | None:
        """Returns how the process ended."""
        process, self.process = self.process, None
        if process is None or self._owner != os.getpid():  # a forked copy leaves its parent's reader alone
            return None
        with process:
            if process.returncode is None:
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(process.pid, signal.SIGKILL)
        return process.returncode

    def _ask(self, request: dict[str, str | bool], data: bytes) -> wire.Message:
        try:
            reply, contents = self._exchange(request, data)
        except (EOFError, BrokenPipeError, TimeoutError) as error:
            raise self._explain(self.stop(), error) from None
        except BaseException:  # such as a worker's being stopped: the next file must not get this one's reply
            self.stop()
            raise
        if reply["spent"]:
            self.stop()
        return reply, contents

    def _ask_with_folder(self, request: dict[str, str | bool], data: bytes) -> wire.Message:
        """For LibreOffice. The reader that may write, and its folder, last for this one file."""
        with TemporaryDirectory(prefix="trail-reader-") as folder:
            try:
                self._start(folder)
                return self._ask(request, data)
            finally:
                self.stop()

    def _exchange(self, request: dict[str, str | bool], data: bytes) -> wire.Message:
        if self.process is None or self._owner != os.getpid() or self.process.poll() is not None:
            self._start()
        self._deadline = time.monotonic() + self.seconds
        wire.send(self._write, request, [data])
        return wire.receive(self._read)

    def _start(self, folder: str = "") -> None:
        self.stop()
        self._owner = os.getpid()
        # -P keeps the current folder off the import path.
        command = [
            sys.executable,
            "-P",
            "-m",
            f"{__name__}.child",
            *map(str, (self._owner, self.memory, self.cpu_seconds)),
            os.environ.get("TRAIL_HOME", ""),
            folder,
        ]
        environment = {name: os.environ[name] for name in _INHERITED if name in os.environ} | _FRUGAL
        self.process = subprocess.Popen(
            command, bufsize=0, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment, start_new_session=True
        )
        assert self.process.stdin
        os.set_blocking(self.process.stdin.fileno(), False)

    def _write(self, data: bytes) -> None:
        assert self.process and self.process.stdin
        pipe, rest = self.process.stdin.fileno(), memoryview(data)
        while rest:
            self._wait(pipe, select.POLLOUT)
            rest = rest[os.write(pipe, rest[:_PIECE]) :]

    def _read(self, size: int) -> bytes:
        assert self.process and self.process.stdout
        pipe, data = self.process.stdout.fileno(), bytearray()
        while len(data) < size:
            self._wait(pipe, select.POLLIN)
            if not (piece := os.read(pipe, min(size - len(data), _PIECE))):
                break
            data += piece
        return bytes(data)

    def _wait(self, pipe: int, event: int) -> None:
        poll = select.poll()
        poll.register(pipe, event)
        if not poll.poll(max(0, self._deadline - time.monotonic()) * 1000):
            raise TimeoutError

    def _explain(self, status: int | None, error: Exception) -> Exception:
        if isinstance(error, TimeoutError) or status == -signal.SIGXCPU:
            allowed = self.seconds if isinstance(error, TimeoutError) else self.cpu_seconds
            return Unreadable(f"Reading the file took more than {allowed:g} seconds. Split it into parts.")
        if status in (-signal.SIGSEGV, -signal.SIGABRT, -signal.SIGBUS, -signal.SIGILL, -signal.SIGTRAP):
            memory = limits.megabytes(self.memory)
            return Unreadable(f"The file stopped its reader: it is damaged, or needs more than {memory} of memory.")
        # Not the file's fault, as far as is known, so the job is tried again.
        return RuntimeError(f"The reader ended with status {status}.")


_shared = Sandbox()
atexit.register(_shared.stop)
read = _shared.read
