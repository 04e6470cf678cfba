from django.urls import path

from tenants import group_screens, screens

urlpatterns = [
    path("settings/save/", screens.configure, name="configure-tenant"),
    path("settings/leave/", screens.leave, name="leave"),
    path("members/", screens.members, name="members"),
    path("members/<int:pk>/role/", screens.set_role, name="set-role"),
    path("members/<int:pk>/remove/", screens.remove_member, name="remove-member"),
    path("members/<int:pk>/view-as/", group_screens.view_as, name="view-as"),
    path("settings/view-as-oneself/", group_screens.view_as_oneself, name="view-as-oneself"),
    path("groups/", group_screens.listed, name="groups"),
    path("groups/new/", group_screens.save, name="create-group"),
    path("groups/<int:pk>/save/", group_screens.save, name="save-group"),
    path("groups/<int:pk>/delete/", group_screens.delete, name="delete-group"),
    path("invitations/", screens.invite, name="invite"),
    path("invitations/<int:pk>/withdraw/", screens.withdraw_invitation, name="withdraw-invitation"),
    path("keys/", screens.keys, name="keys"),
    path("keys/new/", screens.create_key, name="create-key"),
    path("keys/<int:pk>/revoke/", screens.revoke_key, name="revoke-key"),
]
