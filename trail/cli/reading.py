import json
from itertools import islice

from rest_framework.exceptions import ValidationError

from sources.models import Revision
from tenants.actors import COMMAND_LINE
from tenants.api.base import causes, validated
from tenants.errors import Refusal
from tenants.models import Tenant
from tenants.scope import tenant_scope
from trail.cli.output import counted, say
from wiki.api.serializers import ClocksSerializer, ReplySerializer, moment_of
from wiki.ask import answering
from wiki.models import Event, Evidence
from wiki.verify import problems

MAX_PROBLEMS = 100


def ask(
    tenant: Tenant, question: str, *, as_of: str | None = None, valid_on: str | None = None, as_json: bool = False
) -> None:
    try:
        moment = moment_of(validated(ClocksSerializer, {"as_of": as_of, "valid_on": valid_on}))
    except ValidationError as error:
        raise Refusal(causes(error)) from error
    with tenant_scope(tenant.pk):
        reply = answering.ask(question, moment, actor=COMMAND_LINE)
        if as_json:
            say(json.dumps(ReplySerializer(reply).data, indent=2))
            return
        say(reply.answer.text)
        for mark, claim in enumerate(reply.evidence[: reply.cited], 1):
            for row in claim.evidence:
                edition = f"effective {row.stated_on}" if row.stated_on else ""
                place = (row.source.name, *row.wording.section[-1:], row.revision.locate(row.start), edition)
                say(f'\n[{mark}] {", ".join(filter(None, place))}\n    "{row.wording.quote}"')


def verify(tenant: Tenant) -> bool:
    with tenant_scope(tenant.pk, snapshot=True):
        found = list(islice(problems(), MAX_PROBLEMS))
        checked = {"revision": Revision, "citation": Evidence, "event": Event}
        counts = ", ".join(counted(model.objects.count(), noun) for noun, model in checked.items())
    for problem in found:
        say(problem, err=True)
    say(f"Not sound: {counted(len(found), 'problem')} shown." if found else f"Sound: {counts}.")
    return not found
