"""Compare policies: a draft with what really happened, and each version with the one before it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import Prefetch, QuerySet

from curation.models import Candidate, Changeset, Kind, Policy, Status
from curation.policy.pages import as_seen
from curation.policy.rulings import Ruling, page_titles, rule_on

RECENT = 200


def differs(ruling: Ruling) -> bool:
    """From what really happened to its candidate."""
    was_published = ruling.candidate.status == Status.APPROVED and not ruling.candidate.reviewed
    return ruling.publishes != was_published


def overrules_an_editor(ruling: Ruling) -> bool:
    return ruling.publishes and ruling.candidate.status == Status.REJECTED


@dataclass(frozen=True)
class DryRun:
    recent: list[Ruling]  # newest first
    released: int  # of all that wait, not only the recent ones


def try_out(policy: Policy) -> DryRun:
    ruled = Candidate.objects.filter(undone_by=None).exclude(status=Status.OBSOLETE).exclude(kind=Kind.REAFFIRM)
    latest = dict(ruled.order_by("-id").values_list("id", "changeset")[:RECENT])
    # Whole changesets, since what is held beside a candidate bears on it.
    rulings = _rulings(policy, ruled.filter(changeset__in=latest.values()))
    recent = [ruling for ruling in rulings if ruling.candidate.pk in latest]
    released = sum(ruling.publishes for ruling in _rulings(policy, ruled.filter(status=Status.PENDING)))
    return DryRun(sorted(recent, key=lambda ruling: -ruling.candidate.pk), released)


def _rulings(policy: Policy, found: QuerySet[Candidate]) -> list[Ruling]:
    changesets = Changeset.objects.select_related("source", "revision").defer("revision__text", "revision__marks")
    return rule_on(list(found.prefetch_related(Prefetch("changeset", changesets)).order_by("rank", "id")), policy)


class PolicyChange(NamedTuple):
    at: datetime
    by: str
    changes: list[str]


def versions() -> QuerySet[Any]:
    return Policy.history.order_by("-history_id")


def changes_in(some: Sequence[Any]) -> list[PolicyChange]:
    """For a run of consecutive versions, in the order given."""
    if not some:
        return []
    oldest_first = sorted(some, key=lambda version: version.history_id)
    earlier = versions().filter(history_id__lt=oldest_first[0].history_id).first()
    policies = [earlier.instance if earlier else Policy(preset=""), *(version.instance for version in oldest_first)]
    policies = list(map(as_seen, policies))
    titles = page_titles(policies)
    said = {
        version.history_id: list(_differences(policies[at], policies[at + 1], titles))
        for at, version in enumerate(oldest_first)
    }
    return [PolicyChange(version.history_date, version.changed_by, said[version.history_id]) for version in some]


def _differences(old: Policy, new: Policy, titles: Mapping[str, str]) -> Iterator[str]:
    if old.preset != new.preset:
        yield f"Changed the preset from {old.preset} to {new.preset}." if old.preset else f"Chose {new.preset}."
    before, after = old.ordered_rules, new.ordered_rules
    yield from (f"Removed a rule: {rule.in_words(titles)}" for rule in before if rule not in after)
    yield from (f"Added rule {at}: {rule.in_words(titles)}" for at, rule in enumerate(after, 1) if rule not in before)
    if [rule for rule in before if rule in after] != [rule for rule in after if rule in before]:
        yield "Put the rules in another order."
    was, now = ([titles.get(page, page) for page in policy.protected_pages] for policy in (old, new))
    yield from (f"Protected {title}." for title in now if title not in was)
    yield from (f"Stopped protecting {title}." for title in was if title not in now)
    if old.second_editor != new.second_editor:
        yield "The proposer may no longer approve." if new.second_editor else "The proposer may approve again."
