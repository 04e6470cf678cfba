from rest_framework.routers import SimpleRouter

from wiki.api import views

router = SimpleRouter()
router.register("pages", views.PageViewSet, "api-page")
router.register("claims", views.ClaimViewSet, "api-claim")
router.register("answers", views.AnswerViewSet, "api-answer")
router.register("query", views.QueryViewSet, "api-query")
router.register("", views.WholeWikiViewSet, "api-wiki")
urlpatterns = router.urls
