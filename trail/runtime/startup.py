"""What every command does first: find a database, set Django up, and bring the schema up to date."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import django
from django.conf import settings
from django.db import connections

from sources.language.embeddings import EMBEDDER
from sources.language.reranker import RERANKER
from trail.runtime import model_files, postgres, schema


@contextmanager
def started(*, embeddings: bool = False, migrate: bool = True) -> Iterator[None]:
    os.environ["DJANGO_SETTINGS_MODULE"] = "trail.settings"
    django.setup()
    if embeddings:
        settings.EMBEDDING_MODEL = model_files.share(EMBEDDER)
        settings.RERANKER = model_files.share(RERANKER)
    with postgres.database():
        try:
            if migrate:
                schema.bring_up_to_date()
                _finish_upgrade()
            yield
        finally:
            connections.close_all()


def _finish_upgrade() -> None:
    from curation.connectors.upgrading import finish_upgrade  # it needs Django's models, which are now loaded

    finish_upgrade()
