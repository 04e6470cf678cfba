"""Which candidates are published without an editor, and who may approve the others."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import cached_property
from typing import NamedTuple

from curation import findings
from curation.models import Candidate, Changeset, Kind, Policy, Preset
from curation.operations import Publish, Resolve
from curation.planning.reach import pages_touched
from curation.policy.pages import Heir, heirs_of
from curation.policy.returns import Returns
from curation.rules import Rule
from sources.models import IS_DRAFT, Revision
from sources.queries import READY
from tenants.actors import Actor
from wiki.clocks import Moment
from wiki.models import Page
from wiki.pages.listing import title_at

CONFIDENT = 0.6
RULED_KINDS = [kind for kind in Kind.values if kind != Kind.REAFFIRM]
ADDITIONS = (Kind.ADD, Kind.TOPIC)
READ_WITH_HIDDEN = "It includes what its author hid, so an editor reads it first."
DOUBTS_SHOWN = 3


class Ruling(NamedTuple):
    candidate: Candidate
    reason: str
    published_by: Actor | None = None  # The part of the policy that publishes it. With none, it waits.

    @property
    def publishes(self) -> bool:
        return self.published_by is not None


def current_policy() -> Policy:
    return Policy.objects.first() or Policy()


def may_approve(changeset: Changeset, actor: Actor, policy: Policy) -> bool:
    return not (policy.second_editor and actor.is_the_same_as(changeset.author))


def page_titles(policies: Collection[Policy]) -> dict[str, str]:
    """Of the pages that these policies name."""
    named = {page for policy in policies for page in policy.named_pages}
    return dict(Page.objects.filter(slug__in=named).values_list("slug", title_at(Moment.at())))


def rule_on(candidates: Sequence[Candidate], policy: Policy, returns: Returns | None = None) -> list[Ruling]:
    """Each changeset's candidates must be in the order of review. Several calls may share one `returns`."""
    judge = _Judge(policy, candidates, returns or Returns(candidate.changeset for candidate in candidates))
    rulings = []
    held = defaultdict[int, set[str]](set)
    for candidate in candidates:
        ruling = judge.ruling(candidate, held[candidate.changeset_id])
        if not ruling.publishes:
            held[candidate.changeset_id].add(candidate.kind)
        rulings.append(ruling)
    return rulings


def _doubt_about(revision: Revision | None) -> str:
    """Why no policy may publish what was read from this file."""
    if revision is None:
        return ""
    reasons = [READ_WITH_HIDDEN, *revision.holds] if revision.with_hidden else revision.holds
    more = ["The source's screen has more notes."] if len(reasons) > DOUBTS_SHOWN else []
    return " ".join([*reasons[:DOUBTS_SHOWN], *more])


