"""Which candidates are published without an editor."""

from collections.abc import Collection

from curation import findings
from curation.models import Candidate, Kind, Policy, Preset

CONFIDENT = 0.6


def current_preset() -> Preset:
    policy = Policy.objects.first()
    return Preset(policy.preset) if policy else Preset.BALANCED


def reason_to_hold(candidate: Candidate, preset: Preset, held_beside: Collection[str]) -> str:
    """Empty when the policy approves. `held_beside` has the kinds of its changeset's other held candidates."""
    if candidate.kind == Kind.REAFFIRM:
        return ""
    if preset == Preset.MANUAL:
        return "The manual policy holds every change."
    if preset == Preset.AUTOMATIC:
        return ""
    if candidate.kind == Kind.ANSWER:
        return "An answer becomes a page only once an editor has read it."
    if candidate.kind not in (Kind.ADD, Kind.TOPIC):
        return "It changes, removes or contradicts what is published."
    if candidate.confidence < CONFIDENT:
        return "Much of the text looks garbled or incomplete."
    revision = candidate.changeset.revision
    is_first = not revision or revision.number == 1
    # A new source has no earlier edition to be mixed with, so one contradiction need not hold all of it back.
    if set(held_beside) - ({Kind.CONTRADICTION} if is_first else set()):
        return "It waits for the changes in the same revision, so that half an edition is never published."
    if revision and findings.open_findings().filter(revision=revision).exists():
        return "The text changed, but the effective date that it states did not. Check the date first."
    if any(operation.changes for operation in candidate.operations):
        return "It states a new obligation."
    return ""
