"""Find the pages whose articles are behind their claims, and put what a model wrote for them in the queue."""

import secrets
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from django.db.models import Max, Q

from curation.articles.drafting import Assignment
from curation.articles.planning import ASIDE, FIRST_RESTRICTED, Plan, Replaced, Standing, plan_page
from curation.models import Candidate, Changeset, Kind, Status
from curation.operations import SetSection
from curation.planning.candidates import draft
from curation.planning.desk import Desk
from curation.policy.returns import WAS_UNDONE
from curation.review.submitting import submit
from curation.review.verdicts import conclude, obsolete
from sources.language.english.numbers import counted
from sources.models import Source
from tenants.actors import Actor
from tenants.llm.setup import Model
from wiki.clocks import Moment
from wiki.models import Draft, Event, Filing, Page, Relation
from wiki.pages import showing
from wiki.pages.articles import Basis, bases_in, basis_of, published_sections, undisputed
from wiki.pages.entries import PageEntry
from wiki.writing.lines import Line

PAGES_READ = 100  # by one job
TITLE = "Articles"
BY_A_MODEL = Candidate.objects.filter(kind=Kind.ARTICLE, changeset__by_trail=True)


@dataclass
class Proposals:
    """What has been published and proposed for one page."""

    published: dict[int, Standing] = field(default_factory=dict)
    waiting: list[Candidate] = field(default_factory=list)
    proposed: dict[int, Standing | None] = field(default_factory=dict)  # by those that wait. None takes a section out
    rejected: list[Draft] = field(default_factory=list)

    @property
    def standing(self) -> dict[int, Standing]:
        """The article as it will be if all that waits is approved. A new source then adds only to that."""
        return {at: each for at, each in (self.published | self.proposed).items() if each and each.draft.claims}

    def is_pinned(self, position: int) -> bool:
        return position in self.published and self.published[position].is_pinned


@dataclass
class Round:
    through: int  # The pages of the events up to this one are seen to.
    plans: list[Plan]
    proposals: dict[int, Proposals]  # of each page that was read


def next_round(after: int, size: int) -> Round | None:
    """Plan up to `size` of the pages that have had an event since."""
    changed = Event.objects.filter(sequence__gt=after).values_list("page").annotate(last=Max("sequence"))
    if not (latest := dict(changed.order_by("last")[:PAGES_READ])):
        return None
    answers = Filing.objects.filter(closed_at=None).values("page")
    shown = showing.show_all(list(Page.objects.filter(pk__any=latest).exclude(pk__in=answers)), Moment.at())
    proposals, found = _proposals(latest), Round(after, [], {})
    _load_sources([entry for page in shown.values() for entry in page.entries])
    replaced = _replaced_by([entry for pk, page in shown.items() if proposals[pk].standing for entry in page.entries])
    for pk, sequence in latest.items():
        if len(found.plans) == size:
            break
        found.through, found.proposals[pk] = sequence, proposals[pk]
        if pk in shown:
            plan = plan_page(pk, shown[pk].title, shown[pk].entries, proposals[pk].standing, replaced)
            found.plans += [plan] if plan.has_work else []
    return found


def pass_over_rejected(plan: Plan, rejected: Sequence[Draft]) -> None:
    """What an editor has rejected is not written again from the same claims."""
    refused = {frozenset(bases_in(each)) for each in rejected}
    for section in plan.due:
        section.is_due = frozenset(map(basis_of, section.entries)) not in refused


def propose(done: Round, written: Sequence[Assignment], model: Model, desk: Desk) -> None:
    by_page = defaultdict(list)
    for assignment in written:
        by_page[assignment.plan.page_id].append(assignment)
    now = _proposals(done.proposals)
    shown = showing.show_all(list(Page.objects.filter(pk__any=by_page)), Moment.at())
    candidates, replaced = [], []
    for plan in done.plans:
        assignments, proposals = by_page[plan.page_id], now[plan.page_id]
        if not _is_worth_proposing(assignments, proposals):
            continue
        # A page that changed while the model wrote has a later event, and so comes round again.
        if not _still_stands(plan, undisputed(shown[plan.page_id].entries)):
            continue
        if _pinned(proposals) == _pinned(done.proposals[plan.page_id]):
            replaced += proposals.waiting
            candidates += _candidates(plan, assignments, proposals, model, desk)
    conclude(((each, obsolete("The article's claims have changed since.")) for each in replaced), desk)
    if candidates:
        submit(candidates, desk)


def new_draft(page_id: int, heading: str, lines: Sequence[Line], entries: Sequence[PageEntry], model: str) -> Draft:
    return Draft.objects.create(
        page_id=page_id,
        key=secrets.token_hex(16),
        heading=heading,
        lines=[line.to_json() for line in lines],
        claims=[basis_of(entry) for entry in entries],
        wordings=[entry.wording.digest for entry in entries],
        model=model,
    )


