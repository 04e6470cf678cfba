from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

import click

from sources.language.english.numbers import counted
from tenants.errors import Refusal
from trail.cli.common import say, tenant_option, working_in

if TYPE_CHECKING:
    from tenants.models import Tenant
    from wiki.clocks import Moment


@click.command()
@click.argument("path", type=click.Path(path_type=Path))
@tenant_option
@click.option("--as-of", metavar="TIME", help="The wiki as it stood at this ISO time, or at the end of this day.")
@click.option("--valid-on", metavar="DATE", help="What applied on this day.")
def vault(path: Path, slug: str, as_of: str | None, valid_on: str | None) -> None:
    """Export the wiki as an Obsidian vault, to a new folder or a .zip file."""
    with working_in(slug) as tenant:
        export_vault(tenant, path, as_of=as_of, valid_on=valid_on)


def export_vault(tenant: "Tenant", path: Path, *, as_of: str | None = None, valid_on: str | None = None) -> None:
    """The vault appears whole or not at all, and replaces nothing."""
    from tenants import auditing
    from tenants.actors import COMMAND_LINE
    from tenants.api.base import checked
    from tenants.scope import tenant_scope
    from wiki.api.serializers import ClocksSerializer, moment_of

    with tenant_scope(tenant.pk):
        moment = moment_of(checked(ClocksSerializer, {"as_of": as_of, "valid_on": valid_on}))
    try:
        if path.exists() and not (path.is_dir() and not any(path.iterdir())):
            raise Refusal(f"{path} already exists. Name a new or empty folder, or a new .zip file.")
        target = path.resolve()
        target.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=target.parent, prefix=".vault-") as beside, tenant_scope(tenant.pk, snapshot=True):
            draft = Path(beside) / target.name
            count = _write(moment, draft)
            draft.replace(target)
    except OSError as error:
        raise Refusal(f"{path} cannot be written: {error.strerror}.") from error
    with tenant_scope(tenant.pk):
        auditing.record_export(COMMAND_LINE, "the vault")
    say(f"Wrote {counted(count, 'note')} to {path}.")


def _write(moment: "Moment", path: Path) -> int:
    from curation.reports.timeline import undone_marks
    from wiki.vault.exporting import vault_files, write_archive

    undone = undone_marks(moment)
    if path.suffix.lower() == ".zip":
        with path.open("wb") as file:
            return write_archive(moment, undone, file)
    count = 0
    for name, text in vault_files(moment, undone):
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        count += bool((path / name).write_bytes(text.encode()))
    return count
