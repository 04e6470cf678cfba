"""The operator's view of the control tables. No tenant is in scope here, so no document can be reached."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from tenants.models import Job, Tenant


class ReadOnlyAdmin(admin.ModelAdmin):
    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


@admin.register(Tenant)
class TenantAdmin(ReadOnlyAdmin):
    list_display = ["slug", "name", "created_at"]
    search_fields = ["slug", "name"]


@admin.register(Job)
class JobAdmin(ReadOnlyAdmin):
    list_display = ["id", "tenant", "name", "status", "attempts", "error", "created_at"]
    list_filter = ["status", "name"]
    list_select_related = ["tenant"]
