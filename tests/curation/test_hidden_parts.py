import json

import pytest

from tenants.models import Role

PAGE = "<h1>Pay</h1><p>Staff are paid monthly<span hidden> and the director gets £{pay}</span>.</p>{more}"
SECRET = "<p hidden>The bonus pool is £77,000 this year.</p>"


@pytest.fixture
def source(team):
    return team.upload("pay.html", PAGE.format(pay="91,500", more=SECRET))


def ask_for_hidden_parts(team, source, include=True):
    return team.post(f"sources/{source['id']}/hidden/", include=include)


def all_that_a_reader_gets(team):
    program, browser = team.client_with(Role.READER), team.browser(Role.READER)
    slug, anchor = team.page("Pay")["slug"], team.claim("paid monthly")["anchor"]
    replies = [program.get(f"/api/v1/{path}") for path in ("claims/", f"pages/{slug}/", "events/", f"claims/{anchor}/")]
    for question in ("How large is the bonus pool?", "What does the director get?"):
        replies.append(program.post("/api/v1/ask/", json.dumps({"question": question}), "application/json"))
        replies.append(browser.get(f"/t/{team.slug}/search/", {"q": question}))
    replies += [browser.get(f"/t/{team.slug}/{path}/", follow=True) for path in (f"pages/{slug}", f"claims/{anchor}")]
    assert {reply.status_code for reply in replies} <= {200, 201}
    return " ".join(reply.content.decode() for reply in replies)


@pytest.mark.parametrize("search_only_copy", [False, True])
def test_hidden_text_never_reaches_a_reader(team, source, search_only_copy):
    if search_only_copy:
        team.upload("copy.html", PAGE.format(pay="91,500", more=SECRET), compile=False)
    served = all_that_a_reader_gets(team)
    assert "Staff are paid monthly." in served
    assert "91,500" not in served and "77,000" not in served


def test_hidden_parts_that_an_editor_asks_for_wait_even_under_the_automatic_policy(team, source):
    ask_for_hidden_parts(team, source)
    assert {each["reason"] for each in team.pending()} == {
        "It includes what its author hid, so an editor reads it first."
    }
    assert "77,000" not in all_that_a_reader_gets(team)
    team.decide_all("approve")
    assert team.claims("bonus pool is £77,000") and team.claims("director gets £91,500")


def test_the_choice_lasts_through_later_uploads_and_can_be_taken_back(team, source):
    ask_for_hidden_parts(team, source)
    team.decide_all("approve")
    team.upload("pay.html", PAGE.format(pay="95,000", more=SECRET))
    assert not team.claims("95,000")
    team.decide_all("approve")
    assert team.claims("95,000") and team.claims("77,000")
    ask_for_hidden_parts(team, source, include=False)
    assert team.quotes() == ["Staff are paid monthly."]


def test_asking_is_refused_where_nothing_is_hidden(team):
    source = team.upload("pay.md", "# Pay\n\nStaff are paid monthly.")
    reply = team.send("post", f"sources/{source['id']}/hidden/", include=True)
    assert (reply.status_code, "has no hidden parts" in reply.content.decode()) == (409, True)


def test_the_sources_screen_offers_the_hidden_parts(team, source):
    browser, screen = team.browser(Role.EDITOR), f"/t/{team.slug}/sources/{source['id']}/"
    assert "Read the hidden parts" in browser.get(screen).content.decode()
    browser.post(f"{screen}hidden/", {"include": "true"})
    team.work()
    assert "Leave them out" in browser.get(screen).content.decode()
