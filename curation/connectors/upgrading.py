"""Trail 0.1 put the query of a followed address in its source's name. Take it out of the names that exist."""

from collections.abc import Iterator
from pathlib import PurePosixPath
from urllib.parse import urlsplit

import regex

from curation.models import Changeset, Connection, Kind, Status
from curation.operations import Conceal
from curation.planning.candidates import draft
from curation.planning.desk import Desk
from curation.review import queue
from curation.review.verdicts import Verdict, conclude
from sources import addresses
from sources.models import Revision, Source
from sources.names import clean_name
from tenants import jobs
from tenants.actors import TRAIL
from tenants.models import Job
from wiki.history.events import take_the_log

JOB = "curation.connectors.upgrading.conceal"  # a migration queues it for each tenant
# All that is known of an address which is no longer followed.
HOST_PATH_AND_QUERY = regex.compile(r"([^/ ]*[.:][^/ ]*/.+?) ([^/ ]*=.*)\.\w+")


def finish_upgrade() -> None:
    """Do what the migration queued before anything is served or printed, and whether or not there are workers."""
    for tenant in Job.objects.filter(name=JOB, status=Job.Status.QUEUED).values_list("tenant", flat=True):
        jobs.run_next(tenant)


def conceal(job: Job) -> None:
    with jobs.finishing(job):
        conceal_queries()


def conceal_queries() -> None:
    """It is an erasure of a few words, so no policy and no editor decides it."""
    desk = Desk.take()
    take_the_log()
    if names := tuple(_renamings()):
        changeset = Changeset.by(TRAIL, title="Take the queries of web addresses out of their sources' names")
        changeset.save()
        candidate = draft(changeset, Kind.ERASE, [Conceal(names=names)])
        candidate.save()
        conclude([(candidate, Verdict(Status.APPROVED, TRAIL, "A query may hold a token."))], desk)
        queue.settle(desk)


def _renamings() -> Iterator[tuple[int, str]]:
    urls = dict(Connection.addresses().values_list("source", "url"))
    fetched = Revision.objects.filter(uploaded_by__endswith=" (by URL)").select_related("source")
    archives: list[str] = []
    for revision in fetched.order_by("source__name", "number").distinct("source__name"):
        source = revision.source
        if source.name.startswith(tuple(archives)):  # an archive's files are renamed with it
            continue
        if revision.unit == "entry":
            archives.append(f"{source.name}/")
        if name := _mended(source, urls.get(source.pk, "")):
            yield revision.pk, name


def _mended(source: Source, url: str) -> str:
    """Empty for a name that holds no query."""
    extension = PurePosixPath(source.name).suffix.lower()
    if addresses.TAGGED.search(source.name):
        return ""
    if urlsplit(url).query and source.name.startswith(
        f"{clean_name(addresses.place_of(url)[: addresses.LONGEST_PLACE])} "
    ):
        return addresses.source_name(url, extension)
    found = HOST_PATH_AND_QUERY.fullmatch(source.name)
    return addresses.tagged(found[1], found[2], extension) if found else ""
