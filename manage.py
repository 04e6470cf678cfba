#!/usr/bin/env python
"""Django's management commands, against the same database as the `trail` command."""

import os
import sys
from contextlib import nullcontext

from django.core.management import execute_from_command_line

from tenants.isolation import as_owner
from trail.runtime.postgres import database

SCHEMA_COMMANDS = {"migrate", "makemigrations", "showmigrations", "sqlmigrate"}

if __name__ == "__main__":
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "trail.settings")
    with database(), as_owner() if SCHEMA_COMMANDS & set(sys.argv[1:2]) else nullcontext():
        execute_from_command_line(sys.argv)
