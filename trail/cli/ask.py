import json
from typing import TYPE_CHECKING

import click

from trail.cli.common import json_option, say, tenant_option, working_in

if TYPE_CHECKING:
    from tenants.models import Tenant

MAX_QUOTED = 5  # of the rows behind a computed answer


@click.command()
@click.argument("question")
@tenant_option
@click.option("--as-of", metavar="TIME", help="Ask the wiki as it stood at this ISO time, or at the end of this day.")
@click.option("--valid-on", metavar="DATE", help="Ask what applied on this day.")
@json_option
def ask(question: str, slug: str, as_of: str | None, valid_on: str | None, as_json: bool) -> None:
    """Answer a question, with the quotes behind the answer."""
    with working_in(slug, embeddings=True) as tenant:
        from wiki.store.reindexing import take_a_turn

        take_a_turn(tenant.pk)  # there may be no server to fill in missing vectors
        print_answer(tenant, question, as_of=as_of, valid_on=valid_on, as_json=as_json)


def print_answer(
    tenant: "Tenant", question: str, *, as_of: str | None = None, valid_on: str | None = None, as_json: bool = False
) -> None:
    from rest_framework.utils.encoders import JSONEncoder

    from sources.models import Revision
    from tenants.actors import COMMAND_LINE
    from tenants.api.base import checked
    from tenants.scope import tenant_scope
    from wiki.answers import asking
    from wiki.api.serializers import QuestionSerializer, ReplySerializer

    with tenant_scope(tenant.pk):
        fields = checked(QuestionSerializer, {"question": question, "as_of": as_of, "valid_on": valid_on})
    reply = asking.ask(tenant.pk, actor=COMMAND_LINE, **fields)
    with tenant_scope(tenant.pk):
        if as_json:
            say(json.dumps(ReplySerializer(reply).data, indent=2, cls=JSONEncoder))
            return
        say(reply.answer.text)
        quoted = min(len(reply.cited), MAX_QUOTED) if reply.computation else len(reply.passages or reply.cited)
        for mark, claim in enumerate(reply.evidence[:quoted], 1):
            for citation in claim.citations:
                place = Revision.objects.get(pk=citation.revision).locate(citation.start)
                say(f'\n[{mark}] {citation.source}, {place}\n    "{citation.quote}"')
