from django.contrib import admin
from django.urls import include, path, re_path
from drf_spectacular.views import SpectacularJSONAPIView

from tenants import views as accounts
from trail import views

urlpatterns = [
    path("", accounts.home, name="home"),
    path("healthz", views.health),
    path("sign-in/", accounts.signed_out, name="signed-out"),
    path("sign-in/<int:user_id>/<str:token>/", accounts.sign_in, name="sign-in"),
    path("sign-out/", accounts.sign_out, name="sign-out"),
    path("t/<slug:tenant>/", include("wiki.urls")),
    path("t/<slug:tenant>/", include("curation.urls")),
    path("api/v1/schema/", SpectacularJSONAPIView.as_view()),
    path("api/v1/", include("wiki.api.urls")),
    path("api/v1/", include("curation.api.urls")),
    re_path(r"^api/(?:.*/)?$", views.no_such_route),
    path("admin/", admin.site.urls),
]
