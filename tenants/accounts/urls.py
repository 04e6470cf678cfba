from allauth.account import views as allauth
from django.urls import include, path

from tenants.accounts import views

urlpatterns = [
    path("", views.home, name="home"),
    path("sign-in/<int:user_id>/<str:token>/", views.sign_in_by_link, name="sign-in"),
    path("sign-out/", views.sign_out, name="sign-out"),
    path("join/<slug:slug>/<slug:token>/", views.invitation, name="invitation"),
    path("accounts/", views.account, name="account"),
    path("accounts/organisations/", views.found, name="found"),
    # The address is a person's name in every record, so allauth's screen for changing it is covered over.
    path("accounts/email/", views.account),
    path("accounts/", include("allauth.urls")),
    # Last, so that these are the addresses that their names reverse to.
    path("sign-in/", allauth.login, name="account_login"),
    path("sign-up/", allauth.signup, name="account_signup"),
]
