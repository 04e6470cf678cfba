"""The policy: one form, which is sent back as a draft until it is saved."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect, render

from curation.api.policy import RuleSerializer
from curation.models import Policy, Preset
from curation.policy import pages, trials
from curation.policy.rulings import RULED_KINDS, current_policy, page_titles
from curation.review import policies
from curation.rules import Rule
from curation.views.forms import PolicyForm
from tenants.api.base import checked
from tenants.errors import Refusal
from tenants.models import Role
from tenants.views import MemberRequest, form_view, screen_view
from wiki.search.lookup import pages_called
from wiki.search.raw import raw_policy
from wiki.views.parameters import paginate

DIFFERENCES_SHOWN = 50
PRESETS = {
    Preset.MANUAL: "Holds every change for an editor.",
    Preset.BALANCED: "Publishes confident additions. Holds whatever changes, removes or contradicts a claim.",
    Preset.AUTOMATIC: "Publishes everything, and contradictions as disputes.",
}


@screen_view(Role.EDITOR)
def policy(request: MemberRequest) -> HttpResponse:
    raw = raw_policy()
    fields = {"raw_answers": raw.enabled, "promote_after": raw.promote_after, "version": _version()}
    return _screen(request, pages.as_seen(current_policy()), fields)


@form_view(Role.ADMIN)
def set_policy(request: MemberRequest) -> HttpResponse:
    unticked: dict[str, Any] = {"second_editor": False, "raw_answers": False, "promote_after": 0}
    fields = unticked | checked(PolicyForm, request.POST)
    step, _, place = fields["step"].partition("-")
    rules = _rearranged([_rule(request.POST, at) for at in range(fields["rule_count"])], step, int(place or 0))
    protected = pages_called([line.strip() for line in fields["protected"].splitlines() if line.strip()])
    parts: dict[str, Any] = {
        "preset": fields.get("preset"),
        "rules": rules,
        "protected_pages": [page.slug for page in protected.values()],
        "second_editor": fields["second_editor"],
    }
    if step != "save":
        draft = policies.drafted_policy(**parts)
        response = _screen(request, draft, fields | {"is_draft": True} | (_trial(draft) if step == "try" else {}))
        response["HX-Push-Url"] = "false"
        return response
    if fields["version"] != _version():
        raise Refusal("Someone has changed the policy since you opened it. Reload to see theirs first.")
    policies.set_policy(actor=request.actor, **parts)
    raw, wanted = raw_policy(), (fields["raw_answers"], fields["promote_after"])
    if (raw.enabled, raw.promote_after) != wanted:
        policies.set_raw_policy(actor=request.actor, enabled=wanted[0], promote_after=wanted[1])
    messages.success(request, "The policy is saved. Whatever waits in the queue is being put to it.")
    return redirect("policy", request.tenant.slug)


@screen_view(Role.EDITOR)
def history(request: MemberRequest) -> HttpResponse:
    versions = paginate(request, trials.versions())
    context = {"versions": versions, "changes": trials.changes_in(list(versions))}
    return render(request, "curation/policy_history.html", context)


def _screen(request: MemberRequest, policy: Policy, fields: dict[str, Any]) -> HttpResponse:
    protected = pages.protected_now(policy)
    titles = page_titles([policy, Policy(protected_pages=protected)])
    context = {
        "policy": policy,
        "presets": PRESETS,
        "kinds": RULED_KINDS,
        "rules": [(rule, titles.get(rule.page or "", "")) for rule in policy.ordered_rules],
        "protected": "\n".join(titles.get(slug, slug) for slug in protected),
        "followed": [(page, titles[page.named]) for page in pages.followed(policy)],
    }
    return render(request, "curation/policy.html", fields | context)


def _rule(sent: QueryDict, at: int) -> Rule:
    """The fields of each rule are named `rule-N-…`, and its page goes by any of its names."""
    prefix = f"rule-{at}-"
    given: dict[str, Any] = {
        name.removeprefix(prefix): sent[name] for name in sent if name.startswith(prefix) and sent[name]
    }
    given |= {"publishes": given.get("verdict") == "publish", "kinds": sent.getlist(f"{prefix}kinds")}
    rule = checked(RuleSerializer, given)
    if name := rule["page"]:
        # A rule stays with a page that has been merged, or it would come to be about all of the other page.
        named = {title: slug for slug, title in page_titles([current_policy()]).items()}
        rule["page"] = named.get(name) or pages_called([name])[name].slug
    return Rule.from_json(rule)


def _rearranged(rules: list[Rule], step: str, place: int) -> list[Rule]:
    if step == "add":
        return [*rules, Rule(publishes=False)]
    if step in ("up", "down", "remove") and place < len(rules):
        rule = rules.pop(place)
        if step != "remove":
            rules.insert(max(place - 1, 0) if step == "up" else place + 1, rule)
    return rules


def _trial(draft: Policy) -> dict[str, Any]:
    trial = trials.try_out(draft)
    differing = sorted(filter(trials.differs, trial.recent), key=trials.overrules_an_editor, reverse=True)
    return {
        "trial": trial,
        "differing": differing[:DIFFERENCES_SHOWN],
        "published": sum(ruling.publishes for ruling in trial.recent),
        "differing_count": len(differing),
        "overruled": sum(map(trials.overrules_an_editor, differing)),
    }


def _version() -> int:
    return trials.versions().count()
