from pathlib import Path
from tempfile import TemporaryDirectory

from tenants import auditing
from tenants.actors import COMMAND_LINE
from tenants.api.base import checked
from tenants.errors import Refusal
from tenants.models import Tenant
from tenants.scope import tenant_scope
from trail.cli.output import counted, say
from wiki.api.serializers import ClocksSerializer, moment_of
from wiki.clocks import Moment
from wiki.vault.exporting import vault_files, write_archive


def export(tenant: Tenant, path: Path, *, as_of: str | None = None, valid_on: str | None = None) -> None:
    """The vault appears whole or not at all, and replaces nothing."""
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


def _write(moment: Moment, path: Path) -> int:
    if path.suffix.lower() == ".zip":
        with path.open("wb") as file:
            return write_archive(moment, file)
    count = 0
    for name, text in vault_files(moment):
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        count += bool((path / name).write_bytes(text.encode()))
    return count
