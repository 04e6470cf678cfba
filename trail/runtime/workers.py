"""The django-q2 cluster. `services` runs this, and starts it again when it ends."""

import multiprocessing
import os
import uuid
from multiprocessing.process import BaseProcess

import django

from trail.runtime import garbage

LOST_A_MEMBER = 75  # an exit code


def main() -> None:
    with garbage.loading():
        django.setup()
    from django_q.cluster import Sentinel

    class Overseer(Sentinel):
        def reincarnate(self, process: BaseProcess) -> None:
            if (process.exitcode or 0) < 0:
                os._exit(LOST_A_MEMBER)  # a killed process may hold the lock of their queue, so none could go on
            super().reincarnate(process)

    Overseer(multiprocessing.Event(), multiprocessing.Event(), uuid.uuid4())


if __name__ == "__main__":
    main()
