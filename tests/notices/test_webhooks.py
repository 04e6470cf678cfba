import json
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from standardwebhooks import Webhook as Verifier

from curation.models import Candidate
from curation.planning.desk import Desk
from curation.review.actions import approve
from curation.review.verdicts import conclude, obsolete
from tenants import days, jobs
from tenants.actors import COMMAND_LINE
from tenants.claiming import Crew
from tenants.webhooks.actions import send_test
from tenants.webhooks.models import Delivery, EventType, Webhook
from tests.notices.helpers import PARKING, QUESTION, costs, later
from tests.web.visitor import Visitor
from wiki.history.events import write_due


def add(team, receiver, *events, **fields):
    return team.post("webhooks/", url=receiver.url, events=list(events or EventType.values), **fields)


def log(team, webhook):
    return [(each["status"], each["attempts"]) for each in team.all(f"webhooks/{webhook['id']}/deliveries/")]


def test_each_event_is_told_and_signed(team, receiver):
    secret = add(team, receiver)["secret"]
    team.upload("parking.md", PARKING.format(4))
    answer = team.ask(QUESTION)
    team.policy("manual")
    team.upload("parking.md", PARKING.format(6))
    (waiting,) = team.pending()
    assert [each["candidate"] for each in receiver.data("candidate.waiting")] == [waiting["id"]]
    team.decide(waiting, "approve")
    broken = team.upload("broken.pdf", b"%PDF-1.4 and no more")

    for each in receiver.received:
        assert Verifier(secret).verify(each.body, each.headers)["tenant"] == team.slug
    assert len({each.headers["webhook-id"] for each in receiver.received}) == len(receiver.received)
    assert [each["event"] for each in receiver.data("page.changed")] == [each["id"] for each in team.all("events/")]
    decided = {each["candidate"]: each["status"] for each in receiver.data("candidate.decided")}
    assert decided == {each["id"]: each["status"] for each in team.all("candidates/")}
    assert [(each["source"], bool(each["error"])) for each in receiver.data("source.failed")] == [(broken["id"], True)]
    (overtaken,) = receiver.data("answer.overtaken")
    assert (overtaken["answer"], overtaken["changes"][0]["new"]) == (answer["id"], costs(6))


def test_a_candidate_that_an_undo_returns_is_told_as_waiting(team, receiver):
    team.upload("parking.md", PARKING.format(4))
    team.policy("manual")
    removal = team.post(f"claims/{team.claim('parking')['anchor']}/remove/")
    team.decide_all("approve")
    add(team, receiver, "candidate.waiting")
    team.post(f"candidates/{removal['id']}/undo/")
    assert [each["candidate"] for each in receiver.data("candidate.waiting")] == [team.pending()[0]["id"]]


def test_a_delivery_rolls_back_with_its_change(team, receiver):
    team.policy("manual")
    team.upload("parking.md", PARKING.format(4))
    webhook = add(team, receiver)
    with pytest.raises(ZeroDivisionError), team.scope():
        conclude([(Candidate.objects.get(), obsolete("A test."))], Desk.take())
        assert Delivery.objects.count() == 1
        raise ZeroDivisionError
    assert log(team, webhook) == []


def test_an_apply_writes_its_pages_delivery_and_the_log_completes_it(team, receiver):
    team.policy("manual")
    team.upload("parking.md", PARKING.format(4))
    webhook = add(team, receiver, "page.changed")

    def deliveries():
        with team.scope():
            return list(Delivery.objects.values_list("message_id", "status"))

    def approve_it():
        approve(Candidate.objects.get().pk, actor=COMMAND_LINE)

    with pytest.raises(ZeroDivisionError), team.scope():
        approve_it()
        raise ZeroDivisionError
    assert deliveries() == []
    with team.scope():
        approve_it()
    with pytest.raises(ZeroDivisionError), team.scope():  # The log's job dies just before it commits.
        write_due(60)
        raise ZeroDivisionError
    ((message_id, status),) = deliveries()
    assert status == "reserved" and log(team, webhook) == []
    team.work()
    assert [each.headers["webhook-id"] for each in receiver.received] == [str(message_id)]
    assert [each["page"] for each in receiver.data("page.changed")] == ["parking"]