def _proposals(page_ids: Collection[int]) -> defaultdict[int, Proposals]:
    found = defaultdict[int, Proposals](Proposals)
    for page, sections in published_sections(page_ids, Moment.at()).items():
        found[page].published = {each.position: Standing(each.draft, each.is_pinned) for each in sections}
    is_open = Q(status=Status.PENDING) | Q(status=Status.REJECTED, undone_by=None)
    candidates = BY_A_MODEL.filter(is_open, payload__0__page__in=list(page_ids)).select_related("changeset")
    operations = [
        (each, op) for each in candidates.order_by("id") for op in each.operations if isinstance(op, SetSection)
    ]
    drafts = {each.key: each for each in Draft.objects.filter(key__any=[op.draft for _, op in operations])}
    for candidate, operation in operations:
        proposals, text = found[operation.page], drafts.get(operation.draft)
        if candidate.status == Status.REJECTED:
            proposals.rejected += [text] if text else []
            continue
        proposals.waiting += [] if candidate in proposals.waiting else [candidate]
        if operation.over_a_pin or not proposals.is_pinned(operation.position):
            proposals.proposed[operation.position] = Standing(text, operation.over_a_pin) if text else None
    return found


def _replaced_by(entries: Sequence[PageEntry]) -> Replaced:
    relations = Relation.objects.filter(Moment.at().holds, claim__any={entry.evidence.claim_id for entry in entries})
    replaced = defaultdict(list)
    for claim, anchor in relations.exclude(kind=Relation.Kind.DISPUTES).values_list("claim", "other__anchor"):
        replaced[claim].append(anchor)
    return replaced


def _load_sources(entries: Sequence[PageEntry]) -> None:
    """The model is called outside any scope, where nothing more can be read."""
    sources = Source.objects.in_bulk({entry.evidence.source_id for entry in entries})
    for entry in entries:
        entry.evidence.source = sources[entry.evidence.source_id]


def _is_worth_proposing(assignments: Sequence[Assignment], proposals: Proposals) -> bool:
    """A first article that is all quotes is no better than the page without it."""
    is_written = any(not line.is_quoted for each in assignments for line in each.lines)
    return is_written or bool(assignments and proposals.standing)


def _still_stands(plan: Plan, standing: Mapping[Basis, PageEntry]) -> bool:
    return all(basis_of(entry) in standing for entry in plan.entries)


def _pinned(proposals: Proposals) -> dict[int, Draft]:
    return {position: each.draft for position, each in proposals.published.items() if each.is_pinned}


def _candidates(
    plan: Plan, assignments: Sequence[Assignment], proposals: Proposals, model: Model, desk: Desk
) -> list[Candidate]:
    """One for the page. What would replace pinned sections is another, since that must wait for an editor.

    Each restricted section has its own too, or it would hide the rest from the editors who may not read it.
    """
    keys = {at: each.draft.key for at, each in proposals.standing.items() if _is_kept(plan, at)}
    for each in assignments:
        section = each.section
        keys[section.position] = new_draft(plan.page_id, section.heading, each.lines, section.entries, model.name).key
    before = {position: each.draft.key for position, each in proposals.published.items()}
    operations = [
        SetSection(page=plan.page_id, position=at, draft=keys.get(at, ""), over_a_pin=proposals.is_pinned(at))
        for at in sorted({*keys, *before}, key=lambda at: (at == ASIDE, at))
        if keys.get(at) != before.get(at)
    ]
    undone = next((each.changeset for each in proposals.waiting if each.reason == WAS_UNDONE), None)
    changeset = undone or _changeset(model, desk)  # The policy publishes nothing more of one that had an undo.
    passed = sum(not line.is_quoted for each in assignments for line in each.lines)
    failed = sum(each.replaced for each in assignments)
    parts = defaultdict(list)
    for operation in operations:
        parts[operation.over_a_pin, max(operation.position, FIRST_RESTRICTED - 1)].append(operation)
    candidates = []
    for _, chosen in sorted(parts.items()):
        candidate = draft(changeset, Kind.ARTICLE, chosen)
        candidate.summary = _summary(plan, chosen, is_new=not before)
        candidate.confidence = round(passed / (passed + failed), 2) if failed else 1.0
        candidates.append(candidate)
    return candidates


def _is_kept(plan: Plan, position: int) -> bool:
    return position in plan.sections and bool(plan.sections[position].entries)


def _summary(plan: Plan, operations: Sequence[SetSection], *, is_new: bool) -> str:
    if plan.is_summary:
        return f"{plan.title}: {'a summary' if is_new else 'its summary, written again'}"
    changed = sum(operation.position != ASIDE for operation in operations)
    if is_new:
        return f"{plan.title}: a new article"
    return f"{plan.title}: {counted(changed, 'section')} changed" if changed else f"{plan.title}: more claims listed"


def _changeset(model: Model, desk: Desk) -> Changeset:
    """Articles share one until something else is proposed, so that those of a whole import are one decision."""
    actor, latest = Actor.model(model.name), Changeset.objects.order_by("id").last()
    if latest and (latest.title, latest.proposed_by) == (TITLE, actor.name):
        return latest
    changeset = Changeset.by(actor, title=TITLE, created_at=desk.at)
    changeset.save()
    return changeset
