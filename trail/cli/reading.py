import json

from rest_framework.exceptions import ValidationError

from tenants.actors import COMMAND_LINE
from tenants.api.base import causes, validated
from tenants.errors import Refusal
from tenants.models import Tenant
from tenants.scope import tenant_scope
from trail.cli.output import say
from wiki.api.serializers import QuestionSerializer, ReplySerializer, moment_of
from wiki.ask import answering


def ask(
    tenant: Tenant, question: str, *, as_of: str | None = None, valid_on: str | None = None, as_json: bool = False
) -> None:
    try:
        fields = validated(QuestionSerializer, {"question": question, "as_of": as_of, "valid_on": valid_on})
    except ValidationError as error:
        raise Refusal(causes(error)) from error
    with tenant_scope(tenant.pk):
        reply = answering.ask(fields["question"], moment_of(fields), actor=COMMAND_LINE)
        if as_json:
            say(json.dumps(ReplySerializer(reply).data, indent=2))
            return
        say(reply.answer.text)
        for mark, claim in enumerate(reply.evidence[: reply.cited], 1):
            for row in claim.evidence:
                edition = f"effective {row.stated_on}" if row.stated_on else ""
                place = (row.source.name, *row.wording.section[-1:], row.revision.locate(row.start), edition)
                say(f'\n[{mark}] {", ".join(filter(None, place))}\n    "{row.wording.quote}"')
