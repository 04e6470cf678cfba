"""What has been spent, and whether more may be. All of it runs inside the tenant's scope."""

from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import Count, F, QuerySet, Sum
from django.utils import timezone

from tenants import quotas
from tenants.errors import OverQuota
from tenants.llm.faults import Cause, Fault
from tenants.llm.models import Purpose, Usage
from tenants.llm.setup import Model

TOKENS = F("prompt_tokens") + F("reply_tokens")
COMPILING = (Purpose.EXTRACT, Purpose.PLACE, Purpose.JUDGE, Purpose.LEAD)
MAX_LISTED = 20


class Line(NamedTuple):
    name: str
    calls: int
    tokens: int


class Balance(NamedTuple):
    """What compiling has cost so far, against what a question saves by being sent claims and not passages."""

    compile_tokens: int
    questions: int
    tokens_per_question: int
    saved_per_question: int

    @property
    def breaks_even_after(self) -> int | None:
        return -(-self.compile_tokens // self.saved_per_question) if self.saved_per_question > 0 else None


def month_start() -> datetime:
    return timezone.now().replace(day=1, hour=0, minute=0, second=0, microsecond=0)


def this_month() -> QuerySet[Usage]:
    return Usage.objects.filter(created_at__gte=month_start())


def used_this_month(*, operators: bool = False) -> int:
    """With `operators`, only what the operator's endpoint served."""
    return total(this_month().filter(is_operators=True) if operators else this_month())


def total(rows: QuerySet[Usage]) -> int:
    return rows.aggregate(tokens=Sum(TOKENS))["tokens"] or 0


def left_this_month(model: Model) -> int | None:
    """Under the tenant's budget and the operator's quota. None when there is neither."""
    quota = quotas.limit(quotas.Quota.TOKENS) if model.is_operators else None
    limits = ((model.endpoint.monthly_budget, False), (quota, True))
    left = [most - used_this_month(operators=operators) for most, operators in limits if most is not None]
    return max(min(left), 0) if left else None


def require(model: Model, tokens: int) -> None:
    budget = model.endpoint.monthly_budget
    if budget is not None and used_this_month() + tokens > budget:
        raise Fault(Cause.BUDGET, f"This month's budget of {budget:,} tokens is used up.")
    try:
        if model.is_operators:
            quotas.require(quotas.Quota.TOKENS, lambda: used_this_month(operators=True) + tokens)
    except OverQuota as refusal:
        raise Fault(Cause.BUDGET, str(refusal)) from None


def lines(rows: QuerySet[Usage], by: str) -> list[Line]:
    """The costliest first."""
    grouped: Any = rows.exclude(**{by: ""}).values_list(by).annotate(calls=Count("*"), tokens=Sum(TOKENS))
    return [Line(*line) for line in grouped.order_by("-tokens", by)[:MAX_LISTED]]


def balance() -> Balance:
    answers = Usage.objects.filter(purpose=Purpose.ANSWER, fault="").exclude(question="")
    sums = answers.aggregate(count=Count("*"), spent=Sum(TOKENS), saved=Sum("saved_tokens"))
    questions = sums["count"]
    queries = total(Usage.objects.filter(purpose=Purpose.QUERY))
    spent, saved = (sums["spent"] or 0) + queries, (sums["saved"] or 0) - queries
    compiling = total(Usage.objects.filter(purpose__in=COMPILING))
    return Balance(compiling, questions, spent // max(questions, 1), saved // max(questions, 1))


def summary(model: Model | None) -> dict[str, Any]:
    rows = this_month()
    return {
        "tokens": total(rows),
        "estimated_tokens": total(rows.filter(is_estimate=True)),
        "left_this_month": left_this_month(model) if model else None,
        **{f"by_{column}": lines(rows, column) for column in ("purpose", "source", "question", "fault")},
        "balance": balance(),
    }
