"""Change the policy, and put all that waits to the new one."""

from collections.abc import Collection, Sequence
from typing import Any

from curation.models import Policy, Preset
from curation.policy.pages import protected_from
from curation.policy.rulings import current_policy, page_titles
from curation.review import bulk
from curation.rules import MAX_RULES, Rule
from tenants.actors import Actor
from tenants.errors import Refusal
from tenants.scope import lock
from wiki.search.raw import raw_policy

POLICY_PARTS = ("preset", "rules", "protected_pages", "second_editor")


def set_policy(preset: Preset | None = None, *, actor: Actor, **changes: Any) -> Policy:
    """Change the parts that are given (see `drafted_policy`). A job then puts all that waits to the new policy."""
    lock("policy")
    before, policy = current_policy(), drafted_policy(preset, **changes)
    if policy.pk and all(getattr(before, part) == getattr(policy, part) for part in POLICY_PARTS):
        return before
    policy.changed_by = actor.name
    actor.signs(policy).save()
    bulk.reconsider_later()
    return policy


def set_raw_policy(*, actor: Actor, enabled: bool | None = None, promote_after: int | None = None) -> None:
    lock("policy")
    policy = raw_policy()
    policy.enabled = policy.enabled if enabled is None else enabled
    policy.promote_after = policy.promote_after if promote_after is None else promote_after
    actor.signs(policy).save()


def drafted_policy(
    preset: Preset | None = None,
    *,
    rules: Sequence[Rule] | None = None,
    protected_pages: Collection[str] | None = None,
    second_editor: bool | None = None,
) -> Policy:
    """The policy with some parts changed, unsaved."""
    policy = current_policy()
    policy.preset = preset or policy.preset
    if rules is not None:
        _check_rules(rules)
        policy.rules = [rule.to_json() for rule in rules]
    if protected_pages is not None:
        policy.protected_pages = protected_from(protected_pages, policy)
    if second_editor is not None:
        policy.second_editor = second_editor
    if unknown := policy.named_pages - page_titles([policy]).keys():
        raise Refusal(f"There is no page with the slug '{min(unknown)}'.")
    return policy


def _check_rules(rules: Sequence[Rule]) -> None:
    if len(rules) > MAX_RULES:
        raise Refusal(f"A policy may have at most {MAX_RULES} rules.")
    for number, rule in enumerate(rules, 1):
        for least, most in ((rule.min_confidence, rule.max_confidence), (rule.min_authority, rule.max_authority)):
            if least is not None and most is not None and least > most:
                raise Refusal(f"Rule {number} can never match: {least:g} is more than {most:g}.")
