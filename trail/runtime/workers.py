"""The django-q2 cluster. `services` runs this, and starts it again when it ends."""

import multiprocessing
import os
import threading
import time
import uuid
from multiprocessing.process import BaseProcess

import django

LOST_A_MEMBER = 75  # an exit code
WATCH_SECONDS = 0.5


def _end_if_killed(*members: BaseProcess) -> None:
    """A killed process may hold the lock of their queue, so none could go on."""
    if any((member.exitcode or 0) < 0 for member in members):
        os._exit(LOST_A_MEMBER)


def main() -> None:
    django.setup()
    from django_q.cluster import Sentinel

    class Overseer(Sentinel):
        def guard(self) -> None:
            threading.Thread(target=self.watch, daemon=True).start()
            super().guard()

        def watch(self) -> None:
            """The guard takes each worker's lock before it looks at it, and a killed worker may have kept that."""
            while True:
                time.sleep(WATCH_SECONDS)
                _end_if_killed(*self.pool)

        def reincarnate(self, process: BaseProcess) -> None:
            _end_if_killed(process)
            super().reincarnate(process)

    Overseer(multiprocessing.Event(), multiprocessing.Event(), uuid.uuid4())


if __name__ == "__main__":
    main()
