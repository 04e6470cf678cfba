from django.urls import include, path, re_path

from tenants.accounts import entrance, links, views
from tenants.accounts.refusals import explaining

sign_in, sign_up = entrance.SignIn.as_view(), entrance.SignUp.as_view()

# These stand before django-allauth's own, and answer in their place.
covering = [
    # The address is a person's name in every record, so it cannot be changed.
    path("email/", views.account),
    path("login/", sign_in, name="account_login"),
    path("signup/", sign_up, name="account_signup"),
    path("confirm-email/", entrance.ConfirmationSent.as_view(), name="account_email_verification_sent"),
    re_path(r"^confirm-email/(?P<key>[-:\w]+)/$", links.confirm_address),
    path("password/reset/", entrance.ResetPassword.as_view(), name="account_reset_password"),
    path("password/reset/done/", entrance.ResetSent.as_view()),
    path("password/change/", entrance.ChangePassword.as_view()),
    path("password/set/", entrance.SetPassword.as_view()),
]

urlpatterns = explaining(
    [
        path("", views.home, name="home"),
        path("sign-in/<int:user_id>/<str:token>/", links.sign_in, name="sign-in"),
        path("sign-out/", views.sign_out, name="sign-out"),
        path("join/<slug:slug>/<slug:token>/", links.invitation, name="invitation"),
        path("accounts/", views.account, name="account"),
        path("accounts/organisations/", views.found, name="found"),
        path("accounts/", include(covering)),
        path("accounts/", include("allauth.urls")),
        # Last, so that these are the addresses that their names reverse to.
        path("sign-in/", sign_in, name="account_login"),
        path("sign-up/", sign_up, name="account_signup"),
    ]
)
