"""A card shows all that its buttons decide."""

import re

import pytest
from django.utils.html import strip_tags

from curation.reports import cards
from curation.views import review
from tests.web.visitor import Visitor


@pytest.fixture
def team(new_team):
    return new_team("balanced")


def screen(team):
    path = f"/t/{team.slug}/changesets/{team.pending()[0]['changeset']}/"
    return team.browser("owner").get(path).content.decode()


def words_on(html):
    """Without what is folded away."""
    return " ".join(strip_tags(re.sub(r'<p class="context">.*', "", html)).split())


def approve_shown(team, html):
    action = re.search(r'class="card candidate.*?action="(.*?)"', html)[1]
    shown = re.findall(r'name="shown" value="(\d+)"', html)
    team.browser("owner").post(action, {"verdict": "approve-shown", "shown": shown})


def test_every_rewording_on_a_card_is_in_sight(team):
    rooms = "attic boiler cellar depot foyer garage hall kitchen lobby office".split()
    for ending in ("tested by staff", "tested {} by staff"):
        rules = [f"The {room} alarm is {ending.format(f'{room}wise')}." for room in rooms]
        team.upload("alarms.md", "\n\n".join(["# Alarms", *rules]))
    shown = words_on(screen(team))
    assert "Approve all 10" in shown and all(rule in shown for rule in rules)


def test_the_buttons_of_a_long_card_leave_the_rest_waiting(team, monkeypatch):
    monkeypatch.setattr(review, "ITEMS_SHOWN", 3)
    team.policy("manual")
    team.upload("wards.md", "# Wards\n\n" + "\n\n".join(f"Ward W{n} is open." for n in range(5)))
    html = screen(team)
    assert "Approve these 3" in html and "2 more will go on waiting" in html
    approve_shown(team, html)
    assert team.quotes() == [f"Ward W{n} is open." for n in range(3)]
    assert [candidate["summary"] for candidate in team.pending()] == ["2 new claims"]


@pytest.mark.parametrize(
    ("limit", "button", "old", "new"),
    [
        ("ITEMS_SHOWN", "Approve the 2 on this screen", 2, 1),
        ("ITEMS_SHOWN", "Approve all 6, 4 unseen", 0, 3),
        ("CANDIDATES_SHOWN", "Approve the 3 on this screen", 0, 0),
    ],
)
def test_the_bar_above_the_cards_decides_what_its_button_says(team, monkeypatch, limit, button, old, new):
    monkeypatch.setattr(review, limit, 1)
    for ending in ("is locked", "stays open to {}-keepers"):
        rules = (f"The {room} {ending.format(room)}." for room in ("attic", "boiler", "cellar"))
        team.upload("doors.md", "\n\n".join(["# Doors", *rules]))
        team.policy("manual")
    Visitor(team).open(f"changesets/{team.pending()[0]['changeset']}/").press(button)
    team.work()
    assert (len(team.claims("is locked")), len(team.claims("stays open"))) == (old, new)
    assert bool(team.pending()) == ("unseen" not in button)


def test_a_change_that_the_words_do_not_show_is_shown(team):
    text = "# Ada Byron\n\nAda Byron is the chair. {} signs the minutes.\n\nPay through [the portal](https://{}/pay)."
    team.upload("ada.md", text.format("She", "example.org"))
    team.upload("ada.md", text.format("He", "example.net"))
    html = screen(team)
    assert "<del>https://example.org/pay</del>" in html and "<ins>https://example.net/pay</ins>" in html
    assert "<del>She</del>" in html and "<ins>He</ins>" in html


def test_a_new_column_is_one_card_with_each_row_s_value(team):
    team.upload("wards.csv", "Ward,Beds\n" + "".join(f"W{n},{n + 10}\n" for n in range(12)))
    team.upload("wards.csv", "Ward,Wing,Beds\n" + "".join(f"W{n},wing {n // 4},{n + 10}\n" for n in range(12)))
    shown = words_on(screen(team))
    assert "1 column added: Wing" in shown and "Approve all 12" in shown
    assert all(f"Ward: W{n}; Wing: wing {n // 4}" in shown for n in range(12))


def test_the_buttons_of_a_repeated_change_cover_only_the_places_that_are_shown(team, monkeypatch):
    monkeypatch.setattr(cards, "REPEATS_SHOWN", 3)
    for name in ("Alder", "Birch"):
        team.upload("wards.md", "# Wards\n\n" + "\n\n".join(f"Ward W{n} is run by {name}." for n in range(5)))
    html = screen(team)
    assert "Approve these 3" in html and "2 more will go on waiting" in html
    approve_shown(team, html)
    assert [claim["text"] for claim in team.claims("Birch")] == [f"Ward W{n} is run by Birch." for n in range(3)]
    assert len(team.claims("Alder")) == 2 and team.pending()
