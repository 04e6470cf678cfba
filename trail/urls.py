from django.contrib import admin
from django.urls import include, path, re_path
from drf_spectacular.views import SpectacularJSONAPIView
from rest_framework.routers import SimpleRouter

from curation.api import editing, review, sources
from tenants import views as accounts
from trail import views
from wiki.api import views as wiki

api = SimpleRouter()
api.register("sources", sources.SourceViewSet, "api-source")
api.register("revisions", sources.RevisionViewSet, "api-revision")
api.register("candidates", review.CandidateViewSet, "api-candidate")
api.register("changesets", review.ChangesetViewSet, "api-changeset")
api.register("", review.WholeQueueViewSet, "api-queue")
api.register("pages", wiki.PageViewSet, "api-page")
api.register("claims", wiki.ClaimViewSet, "api-claim")
api.register("events", wiki.EventViewSet, "api-event")
api.register("answers", wiki.AnswerViewSet, "api-answer")
api.register("pages", editing.PageEditViewSet, "api-page-edit")
api.register("claims", editing.ClaimEditViewSet, "api-claim-edit")
api.register("events", editing.EventEditViewSet, "api-event-edit")
api.register("answers", editing.AnswerEditViewSet, "api-answer-edit")
api.register("findings", review.FindingViewSet, "api-finding")
api.register("", wiki.WholeWikiViewSet, "api-wiki")

urlpatterns = [
    path("", accounts.home, name="home"),
    path("healthz", views.health),
    path("sign-in/", accounts.signed_out, name="signed-out"),
    path("sign-in/<int:user_id>/<str:token>/", accounts.sign_in, name="sign-in"),
    path("sign-out/", accounts.sign_out, name="sign-out"),
    path("t/<slug:tenant>/", include("wiki.urls")),
    path("t/<slug:tenant>/", include("curation.urls")),
    path("api/v1/schema/", SpectacularJSONAPIView.as_view()),
    path("api/v1/", include(api.urls)),
    re_path(r"^api/(?:.*/)?$", views.no_such_route),
    path("admin/", admin.site.urls),
]
