"""One request's way to a reply: the cache, the pause, the budget, the ledger, and what follows each fault."""

import hashlib
import json
import random
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, as_completed
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from django.db import connection
from django.utils import timezone

from tenants.llm import ledger, pausing, thinking, waiting
from tenants.llm.faults import PASSING, Cause, Fault
from tenants.llm.models import Purpose, Reply, Usage
from tenants.llm.requests import TEXT, Prompt, Request, json_in, record
from tenants.llm.setup import Model
from tenants.llm.waiting import Patience
from tenants.scope import tenant_scope
from tenants.viewers import reading_everything

if TYPE_CHECKING:
    from tenants.llm.adapter import Exchange

Result = TypeVar("Result")

BACKOFF_SECONDS = (1.0, 4.0, 10.0)
LONGEST_SLEEP = 10  # A longer wait is a pause, which holds no worker.
LONGEST_ATTENDED_SLEEP = 2
POLL_SECONDS = 0.2
LONGEST_POLL_SECONDS = 3  # Each look takes the ledger, and counts against a request's time for work.
BRIEF_PAUSE_SECONDS = 60  # A question gives up much sooner than a job, so its failure shows less.

# It holds nobody's text, so it shows how the endpoint itself is doing. It passes the cache and the pause.
PROBE = Request(Prompt("tenants.llm", "test.v1.txt", Purpose.TEST, record(word=TEXT)), {"word": "ready"}, json_in, 50)


