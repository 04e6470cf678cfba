from curation.annotations.models import AnnotatedRevision
from curation.annotations.progress import follow_up, queue_articles
from curation.llm import judging, recompiling
from curation.llm.reading import annotate
from curation.planning.desk import Desk
from curation.planning.extracts import unannotated_extract_of
from curation.review import queue
from tenants.jobs import finishing
from tenants.llm import pausing
from tenants.llm.setup import Model, answer_model, compile_model
from tenants.models import Job
from tenants.scope import tenant_scope
from wiki.models import Answer


def catch_up(job: Job) -> None:
    """Do a little of what the model has left to do, and queue the rest: recompiles, then pairs, then articles."""
    with tenant_scope(job.tenant_id):
        model = _model_at_work()
        is_recompiling = bool(model) and recompiling.queue_what_is_due()  # each of those follows up itself
    if not model or is_recompiling:
        with finishing(job):
            return
    judged = judging.judge_some(model)
    with finishing(job):
        desk = Desk.take()
        judging.propose(judged, model, desk)
        queue.settle(desk)
        if not judged.has_more:
            queue_articles()
        elif not pausing.reason():
            follow_up()


def look_into_conflicts(job: Job) -> None:
    """Put to the editors the disagreements that a written answer met, if the model's judge sees them too."""
    with tenant_scope(job.tenant_id):
        model = None if pausing.reason() else answer_model()
        answers = Answer.objects.filter(pk=job.target)
        pairs = [[answer.claims[at] for at in pair] for answer in answers for pair in answer.conflicts]
    judged = judging.judge_reported(pairs, model) if model else None
    with finishing(job):
        if model and judged and judged.verdicts:
            desk = Desk.take()
            judging.propose(judged, model, desk)
            queue.settle(desk)


def recompile_revision(job: Job, *others: Job) -> None:
    with tenant_scope(job.tenant_id):
        model = _model_at_work()
        due = AnnotatedRevision.objects.exclude(due="").filter(revision__any=[each.target for each in (job, *others)])
        standing = list(due.select_related("revision__source").order_by("revision")) if model else []
        extracts = [(each.revision, unannotated_extract_of(each.revision)) for each in standing]
    read = annotate(extracts, model, afresh=any(each.due == AnnotatedRevision.Due.ALL for each in standing))
    for each in standing:
        if (fresh := read.get(each.revision_id)) and not fresh.due:
            with tenant_scope(job.tenant_id):  # One at a time, since each locks its source's name before the desk.
                recompiling.take_in(each, fresh)
    with finishing(job, *others):
        if _model_at_work():  # Otherwise its resumption comes back to what is due.
            follow_up()


def _model_at_work() -> Model | None:
    return None if pausing.reason() else compile_model()
