from datetime import timedelta

from curation.annotations.models import AnnotatedRevision, JudgedPair
from curation.annotations.progress import follow_up, queue_articles, queue_summaries
from curation.llm import judging, recompiling, waiting
from curation.llm.raising import raise_pairs
from curation.llm.reading import annotate
from curation.llm.rounds import Unfinished
from curation.planning.desk import Desk
from curation.planning.extracts import unannotated_extract_of
from tenants.jobs import finishing
from tenants.llm import pausing
from tenants.llm.setup import Model, answer_model, compile_model
from tenants.models import Job
from tenants.scope import tenant_scope
from wiki.models import Answer

LOOK_AGAIN = timedelta(seconds=1)


def catch_up(job: Job) -> None:
    """Queue what the model has left to do: recompiles, then judging, then articles. The first two come back here."""
    with finishing(job):
        if (model := compile_model()) and JudgedPair.objects.filter(is_raised=False).exists():
            raise_pairs(model, Desk.take())
        queue_summaries()
        if _model_at_work() and not recompiling.queue_what_is_due() and not _queue_late_judging():
            queue_articles()


def judge_revisions(job: Job) -> None:
    with tenant_scope(job.tenant_id):
        model = judging.judging_model()
        is_early = bool(model) and waiting.are_others_coming()
        annotated = judging.next_revisions() if model and not is_early else []
    try:
        is_whole = judging.judge(annotated, model) if model and annotated else False
    except Unfinished:
        is_whole = False
    with finishing(job):
        if is_whole:
            AnnotatedRevision.objects.filter(pk__any=[each.pk for each in annotated]).update(is_judged=True)
        can_judge = bool(judging.judging_model())
        waiting.release(unjudged_too=not can_judge)  # Those are judged when the model is back.
        if can_judge and AnnotatedRevision.objects.filter(is_judged=False).exists():
            waiting.queue_judging(after=LOOK_AGAIN if is_early else None)
        if not is_early:
            follow_up()


def _queue_late_judging() -> bool:
    if is_due := bool(judging.judging_model()) and AnnotatedRevision.objects.filter(is_judged=False).exists():
        waiting.queue_judging()
    return is_due


def look_into_conflicts(job: Job) -> None:
    """Put to the editors the disagreements that a written answer met, if the model's judge sees them too."""
    with tenant_scope(job.tenant_id):
        model = None if pausing.reason() else answer_model()
        answers = Answer.objects.filter(pk=job.target)
        pairs = [[answer.claims[at] for at in pair] for answer in answers for pair in answer.conflicts]
    if model:
        judging.judge_reported(pairs, model)
    with finishing(job):
        if model:
            raise_pairs(model, Desk.take())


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
