"""Have a model read a revision's sentences. Each is paid for once, and whatever goes wrong leaves it verbatim."""

import time
from collections.abc import Collection, Mapping, Sequence

from django.conf import settings
from django.db.models import Q

from curation.annotations.models import Annotation, Reading, Restatement
from curation.compiler.statements import Extract
from curation.llm import placing
from curation.llm.sentences import Sentence, batches_of, reader_of, request_for, sentences_of
from curation.models import Decision
from curation.planning.parts import SENTENCE
from curation.planning.successors import predecessors, successions
from sources.models import Revision, Status
from sources.vectors import embed_missing
from tenants.batches import batched
from tenants.llm import calling
from tenants.llm.faults import TOO_LARGE, USELESS, Fault
from tenants.llm.setup import Model, compile_model
from tenants.scope import tenant_scope
from wiki.models import Evidence
from wiki.store.indexing import searchable_text

SHIFT_SECONDS = 10  # after this a job hands over to the next, so that other work gets a turn
PUT_OFF, NOT_READ, DECIDED = "put off by a pause", "compiled without a model", "decided by an editor"


class Unfinished(Exception):
    """There is more to read. All that was read so far is stored."""


def annotate(revision: Revision, extract: Extract) -> Annotation | None:
    """For a new revision, unsaved. A sentence that its source already states stays as it is worded."""
    if not revision.compile:
        return None
    with tenant_scope(revision.tenant_id):
        model = compile_model()
        annotations = Annotation.objects.filter(revision__source=revision.source_id).order_by("revision__number")
        earlier = annotations.filter(revision__in=revision.readings()).last() or annotations.last()
        if not model and not earlier:
            return None
        stated = Evidence.objects.filter(source=revision.source_id, closed_at=None).values_list(SENTENCE, flat=True)
        kept = dict.fromkeys(stated, Restatement(fallback=NOT_READ)) | (earlier.outcomes if earlier else {})
        for predecessor in predecessors(revision)[:1]:
            for old, new in successions(predecessor, revision, extract.statements):
                if old.fingerprint in kept and old.quote == new.quote:
                    kept.setdefault(new.fingerprint, kept[old.fingerprint])
    annotation = _annotation(revision, sentences_of(extract, revision.title), kept, model)
    if earlier and annotation.reader != earlier.reader:
        annotation.reader = ""
    if earlier and earlier.due == Annotation.Due.ALL:
        annotation.due = earlier.due
    return annotation


def annotate_again(standing: Annotation, extract: Extract, model: Model) -> Annotation:
    """For a compiled revision, unsaved. A sentence on which an editor has decided stays as it is worded."""
    revision, before = standing.revision, standing.outcomes
    sentences = sentences_of(extract, revision.title)
    with tenant_scope(revision.tenant_id):
        decided = decided_among(sentences, revision.source_id)
    is_all = standing.due == Annotation.Due.ALL
    kept = {} if is_all else {key: outcome for key, outcome in before.items() if outcome.fallback != PUT_OFF}
    kept |= {
        key: before[key] if before.get(key, Restatement()).parts else Restatement(fallback=DECIDED) for key in decided
    }
    annotation = _annotation(revision, sentences, kept, model)
    if not is_all and standing.reader != annotation.reader:
        annotation.reader = ""
    return annotation


def decided_among(sentences: Sequence[Sentence], source: int) -> set[str]:
    """A decision names a claim or a fingerprint, and a sentence that was split anew would slip from under it."""
    rows = Evidence.objects.filter(source=source, closed_at=None)
    named = rows.filter(Q(claim__in=Decision.objects.values("claim")) | Q(claim__in=Decision.objects.values("other")))
    keys = set(named.values_list(SENTENCE, flat=True))
    keys.update(Decision.objects.filter(source=source).values_list("key", flat=True))
    return {
        sentence.fingerprint
        for sentence in sentences
        for statement in (sentence.statement, *sentence.statement.claims)
        if statement.fingerprint in keys or statement.wording_key in keys
    }


def forget_failures() -> None:
    """So that a recompile tries again."""
    Reading.objects.filter(outcome__fallback__in=[cause.value for cause in TOO_LARGE | USELESS]).delete()


