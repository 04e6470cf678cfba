"""What an admin does with the tenant's model."""

import time
from typing import Any, NamedTuple

from tenants.actors import Actor
from tenants.errors import Refusal
from tenants.llm import calling, pausing
from tenants.llm.faults import Fault
from tenants.llm.models import Endpoint, Purpose, Reply, Usage
from tenants.llm.requests import TEXT, Prompt, Request, json_in, record
from tenants.llm.setup import Model, answer_model, compile_model, current_endpoint, sealed
from tenants.scope import lock, tenant_scope

TEST = Prompt("tenants.llm", "test.v1.txt", Purpose.TEST, record(word=TEXT))


class Trial(NamedTuple):
    model: str
    works: bool
    message: str


def configure(*, actor: Actor, key: str | None = None, **changes: Any) -> Endpoint:
    """Change the fields that are given. A `key` of None keeps the stored one, and "" removes it."""
    from tenants.outbound import check_url

    lock("endpoint")
    endpoint = current_endpoint()
    address_before = endpoint.base_url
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
    if key is not None or endpoint.base_url != address_before:
        endpoint.secret = sealed(key or "", endpoint.tenant_id)
    actor.signs(endpoint).save()
    pausing.resume()
    endpoint.pause, endpoint.paused_until = "", None
    return endpoint


def test_connection(tenant_id: int) -> list[Trial]:
    """Call each model once. Success ends a pause. It opens its own scopes, so call it outside one."""
    with tenant_scope(tenant_id):
        endpoint = current_endpoint()
    models = {model.name: model for model in (compile_model(endpoint), answer_model(endpoint)) if model}
    if not models:
        raise Refusal("No model is set up.")
    trials = [_try(model) for model in models.values()]
    if all(trial.works for trial in trials):
        with tenant_scope(tenant_id):
            pausing.resume()
    return trials


def forget_source(name: str) -> None:
    """For erasure. The ledger keeps its sums."""
    Reply.objects.filter(sources__contains=[name]).delete()
    Usage.objects.filter(source=name).update(source="")


def _try(model: Model) -> Trial:
    began = time.monotonic()
    try:
        calling.call_afresh(model, Request(TEST, {"word": "ready"}, json_in, max_tokens=50))
    except Fault as fault:
        # What the operator's endpoint says is the operator's business.
        detail = f" It said: {fault.detail}" if fault.detail and not model.is_operators else ""
        return Trial(model.name, False, f"{fault}{detail}")
    return Trial(model.name, True, f"It answered in {time.monotonic() - began:.1f} s.")