def test_a_page_that_reads_as_before_sends_nothing_and_a_new_day_sends_its_change(clock, team, receiver):
    team.upload("parking.md", PARKING.format(4))
    add(team, receiver, "page.changed")
    with team.scope():
        day = days.today() + timedelta(days=2)
    team.upload("parking.md", PARKING.format(6), effective_on=str(day))
    with team.scope():
        assert not Delivery.objects.exists()
    later(team, clock, days=3)
    team.upload("gym.md", "# Gym\n\nThe gym opens at 6.")
    told = [(each["page"], each["by_date"]) for each in receiver.data("page.changed")]
    assert told == [("parking", True), ("gym", False)]


@pytest.mark.parametrize("authority", [0, 5], ids=["disputed", "superseded"])
def test_a_program_hears_of_open_text_that_changes_beside_a_restricted_rival(team, receiver, authority):
    team.upload("parking.md", PARKING.format(4))
    add(team, receiver, "page.changed")
    signs = team.upload("signs.md", f"# Signs\n\n{costs(9)}", groups=[team.group("Board")])
    team.call("patch", f"sources/{signs['id']}/", authority=authority)
    assert receiver.received == []
    team.upload("parking.md", PARKING.format(6))
    assert [(each["page"], each["removed"]) for each in receiver.data("page.changed")] == [("parking", False)]


def test_it_is_retried_ever_later_under_one_id_then_given_up_and_can_be_sent_again(clock, team, receiver):
    webhook, receiver.replies = add(team, receiver, "page.changed"), [500] * 10
    team.upload("parking.md", PARKING.format(4))
    for wait, attempts in ((6, 2), (20, 2), (11, 3), (100, 3), (21, 4)):
        later(team, clock, seconds=wait)
        assert log(team, webhook) == [("waiting", attempts)]
    assert team.get("status/")["active_jobs"] == 0
    for _ in range(7):
        later(team, clock, days=1, seconds=1)
    assert log(team, webhook) == [("failed", 10)] and team.all("webhooks/")[0]["failed"] == 1
    assert team.post(f"webhooks/{webhook['id']}/retry/") == {"retried": 1}
    assert log(team, webhook) == [("delivered", 11)]
    assert len({(each.headers["webhook-id"], each.body) for each in receiver.received}) == 1


def test_a_redirect_is_not_followed_and_retry_after_is_honoured(clock, team, receiver):
    webhook = add(team, receiver, "page.changed")
    receiver.replies = [lambda r: r.begin(307, Location=receiver.url), lambda r: r.begin(429, Retry_After=600)]
    team.upload("parking.md", PARKING.format(4))
    assert len(receiver.received) == 1
    later(team, clock, seconds=6)
    team.upload("gym.md", "The gym opens at 6.")
    later(team, clock, minutes=9)
    assert log(team, webhook) == [("waiting", 2), ("waiting", 0)]
    later(team, clock, minutes=2)
    assert log(team, webhook) == [("delivered", 3), ("delivered", 1)]


def test_an_endpoint_that_is_gone_is_told_nothing_until_a_test_gets_through(team, receiver):
    webhook, receiver.replies = add(team, receiver, "page.changed"), [410]
    team.upload("parking.md", PARKING.format(4))
    team.upload("gym.md", "The gym opens at 6.")
    assert (team.all("webhooks/")[0]["state"], len(receiver.received)) == ("gone", 1)
    team.post(f"webhooks/{webhook['id']}/test/")
    team.upload("pool.md", "The pool opens at 7.")
    assert [each.json["type"] for each in receiver.received[1:]] == ["webhook.test", "page.changed"]


