from rest_framework.routers import SimpleRouter

from tenants.api import admin, groups

router = SimpleRouter()
router.register("members", admin.MemberViewSet, "api-member")
router.register("groups", groups.GroupViewSet, "api-group")
router.register("invitations", admin.InvitationViewSet, "api-invitation")
router.register("keys", admin.KeyViewSet, "api-key")
router.register("", admin.SettingsViewSet, "api-settings")
urlpatterns = router.urls
