from curation.annotations.models import Annotation
from curation.annotations.progress import follow_up
from curation.llm import judging, leads, recompiling
from curation.llm.reading import Unfinished, annotate_again
from curation.planning.desk import Desk
from curation.planning.extracts import extract_of
from curation.review import queue
from tenants import jobs
from tenants.jobs import finishing
from tenants.llm import pausing
from tenants.llm.setup import Model, compile_model
from tenants.models import Job
from tenants.scope import tenant_scope


def catch_up(job: Job) -> None:
    """Do a little of what the model has left to do, and queue the rest: recompiles, then pairs, then leads."""
    with tenant_scope(job.tenant_id):
        model = _model_at_work()
        is_recompiling = bool(model) and recompiling.queue_what_is_due()  # each of those follows up itself
    if not model or is_recompiling:
        with finishing(job):
            return
    judged = judging.judge_some(model)
    written = leads.Written() if judged.has_more else leads.write_some(model)
    with finishing(job):
        desk = Desk.take()
        judging.propose(judged, model, desk)
        leads.propose(written, model, desk)
        queue.settle(desk)
        if (judged.has_more or written.has_more) and not pausing.reason():
            follow_up()


def recompile_revision(job: Job) -> None:
    with tenant_scope(job.tenant_id):
        model = _model_at_work()
        due = Annotation.objects.exclude(due="").select_related("revision__source")
        standing = due.filter(revision=job.target).first()
        extract = extract_of(standing.revision) if model and standing else None
    try:
        fresh = annotate_again(standing, extract, model) if model and standing and extract else None
    except Unfinished:
        with finishing(job):
            jobs.enqueue(job.name, job.target, lane=job.lane, priority=job.priority, calls_out=True)
        return
    with finishing(job):
        if standing and fresh and not fresh.due:
            recompiling.take_in(standing, fresh)
        if _model_at_work():  # Otherwise its resumption comes back to what is due.
            follow_up()


def _model_at_work() -> Model | None:
    return None if pausing.reason() else compile_model()
