"""The dates that a file gives itself: of effect, of making, and those that can be read in two ways."""

import pytest

RULE = "Staff parking costs ${} a day."


def note(day, amount, title="Parking", line=""):
    return f"---\ndate: {day}\n---\n# {title}\n\n{line}\n\n{RULE.format(amount)}\n"


def edition(day, amount):
    return f"# Parking\n\nEffective date: {day}\n\n{RULE.format(amount)}\n"


def prices(team, **clocks):
    return sorted(claim["text"].split()[3] for claim in team.claims("parking costs", **clocks))


def revision(team, source):
    return team.get(f"revisions/{source['revision']}/")


def test_the_day_a_note_was_made_does_not_decide_between_sources(team):
    team.upload("policy.md", edition("2020-01-01", 4))
    team.upload("memo.md", note("2024-05-01", 6, "Memo"))
    assert [claim["flags"].count("disputed") for claim in team.claims("parking costs")] == [1, 1]


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_the_day_a_note_was_made_orders_its_own_revisions(team, order):
    notes = [note("2023-01-01", 4), note("2024-01-01", 5)]
    for at in order:
        team.upload("parking.md", notes[at])
    assert [prices(team, valid_on=day) for day in ("2001-01-01", "2023-06-01", "2024-06-01")] == [
        ["$4"],
        ["$4"],
        ["$5"],
    ]


def test_a_note_dated_in_the_future_applies_at_once(team):
    team.upload("parking.md", note("2999-01-01", 4))
    team.upload("parking.md", note("2999-01-02", 5))
    assert prices(team) == ["$5"]


def test_an_effective_line_outranks_the_day_of_making(team):
    source = team.upload("parking.md", note("2024-01-01", 4, line="Effective 1 March 2024"))
    assert revision(team, source)["effective_on"] == "2024-03-01"


def test_yesterday_counts_from_the_day_a_note_was_made(team):
    team.upload("log.md", "---\ndate: 2024-05-02\n---\n# Log\n\nThe boiler was inspected yesterday.")
    assert team.ask("When was the boiler inspected?")["value"] == "2024-05-01"


def test_an_effective_date_with_two_readings_waits_for_a_locale(team):
    source = team.upload("parking.md", edition("03/04/2025", 4))
    assert [revision(team, source)[name] for name in ("effective_on", "effective_origin")] == [None, "unresolved"]
    assert ["two ways" in finding["summary"] for finding in team.all("findings/")] == [True]
    team.call("patch", "tenant/", locale="en-US")
    assert (revision(team, source)["effective_on"], team.all("findings/")) == ("2025-03-04", [])
    assert [prices(team, valid_on=day) for day in ("2025-03-03", "2025-03-04")] == [[], ["$4"]]


def test_an_edition_that_is_in_the_future_under_both_readings_does_not_apply_yet(team):
    team.upload("lifts.md", "# Lifts\n\nEffective date: 03/04/2999\n\nThe lifts are serviced monthly.")
    team.upload("parking.md", edition("2020-01-01", 4))
    team.upload("parking.md", edition("03/04/2999", 5))
    assert (prices(team), team.claims("lifts")) == (["$4"], [])


def test_the_file_or_else_the_locale_settles_an_effective_date(team):
    team.call("patch", "tenant/", locale="en-US")
    alone = team.upload("a.md", edition("03/04/2025", 4))
    shown = team.upload("b.md", edition("03/04/2025", 4) + "\nIt was approved on 25/03/2025.")
    assert [revision(team, source)["effective_on"] for source in (alone, shown)] == ["2025-03-04", "2025-04-03"]
