"""The entries that come from models' histories. A model that is given one appears here with no further change."""

from datetime import datetime
from typing import Any

from django.apps import apps
from django.db.models import TextField, Value
from django.db.models.functions import Coalesce
from simple_history.models import HistoricalChanges

from curation.reports.audit.entry import Description, Stream, joined
from curation.rules import Rule
from sources.models import Source
from tenants import days
from tenants.llm.models import Endpoint
from tenants.models import ApiKey, Group, Invitation, Membership, Tenant, User
from tenants.scope import tenant_in_scope

ACTIONS = {"+": "created", "~": "changed", "-": "removed"}
# The entry says these in another place.
UNSHOWN = {"id", "tenant", "created_at", "user", "membership", "changed_by", "invited_by", "email", "prefix", "link"}
LABELS = {"base_url": "address", "expires_at": "expires", "key_set_at": "key", "review_on": "review date"}
SECRET_WORDS = ("secret", "password", "api_key", "digest")
EMPTY: tuple[object, ...] = (None, "", {}, [])
DELETED_ACCOUNT = "a deleted account"


def history_streams() -> list[Stream]:
    return [_stream(model) for model in apps.get_models() if issubclass(model, HistoricalChanges)]


def _stream(history: Any) -> Stream:
    model = history.instance_type
    # Those of the control tables are outside row-level security.
    rows = history.objects.filter(**{"id" if model is Tenant else "tenant": tenant_in_scope()})
    if model is Source:
        rows = rows.exclude(history_type="+", groups=[])  # its first upload says more
    actor = Coalesce("history_change_reason", "history_user__email", Value(""), output_field=TextField())
    kind = str(model._meta.verbose_name).replace(" ", "_")
    return Stream(kind, rows.annotate(actor=actor), "history_date", "actor", _describe)


def _describe(row: Any) -> Description:
    model, action, subject = row.instance_type, ACTIONS[row.history_type], _subject(row)
    details = _differences(row) if action == "changed" else _contents(row)
    if model is Invitation and action == "removed":
        action = "accepted" if row.actor == subject else "withdrawn"
    elif model is Membership and action == "removed" and row.history_user_id == row.user_id:
        action = "left"
    elif model is ApiKey:
        if action == "changed" and row.revoked_at:
            action, details = "revoked", joined(row.name and f"name: {row.name}")
        details = joined(f"held by {_holder(row)}", details)
    elif model is Endpoint and not details:
        details = "saved with the same settings, and perhaps a new key"  # earlier releases did not record which
    return Description(action, subject, details or "saved with no change")


def _contents(row: Any) -> str:
    values = _values(row).items()
    return joined(*(f"{_label(name)}: {_shown(name, value)}" for name, value in values if value not in EMPTY))


def _differences(row: Any) -> str:
    earlier = type(row).objects.filter(id=row.id, pk__lt=row.pk).order_by("pk").last()
    was, now = _values(earlier) if earlier else {}, _values(row)
    return joined(*(_difference(name, was.get(name), now[name]) for name in now if was.get(name) != now[name]))


def _difference(name: str, was: object, now: object) -> str:
    if name == "key_set_at":
        return f"key: {'removed' if not now else 'replaced' if was else 'set'}"
    return f"{_label(name)}: {_shown(name, was)} → {_shown(name, now)}"


def _values(row: Any) -> dict[str, Any]:
    return {field.name: getattr(row, field.attname) for field in row.tracked_fields if field.name not in UNSHOWN}


def _label(name: str) -> str:
    return LABELS.get(name, name.replace("_", " "))


def _shown(name: str, value: Any) -> str:
    if value in EMPTY:
        return "none"
    if any(word in name for word in SECRET_WORDS):
        return "(hidden)"
    if name == "key_set_at":
        return "set"
    if name == "amends":
        return str(Source.objects.filter(pk=value).first())
    if name == "groups":
        return ", ".join(Group.objects.filter(pk__any=value).order_by("name").values_list("name", flat=True))
    if name == "rules":
        return " ".join(Rule.from_json(rule).in_words({}) for rule in value)
    match value:
        case bool():
            return "yes" if value else "no"
        case datetime():
            return days.shown(value)
        case dict():
            return ", ".join(f"{key} {part}" for key, part in value.items())
        case list():
            return ", ".join(map(str, value))
    return str(value)


def _subject(row: Any) -> str:
    if user := getattr(row, "user_id", None):
        return _address_of(user)
    return next(filter(None, (getattr(row, name, "") for name in ("email", "prefix", "name"))), "")


def _holder(key: Any) -> str:
    memberships = Membership.history.filter(tenant=key.tenant_id, id=key.membership_id)
    return _address_of(memberships.values_list("user", flat=True).first())


def _address_of(user: int | None) -> str:
    return User.objects.filter(pk=user or 0).values_list("email", flat=True).first() or DELETED_ACCOUNT
