import json

from rest_framework.utils.encoders import JSONEncoder

from sources.models import Revision
from tenants.actors import COMMAND_LINE
from tenants.api.base import checked
from tenants.models import Tenant
from tenants.scope import tenant_scope
from trail.cli.output import say
from wiki.answers import asking
from wiki.api.serializers import QuestionSerializer, ReplySerializer

MAX_QUOTED = 5  # of the rows behind a computed answer


def ask(
    tenant: Tenant, question: str, *, as_of: str | None = None, valid_on: str | None = None, as_json: bool = False
) -> None:
    with tenant_scope(tenant.pk):
        fields = checked(QuestionSerializer, {"question": question, "as_of": as_of, "valid_on": valid_on})
    reply = asking.ask(tenant.pk, actor=COMMAND_LINE, **fields)
    with tenant_scope(tenant.pk):
        if as_json:
            say(json.dumps(ReplySerializer(reply).data, indent=2, cls=JSONEncoder))
            return
        say(reply.answer.text)
        quoted = reply.cited[:MAX_QUOTED] if reply.computation else [*reply.passages, *reply.cited]
        for mark, claim in enumerate(quoted, 1):
            for citation in claim.citations:
                place = Revision.objects.get(pk=citation.revision).locate(citation.start)
                say(f'\n[{mark}] {citation.source}, {place}\n    "{citation.quote}"')
