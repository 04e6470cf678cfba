"""What an admin does with the tenant's model."""

import time
from copy import copy
from typing import Any, NamedTuple

from django.utils import timezone

from tenants import auditing
from tenants.actors import Actor
from tenants.errors import Refusal
from tenants.llm import calling, ledger, pausing, waiting
from tenants.llm.attempts import PROBE
from tenants.llm.faults import Fault
from tenants.llm.models import Endpoint, Reply, Usage
from tenants.llm.setup import Model, answer_model, compile_model, current_endpoint, sealed, wants_articles, why_no_model
from tenants.scope import lock, tenant_scope

KEY_DROPPED = "The stored key was dropped, because the address changed. If the new address needs a key, enter it."
KEY_WITHHELD = "The stored key was not sent, because the address is another. Enter the key for this one."


class Trial(NamedTuple):
    model: str
    works: bool
    message: str


class ConnectionTest(NamedTuple):
    """The models that a test will call, with settings that need not have been saved."""

    saved: Endpoint
    tested: Endpoint
    models: list[Model]
    withholds_key: bool

    @property
    def is_of_saved(self) -> bool:
        return self.tested.calls_as(self.saved)


def configure(*, actor: Actor, key: str | None = None, **changes: Any) -> bool:
    """Change the fields that are given. A `key` of None keeps the stored one, and "" removes it.

    Returns whether a new address made it drop a key that was to be kept.
    """
    lock("endpoint")
    before = current_endpoint()
    endpoint = _changed(before, key, changes)
    if any(getattr(endpoint, name) != getattr(before, name) for name in (*changes, "secret")):
        actor.signs(endpoint).save()
    pausing.resume()
    starts_writing = wants_articles(endpoint) and not wants_articles(before)
    if compile_model(endpoint) and (starts_writing or not compile_model(before)):
        pausing.queue_catch_up()  # for what was put off while it was off
    return _loses_key(before, endpoint, key)


def plan_test(*, actor: Actor, key: str | None = None, **changes: Any) -> ConnectionTest:
    """Of the saved settings with these changes, which are checked as `configure` checks them and are not saved."""
    saved = current_endpoint()
    tested = _changed(saved, key, changes)
    models = {model.name: model for model in (compile_model(tested), answer_model(tested)) if model}
    if not models:
        raise Refusal(why_no_model(tested))
    auditing.record(actor, auditing.Kind.MODEL, "test requested", tested.base_url.partition("?")[0])
    return ConnectionTest(saved, tested, list(models.values()), _loses_key(saved, tested, key))


def test_connection(test: ConnectionTest) -> list[Trial]:
    """Call each model once, outside any scope. Success with the saved settings ends a pause."""
    tenant_id = test.tested.tenant_id
    with waiting.attended(tenant_id) as patience:
        trials = [_try(model, patience, KEY_WITHHELD if test.withholds_key else "") for model in test.models]
    if test.is_of_saved and all(trial.works for trial in trials):
        with tenant_scope(tenant_id):
            pausing.resume()
    return trials


def forget_source(name: str) -> None:
    """For erasure. The ledger keeps its sums, and no reply that is under way will be cached."""
    Usage.objects.filter(fault=ledger.UNFINISHED).update(fault=ledger.OVERTAKEN)
    Reply.objects.filter(sources__contains=[name]).delete()
    Usage.objects.filter(source=name).update(source="")


def _changed(before: Endpoint, key: str | None, changes: dict[str, Any]) -> Endpoint:
    from tenants.outbound import check_url

    endpoint = copy(before)
    for name, value in changes.items():
        setattr(endpoint, name, value)
    endpoint.base_url = endpoint.base_url.strip().rstrip("/").removesuffix("/chat/completions")
    if endpoint.base_url:
        check_url(endpoint.base_url)
        if not endpoint.compile_model:
            raise Refusal("Name the model that this endpoint should run.")
    elif key or endpoint.compile_model or endpoint.answer_model:
        raise Refusal("A key and models of your own need an endpoint of your own. Give its address too.")
    if key and not all("!" <= character <= "~" for character in key):
        raise Refusal("A key can hold only ASCII characters, and no spaces.")
    # Or whoever may change the address could have the key sent to them, and so read it after all.
    if key is not None or endpoint.base_url != before.base_url:
        endpoint.secret = sealed(key or "", endpoint.tenant_id)
    if endpoint.secret != before.secret:
        endpoint.key_changed_at = timezone.now()
    return endpoint


def _loses_key(before: Endpoint, after: Endpoint, key: str | None) -> bool:
    return key is None and bool(before.secret) and not after.secret


def _try(model: Model, patience: waiting.Patience, about_the_key: str) -> Trial:
    began = time.monotonic()
    try:
        calling.call(model, PROBE, patience)
    except Fault as fault:
        # What the operator's endpoint says is the operator's business.
        detail = f"It said: {fault.detail}" if fault.detail and not model.is_operators else ""
        return Trial(model.name, False, " ".join(filter(None, [str(fault), about_the_key, detail])))
    return Trial(model.name, True, f"It answered in {time.monotonic() - began:.1f} s.")
