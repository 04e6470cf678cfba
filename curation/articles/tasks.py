"""The job that writes articles. It does one round of pages, and queues itself for the rest."""

from datetime import timedelta

from django.conf import settings
from django.db.models import Q
from django.db.models.functions import Now
from django.utils import timezone

from curation.annotations.models import Progress
from curation.annotations.progress import ARTICLES_JOB, queue_articles
from curation.articles import drafting, proposing
from curation.planning.desk import Desk
from curation.review import queue
from tenants import jobs
from tenants.llm import pausing
from tenants.llm.faults import Fault
from tenants.llm.setup import Model, compile_model, wants_articles
from tenants.models import Job
from tenants.scope import tenant_scope
from wiki.writing import checking

LOOK_AGAIN = timedelta(seconds=30)


def write_articles(job: Job) -> None:
    with tenant_scope(job.tenant_id):
        model, progress = compile_model(), Progress.objects.first()
        is_wanted = model and wants_articles(model.endpoint) and not pausing.reason()
        is_early = bool(is_wanted) and _is_wiki_changing()
        todo = None
        if is_wanted and progress and not is_early:
            todo = proposing.next_round(progress.written_through, settings.MODEL_CONCURRENCY)
    if not (model and progress and todo):
        with jobs.finishing(job):
            if is_early:
                _look_again_later(job)
        return
    try:
        written = _write(todo, model)
    except Fault:
        with jobs.finishing(job):
            if not pausing.reason():  # Time ran out, and the replies so far are kept. A pause's end queues it too.
                queue_articles()
        return
    with jobs.finishing(job):
        desk = Desk.take()
        proposing.propose(todo, written, model, desk)
        queue.settle(desk)
        # A recompile may have set it back meanwhile.
        Progress.objects.filter(written_through=progress.written_through).update(written_through=todo.through)
        queue_articles()


def _write(todo: proposing.Round, model: Model) -> list[drafting.Assignment]:
    if not todo.plans or not checking.may_write(model):
        return []
    plans = drafting.outline(todo.plans, model)
    for plan in plans:
        proposing.pass_over_rejected(plan, todo.proposals[plan.page_id].rejected)
    return drafting.write(plans, model)


def _is_wiki_changing() -> bool:
    """Articles wait for the end of an import, or a page would be written once for each of its sources."""
    active = jobs.own().filter(status__in=jobs.ACTIVE, priority__gt=jobs.UNNOTICED).exclude(name=ARTICLES_JOB)
    return active.filter(Q(not_before=None) | Q(not_before__lte=Now())).exists()


def _look_again_later(job: Job) -> None:
    """Whatever changes a page queues this job when it ends. This is for work that ends without changing any."""
    if not jobs.queued(ARTICLES_JOB).exists():
        later = timezone.now() + LOOK_AGAIN
        jobs.enqueue_all(
            [Job(name=job.name, target=0, lane=job.lane, priority=jobs.UNNOTICED, not_before=later, calls_out=True)]
        )
