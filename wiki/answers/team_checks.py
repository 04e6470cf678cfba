"""A team's own checks: questions that it has kept, each with the claim that should answer it."""

from enum import StrEnum
from typing import NamedTuple

from tenants.actors import Actor
from tenants.errors import Refusal
from wiki.answers.asking import claims_answering
from wiki.clocks import Moment, claims_in_force
from wiki.history.lineage import Lineage, lineage_of
from wiki.models import Claim, Feedback, TeamCheck
from wiki.pages import claims
from wiki.pages.claims import ShownClaim

MOST_CHECKS = 500  # each changeset is held against all of them
CLAIMS_SHOWN = 3


class Standing(StrEnum):
    PASSES = "passes"
    UNSURE = "unsure"  # the question gets no sure answer
    FAILS = "fails"  # it is answered without the claim
    OUTDATED = "outdated"  # the claim has left force


class CheckResult(NamedTuple):
    check: TeamCheck
    standing: Standing
    right: Lineage | None
    given: list[ShownClaim]  # what the question is answered with, if that is not the claim


def keep(question: str, claim: Claim, *, actor: Actor) -> TeamCheck:
    """A question that is kept already gets this claim in place of its earlier one."""
    if not claims_in_force([claim.pk], Moment.at()):
        raise Refusal("That claim is not in force, so it cannot be the right answer.")
    question = " ".join(question.split())
    if TeamCheck.objects.exclude(question=question).count() >= MOST_CHECKS:
        raise Refusal(f"A team can keep {MOST_CHECKS} checks. Remove one first.")
    Feedback.objects.filter(answer__question=question).update(is_settled=True)
    TeamCheck.objects.filter(question=question).delete()
    return TeamCheck.objects.create(question=question, claim=claim, kept_by=actor.name)


def run(check: TeamCheck) -> CheckResult:
    """Ask its question of today's wiki, with no model."""
    moment = Moment.at()
    right = lineage_of(check.claim, moment)
    if not right or not right.in_force:
        return CheckResult(check, Standing.OUTDATED, right, [])
    given = claims_answering(check.question, moment)
    if check.claim_id in given:
        return CheckResult(check, Standing.PASSES, right, [])
    standing = Standing.FAILS if given else Standing.UNSURE
    return CheckResult(check, standing, right, claims.show(given[:CLAIMS_SHOWN], moment))
