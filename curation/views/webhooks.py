"""The screens on which admins add webhooks and read their logs."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from curation.api.webhooks import NewWebhookSerializer
from tenants.api.base import checked
from tenants.models import Role
from tenants.views import MemberRequest, back, form_view, member_view, screen_view
from tenants.webhooks import actions
from tenants.webhooks.models import TEST, Delivery, EventType, Webhook
from wiki.views.parameters import paginate


@member_view(Role.ADMIN)
@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def listed(request: MemberRequest) -> HttpResponse:
    """Adding one answers with the screen and not a redirect, so that its secret is kept in no cookie or session."""
    secret = ""
    if request.method == "POST":
        webhook, secret = actions.add_webhook(actor=request.actor, **checked(NewWebhookSerializer, request.POST))
        if webhook.is_a_channel:
            return redirect("webhook", request.tenant.slug, webhook.pk)
    context = {
        "webhooks": actions.with_counts(),
        "secret": secret,
        "kinds": Webhook.Kind.choices,
        "events": EventType.choices,
    }
    return render(request, "notices/webhooks.html", context)


@screen_view(Role.ADMIN)
def log(request: MemberRequest, pk: int) -> HttpResponse:
    webhook = get_object_or_404(actions.with_counts(), pk=pk)
    context = {
        "webhook": webhook,
        "deliveries": paginate(request, webhook.log.order_by("-id")),
        "is_testing": webhook.deliveries.filter(type=TEST, status=Delivery.Status.WAITING).exists(),
    }
    return render(request, "notices/deliveries.html", context)


@form_view(Role.ADMIN)
def test(request: MemberRequest, pk: int) -> HttpResponse:
    actions.send_test(get_object_or_404(actions.standing(), pk=pk))
    return redirect("webhook", request.tenant.slug, pk)


@form_view(Role.ADMIN)
def retry(request: MemberRequest, pk: int) -> HttpResponse:
    count = actions.send_again(get_object_or_404(actions.standing(), pk=pk))
    messages.success(request, f"Trying {count:,} again.")
    return back(request)


@form_view(Role.ADMIN)
def remove(request: MemberRequest, pk: int) -> HttpResponse:
    actions.remove_webhook(get_object_or_404(actions.standing(), pk=pk), actor=request.actor)
    messages.success(request, "The webhook is removed.")
    return redirect("webhooks", request.tenant.slug)
