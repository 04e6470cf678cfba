"""Call a model: through the cache, within the budget, several at a time, and never inside a transaction."""

import hashlib
import json
import random
import threading
import time
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import Future, as_completed
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from django.conf import settings
from django.db import connection

from tenants.llm import ledger, pausing
from tenants.llm.faults import PASSING, TOO_LARGE, Cause, Fault
from tenants.llm.models import Reply, Usage
from tenants.llm.requests import Request
from tenants.llm.setup import Model
from tenants.scope import tenant_scope

if TYPE_CHECKING:
    from tenants.llm.adapter import Exchange

Result = TypeVar("Result")
Item = TypeVar("Item")
Attempts = list[tuple["Exchange", Fault | None]]

BACKOFF_SECONDS = (1.0, 4.0, 10.0)
LONGEST_SLEEP = 30  # a longer wait is a pause, which holds no worker
SILENCE = 1 / 3  # the share of its time for which a stream, which somebody is watching, may be silent


def work_through(
    model: Model, batches: Sequence[Sequence[Item]], request_for: Callable[[Sequence[Item]], Request[Result]]
) -> list[tuple[Sequence[Item], Result | Fault]]:
    """For jobs. A batch that proves too large is halved, and a fault that outlasts its retries pauses the model."""
    done: list[tuple[Sequence[Item], Result | Fault]] = []
    waiting = list(batches)
    while waiting:
        taken, waiting = waiting[: settings.MODEL_CONCURRENCY], waiting[settings.MODEL_CONCURRENCY :]
        results = _call_all(model, [request_for(batch) for batch in taken], BACKOFF_SECONDS)
        for batch, result in zip(taken, results, strict=True):
            if isinstance(result, Fault) and result.cause in TOO_LARGE and len(batch) > 1:
                waiting += [batch[: len(batch) // 2], batch[len(batch) // 2 :]]
            else:
                done.append((batch, result))
        faults = [r for r in results if isinstance(r, Fault) and r.stops_work and r.cause != Cause.PAUSED]
        if faults:
            with tenant_scope(model.tenant_id):
                pausing.pause(faults[0])
    return done


def call(model: Model, request: Request[Result]) -> Result:
    """For somebody who is waiting: a fault is raised at once."""
    (result,) = _call_all(model, [request], ())
    if isinstance(result, Fault):
        raise result
    return result


def call_afresh(model: Model, request: Request[Result]) -> Result:
    """Past the cache, the pause and the tenant's own budget, to learn how the endpoint does now."""
    if model.is_operators:
        with tenant_scope(model.tenant_id):
            ledger.require(model, request.tokens)
    result, attempts = _attempt(model, request, ())
    _record(attempts, cache=False)
    if isinstance(result, Fault):
        raise result
    return result


def stream(model: Model, request: Request[Any]) -> Generator[str, None, None]:
    """Yields all of the text so far. The reply is whole only if this ends without a fault."""
    with tenant_scope(model.tenant_id):
        cached = Reply.objects.filter(key=_key(model, request)).values_list("text", flat=True).first()
        if cached is None:
            _admit(model, request.tokens)
    if cached is not None:
        yield cached
        return
    exchange = _exchange(model, request)
    fault: Fault | None = Fault(Cause.CUT_OFF)  # if the reader leaves
    try:
        yield from exchange.stream(silence=settings.MODEL_TIMEOUT * SILENCE)
        request.read(exchange.text)
        fault = None
    except Fault as raised:
        fault = raised
        raise
    finally:
        _record([(exchange, fault)])


def _call_all(model: Model, requests: Sequence[Request[Result]], backoff: Sequence[float]) -> list[Result | Fault]:
    keys = [_key(model, request) for request in requests]
    results: dict[int, Result | Fault] = {}
    admitted, tokens = [], 0
    with tenant_scope(model.tenant_id):
        cached = dict(Reply.objects.filter(key__in=keys).values_list("key", "text"))
        for at, (key, request) in enumerate(zip(keys, requests, strict=True)):
            try:
                if key in cached:
                    results[at] = request.read(cached[key])
                else:
                    _admit(model, tokens := tokens + request.tokens)
                    admitted.append(at)
            except Fault as fault:
                results[at] = fault
    if admitted:
        _check_outside_transaction()
        running = {_started(partial(_attempt, model, requests[at], backoff)): at for at in admitted}
        for future in as_completed(running):
            results[running[future]], attempts = future.result()
            _record(attempts)  # each as it comes, so that a worker that dies has paid for nothing in vain
    return [results[at] for at in range(len(requests))]


def _started(work: Callable[[], Result]) -> Future[Result]:
    """Not in an executor, whose threads a process that is told to stop would wait for."""
    future: Future[Result] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future


def _admit(model: Model, tokens: int) -> None:
    if reason := pausing.reason():
        raise Fault(Cause.PAUSED, f"The model is paused. {reason}")
    ledger.require(model, tokens)


def _attempt(model: Model, request: Request[Result], backoff: Sequence[float]) -> tuple[Result | Fault, Attempts]:
    attempts: Attempts = []
    waits = list(backoff)
    while True:
        exchange = _exchange(model, request)
        knew_it_thinks = "thinks" in exchange.dialect
        try:
            return request.read(exchange.complete()), [*attempts, (exchange, None)]
        except Fault as fault:
            causes = [earlier.cause for _, earlier in attempts if earlier]
            attempts.append((exchange, fault))
            if fault.cause == Cause.CUT_OFF and not knew_it_thinks and "thinks" in exchange.dialect:
                continue
            # These two are slow or dear, and seldom come right: one more try each.
            if backoff and fault.cause in (Cause.MALFORMED, Cause.STALLED):
                if fault.cause in causes:
                    return fault, attempts
            elif fault.cause in PASSING and waits and (fault.wait or 0) <= LONGEST_SLEEP:
                time.sleep(max(fault.wait or 0, waits.pop(0) * random.uniform(0.75, 1.25)))
            else:
                return fault, attempts


def _exchange(model: Model, request: Request[Any]) -> "Exchange":
    from tenants.llm.adapter import Exchange

    _check_outside_transaction()
    return Exchange(model, request)


def _check_outside_transaction() -> None:
    if connection.in_atomic_block:
        raise RuntimeError("A model must not be called inside a transaction, which would hold its locks meanwhile.")


def _record(attempts: Attempts, *, cache: bool = True) -> None:
    with tenant_scope(attempts[0][0].model.tenant_id):
        for exchange, fault in attempts:
            model, request = exchange.model, exchange.request
            Usage.objects.create(
                purpose=request.prompt.purpose,
                model=model.name,
                is_operators=model.is_operators,
                source=request.source,
                question=request.question,
                prompt_tokens=exchange.tokens[0],
                reply_tokens=exchange.tokens[1],
                is_estimate=not exchange.counts,
                saved_tokens=request.saved_tokens,
                fault=fault.cause if fault else "",
            )
            if cache and not fault:
                reply = Reply(key=_key(model, request), text=exchange.text, sources=sorted(set(request.quotes)))
                Reply.objects.bulk_create([reply], ignore_conflicts=True)


def _key(model: Model, request: Request[Any]) -> str:
    everything = [model.base_url, model.name, request.prompt.text, request.message, request.max_tokens]
    return hashlib.sha256(json.dumps(everything).encode()).hexdigest()
