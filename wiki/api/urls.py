from rest_framework.routers import SimpleRouter

from wiki.api import views
from wiki.api.vault import VaultViewSet

router = SimpleRouter()
router.register("pages", views.PageViewSet, "api-page")
router.register("claims", views.ClaimViewSet, "api-claim")
router.register("events", views.EventViewSet, "api-event")
router.register("answers", views.AnswerViewSet, "api-answer")
router.register("query", views.QueryViewSet, "api-query")
router.register("", VaultViewSet, "api-vault")
router.register("", views.WholeWikiViewSet, "api-wiki")
urlpatterns = router.urls
