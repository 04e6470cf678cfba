from itertools import islice

from sources.models import Revision
from tenants.models import Tenant
from tenants.scope import tenant_scope
from trail.cli.output import counted, say
from wiki.models import Event, Evidence
from wiki.verify import problems

MAX_PROBLEMS = 100


def verify(tenant: Tenant) -> bool:
    with tenant_scope(tenant.pk, snapshot=True):
        found = list(islice(problems(), MAX_PROBLEMS))
        checked = {"revision": Revision.objects, "citation": Evidence.objects, "event": Event.objects}
        counts = ", ".join(counted(rows.count(), noun) for noun, rows in checked.items())
    for problem in found:
        say(problem, err=True)
    say(f"Not sound: {counted(len(found), 'problem')} shown." if found else f"Sound: {counts}.")
    return not found