def _annotation(
    revision: Revision, sentences: list[Sentence], kept: Mapping[str, Restatement], model: Model | None
) -> Annotation:
    outcomes = _still_sound(sentences, kept)
    is_whole = all(outcome.fallback != NOT_READ for outcome in outcomes.values())
    if model:
        outcomes |= _read([s for s in sentences if s.fingerprint not in outcomes], revision, model)
    unread = Restatement(fallback=PUT_OFF if model else NOT_READ)
    outcomes = {sentence.fingerprint: outcomes.get(sentence.fingerprint, unread) for sentence in sentences}
    worded = ((s, part) for s in sentences for part in outcomes[s.fingerprint].parts)
    texts = (searchable_text(s.title, found.section, part.text) for s, part in worded for found, _ in s.places)
    embed_missing(revision.tenant_id, texts)
    return Annotation(
        tenant_id=revision.tenant_id,
        revision=revision,
        model=model.name if model else "",
        reader=reader_of(model) if model and is_whole else "",
        stored_outcomes={fingerprint: outcome.to_json() for fingerprint, outcome in outcomes.items()},
        due=Annotation.Due.REST if any(outcome.fallback == PUT_OFF for outcome in outcomes.values()) else "",
    )


def _still_sound(sentences: Collection[Sentence], outcomes: Mapping[str, Restatement]) -> dict[str, Restatement]:
    """Checked again, since the heading or the sentence from which a claim took a name may have changed."""
    found = ((sentence, outcomes.get(sentence.fingerprint)) for sentence in sentences)
    return {s.fingerprint: outcome for s, outcome in found if outcome and not s.flaw_in(outcome.parts)}


def _read(sentences: list[Sentence], revision: Revision, model: Model) -> dict[str, Restatement]:
    """What a pause keeps the model from reading is left out."""
    reader, deadline = reader_of(model), time.monotonic() + SHIFT_SECONDS
    outcomes = _stored(sentences, revision, reader)
    batches = batches_of([sentence for sentence in sentences if sentence.fingerprint not in outcomes])
    for done, taken in enumerate(batched(batches, settings.MODEL_CONCURRENCY)):
        if done and time.monotonic() > deadline:
            raise Unfinished
        fresh = _ask(taken, revision, model)
        with tenant_scope(revision.tenant_id):
            if Revision.objects.filter(pk=revision.pk, status=Status.RETRACTED).exists():
                break
            Reading.objects.bulk_create(
                (
                    Reading(source_id=revision.source_id, reader=reader, fingerprint=key, outcome=outcome.to_json())
                    for key, outcome in fresh.items()
                ),
                update_conflicts=True,
                update_fields=["outcome"],
                unique_fields=["tenant", "reader", "fingerprint", "source"],
            )
        outcomes |= fresh
        if len(fresh) < sum(map(len, taken)):
            break
    return outcomes


def _stored(sentences: list[Sentence], revision: Revision, reader: str) -> dict[str, Restatement]:
    """Another source's reading serves too, so that one sentence is split in one way everywhere."""
    with tenant_scope(revision.tenant_id):
        rows = Reading.objects.filter(reader=reader, fingerprint__in=[sentence.fingerprint for sentence in sentences])
        found = list(rows.order_by("-id").values_list("source", "fingerprint", "outcome"))
    own = {key: Restatement.from_json(stored) for source, key, stored in found if source == revision.source_id}
    others = {key: Restatement.from_json(stored) for _, key, stored in found if stored["parts"] and key not in own}
    return _still_sound(sentences, others | own)


def _ask(batches: Sequence[Sequence[Sentence]], revision: Revision, model: Model) -> dict[str, Restatement]:
    source = revision.source.name
    outcomes: dict[str, Restatement] = {}
    for batch, result in calling.work_through(model, batches, lambda some: request_for(some, source, model.endpoint)):
        if not isinstance(result, Fault):
            outcomes |= {sentence.fingerprint: outcome for sentence, outcome in zip(batch, result, strict=True)}
        elif not result.stops_work:
            outcomes |= {sentence.fingerprint: Restatement(fallback=result.cause.value) for sentence in batch}
    return placing.with_pages(outcomes, revision, model)
