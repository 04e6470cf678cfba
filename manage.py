#!/usr/bin/env python
"""Django's management commands, against the same database as the `trail` command."""

import multiprocessing
import sys
from contextlib import nullcontext

from django.core.management import execute_from_command_line

from tenants.isolation import as_owner
from trail.runtime.folders import SetupError
from trail.runtime.signals import interrupt_on_endings
from trail.runtime.startup import started

SCHEMA_COMMANDS = {"migrate", "makemigrations", "showmigrations", "sqlmigrate"}
SERVING_COMMANDS = {"runserver", "qcluster"}


def main(command: str) -> None:
    if command in SERVING_COMMANDS:
        interrupt_on_endings()  # not for a shell, where Ctrl-C must work more than once
    on_schema = command in SCHEMA_COMMANDS
    with (
        started(embeddings=command in SERVING_COMMANDS, migrate=not on_schema),
        as_owner() if on_schema else nullcontext(),
    ):
        execute_from_command_line(sys.argv)
        # qcluster returns once its workers have started, and they need the database until they end.
        for child in multiprocessing.active_children():
            child.join()


if __name__ == "__main__":
    try:
        main(sys.argv[1] if sys.argv[1:] else "help")
    except SetupError as error:
        sys.exit(f"Error: {error}")
