from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from sources.language.english.numbers import counted
from tenants.errors import cause_of
from trail.cli.common import paths_argument, say, tenant_option, working_in

if TYPE_CHECKING:
    from tenants.models import Tenant


@click.command()
@paths_argument
@tenant_option
def estimate(paths: tuple[Path, ...], slug: str) -> None:
    """Say how many tokens the language model would take to compile files or folders. Nothing is stored or sent."""
    with working_in(slug) as tenant:
        print_estimate(tenant, paths)


def print_estimate(tenant: "Tenant", paths: Iterable[Path]) -> None:
    from curation.connectors.places.folder import named_files
    from curation.llm import reports
    from sources.document import Unreadable
    from tenants.llm.setup import required_model
    from tenants.scope import tenant_scope

    with tenant_scope(tenant.pk):
        model = required_model()
    sizes = []
    for name, path in named_files(paths).items():
        try:
            sizes.append(_characters_sent(name, path, tenant.locale))
        except (OSError, Unreadable) as error:
            say(f"Not counted: {name}: {cause_of(error)}", err=True)
    with tenant_scope(tenant.pk):
        found = reports.estimate(sum(sizes), model)
    basis = "what it has compiled here" if found.is_learnt else "a typical handbook"
    say(f"{model.name} would take about {counted(found.tokens, 'token')} for {counted(len(sizes), 'file')}.")
    say(f"That goes by {basis}. Sentences that it has read before cost nothing.")
    if found.left_this_month is not None:
        say(f"{found.left_this_month:,} are left this month{'' if found.fits else ', so it would pause part way'}.")


def _characters_sent(name: str, path: Path, locale: str) -> int:
    """Tables and code are never sent to the model."""
    from sources.document import Kind, Unreadable
    from sources.limits import MAX_FILE_BYTES
    from sources.readers import sandbox

    if path.stat().st_size > MAX_FILE_BYTES:
        raise Unreadable("It is too large to upload.")
    blocks = sandbox.read(name, path.read_bytes(), locale).blocks
    return sum(len(block.text) for block in blocks if block.kind not in (Kind.ROW, Kind.CODE))
