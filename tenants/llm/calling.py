"""The ways to call a model, for a job or for somebody who waits. None works inside a scope."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from django.conf import settings

from tenants.llm import attempts, ledger, pausing
from tenants.llm.attempts import Call
from tenants.llm.faults import TOO_LARGE, Cause, Fault
from tenants.llm.requests import Request
from tenants.llm.setup import Model
from tenants.llm.waiting import Patience
from tenants.scope import tenant_scope
from tenants.viewers import reading_everything

Result = TypeVar("Result")
Item = TypeVar("Item")


def work_through(
    model: Model, batches: Sequence[Sequence[Item]], request_for: Callable[[Sequence[Item]], Request[Result]]
) -> list[tuple[Sequence[Item], Result | Fault]]:
    """For jobs. A batch that proves too large is halved, and a fault that outlasts its retries pauses the model."""
    patience = Patience(model.tenant_id)
    if batches:
        _check_for_a_stall(model)
    done: list[tuple[Sequence[Item], Result | Fault]] = []
    waiting = [(batch, Fault(Cause.LATE)) for batch in batches]  # each with its outcome if time runs out first
    while waiting:
        taken, waiting = waiting[: settings.MODEL_CONCURRENCY], waiting[settings.MODEL_CONCURRENCY :]
        calls = [Call(model, request_for(batch), patience) for batch, _ in taken]
        attempts.run(calls, patience)
        for (batch, _), outcome in zip(taken, (each.outcome for each in calls), strict=True):
            if isinstance(outcome, Fault) and outcome.cause in TOO_LARGE and len(batch) > 1:
                waiting += [(batch[: len(batch) // 2], outcome), (batch[len(batch) // 2 :], outcome)]
            else:
                done.append((batch, outcome))
        if patience.seconds_left <= 0:
            break
    return [*done, *waiting]


def call(model: Model, request: Request[Result], patience: Patience) -> Result:
    attempts.run([made := Call(model, request, patience)], patience)
    if isinstance(made.outcome, Fault):
        raise made.outcome
    return made.outcome


def call_all(
    model: Model, requests: Sequence[Request[Result]], patience: Patience | None = None
) -> list[Result | Fault]:
    """Several at once, for somebody who waits or else for a job. None begins after a fault that stops work."""
    outcomes: list[Result | Fault] = []
    if requests and not patience:
        _check_for_a_stall(model)
    for start in range(0, len(requests), settings.MODEL_CONCURRENCY):
        if stop := next((each for each in outcomes if isinstance(each, Fault) and each.stops_work), None):
            return [*outcomes, *[stop] * (len(requests) - start)]
        shared = patience or Patience(model.tenant_id)
        calls = [Call(model, request, shared) for request in requests[start : start + settings.MODEL_CONCURRENCY]]
        attempts.run(calls, shared)
        outcomes += [each.outcome for each in calls]
    return outcomes


def usable_replies(
    model: Model, requests: Sequence[Request[Result]], patience: Patience | None = None
) -> list[Result | None]:
    """None stands for a reply that was of no use. A fault that stops work is raised."""
    outcomes = call_all(model, requests, patience)
    for outcome in outcomes:
        if isinstance(outcome, Fault) and outcome.stops_work:
            raise outcome
    return [None if isinstance(outcome, Fault) else outcome for outcome in outcomes]


def _check_for_a_stall(model: Model) -> None:
    """Probe an endpoint that is in doubt, so that one that hangs holds the worker only for a short call's time."""
    with reading_everything(), tenant_scope(model.tenant_id):
        latest = ledger.latest_faults(model, 1)
        is_in_doubt = latest == [Cause.STALLED] or not (latest or model.is_operators)
        if not is_in_doubt or pausing.reason():
            return
    if (fault := attempts.probe(model, Patience(model.tenant_id))) and fault.cause == Cause.STALLED:
        with tenant_scope(model.tenant_id):
            pausing.pause(model.endpoint, fault)
