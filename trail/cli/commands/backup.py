import os
from pathlib import Path

import click

from trail.cli.common import started


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--with-secrets", is_flag=True, help="Include the secret key and people's sessions.")
@click.option("--allow-missing", is_flag=True, help="Go on if a revision's file is missing.")
def backup(file: Path, with_secrets: bool, allow_missing: bool) -> None:
    """Write the database and every stored file to one archive."""
    with started(migrate=False):  # so that a backup before an upgrade holds the old schema
        from trail.cli.output import counted, say
        from trail.runtime import backups, folders

        contents = backups.back_up(file, with_secrets=with_secrets, allow_missing=allow_missing)
        say(f"Wrote the database and {counted(contents.files, 'file')} to {file}.")
        for name in contents.missing:
            say(f"Missing: {name}", err=True)
        if not with_secrets:
            key = "TRAIL_SECRET_KEY" if os.environ.get("TRAIL_SECRET_KEY") else folders.home() / backups.KEY
            say(f"It does not hold the secret key. Keep a copy of {key} in another place.")


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def restore(file: Path) -> None:
    """Restore a backup into a new installation, and verify every tenant."""
    with started(migrate=False):
        from trail.cli import restoring

        if not restoring.restore(file):
            raise SystemExit(1)