@dataclass
class Call(Generic[Result]):
    """Until it is over: `begin`, run the exchange if one is given and `end` it, then sleep for `delay`."""

    model: Model
    request: Request[Result]
    patience: Patience
    is_over: bool = False
    delay: float = 0
    text: str = ""  # the reply that was used
    outcome: Result | Fault = field(init=False)
    _retried: list[Cause] = field(default_factory=list)
    _poll_seconds: float = POLL_SECONDS
    _made_at: datetime = field(default_factory=timezone.now)
    _entry: Usage = field(init=False)

    def begin(self) -> "Exchange | None":
        """None if no exchange is needed or allowed, or if other calls must end first."""
        if connection.in_atomic_block:
            raise RuntimeError("A model must not be called inside a transaction, which would hold its locks meanwhile.")
        self.delay = 0
        with self._books():
            try:
                room = self._admit()
            except Fault as fault:
                self._give_up(fault)
                return None
        if room is None:
            return None
        from tenants.llm.adapter import Exchange

        seconds = self.patience.seconds_for_a_call()
        is_short = self.request.prompt.purpose == Purpose.TEST
        return Exchange(self.model, self.request, room, min(seconds, waiting.silence()) if is_short else seconds)

    def end(self, exchange: "Exchange") -> None:
        fault = self._fault_in(exchange)
        delay = self._delay_after(fault, exchange) if fault else None
        if delay is not None and delay >= self.patience.seconds_left:
            delay = None
        if fault and delay is None:
            fault = self._diagnosed(fault)
        with self._books():
            may_be_kept = ledger.settle(self._entry, exchange.tokens, fault)
            if not fault:
                self.is_over, self.text = True, exchange.text
                if may_be_kept and self.request.is_kept and self.request is not PROBE:
                    reply = Reply(key=self._key, text=self.text, sources=sorted(set(self.request.quotes)))
                    Reply.objects.bulk_create([reply], ignore_conflicts=True)
            elif delay is not None:
                self.delay = delay
                self._retried.append(fault.cause)
            else:
                if fault.cause == Cause.CUT_OFF and self.request.is_shared and not exchange.tokens.thought:
                    # A model that rambles has failed its trial, and every later question must not wait for another.
                    Reply.objects.bulk_create([Reply(key=self._key, text="", sources=[])], ignore_conflicts=True)
                self._give_up(fault)

    @contextmanager
    def _books(self) -> Iterator[None]:
        """The ledger is the whole tenant's. A kept reply is found only by its whole prompt, so it tells nothing new."""
        with reading_everything(), tenant_scope(self.model.tenant_id):
            yield

    @property
    def _key(self) -> str:
        model, request = self.model, self.request
        everything = [model.base_url, model.name, request.prompt.text, request.message, request.max_tokens]
        return hashlib.sha256(json.dumps(everything).encode()).hexdigest()

    def _admit(self) -> int | None:
        """Enter the call in the ledger, and return its room to think."""
        model, request = self.model, self.request
        ledger.take()  # Before the cache is read, so that no call can end unseen in between.
        if request is not PROBE:
            if cached := Reply.objects.filter(key=self._key).first():
                self.outcome, self.text, self.is_over = request.read(cached.text), cached.text, True
                return None
            if reason := pausing.reason():
                raise Fault(Cause.PAUSED, f"The model is paused. {reason}")
        self.patience.take_place()
        if self.patience.seconds_for_a_call() <= 0:
            raise Fault(Cause.LATE)
        room = thinking.room_for(ledger.recent_thought(model))
        is_duplicate = request.is_shared and ledger.under_way().filter(purpose=request.prompt.purpose).exists()
        if not is_duplicate and (entry := ledger.reserve(model, request, room, past_budget=request is PROBE)):
            self._entry = entry
            return room
        if self.patience.seconds_left < POLL_SECONDS:
            raise Fault(Cause.CROWDED)
        self.delay = max(min(self._poll_seconds, self.patience.seconds_left - POLL_SECONDS), POLL_SECONDS)
        self._poll_seconds = min(2 * self._poll_seconds, LONGEST_POLL_SECONDS)
        return None

    def _fault_in(self, exchange: "Exchange") -> Fault | None:
        if not exchange.fault:
            try:
                self.outcome = self.request.read(exchange.text)
            except Fault as useless:
                return useless
        return exchange.fault

    def _diagnosed(self, fault: Fault) -> Fault:
        """A text that an endpoint will not take must not pause all work. A probe shows whose fault it is."""
        if self.request is PROBE:
            return fault
        if fault.is_doubtful:
            return probe(self.model, self.patience) or Fault(Cause.REFUSED)
        if fault.cause in (Cause.DOWN, Cause.STALLED, Cause.LATE) and not self.patience.is_attended:
            with self._books():
                is_repeated = ledger.failed_earlier(self.model, self.request, fault.cause, self._made_at)
            if is_repeated:
                return probe(self.model, self.patience) or Fault(Cause.UNSERVED)
        return fault

    def _delay_after(self, fault: Fault, exchange: "Exchange") -> float | None:
        """None if another try is not worth making."""
        is_attended = self.patience.is_attended
        if fault.cause == Cause.CUT_OFF:
            needs_room = exchange.room < min(exchange.tokens.thought, thinking.MOST_ROOM)
            return 0 if needs_room and self._retried.count(fault.cause) < thinking.MAX_RETRIES else None
        if self.request is PROBE:
            return None
        if fault.cause == Cause.MALFORMED:
            return None if is_attended or fault.cause in self._retried else 0
        if fault.cause not in (Cause.BUSY, Cause.DOWN):
            return None
        backoff = BACKOFF_SECONDS[: 1 if is_attended else None][sum(cause in PASSING for cause in self._retried) :]
        if not backoff or (fault.wait or 0) > (LONGEST_ATTENDED_SLEEP if is_attended else LONGEST_SLEEP):
            return None
        return max(fault.wait or 0, backoff[0] * random.uniform(0.75, 1.25))

    def _give_up(self, fault: Fault) -> None:
        self.outcome, self.is_over = fault, True
        if not fault.stops_work or fault.cause in (Cause.PAUSED, Cause.CROWDED) or self.request is PROBE:
            return
        if not self.patience.is_attended or fault.cause not in PASSING or fault.cause == Cause.STALLED or fault.wait:
            pausing.pause(self.model.endpoint, fault)
        elif sum(cause in PASSING for cause in ledger.latest_faults(self.model, 2)) == 2:
            pausing.pause(self.model.endpoint, fault, seconds=BRIEF_PAUSE_SECONDS)


def run(calls: Sequence[Call[Any]], patience: Patience) -> None:
    """Until all are over. Only their exchanges run in other threads, so the database is used from this one."""
    while unfinished := [call for call in calls if not call.is_over]:
        patience.sleep(max(call.delay for call in unfinished))
        running = {_started(each.complete): (call, each) for call in unfinished if (each := call.begin())}
        finishing = as_completed(running)
        for _ in running:
            with patience.waiting():
                future = next(finishing)
            future.result()
            call, exchange = running[future]
            call.end(exchange)  # Each as it comes, so that a worker that dies has paid for little in vain.


def probe(model: Model, patience: Patience) -> Fault | None:
    """What keeps the endpoint from serving any request, if anything does."""
    run([call := Call(model, PROBE, patience)], patience)
    return call.outcome if isinstance(call.outcome, Fault) and call.outcome.stops_work else None


def _started(work: Callable[[], None]) -> Future[None]:
    """Not in an executor, whose threads a process that is told to stop would wait for."""
    future: Future[None] = Future()

    def perform() -> None:
        try:
            work()
            future.set_result(None)
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=perform, daemon=True).start()
    return future