def test_an_endpoint_that_gives_no_answer_is_paused_as_a_whole(clock, team, receiver):
    webhook, receiver.replies = add(team, receiver, "page.changed"), [lambda request: None]
    for name in ("gym", "pool"):
        team.submit(f"{name}.md", f"The {name} is open.")
    team.work()
    assert log(team, webhook) == [("waiting", 1), ("waiting", 0)]
    later(team, clock, seconds=6)
    assert log(team, webhook) == [("delivered", 2), ("delivered", 1)]


def test_an_endpoint_that_hangs_holds_up_no_other_tenant(new_team, receiver):
    slow, other, crew = new_team(), new_team(), Crew("a test of webhooks", 3)
    reached, release = threading.Event(), threading.Event()
    receiver.replies = [lambda request: (reached.set(), release.wait(), request.begin(204))]
    for team, webhook in [(team, add(team, receiver)) for team in (slow, slow, other)]:
        team.send("post", f"webhooks/{webhook['id']}/test/")

    def hang():
        jobs.run_next(slow.tenant.pk, crew=crew)
        connection.close()

    with ThreadPoolExecutor(1) as worker:
        worker.submit(hang)
        try:
            assert reached.wait(60)
            assert not jobs.run_next(slow.tenant.pk, crew=crew) and jobs.run_next(other.tenant.pk, crew=crew)
        finally:
            release.set()
    assert [each.json["tenant"] for each in receiver.received] == [slow.slug, other.slug]
    slow.work()


def test_the_guard_keeps_it_from_a_private_network(team, receiver, settings):
    settings.ALLOWED_NETWORKS = []
    webhook = add(team, receiver)
    team.post(f"webhooks/{webhook['id']}/test/")
    (delivery,) = team.all(f"webhooks/{webhook['id']}/deliveries/")
    assert delivery["status"] == "failed" and "private network" in delivery["outcome"] and receiver.received == []


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"url": "ftp://hooks.invalid/"}, "must start with https"),
        ({"events": ["page.read"]}, "not a valid choice"),
        ({"events": []}, "at least 1"),
        ({"kind": "slack", "includes_restricted": True}, "only of open sources"),
    ],
)
def test_bad_input_is_explained(team, fields, cause):
    sound = {"url": "https://hooks.invalid/", "events": ["source.failed"]}
    assert cause in team.send("post", "webhooks/", **sound | fields).json()["detail"]


def test_the_address_and_the_secret_are_neither_stored_plain_nor_shown_again(team, receiver, settings):
    webhook = add(team, receiver)
    with team.scope():
        stored = str(list(Webhook.objects.values()))
    shown = json.dumps([team.all("webhooks/"), team.all("audit/")]) + Visitor(team).open("webhooks/").text
    assert "T0ken" not in stored + shown and webhook["secret"][6:] not in stored + shown
    settings.SECRET_KEY = "another"
    with team.scope():
        test = send_test(Webhook.objects.get())
    team.work()
    with team.scope():
        assert "another secret key" in Delivery.objects.get(pk=test.pk).outcome


def test_a_program_hears_of_restricted_sources_only_if_an_admin_says_so(team, receiver):
    board = team.group("Board")
    plain, trusted = add(team, receiver), add(team, receiver, includes_restricted=True)
    team.upload("parking.md", PARKING.format(4), groups=[board])
    assert {status for status, _ in log(team, plain)} == {"withheld"}
    assert [status for status, _ in log(team, trusted)] == ["delivered"] * len(receiver.received) != []


@pytest.mark.parametrize("meanwhile", ["restricted", "erased"])
def test_a_retry_obeys_what_has_happened_since(clock, team, receiver, meanwhile):
    add(team, receiver)
    receiver.replies = [500] * 2
    source = team.upload("parking.md", PARKING.format(4))
    assert "Parking" in receiver.text
    receiver.received.clear()
    if meanwhile == "restricted":
        team.restrict(source, team.group("Board"))
    else:
        team.post(f"sources/{source['id']}/erase/", confirm="parking.md")
    later(team, clock, seconds=6)
    assert "parking" not in receiver.text.lower() and bool(receiver.received) == (meanwhile == "erased")


