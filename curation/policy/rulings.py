"""Which candidates are published without an editor, and who may approve the others."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from django.db.models import QuerySet

from curation import findings
from curation.models import Candidate, Changeset, Kind, Policy, Preset
from curation.operations import Action
from sources.language.terms import name_key
from tenants.actors import Actor
from wiki.models import Alias, Event, Evidence, Page

CONFIDENT = 0.6
RULED_KINDS = [kind for kind in Kind.values if kind != Kind.REAFFIRM]
ADDITIONS = (Kind.ADD, Kind.TOPIC)
OF_THE_WHOLE_SOURCE = (Action.ADD, Action.RETRACT, Action.CONFIGURE, Action.REDATE)


class Ruling(NamedTuple):
    publishes: bool
    reason: str
    by: str = ""  # the part of the policy that publishes it


def current_policy() -> Policy:
    return Policy.objects.first() or Policy()


def may_approve(changeset: Changeset, actor: Actor, policy: Policy) -> bool:
    return not (policy.second_editor and person(changeset.proposed_by) == person(actor.name))


def person(actor_name: str) -> str:
    """One person, whether they act in a browser or with a key: "ann@example.org (key trail_ab12cd)"."""
    return actor_name.partition(" (")[0]


def page_titles(policies: Collection[Policy]) -> dict[str, str]:
    """Of the pages that these policies name."""
    named = {page for policy in policies for page in policy.named_pages}
    return dict(Page.objects.filter(slug__in=named).values_list("slug", "title"))


class Judge:
    """Rules on some candidates: protected pages first, then the first rule that matches, then the preset."""

    def __init__(self, policy: Policy, candidates: Sequence[Candidate]) -> None:
        self.policy, self.candidates, self.rules = policy, candidates, policy.ordered_rules

    def ruling(self, candidate: Candidate, held_beside: Collection[str]) -> Ruling:
        """`held_beside` has the kinds of its changeset's other held candidates."""
        if candidate.kind == Kind.REAFFIRM:
            return self._by_preset("It changes no claim.")
        if candidate.changeset.proposed_by == findings.LINT:
            return Ruling(False, findings.FIX_WAITS)
        pages = self._pages[id(candidate)] if self._titles else set()
        if protected := pages.intersection(self.policy.protected_pages):
            return Ruling(False, f"The page {self._titles[min(protected)]} is protected.")
        ruling = self._by_rule(candidate, pages) or self._preset_ruling(candidate)
        revision = candidate.changeset.revision
        is_first = not revision or revision.number == 1
        # A new source has no earlier edition to be mixed with, so one contradiction need not hold all of it back.
        waits = candidate.kind in ADDITIONS and set(held_beside) - ({Kind.CONTRADICTION} if is_first else set())
        if ruling.publishes and waits:
            reason = "It waits for the changes in the same revision, so that half an edition is never published."
            return Ruling(False, reason)
        return ruling

    def _by_rule(self, candidate: Candidate, pages: set[str]) -> Ruling | None:
        for number, rule in enumerate(self.rules, 1):
            source = candidate.changeset.source
            if rule.matches(candidate.kind, candidate.confidence, source.authority if source else 0, pages):
                return Ruling(rule.publishes, f"Rule {number}: {rule.in_words(self._titles)}", f"policy rule {number}")
        return None

    def _preset_ruling(self, candidate: Candidate) -> Ruling:
        if self.policy.preset == Preset.MANUAL:
            return Ruling(False, "The manual policy holds every change.")
        if self.policy.preset == Preset.AUTOMATIC:
            return self._by_preset("The automatic policy publishes every change.")
        if candidate.kind == Kind.ANSWER:
            return Ruling(False, "An answer becomes a page only once an editor has read it.")
        if candidate.kind == Kind.LEAD:
            return Ruling(False, "A model wrote it, so an editor reads it first.")
        if candidate.kind not in ADDITIONS:
            return Ruling(False, "It changes, removes or contradicts what is published.")
        if candidate.confidence < CONFIDENT:
            return Ruling(False, "Much of the text looks garbled or incomplete.")
        if candidate.changeset.revision_id in self._misdated:
            return Ruling(
                False, "The text changed, but the effective date that it states did not. Check the date first."
            )
        if any(operation.changes for operation in candidate.operations):
            return Ruling(False, "It states a new obligation.")
        return self._by_preset("It is a confident addition.")

    def _by_preset(self, reason: str) -> Ruling:
        return Ruling(True, reason, f"{self.policy.preset} policy")

    @cached_property
    def _titles(self) -> dict[str, str]:
        return page_titles([self.policy])

    @cached_property
    def _misdated(self) -> set[int]:
        stating = (candidate.changeset.revision for candidate in self.candidates)
        if not (revisions := {revision.pk for revision in stating if revision and revision.number > 1}):
            return set()
        return set(findings.open_findings().filter(revision__in=revisions).values_list("revision", flat=True))

    @cached_property
    def _pages(self) -> dict[int, set[str]]:
        """The pages whose own claims or name each candidate changes. By `id()`, since some are not saved yet."""
        needs = {id(candidate): _leads_to_pages(candidate) for candidate in self.candidates}
        standing = Evidence.objects.filter(closed_at=None)
        tables: dict[str, tuple[QuerySet[Any], str, str]] = {
            "page": (Page.objects.all(), "pk", ""),
            "claim": (standing, "claim", "page__"),
            "source": (standing, "source", "page__"),
            "key": (Alias.objects.filter(closed_at=None, is_title=True), "key", "page__"),
            "candidate": (Event.objects.all(), "candidate", "page__"),
            # Of candidates that were applied together, a page's event names only the last.
            "opened_by": (standing, "opened_by", "page__"),
            "named_by": (Alias.objects.filter(closed_at=None), "opened_by", "page__"),  # its event may be put off
        }
        found: dict[tuple[str, object], set[str]] = defaultdict(set)
        wanted = {lead for leads in needs.values() for lead in leads}
        # The parts of a long source count as its main page, and as themselves only where the policy names them.
        for what, (rows, column, way) in tables.items():
            chosen = rows.filter(**{f"{column}__in": [value for kind, value in wanted if kind == what]})
            for value, slug, main in chosen.values_list(column, f"{way}slug", f"{way}parent__slug").distinct():
                found[what, value].update([main or slug, *([slug] if slug in self._titles else [])])
        return {key: {page for lead in leads for page in found[lead]} for key, leads in needs.items()}


def _leads_to_pages(candidate: Candidate) -> set[tuple[str, object]]:
    changeset = candidate.changeset
    leads: set[tuple[str, object]] = {("page", changeset.page_id)}
    for op in candidate.operations:
        leads |= {("claim", op.claim), ("page", op.page), ("page", op.into), ("key", name_key(op.title))}
        leads |= {("claim", rival.claim) for rival in op.rivals}
        leads |= set() if op.page else {(what, op.candidate) for what in ("candidate", "opened_by", "named_by")}
        if op.action in OF_THE_WHOLE_SOURCE and not changeset.page_id:
            leads |= {("source", changeset.source_id)}
            leads |= {("key", name_key(changeset.revision.title))} if changeset.revision else set()
    return {(what, value) for what, value in leads if value}
