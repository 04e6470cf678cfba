"""Routes for the policy: what it is, what another would have done, and who changed it."""

from collections.abc import Mapping
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.fields import empty
from rest_framework.request import Request
from rest_framework.response import Response

from curation.api.serializers import CandidateSerializer, KindField
from curation.models import Policy, Preset
from curation.policy import pages, trials
from curation.policy.rulings import RULED_KINDS, Ruling, current_policy
from curation.review import policies
from curation.rules import MAX_RULES, Rule
from tenants.api.base import TenantViewSet, validated
from tenants.api.defaults import Pagination
from tenants.errors import Refusal
from tenants.models import Role
from wiki.search.raw import raw_policy


class RuleSerializer(serializers.Serializer):
    publishes = serializers.BooleanField(help_text="Otherwise it holds.")
    kinds = serializers.ListField(child=KindField(RULED_KINDS), default=list, max_length=len(RULED_KINDS))
    min_confidence = serializers.FloatField(default=None, allow_null=True, min_value=0, max_value=1)
    max_confidence = serializers.FloatField(default=None, allow_null=True, min_value=0, max_value=1)
    min_authority = serializers.IntegerField(default=None, allow_null=True, min_value=-100, max_value=100)
    max_authority = serializers.IntegerField(default=None, allow_null=True, min_value=-100, max_value=100)
    page = serializers.CharField(default=None, allow_null=True, help_text="A slug.")


class SwitchField(serializers.BooleanField):
    """Left out of a form, it stays as it is. DRF's own field takes that for an unticked box, and turns it off."""

    default_empty_html = empty


class FollowedPageSerializer(serializers.Serializer):
    slug = serializers.CharField()
    named = serializers.CharField(help_text="The slug of the page that it has claims from, which the policy names.")


class PolicySerializer(serializers.Serializer):
    preset = serializers.ChoiceField(Preset.choices, required=False)
    rules = serializers.ListField(
        child=RuleSerializer(), required=False, max_length=MAX_RULES, help_text="Tried in order, before the preset."
    )
    protected_pages = serializers.ListField(
        child=serializers.CharField(), required=False, max_length=1000, help_text="Slugs. Changes to these always wait."
    )
    followed_pages = FollowedPageSerializer(
        many=True, read_only=True, help_text="Protection and rules follow claims to these."
    )
    second_editor = SwitchField(required=False, help_text="The proposer may not approve.")
    raw_answers = SwitchField(required=False, help_text="Search-only sources may answer, as `raw`.")
    promote_after = serializers.IntegerField(
        required=False, min_value=0, max_value=10**6, help_text="Compile one after this many answers. 0: never."
    )


class TriedCandidateSerializer(serializers.Serializer):
    candidate = CandidateSerializer()
    publishes = serializers.BooleanField()
    reason = serializers.CharField()
    differs = serializers.SerializerMethodField(help_text="From what the policy of the time did.")

    def get_differs(self, ruling: Ruling) -> bool:
        return trials.differs(ruling)


class TrialSerializer(serializers.Serializer):
    recent = TriedCandidateSerializer(many=True)
    released = serializers.IntegerField(help_text="Waiting candidates that saving this policy would publish.")


class PolicyChangeSerializer(serializers.Serializer):
    at = serializers.DateTimeField()
    by = serializers.CharField()
    changes = serializers.ListField(child=serializers.CharField())


class VersionPagination(Pagination):
    ordering = "history_id"  # all versions have the policy's own id


class PolicyViewSet(TenantViewSet):
    role = Role.EDITOR
    action_roles = {"set_policy": Role.ADMIN}
    queryset = Policy.objects.none()

    @extend_schema(responses=PolicySerializer)
    @action(detail=False)
    def policy(self, request: Request) -> Response:
        policy, raw = pages.as_seen(current_policy()), raw_policy()
        shown = {part: getattr(policy, part) for part in policies.POLICY_PARTS}
        shown |= {
            "protected_pages": pages.protected_now(policy),
            "followed_pages": FollowedPageSerializer(pages.followed(policy), many=True).data,
        }
        return Response({**shown, "raw_answers": raw.enabled, "promote_after": raw.promote_after})

    @extend_schema(request=PolicySerializer, responses=PolicySerializer)
    @policy.mapping.put
    def set_policy(self, request: Request) -> Response:
        """Set any of the fields. The others stay as they are. A job then puts all that waits to the new policy."""
        if not (fields := validated(PolicySerializer, request.data)):
            names = [name for name, field in PolicySerializer().fields.items() if not field.read_only]
            raise Refusal(f"Give at least one of {', '.join(names)}.")
        if parts := _parts(fields):
            policies.set_policy(actor=self.actor, **parts)
        if fields.keys() - parts.keys():
            policies.set_raw_policy(
                actor=self.actor, enabled=fields.get("raw_answers"), promote_after=fields.get("promote_after")
            )
        return self.policy(request)

    @extend_schema(request=PolicySerializer, responses=TrialSerializer)
    @action(detail=False, methods=["post"], url_path="policy/dry-run")
    def dry_run(self, request: Request) -> Response:
        """What the policy, with these fields changed, would have done to recent candidates. Nothing is saved."""
        draft = policies.drafted_policy(**_parts(validated(PolicySerializer, request.data)))
        return Response(TrialSerializer(trials.try_out(draft)).data)

    @extend_schema(responses=PolicyChangeSerializer(many=True))
    @action(detail=False, url_path="policy/history", pagination_class=VersionPagination)
    def history(self, request: Request) -> Response:
        """Who changed what, oldest first."""
        versions = self.paginate_queryset(trials.versions()) or ()
        return self.get_paginated_response(PolicyChangeSerializer(trials.changes_in(versions), many=True).data)


def _parts(fields: Mapping[str, Any]) -> dict[str, Any]:
    """The fields as `drafted_policy` takes them."""
    parts = {name: fields[name] for name in policies.POLICY_PARTS if name in fields}
    if "rules" in parts:
        parts["rules"] = [Rule.from_json(rule) for rule in parts["rules"]]
    return parts
