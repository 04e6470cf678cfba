import time

import click

from sources.language.english.numbers import counted
from trail.cli.common import POLL_SECONDS, say, tenant_option, working_in


@click.command()
@tenant_option
def rebuild(slug: str) -> None:
    """Index all text and read all stored files again, and propose whatever comes out differently."""
    with working_in(slug, embeddings=True) as tenant:
        from curation.rebuild import due, tasks
        from curation.reports.queries import status
        from tenants import jobs
        from tenants.scope import tenant_scope

        with tenant_scope(tenant.pk):
            tasks.force()
            say(f"Rebuilding: {due.in_words()}.", err=True)
        is_underway = True
        while is_underway:
            if not jobs.run_next(tenant.pk):  # This process does the work, unless a worker gets there first.
                with tenant_scope(tenant.pk):
                    is_underway = tasks.is_underway()
                time.sleep(POLL_SECONDS)
        with tenant_scope(tenant.pk):
            say(f"Rebuilt. Waiting for review: {counted(status()['pending_candidates'], 'candidate')}.")
            if left := due.in_words():
                say(f"Still due: {left}. A revision is read again once its candidates have been decided.")
