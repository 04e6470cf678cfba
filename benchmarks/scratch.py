"""A Trail of its own for a benchmark, with one tenant, whose jobs run in this process."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

from trail.runtime.startup import started


@contextmanager
def scratch_tenant(*, embeddings: bool = True, with_model: bool = False) -> Iterator[int]:
    with tempfile.TemporaryDirectory(prefix="trail-") as home:
        os.environ.update(TRAIL_HOME=home, **{} if embeddings else {"TRAIL_EMBEDDING_MODEL": "off"})
        os.environ.pop("DATABASE_URL", None)
        if not with_model:
            os.environ.pop("TRAIL_MODEL", None)
        with started(embeddings=embeddings):
            from sources.vectors import question_vector
            from tenants.actions import create_tenant

            question_vector("Loads the model, which a worker does once.")
            yield create_tenant("benchmark", owner="owner@example.org").tenant.pk


def work_off() -> None:
    from tenants import jobs

    while jobs.run_next():
        pass