def test_a_channel_gets_one_readable_post_for_an_import_from_open_sources_only(clock, team, receiver, settings):
    settings.PUBLIC_URL = "https://trail.example.org"
    board = team.group("Board")
    team.upload("parking.md", PARKING.format(4))
    add(team, receiver, "page.changed", kind="slack")
    team.upload("secret.md", "# Parking\n\nThe warden is Quentin.", groups=[board])
    team.upload("pay.md", "# Pay\n\nQuentin earns $90.", groups=[board])
    team.upload("parking.md", PARKING.format(6))
    team.upload("gym.md", "# Gym\n\nThe gym opens at 6.")
    assert receiver.received == []
    later(team, clock, minutes=2)
    (post,) = receiver.received
    assert [block["text"]["text"] for block in post.json["blocks"]] == [
        *("2 pages changed", "Parking:", f"Before: {costs(4)}", f"Now: {costs(6)}"),
        *("Gym:", "New: The gym opens at 6.", f"<https://trail.example.org/t/{team.slug}/log/|Open in Trail>"),
    ]


def test_a_channel_gets_no_question_and_no_unreviewed_text(clock, team, receiver):
    team.upload("parking.md", PARKING.format(4))
    team.ask(QUESTION)
    add(team, receiver, kind="slack")
    team.upload("parking.md", PARKING.format(6))
    team.policy("manual")
    team.upload("parking.md", PARKING.format(8))
    team.upload("broken.pdf", b"%PDF-1.4 and no more")
    later(team, clock, minutes=2)
    assert {each.json["text"] for each in receiver.received} == {
        *("1 page changed", "1 answer overtaken", "1 candidate to review", "1 candidate decided"),
        "1 source could not be read",
    }
    assert "$8" not in receiver.text and QUESTION not in receiver.text


def test_text_stays_text_in_a_channel_and_a_long_post_is_cut_to_fit(clock, team, receiver):
    add(team, receiver, "page.changed", kind="slack")
    add(team, receiver, "page.changed", kind="teams")
    team.upload("a.txt", "Tell <!channel> to open [this](https://x.invalid) by {{DATE(2031-01-01T00:00:00Z)}}.")
    for number in range(14):
        rules = "\n\n".join(f"Gate {number} holds {at} {'très grandes ' * 45}boîtes." for at in range(2))
        team.submit(f"{number}.txt", rules)
    team.work()
    later(team, clock, minutes=2)
    slack, teams = sorted(receiver.received, key=lambda each: "attachments" in each.json)
    assert {block["text"]["type"] for block in slack.json["blocks"]} == {"plain_text"}
    assert b"&lt;!channel&gt;" in slack.body and b"<!" not in slack.body and len(slack.json["blocks"]) <= 50
    card = teams.json["attachments"][0]["content"]
    assert {run["type"] for block in card["body"] for run in block["inlines"]} == {"TextRun"}
    assert b"[this]" in teams.body and b"{{DATE" not in teams.body and len(teams.body) < 28_000


def test_an_admin_adds_tests_and_removes_one_on_the_screens(team, receiver):
    admin = Visitor(team, "admin")
    added = admin.open("webhooks/").press("Add the webhook", name="Intranet", url=receiver.url)
    (secret,) = added.texts("secret")
    screen = added.follow("Intranet").press("Send a test")
    team.work()
    assert Verifier(secret).verify(receiver.received[0].body, receiver.received[0].headers)["type"] == "webhook.test"
    assert "HTTP 204" in admin.open(screen.url).text
    assert "Intranet" not in screen.press("Remove").text
    team.upload("parking.md", PARKING.format(4))
    assert len(receiver.received) == 1
