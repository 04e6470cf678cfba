"""Have a model annotate revisions. Each section is paid for once, and whatever goes wrong leaves it unannotated."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from curation.annotations.models import AnnotatedRevision, Outcome, Reading
from curation.compiler.statements import Extract
from curation.llm.annotating import reader_of, request_for
from curation.llm.rounds import Unfinished, in_rounds
from curation.llm.sections import Entry, packs_of, sections_of
from sources.models import Revision, Status
from tenants.llm.faults import TOO_LARGE, USELESS, Fault
from tenants.llm.setup import Model
from tenants.scope import tenant_scope

PUT_OFF, NOT_READ = "put off by a pause", "compiled without a model"


@dataclass
class _Work:
    revision: Revision
    sections: list[list[Entry]]
    earlier: AnnotatedRevision | None
    outcomes: dict[str, Outcome]  # by the entry's key
    readers: set[str]  # whose those are

    @property
    def unread(self) -> list[list[Entry]]:
        sections = ([entry for entry in section if entry.key not in self.outcomes] for section in self.sections)
        return list(filter(None, sections))


def annotate(
    extracts: Sequence[tuple[Revision, Extract]], model: Model | None, *, afresh: bool = False
) -> dict[int, AnnotatedRevision | None]:
    """By revision, unsaved, or None if no model has read its source. Those that need another job are left out.

    What another model, or other instructions, made of a section serves too, unless it is to be read `afresh`.
    """
    found: dict[int, AnnotatedRevision | None] = {revision.pk: None for revision, _ in extracts}
    if not (wanted := [each for each in extracts if each[0].compile and (model or each[0].number > 1)]):
        return found
    with tenant_scope(wanted[0][0].tenant_id):
        works = [work for each in wanted if (work := _begin(*each, model, afresh))]
    is_over = not model
    with suppress(Unfinished):
        if model:
            _read(works, model)
            is_over = True
    for work in works:
        if is_over or not work.unread:
            found[work.revision.pk] = _annotated(work, model)
        else:
            del found[work.revision.pk]
    return found


def forget_failures() -> None:
    """So that a recompile tries again."""
    Reading.objects.filter(outcome__fallback__in=[cause.value for cause in TOO_LARGE | USELESS]).delete()


def _begin(revision: Revision, extract: Extract, model: Model | None, afresh: bool) -> _Work | None:
    earlier = AnnotatedRevision.objects.filter(revision__source=revision.source_id).order_by("revision__number").last()
    if not model and not earlier:
        return None
    sections = sections_of(extract.statements, source=revision.source.name, title=revision.title)
    keys = [entry.key for section in sections for entry in section]
    readings = Reading.objects.filter(source=revision.source_id, fingerprint__any=keys).order_by("id")
    own = reader_of(model) if model else ""
    rows = (readings.filter(reader=own) if afresh else readings).values_list("fingerprint", "reader", "outcome")
    best = {key: (reader, stored) for key, reader, stored in sorted(rows, key=lambda row: row[1] == own)}
    outcomes = {key: Outcome.from_json(stored) for key, (_, stored) in best.items()}
    return _Work(revision, sections, earlier, outcomes, {reader for reader, _ in best.values()})


def _read(works: Sequence[_Work], model: Model) -> None:
    """The sections of all these sources go out together. A job has one revision of a source at most."""
    by_source, reader = {work.revision.source.name: work for work in works}, reader_of(model)
    packs = [pack for work in works for pack in packs_of(work.unread, lambda entry: entry.text)]
    for results in in_rounds(model, packs, lambda pack: request_for(pack, model.endpoint)):
        readings = {}
        for pack, result in results:
            work = by_source[pack[0].source]
            outcomes = [Outcome(fallback=result.cause.value)] * len(pack) if isinstance(result, Fault) else result
            work.readers.add(reader)
            for entry, outcome in zip(pack, outcomes, strict=True):
                readings[work.revision, entry.key] = work.outcomes.setdefault(entry.key, outcome)
        with tenant_scope(model.tenant_id):
            _store(readings, reader)


def _store(readings: dict[tuple[Revision, str], Outcome], reader: str) -> None:
    """Nothing is kept of a source that was erased while the model read it."""
    revisions = Revision.objects.filter(pk__any={revision.pk for revision, _ in readings})
    standing = set(revisions.exclude(status=Status.RETRACTED).values_list("pk", flat=True))
    rows = [
        Reading(source_id=revision.source_id, reader=reader, fingerprint=key, outcome=outcome.to_json())
        for (revision, key), outcome in readings.items()
        if revision.pk in standing
    ]
    Reading.objects.bulk_create(rows, ignore_conflicts=True)


def _annotated(work: _Work, model: Model | None) -> AnnotatedRevision:
    """A statement that was not read this time keeps the annotation that it had."""
    before = work.earlier.outcomes if work.earlier else {}
    unread = Outcome(fallback=PUT_OFF if model else NOT_READ)
    outcomes: dict[str, Outcome] = {}
    for entry in (entry for section in work.sections for entry in section):
        fingerprint, outcome = entry.statement.fingerprint, work.outcomes.get(entry.key, unread)
        if not outcome.annotation and before.get(fingerprint, unread).annotation:
            outcome = before[fingerprint]
        outcomes.setdefault(fingerprint, outcome)
    is_another = work.earlier and work.earlier.revision_id != work.revision.pk
    is_asked_for = bool(work.earlier and is_another and work.earlier.due == AnnotatedRevision.Due.ALL)
    is_whole = model and not work.unread and work.readers <= {reader_of(model)}
    return AnnotatedRevision(
        tenant_id=work.revision.tenant_id,
        revision=work.revision,
        model=model.name if model else "",
        reader=reader_of(model) if model and is_whole else "",
        stored_outcomes={fingerprint: outcome.to_json() for fingerprint, outcome in outcomes.items()},
        due=_due(is_asked_for=is_asked_for, is_put_off=bool(model and work.unread)),
    )


def _due(*, is_asked_for: bool, is_put_off: bool) -> str:
    if is_asked_for:
        return AnnotatedRevision.Due.ALL
    return AnnotatedRevision.Due.REST if is_put_off else ""
