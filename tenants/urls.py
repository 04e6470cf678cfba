from django.urls import path

from tenants import screens

urlpatterns = [
    path("settings/save/", screens.configure, name="configure-tenant"),
    path("settings/leave/", screens.leave, name="leave"),
    path("members/", screens.members, name="members"),
    path("members/<int:pk>/role/", screens.set_role, name="set-role"),
    path("members/<int:pk>/remove/", screens.remove_member, name="remove-member"),
    path("invitations/", screens.invite, name="invite"),
    path("invitations/<int:pk>/withdraw/", screens.withdraw_invitation, name="withdraw-invitation"),
    path("keys/", screens.keys, name="keys"),
    path("keys/new/", screens.create_key, name="create-key"),
    path("keys/<int:pk>/revoke/", screens.revoke_key, name="revoke-key"),
]
