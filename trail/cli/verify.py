import os
from itertools import islice
from typing import TYPE_CHECKING

import click

from sources.language.english.numbers import counted
from trail.cli.common import say, tenant_option, working_in

if TYPE_CHECKING:
    from tenants.models import Tenant

MAX_PROBLEMS = 100


@click.command()
@tenant_option
def verify(slug: str) -> None:
    """Check every citation, the event chain and the index."""
    with working_in(slug) as tenant:
        if not print_verdict(tenant):
            raise SystemExit(1)


def print_verdict(tenant: "Tenant") -> bool:
    """Returns whether the tenant is sound."""
    from curation.rebuild import due
    from sources.models import Revision
    from tenants.scope import tenant_scope
    from wiki.models import Event, Evidence
    from wiki.store.reindexing import count_missing_vectors
    from wiki.verify import problems

    with tenant_scope(tenant.pk, snapshot=True):
        found = list(islice(problems(), MAX_PROBLEMS))
        checked = {"revision": Revision.objects, "citation": Evidence.objects, "event": Event.objects}
        counts = ", ".join(counted(rows.count(), noun) for noun, rows in checked.items())
        # These are not problems of the record: nothing is lost, and they mend by themselves.
        to_rebuild = due.in_words()
        missing = 0 if os.environ.get("TRAIL_EMBEDDING_MODEL") == "off" else count_missing_vectors()
    for problem in found:
        say(problem, err=True)
    say(f"Not sound: {counted(len(found), 'problem')} shown." if found else f"Sound: {counts}.")
    if to_rebuild:
        say(f"Due to be rebuilt: {to_rebuild}. Workers do that by themselves, except where a review comes first.")
    if missing:
        say(
            f"Missing: {counted(missing, 'vector')}. Trail fills them in once it has the embedding model, "
            "and answers by words alone until then."
        )
    return not found
