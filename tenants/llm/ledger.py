"""What has been spent, and whether more may be. All of it runs inside the tenant's scope."""

from datetime import datetime, timedelta
from typing import Any, NamedTuple

from django.conf import settings
from django.db.models import Count, F, QuerySet, Sum
from django.utils import timezone

from tenants import quotas
from tenants.errors import OverQuota
from tenants.llm.faults import Cause, Fault
from tenants.llm.models import Purpose, Usage
from tenants.llm.requests import Request, Tokens
from tenants.llm.setup import Model
from tenants.scope import lock

TOKENS = F("prompt_tokens") + F("reply_tokens")
COMPILING = (
    Purpose.EXTRACT,
    Purpose.PLACE,
    Purpose.JUDGE,
    Purpose.ARTICLE,
    Purpose.BRIEF,
    Purpose.CHECK,
    Purpose.REPAIR,
)
MAX_LISTED = 20
UNFINISHED = "unfinished"  # in place of a fault, while a call is under way or if its process died
OVERTAKEN = "overtaken"  # likewise, when an erasure has come meanwhile
PROMPT_MARGIN = 2  # The estimate of a prompt is low for digits and for some languages.
RECENT_CALLS = 50
RECENT = timedelta(days=90)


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


def take() -> None:
    """Hold the ledger until the transaction ends, so that two calls cannot both be given the last tokens."""
    lock("model ledger")


def under_way() -> QuerySet[Usage]:
    since = timezone.now() - timedelta(seconds=settings.MODEL_TIMEOUT)
    return Usage.objects.filter(fault__in=[UNFINISHED, OVERTAKEN], created_at__gte=since)


def reserve(model: Model, request: Request[Any], room: int, *, past_budget: bool) -> Usage | None:
    """Enter the most that a call may cost. None if that may fit once the calls under way have ended."""
    prompt, reply = request.tokens * PROMPT_MARGIN, request.max_tokens + room
    try:
        _require(model, prompt + reply, past_budget)
    except Fault:
        if past_budget or not under_way().exists():
            raise
        return None
    return Usage.objects.create(
        purpose=request.prompt.purpose,
        model=model.name,
        is_operators=model.is_operators,
        source=request.source,
        question=request.question,
        prompt_tokens=prompt,
        reply_tokens=reply,
        is_estimate=True,
        saved_tokens=request.saved_tokens,
        fault=UNFINISHED,
    )


def settle(entry: Usage, tokens: Tokens, fault: Fault | None) -> bool:
    """Enter what the call did cost. False if an erasure overtook it, and so its reply must not be kept."""
    take()
    row = Usage.objects.filter(pk=entry.pk)
    was_undisturbed = row.select_for_update().filter(fault=UNFINISHED).exists()
    row.update(
        prompt_tokens=tokens.prompt,
        reply_tokens=tokens.reply,
        thought_tokens=tokens.thought,
        is_estimate=tokens.is_estimate,
        fault=fault.cause if fault else "",
    )
    return was_undisturbed


def recent_thought(model: Model) -> int:
    """The tokens of the model's longest recent thought."""
    served = _ended(model).exclude(reply_tokens=0)
    return max(served.values_list("thought_tokens", flat=True)[:RECENT_CALLS], default=0)


def latest_faults(model: Model, calls: int) -> list[str]:
    """Those of the model's latest calls, with "" for each that succeeded."""
    return list(_ended(model).values_list("fault", flat=True)[:calls])


def failed_earlier(model: Model, request: Request[Any], cause: Cause, before: datetime) -> bool:
    """Whether the same work on the same source met this fault in the day before."""
    rows = _ended(model).filter(created_at__lt=before, created_at__gte=before - timedelta(days=1))
    return rows.filter(purpose=request.prompt.purpose, source=request.source, fault=cause).exists()


def _ended(model: Model) -> QuerySet[Usage]:
    """The latest first."""
    rows = Usage.objects.filter(model=model.name, is_operators=model.is_operators)
    recent = rows.filter(created_at__gte=timezone.now() - RECENT)
    return recent.exclude(fault__in=[UNFINISHED, OVERTAKEN]).order_by("-created_at")


def _require(model: Model, tokens: int, past_budget: bool) -> None:
    budget = None if past_budget else model.endpoint.monthly_budget
    if budget is not None and used_this_month() + tokens > budget:
        raise Fault(Cause.BUDGET, f"Too little is left of this month's budget of {budget:,} tokens.")
    try:
        if model.is_operators:
            quotas.require({quotas.Quota.TOKENS: lambda: used_this_month(operators=True) + tokens})
    except OverQuota as refusal:
        raise Fault(Cause.BUDGET, str(refusal)) from None


def lines(rows: QuerySet[Usage], by: str) -> list[Line]:
    """The costliest first."""
    grouped: Any = rows.exclude(**{by: ""}).values_list(by).annotate(calls=Count("*"), tokens=Sum(TOKENS))
    return [Line(*line) for line in grouped.order_by("-tokens", by)[:MAX_LISTED]]


def balance() -> Balance:
    """A question may take several calls, and one that is asked again takes none."""
    calls = Usage.objects.exclude(question="")
    questions = calls.filter(purpose=Purpose.ANSWER, fault="").values("question").distinct().count()
    besides = total(calls.exclude(purpose=Purpose.ANSWER))
    saved = (calls.filter(fault="").aggregate(saved=Sum("saved_tokens"))["saved"] or 0) - besides
    compiling = total(Usage.objects.filter(question="", purpose__in=COMPILING))
    return Balance(compiling, questions, total(calls) // max(questions, 1), saved // max(questions, 1))


def summary(model: Model | None) -> dict[str, Any]:
    rows = this_month()
    return {
        "tokens": total(rows),
        "estimated_tokens": total(rows.filter(is_estimate=True)),
        "thought_tokens": rows.aggregate(tokens=Sum("thought_tokens"))["tokens"] or 0,
        "left_this_month": left_this_month(model) if model else None,
        **{f"by_{column}": lines(rows, column) for column in ("purpose", "source", "question", "fault")},
        "balance": balance(),
    }
