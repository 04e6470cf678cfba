"""Notices by mail, to a real SMTP server."""

import pytest

from curation.notices.telling import queue_due_runs
from tenants.models import Role
from tests.notices.helpers import PARKING, QUESTION, costs, later
from tests.web.visitor import Visitor
from wiki.models import Answer, Claim


@pytest.fixture
def parking(clock, team, smtp):
    """It is 05:00 in the tenant's zone."""
    return team.upload("parking.md", PARKING.format(4))


@pytest.fixture
def asker(team, parking):
    member = team.member(Role.READER)
    member.ask(QUESTION)
    return member


def test_a_notice_is_mailed_once_when_its_import_has_ended(clock, team, smtp, asker):
    asker.post("follows/", page="parking")
    team.upload("parking.md", PARKING.format(6))
    later(team, clock, seconds=30)
    team.upload("more.md", "# Parking\n\nThe gate is green.")
    later(team, clock, seconds=40)
    assert smtp.received == [] and team.get("status/")["active_jobs"] == 0
    later(team, clock, seconds=30)
    later(team, clock, days=2)
    (mail,) = smtp.received
    assert mail.to == [asker.email] and mail.headers["Auto-Submitted"] == "auto-generated"
    for said in (f"Before: {costs(4)}", f"Now: {costs(6)}", "New: The gate is green.", "https://trail.example.org/t/"):
        assert said in mail.body
    assert asker.all("notices/")[0]["mailed_at"]


def test_a_digest_comes_in_the_morning_with_all_that_is_unread(clock, team, smtp, asker):
    silent = team.member()
    silent.ask(QUESTION)
    silent.call("put", "notices/mail/", mail="never")
    asker.call("put", "notices/mail/", mail="daily")
    for amount in (6, 7, 8):
        team.upload("parking.md", PARKING.format(amount))
        later(team, clock, minutes=30)
    asker.post(f"notices/{asker.all('notices/')[0]['id']}/read/")
    assert smtp.received == []
    later(team, clock, minutes=31)
    (mail,) = smtp.received
    assert "2 notices" in mail.headers["Subject"] and "$7" in mail.body and "$8" in mail.body and "$6" not in mail.body
    assert len(silent.all("notices/")) == 3


def test_a_new_choice_holds_for_what_is_still_owed(clock, team, smtp, parking):
    visitor = Visitor(team, "reader")
    visitor.open("pages/parking/").press("Follow this page")
    visitor.open("notices/").press("Save", mail="daily")
    team.upload("parking.md", PARKING.format(6))
    later(team, clock, minutes=5)
    assert smtp.received == []
    visitor.open("notices/").press("Save", mail="at_once")
    team.work()
    assert len(smtp.received) == 1


def test_mail_outlasts_an_outage_under_one_id(clock, team, smtp, asker):
    team.upload("parking.md", PARKING.format(6))
    smtp.fail("DATA")
    later(team, clock, minutes=2)
    smtp.fail("down")
    later(team, clock, minutes=2)
    smtp.mend()
    later(team, clock, minutes=2)
    assert (len(smtp.offered), len(smtp.received)) == (2, 1)
    assert len({each.headers["Message-ID"] for each in smtp.offered}) == 1
    assert team.get("status/")["failed_jobs"] == 0


@pytest.mark.parametrize("reply", ["450 Mailbox busy", "550 No such user"])
def test_one_refused_address_holds_up_no_other(clock, team, smtp, asker, reply):
    (other := team.member()).ask(QUESTION)
    smtp.replies = {asker.email: reply}
    team.upload("parking.md", PARKING.format(6))
    later(team, clock, minutes=2)
    assert [mail.to for mail in smtp.received] == [[other.email]]
    smtp.mend()
    later(team, clock, minutes=2)
    assert len(smtp.received) == (2 if reply.startswith("4") else 1)


@pytest.mark.parametrize("meanwhile", ["restricted", "removed", "erased"])
def test_mail_obeys_what_happens_before_it_is_sent(clock, team, smtp, parking, asker, meanwhile):
    team.upload("parking.md", PARKING.format(6))
    if meanwhile == "restricted":
        team.restrict(parking, team.group("Board"))
    elif meanwhile == "removed":
        team.send("delete", f"members/{asker.membership.pk}/")
    else:
        team.post(f"sources/{parking['id']}/erase/", confirm="parking.md")
    later(team, clock, minutes=2)
    assert len(smtp.offered) == (meanwhile == "erased")
    assert not any("parking" in str(mail.headers).lower() for mail in smtp.offered)


@pytest.mark.parametrize("server_has_one", [True, False])
def test_what_a_command_with_no_mail_server_finds_is_left_to_the_server(
    clock, team, smtp, asker, settings, server_has_one
):
    settings.SENDS_MAIL = False
    team.upload("parking.md", PARKING.format(6))
    later(team, clock, minutes=15)
    for settings.SENDS_MAIL in (server_has_one, True):
        with team.scope():
            queue_due_runs()
        team.work()
    assert len(smtp.received) == server_has_one


def test_a_question_cannot_add_a_header(clock, team, smtp, parking):
    team.ask(f"{QUESTION}\r\nBcc: parking@example.org")
    with team.scope():
        Answer.objects.update(claims=[Claim.objects.get().pk])  # whether or not it was answered
    team.upload("parking.md", PARKING.format(6))
    later(team, clock, minutes=2)
    (mail,) = smtp.received
    assert "Bcc" in mail.headers["Subject"] and mail.to == [team.owner.user.email] and not mail.headers["Bcc"]
