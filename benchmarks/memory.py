"""Where a worker's memory grows, over many sources or one long sheet. Needs Linux and glibc.

.venv/bin/python benchmarks/memory.py QUESTION_SET... [--sources 9000]
.venv/bin/python benchmarks/memory.py --rows 50000
"""

import argparse
import ctypes
import functools
import gc
import io
import os
import sys
import tempfile
import threading
import traceback
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

import large_corpus
import processes
from large_files import write_sheet
from question_sets import QuestionSet
from scratch import scratch_tenant, work_off

APPS = ("curation.", "wiki.", "sources.")


def resident() -> float:
    return processes.megabytes(os.getpid())


def running_now() -> str:
    """The main thread's job, and the innermost of Trail's modules that it has reached."""
    stack = traceback.walk_stack(sys._current_frames()[threading.main_thread().ident])
    modules = [name for frame, _ in stack if (name := frame.f_globals.get("__name__", "")).startswith(APPS)]
    return f"{modules[-1]} > {modules[0]}" if modules else "between jobs"


@contextmanager
def charging_growth() -> Iterator[Counter[str]]:
    """Each rise in the peak is charged, in MB, to the code that is running."""
    growth: Counter[str] = Counter()
    start, done = resident(), threading.Event()

    def watch() -> None:
        while not done.wait(0.02):
            if (rise := resident() - start - growth.total()) > 0:
                growth[running_now()] += rise

    (watcher := threading.Thread(target=watch, daemon=True)).start()
    yield growth
    done.set()
    watcher.join()


def trimmed() -> float:
    """What is resident once the allocator has given back what it holds free."""
    gc.collect()
    ctypes.CDLL("libc.so.6").malloc_trim(0)
    return resident()


def empty_bounded_caches() -> None:
    for each in gc.get_objects():
        if type(each) is functools._lru_cache_wrapper and each.cache_info().maxsize:
            each.cache_clear()


def profile(files: Iterable[tuple[str, bytes]]) -> None:
    with scratch_tenant() as tenant:
        from sources.actions import upload
        from sources.models import Revision, Status
        from tenants.actors import COMMAND_LINE
        from tenants.scope import tenant_scope

        for name, content in files:
            with tenant_scope(tenant):
                upload(name, io.BytesIO(content), actor=COMMAND_LINE)
        start = trimmed()
        with charging_growth() as growth:
            work_off()
        print(f"MB: {start:.0f} at the start, {start + growth.total():.0f} at the peak, {resident():.0f} at the end,")
        print(f"{trimmed():.0f} without the allocator's free memory,")
        empty_bounded_caches()
        print(f"{trimmed():.0f} without the caches as well. The peak rose in:")
        for place, megabytes in growth.most_common(20):
            print(f"{megabytes:6.0f}  {place}")
        with tenant_scope(tenant):
            print(f"{Revision.objects.filter(status=Status.COMPILED).count():,} sources were compiled.")


def sheet(rows: int) -> tuple[str, bytes]:
    with tempfile.TemporaryDirectory() as folder:
        write_sheet(path := Path(folder, "orders.xlsx"), rows)
        return path.name, path.read_bytes()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sets", nargs="*", type=lambda folder: QuestionSet(Path(folder)))
    parser.add_argument("--sources", type=int, default=9000)
    parser.add_argument("--rows", type=int, help="compile a sheet of this many rows instead")
    options = parser.parse_args()
    if not (options.sets or options.rows):
        parser.error("give question sets, or --rows")
    profile([sheet(options.rows)] if options.rows else islice(large_corpus.sources(options.sets), options.sources))
