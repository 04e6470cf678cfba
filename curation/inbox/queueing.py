"""Set the telling going. Where nobody has asked, follows or owns anything, this costs one query."""

from collections.abc import Sequence

from curation.inbox.models import Item, Notice
from curation.models import Candidate, Connection
from tenants import jobs, sql
from tenants.viewers import reading_everything
from tenants.webhooks.models import EventType
from tenants.webhooks.outbox import announce

TELLING_JOB = "curation.notices.telling.tell"
# After an import, and after the jobs of this lane that find which computed answers it has overtaken.
LANE, PRIORITY = "answers", -3
HAS_AN_AUDIENCE = """
SELECT EXISTS (SELECT FROM wiki_answer WHERE cardinality(claims) > 0 OR value IS NOT NULL)
    OR EXISTS (SELECT FROM inbox_follow) OR EXISTS (SELECT FROM sources_source WHERE owner <> '')
"""


@reading_everything()
def queue_telling() -> None:
    """Call it at the desk. The job takes the desk first, so one that is queued already will see this change."""
    if sql.rows(HAS_AN_AUDIENCE, [])[0][0]:
        jobs.enqueue_once(TELLING_JOB, lane=LANE, priority=PRIORITY)


def note_waiting(candidates: Sequence[Candidate]) -> None:
    """For saved candidates that have just entered the queue."""
    if candidates:
        announce(EventType.CANDIDATE_WAITING, [candidate.pk for candidate in candidates])
        queue_telling()


def note_failing(connection: Connection) -> None:
    announce(EventType.CONNECTION_FAILED, [connection.pk])
    # This is not at the desk, so a job that is queued already could run and end before it commits.
    jobs.enqueue(TELLING_JOB, 0, lane=LANE, priority=PRIORITY)


@reading_everything()
def forget_failures(connection: Connection) -> None:
    """Before the connection is removed. A notice that told of nothing else goes too."""
    items = Item.objects.filter(connection=connection)
    notices = list(items.values_list("notice", flat=True))
    items.delete()
    Notice.objects.filter(pk__any=notices, items=None).delete()
