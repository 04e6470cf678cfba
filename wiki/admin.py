"""The operator's view of the wiki: one tenant at a time, since the database shows no rows outside a scope."""

from collections.abc import Callable
from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse

from tenants import auditing
from tenants.actors import Actor
from tenants.admin import ReadOnlyAdmin
from tenants.models import Tenant
from tenants.scope import tenant_scope
from wiki.models import Alias, Claim, Event, Evidence, Page, Relation

CHOSEN = "operated_tenant"  # in the session, so that it holds from one table to the next


class TenantChoice(admin.SimpleListFilter):
    title = "tenant"
    parameter_name = "of"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        self.chosen = request.session.get(CHOSEN)
        return list(Tenant.objects.order_by("slug").values_list("slug", "name"))

    def value(self) -> str | None:
        return self.chosen

    def choices(self, changelist: Any) -> Any:
        return list(super().choices(changelist))[1:]  # there is no "All"

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        return queryset


class ScopedAdmin(ReadOnlyAdmin):
    show_facets = admin.ShowFacets.NEVER
    ordering = ["-id"]

    def get_list_filter(self, request: HttpRequest) -> list[Any]:
        return [TenantChoice, *self.list_filter]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        if slug := request.GET.get(TenantChoice.parameter_name):
            request.session[CHOSEN] = slug.replace("\0", "")
        return self._scoped(request, super().changelist_view, extra_context)

    def changeform_view(self, request: HttpRequest, *arguments: Any, **options: Any) -> HttpResponse:
        return self._scoped(request, super().changeform_view, *arguments, **options)

    def history_view(self, request: HttpRequest, *arguments: Any, **options: Any) -> HttpResponse:
        return self._scoped(request, super().history_view, *arguments, **options)

    def _scoped(
        self, request: HttpRequest, view: Callable[..., HttpResponse], *rest: Any, **options: Any
    ) -> HttpResponse:
        if not (tenant := Tenant.objects.filter(slug=request.session.get(CHOSEN, "")).first()):
            messages.info(request, "Choose a tenant in the filter to see its rows.")
            return view(request, *rest, **options)
        with tenant_scope(tenant.pk):
            response = view(request, *rest, **options)
            self._record_reading(request)
            return response.render() if isinstance(response, TemplateResponse) else response

    def _record_reading(self, request: HttpRequest) -> None:
        """Not what was searched for, which an erasure could not find again."""
        row = request.resolver_match and request.resolver_match.kwargs.get("object_id", "")
        details = f"row {row}" if row and row.isdecimal() else "the list"
        operator, table = Actor.operator(request.user), str(self.opts.verbose_name_plural)
        auditing.record(operator, auditing.Kind.OPERATOR, "read", table, details=f"{details}, in the Django admin")


@admin.register(Page)
class PageAdmin(ScopedAdmin):
    list_display = ["slug", "title", "created_at"]
    search_fields = ["slug", "title"]


@admin.register(Alias)
class AliasAdmin(ScopedAdmin):
    list_display = ["key", "page__title", "is_title", "recorded_at", "closed_at"]
    list_select_related = ["page"]
    search_fields = ["key"]


@admin.register(Claim)
class ClaimAdmin(ScopedAdmin):
    list_display = ["anchor"]
    search_fields = ["=anchor"]


@admin.register(Evidence)
class EvidenceAdmin(ScopedAdmin):
    list_display = ["claim__anchor", "wording__quote", "source", "valid_from", "valid_to", "recorded_at", "closed_at"]
    list_select_related = ["claim", "wording", "source"]
    search_fields = ["=claim__anchor", "source__name"]


@admin.register(Relation)
class RelationAdmin(ScopedAdmin):
    list_display = ["claim__anchor", "kind", "other__anchor", "recorded_at", "closed_at"]
    list_filter = ["kind"]
    list_select_related = ["claim", "other"]


@admin.register(Event)
class EventAdmin(ScopedAdmin):
    list_display = ["sequence", "title", "actor", "candidate", "created_at"]
    search_fields = ["title"]
