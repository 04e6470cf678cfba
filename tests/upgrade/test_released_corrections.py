"""An admin approves all that the upgrade proposes for a wiki of 0.1.

Its export has two dated editions of a policy with numbered clauses, and a table. An editor has corrected a clause,
a row, a sentence under "If a record is damaged" and an item under "Don't".
"""

from pathlib import Path

import pytest

from tests.curation.rebuild.helpers import rebuild, still_due
from tests.trail.test_leaving import imported

EXPORT = Path(__file__).parent / "corrected-8793bf8.zip"
CORRECTED = ("Invoices", "owner writes", "files in a car", "Leeds")


@pytest.mark.parametrize("order", [1, -1], ids=["oldest first", "newest first"])
def test_every_edition_is_read_again_and_corrections_hold_in_their_places(database, order):
    team = imported(EXPORT)
    anchors = [team.claim(words)["anchor"] for words in CORRECTED]
    rebuild(team)
    while waiting := team.pending():
        candidate = waiting[::order][0]
        assert candidate["kind"] != "contradiction"
        team.decide(candidate, "approve")
    assert still_due(team) == ""
    for day, years in (("2024-06-01", "8 years"), ("2025-06-01", "10 years")):
        assert team.claim("Patient", valid_on=day)["text"] == f"Patient records must be kept for {years}."
        assert team.claim("personal email", valid_on=day)["text"].startswith("Don't: ")
        assert [team.claim(words, valid_on=day)["anchor"] for words in CORRECTED] == anchors
    assert [team.claim(words)["text"] for words in CORRECTED] == [
        "Invoices must be kept for 7 years.",
        "If a record is damaged: The owner writes a report within 3 days.",
        "Never leave files in a car.",
        "Travel Rates: City: Leeds; Hotel limit: £120",
    ]
    assert "- **1.2** Invoices must be kept for 7 years." in team.page("Records Policy")["markdown"]
    assert "| Leeds | £120" in team.page("Travel Rates")["markdown"]
    assert team.ask("What is the total hotel limit of all cities?")["value"] == 470
    team.check_sound()


def test_a_corrected_row_follows_later_columns(database):
    team = imported(EXPORT)
    rebuild(team)
    team.decide_all("approve")
    (source,) = [each for each in team.all("sources/") if each["name"] == "travel.md"]
    original = team.send("get", f"revisions/{source['revision']}/original/").getvalue().decode()
    team.upload(source["name"], original.replace("City", "Town"))
    team.decide_all("approve")
    assert team.claim("Leeds")["text"] == "Travel Rates: Town: Leeds; Hotel limit: £120"
