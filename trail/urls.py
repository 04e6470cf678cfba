from allauth.account.decorators import secure_admin_login
from django.contrib import admin
from django.urls import URLPattern, URLResolver, include, path, re_path
from drf_spectacular.views import SpectacularJSONAPIView

from curation.views import audit, erasing
from trail import monitoring, views
from trail.mcp import endpoint
from trail.transfer import views as leaving

admin.site.login = secure_admin_login(admin.site.login)  # type: ignore[method-assign]

tenant_screens: list[URLPattern | URLResolver] = [
    path("", include("wiki.urls")),
    path("", include("curation.urls")),
    path("", include("tenants.urls")),
    path("settings/", views.organisation, name="settings"),
    path("settings/export/", leaving.export, name="export-tenant"),
    path("settings/delete/", leaving.delete, name="delete-tenant"),
    path("settings/restore/", leaving.restore, name="restore-tenant"),
    path("sources/<int:pk>/erase/", erasing.erase, name="erase"),
    path("audit/", audit.log, name="audit"),
    path("audit/export/", audit.export, name="audit-export"),
]

api: list[URLPattern | URLResolver] = [
    path("docs/", views.api_docs, name="api-docs"),
    path("schema/", SpectacularJSONAPIView.as_view(), name="api-schema"),
    path("", include("tenants.api.urls")),
    path("", include("wiki.api.urls")),
    path("", include("curation.api.urls")),
    path("", include("trail.api")),
]

urlpatterns = [
    *(path(name, probe) for name, probe in monitoring.PROBES.items()),
    path("", include("tenants.accounts.urls")),
    path("t/<slug:tenant>/", include(tenant_screens)),
    path("api/v1/", include(api)),
    re_path(r"^api/(?:.*/)?$", views.no_such_route),
    re_path(r"^mcp/?$", endpoint.serve, name="mcp"),
    path("admin/", admin.site.urls),
]

handler400 = views.bad_request
handler404 = views.no_such_route
handler429 = views.too_many_attempts  # read by django-allauth
handler500 = views.server_error
