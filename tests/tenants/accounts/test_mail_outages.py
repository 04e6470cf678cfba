"""Mail goes to a real SMTP server on this machine, which can be down or refuse."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.mail import EmailMessage
from django.test import Client

from tenants import mail
from tenants.errors import Outage
from tests.mail_server import mail_server
from tests.tenants.accounts.steps import invite, landing, link_in, sign_in, sign_up, with_password


@pytest.fixture
def server(settings, monkeypatch):
    with mail_server(settings, monkeypatch) as server:
        yield server


def ask_reset(client, email):
    return client.post("/accounts/password/reset/", {"email": email}, follow=True)


def ask_again(client, email):
    return client.post("/accounts/confirm-email/", {"email": email}, follow=True)


@pytest.mark.parametrize("how", ["down", "RCPT", "DATA"])
def test_a_sign_up_says_that_nothing_was_sent_and_a_retry_sends(server, email, how):
    client = Client()
    server.fail(how)
    for _ in range(6):  # more than the limit on messages, which failures must not use up
        refused = sign_up(client, email, "Typed Ltd")
        assert refused.status_code == 503 and "nothing was sent" in refused.text and "Typed Ltd" in refused.text
    assert sign_in(client, email).status_code == 503
    assert "have sent" not in client.get("/accounts/confirm-email/").text

    server.mend()
    assert f"have sent a message to {email}" in sign_up(client, email, "Typed Ltd").text
    (message,) = server.received
    assert landing(client.post(link_in(message), follow=True)).startswith("/t/typed-ltd")


@pytest.mark.parametrize("ask", [sign_up, ask_reset, ask_again])
def test_the_screens_tell_the_truth_and_the_same_for_any_address(server, team, email, ask):
    sign_up(Client(), unfinished := f"unfinished.{email}")
    people = [with_password(team.owner.user).email, unfinished, email]
    server.received.clear()
    server.fail("DATA")
    assert [ask(Client(), person).status_code for person in people] == [503] * 3
    server.mend()
    answers = [ask(Client(), person) for person in people]
    assert len({landing(answer) for answer in answers}) == 1
    assert all("have sent a message" in answer.text for answer in answers)
    assert [message.to for message in server.received] == [[person] for person in people]


def test_a_link_can_be_sent_again_until_a_limit_that_is_admitted(server, email):
    client = Client()
    assert "Send it again" in sign_up(client, email).text
    assert [ask_again(client, email).status_code for _ in range(6)] == [200] * 5 + [429]
    assert len(server.received) == 6
    assert landing(client.post(link_in(server.received[-1]), follow=True)).startswith("/t/acme")


def test_an_address_that_the_server_rejects_is_no_outage(server, email):
    server.replies = {"RCPT": "550 No such mailbox"}
    refused = sign_up(Client(), email)
    assert refused.status_code == 400 and f"refuses mail for {email}" in refused.text


def test_an_invitation_that_was_not_sent_changes_nothing(server, team, email):
    link = invite(team, server.received, email, "reader")
    server.fail("down")
    for address in (email, f"other.{email}"):
        assert team.send("post", "invitations/", email=address, role="admin").status_code == 503
    screen = team.browser().post(f"/t/{team.slug}/invitations/", {"email": email, "role": "admin"}, follow=True)
    assert "nothing was sent" in screen.text
    assert [(row["email"], row["role"]) for row in team.all("invitations/")] == [(email, "reader")]
    assert Client().get(link).status_code == 200


def test_a_code_that_proves_who_is_signed_in_is_not_said_to_be_sent(server, team):
    client, user = Client(), with_password(team.owner.user)
    client.force_login(user)
    server.fail("down")
    refused = client.post("/accounts/reauthenticate/code/", {"recipient": user.email}, follow=True)
    assert refused.status_code == 503 and "nothing was sent" in refused.text


def test_a_server_that_hangs_holds_only_a_few_threads(server, email, monkeypatch):
    monkeypatch.setattr(mail, "_senders", threading.BoundedSemaphore(1))
    monkeypatch.setattr(mail, "TURN_SECONDS", 0)
    server.answering.clear()
    with ThreadPoolExecutor() as threads:
        held = threads.submit(mail.send, EmailMessage("First", "Text", to=[email]))
        server.reached.wait()
        with pytest.raises(Outage):
            mail.send(EmailMessage("Second", "Text", to=[email]))
        server.answering.set()
        held.result()
    assert len(server.received) == 1
