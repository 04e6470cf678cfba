"""Which model serves the current tenant, if any."""

from dataclasses import dataclass

from django.conf import settings

from tenants import quotas, secrets
from tenants.errors import Refusal
from tenants.llm.faults import Cause, Fault
from tenants.llm.models import Endpoint

KEY_PURPOSE = "tenants.llm.secrets"  # Stored keys are encrypted under this name, so it cannot change.
UNREADABLE_KEY = "The stored key cannot be read, because this server's secret key has changed. Enter the key again."
NO_TOKENS = (
    "Whoever runs this server has given this organisation no tokens on its model, so Trail works without one. "
    "Ask them for some, or set up a model of your own."
)


@dataclass(frozen=True)
class Model:
    name: str
    endpoint: Endpoint

    @property
    def tenant_id(self) -> int:
        return self.endpoint.tenant_id

    @property
    def is_operators(self) -> bool:
        return not self.endpoint.base_url

    @property
    def base_url(self) -> str:
        return settings.MODEL_BASE_URL if self.is_operators else self.endpoint.base_url

    def key(self) -> str:
        """The address and the key are chosen by one test, so neither party's key can go to the other's address."""
        return settings.MODEL_KEY if self.is_operators else _key_of(self.endpoint)


def sealed(key: str, tenant_id: int) -> str:
    return secrets.encrypt(key, purpose=KEY_PURPOSE, owner=tenant_id) if key else ""


def key_is_unreadable(endpoint: Endpoint | None = None) -> bool:
    """Whether the tenant's own key was stored under another SECRET_KEY, as after a restore without that."""
    try:
        _key_of(endpoint or current_endpoint())
    except Fault:
        return True
    return False


def _key_of(endpoint: Endpoint) -> str:
    if not endpoint.secret:
        return ""
    try:
        return secrets.decrypt(endpoint.secret, purpose=KEY_PURPOSE, owner=endpoint.tenant_id)
    except secrets.UnreadableSecret:
        raise Fault(Cause.KEY, UNREADABLE_KEY) from None


def current_endpoint() -> Endpoint:
    return Endpoint.objects.first() or Endpoint()


def compile_model(endpoint: Endpoint | None = None) -> Model | None:
    endpoint = endpoint or current_endpoint()
    name = endpoint.compile_model if endpoint.base_url else settings.COMPILE_MODEL
    return _serving(name, endpoint)


def required_model() -> Model:
    if not (model := compile_model()):
        raise Refusal(why_no_model(current_endpoint()))
    return model


def answer_model(endpoint: Endpoint | None = None) -> Model | None:
    endpoint = endpoint or current_endpoint()
    name = endpoint.answer_model if endpoint.base_url else settings.ANSWER_MODEL
    return _serving(name, endpoint) or compile_model(endpoint)


def wants_articles(endpoint: Endpoint) -> bool:
    return settings.MODEL_ARTICLES and endpoint.writes_articles and not endpoint.quotes_only


def lacks_tokens(endpoint: Endpoint) -> bool:
    """Whether the operator's model would serve the tenant, but for a quota of 0. A sign-up starts that way."""
    is_offered = not endpoint.base_url and bool(settings.COMPILE_MODEL or settings.ANSWER_MODEL)
    return is_offered and quotas.limit(quotas.Quota.TOKENS) == 0


def why_no_model(endpoint: Endpoint) -> str:
    return NO_TOKENS if lacks_tokens(endpoint) else "No model is set up."


def _serving(name: str, endpoint: Endpoint) -> Model | None:
    return Model(name, endpoint) if name and endpoint.enabled and not lacks_tokens(endpoint) else None
