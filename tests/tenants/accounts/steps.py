"""What a person does on the account screens."""

import re
import time

from allauth.account.models import EmailAddress
from allauth.mfa.totp.internal.auth import format_hotp_value, hotp_value

PASSWORD = "correct horse battery"


def link_in(message):
    return re.search(r"http://testserver(/\S+)", message.body)[1]


def landing(response):
    return response.wsgi_request.path


def sign_up(client, email, organisation="Acme", password=PASSWORD, **fields):
    place = {"time_zone": "Pacific/Honolulu", "locale": "en-GB"} | fields
    form = {"organisation": organisation, "email": email, "password1": password, **place}
    return client.post("/sign-up/", form, follow=True)


def sign_in(client, email, password=PASSWORD, **fields):
    return client.post("/sign-in/", {"login": email, "password": password, **fields}, follow=True)


def choose_password(client, path, password=PASSWORD):
    return client.post(path, {"password1": password, "password2": password}, follow=True)


def reset(client, outbox, email):
    client.post("/accounts/password/reset/", {"email": email})
    return choose_password(client, client.get(link_in(outbox[-1])).url)


def invite(team, outbox, email, role="editor"):
    team.post("invitations/", email=email, role=role)
    return link_in(outbox[-1])


def with_password(user):
    user.set_password(PASSWORD)
    user.save()
    EmailAddress.objects.create(user=user, email=user.email, primary=True, verified=True)
    return user


def code(secret, steps_ahead=0):
    return {"code": format_hotp_value(hotp_value(secret, int(time.time()) // 30 + steps_ahead))}
