from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from curation.models import MAX_URL_LENGTH
from tenants.api.base import TenantViewSet, validated
from tenants.models import Role
from tenants.webhooks import actions
from tenants.webhooks.models import Delivery, EventType, Webhook


class NewWebhookSerializer(serializers.Serializer):
    url = serializers.CharField(max_length=MAX_URL_LENGTH)
    events = serializers.ListField(child=serializers.ChoiceField(EventType.choices), min_length=1, max_length=20)
    kind = serializers.ChoiceField(Webhook.Kind.choices, default=Webhook.Kind.PROGRAM.value)
    name = serializers.CharField(default="", allow_blank=True, max_length=100, help_text="What it is for.")
    includes_restricted = serializers.BooleanField(default=False, help_text="Tell a program of restricted sources too.")


class WebhookSerializer(serializers.ModelSerializer):
    waiting = serializers.IntegerField(help_text="How many of its deliveries wait.")
    failed = serializers.IntegerField(help_text="How many have been given up.")

    class Meta:
        model = Webhook
        fields = "id kind name host events includes_restricted state added_by created_at waiting failed".split()


class AddedWebhookSerializer(WebhookSerializer):
    secret = serializers.CharField(help_text="It verifies the signatures, and is shown only now.")

    class Meta(WebhookSerializer.Meta):
        fields = [*WebhookSerializer.Meta.fields, "secret"]


class DeliverySerializer(serializers.ModelSerializer):
    class Meta:
        model = Delivery
        fields = "id message_id type status created_at attempts attempted_at due_at outcome".split()


class RetriedSerializer(serializers.Serializer):
    retried = serializers.IntegerField()


class WebhookViewSet(TenantViewSet):
    role = Role.ADMIN
    queryset = actions.with_counts()

    @extend_schema(responses=WebhookSerializer(many=True))
    def list(self, request: Request) -> Response:
        return self.paginated(actions.with_counts(), WebhookSerializer)

    @extend_schema(request=NewWebhookSerializer, responses={201: AddedWebhookSerializer})
    def create(self, request: Request) -> Response:
        """Deliveries follow the Standard Webhooks specification."""
        webhook, secret = actions.add_webhook(actor=self.actor, **validated(NewWebhookSerializer, request.data))
        return Response({**WebhookSerializer(actions.with_counts().get(pk=webhook.pk)).data, "secret": secret}, 201)

    @extend_schema(responses=WebhookSerializer)
    def retrieve(self, request: Request, pk: str) -> Response:
        return Response(WebhookSerializer(self.get_object()).data)

    @extend_schema(responses={204: None})
    def destroy(self, request: Request, pk: str) -> Response:
        """What has not been delivered is dropped."""
        actions.remove_webhook(self.get_object(), actor=self.actor)
        return Response(status=204)

    @extend_schema(responses=DeliverySerializer(many=True))
    @action(detail=True)
    def deliveries(self, request: Request, pk: str) -> Response:
        """Those of the last 30 days, oldest first."""
        return self.paginated(self.get_object().log, DeliverySerializer)

    @extend_schema(request=None, responses={202: DeliverySerializer})
    @action(detail=True, methods=["post"])
    def test(self, request: Request, pk: str) -> Response:
        """Send a message of the type `webhook.test`, once. `deliveries/` then has the outcome."""
        return Response(DeliverySerializer(actions.send_test(self.get_object())).data, status=202)

    @extend_schema(request=None, responses={202: RetriedSerializer})
    @action(detail=True, methods=["post"])
    def retry(self, request: Request, pk: str) -> Response:
        """Try at once all that waits or has failed."""
        return Response({"retried": actions.send_again(self.get_object())}, status=202)
