from collections.abc import Iterable
from pathlib import Path

from curation.llm import reports
from sources.document import Kind, Unreadable
from sources.limits import MAX_FILE_BYTES
from sources.readers import sandbox
from tenants.llm.setup import required_model
from tenants.models import Tenant
from tenants.scope import tenant_scope
from trail.cli.ingesting import named_files
from trail.cli.output import counted, say


def estimate(tenant: Tenant, paths: Iterable[Path]) -> None:
    with tenant_scope(tenant.pk):
        model = required_model()
    sizes = []
    for name, path in named_files(paths).items():
        try:
            if path.stat().st_size > MAX_FILE_BYTES:
                raise Unreadable("It is too large to upload.")
            blocks = sandbox.read(name, path.read_bytes(), tenant.locale).blocks
        except (OSError, Unreadable) as error:
            say(f"Not counted: {name}: {error.strerror if isinstance(error, OSError) else error}", err=True)
        else:  # tables and code are never sent
            sizes.append(sum(len(block.text) for block in blocks if block.kind not in (Kind.ROW, Kind.CODE)))
    with tenant_scope(tenant.pk):
        found = reports.estimate(sum(sizes), model)
    basis = "what it has compiled here" if found.is_learnt else "a typical handbook"
    say(f"{model.name} would take about {counted(found.tokens, 'token')} for {counted(len(sizes), 'file')}.")
    say(f"That goes by {basis}. Sentences that it has read before cost nothing.")
    if found.left_this_month is not None:
        say(f"{found.left_this_month:,} are left this month{'' if found.fits else ', so it would pause part way'}.")