class _Judge:
    """Doubts about the reading come first, then protected pages, then the first rule that matches, then the preset."""

    def __init__(self, policy: Policy, candidates: Sequence[Candidate], returns: Returns) -> None:
        self.policy, self.candidates, self.rules = policy, candidates, policy.ordered_rules
        self.returns = returns

    def ruling(self, candidate: Candidate, held_beside: set[str]) -> Ruling:
        """`held_beside` has the kinds of its changeset's other held candidates."""
        if candidate.kind == Kind.REAFFIRM:
            return self._by_preset(candidate, "It changes no claim.")
        if candidate.changeset.proposed_by == findings.LINT.name:
            return Ruling(candidate, findings.FIX_WAITS)
        if doubt := _doubt_about(candidate.changeset.revision):
            return Ruling(candidate, doubt)
        if reason := self.returns.reason(candidate):
            return Ruling(candidate, reason)
        if candidate.payload[0]["action"] == Resolve.action:
            return Ruling(candidate, candidate.reason)  # Only a person can choose between two claims.
        if candidate.changeset.by_trail and candidate.payload[0].get("over_a_pin"):
            return Ruling(candidate, "It would replace a section that an editor has pinned.")
        if approved := self._drafted.get(candidate.changeset.revision_id):
            return Ruling(candidate, f"It is marked as a draft, and {approved} is an approved text with its title.")
        pages = self._pages[id(candidate)] if self.policy.named_pages else set()
        if protected := self._own_slugs(pages).intersection(self.policy.protected_pages):
            return Ruling(candidate, f"The page {self._titles[min(protected)]} is protected.")
        if protected := {heir.named for heir in self._heirs if heir.page in pages} & {*self.policy.protected_pages}:
            return Ruling(candidate, f"Its page has claims of the protected page {self._titles[min(protected)]}.")
        ruling = self._by_rule(candidate, pages) or self._preset_ruling(candidate)
        revision = candidate.changeset.revision
        # A new source has no earlier edition to be mixed with, so one contradiction need not hold all of it back.
        if not revision or revision.number == 1:
            held_beside = held_beside - {Kind.CONTRADICTION}
        if ruling.publishes and candidate.kind in ADDITIONS and held_beside:
            reason = "It waits for the changes in the same revision, so that half an edition is never published."
            return Ruling(candidate, reason)
        return ruling

    def _by_rule(self, candidate: Candidate, pages: set[int]) -> Ruling | None:
        for number, rule in enumerate(self.rules, 1):
            source = candidate.changeset.source
            slugs = self._slugs_for(rule, candidate, pages)
            if rule.matches(candidate.kind, candidate.confidence, source.authority if source else 0, slugs):
                publisher = Actor(f"policy rule {number}") if rule.publishes else None
                return Ruling(candidate, f"Rule {number}: {rule.in_words(self._titles)}", publisher)
        return None

    def _slugs_for(self, rule: Rule, candidate: Candidate, pages: set[int]) -> set[str]:
        """A page counts as the rule's if it has claims of that one. To be published, they must be this source's."""
        heirs = {
            heir.page
            for heir in (self._heirs if rule.page else ())
            if heir.named == rule.page and heir.page in pages
            if not rule.publishes or (heir.source and heir.source == candidate.changeset.source_id)
        }
        return self._own_slugs(pages - heirs) | ({rule.page} if heirs and rule.page else set())

    def _own_slugs(self, pages: set[int]) -> set[str]:
        return {slug for page in pages for slug in self._slugs[page]}

    def _preset_ruling(self, candidate: Candidate) -> Ruling:
        if self.policy.preset == Preset.MANUAL:
            return Ruling(candidate, "The manual policy holds every change.")
        if self.policy.preset == Preset.AUTOMATIC:
            return self._by_preset(candidate, "The automatic policy publishes every change.")
        if candidate.kind == Kind.ANSWER:
            return Ruling(candidate, "An answer becomes a page only once an editor has read it.")
        if candidate.kind == Kind.ARTICLE and candidate.changeset.by_trail:
            return Ruling(candidate, "A model wrote it, so an editor reads it first.")
        if candidate.kind not in ADDITIONS:
            return Ruling(candidate, "It changes, removes or contradicts what is published.")
        if candidate.confidence < CONFIDENT:
            return Ruling(candidate, "Much of the text looks garbled or incomplete.")
        if candidate.changeset.revision_id in self._misdated:
            return Ruling(
                candidate, "The text changed, but the effective date that it states did not. Check the date first."
            )
        if any(isinstance(operation, Publish) and operation.changes for operation in candidate.operations):
            return Ruling(candidate, "It states a new obligation.")
        return self._by_preset(candidate, "It is a confident addition.")

    def _by_preset(self, candidate: Candidate, reason: str) -> Ruling:
        return Ruling(candidate, reason, Actor(f"{self.policy.preset} policy"))

    @cached_property
    def _titles(self) -> dict[str, str]:
        return page_titles([self.policy])

    @cached_property
    def _drafted(self) -> dict[int | None, str]:
        """For each draft, the name of another source that has an approved revision with the same title."""
        revisions = {candidate.changeset.revision for candidate in self.candidates}
        approved = Revision.objects.filter(~IS_DRAFT, status__in=READY).order_by("id")
        found: dict[int | None, str] = {}
        for draft in (revision for revision in revisions if revision and revision.is_draft):
            if other := approved.filter(title__iexact=draft.title).exclude(source=draft.source_id).first():
                found[draft.pk] = other.source.name
        return found

    @cached_property
    def _misdated(self) -> set[int]:
        stating = (candidate.changeset.revision for candidate in self.candidates)
        if not (revisions := {revision.pk for revision in stating if revision and revision.number > 1}):
            return set()
        return set(findings.open_findings().filter(revision__in=revisions).values_list("revision", flat=True))

    @cached_property
    def _heirs(self) -> set[Heir]:
        return heirs_of(self.policy.named_pages)

    @cached_property
    def _pages(self) -> dict[int, set[int]]:
        """The pages whose own claims or name each candidate changes. By `id()`, since some are unsaved."""
        touched = pages_touched(self.candidates)
        return {id(candidate): each.own for candidate, each in zip(self.candidates, touched, strict=True)}

    @cached_property
    def _slugs(self) -> dict[int, set[str]]:
        """The parts of a long source count as its main page, and as themselves only where the policy names them."""
        pages = Page.objects.filter(pk__any=set[int]().union(*self._pages.values()))
        rows = pages.values_list("pk", "slug", "parent__slug")
        return {pk: {main or slug} | ({slug} & self._titles.keys()) for pk, slug, main in rows}
