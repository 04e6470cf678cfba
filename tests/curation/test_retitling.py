"""A page follows its source through new titles."""

import json

import pytest

RATES = "# {}\n\nMeals cost at most ${} a day.\n\nReceipts go to the finance office.\n"
PARKING = "# {}\n\nBays are free on Sundays.\n"


@pytest.fixture
def team(new_team):
    return new_team()


def pages(team, **clocks):
    return {page["slug"]: page["title"] for page in team.all("pages/", **clocks)}


def leads_to(team, slug, **clocks):
    reply = team.send("get", f"pages/{slug}/", **clocks)
    return (team.client.get(reply.headers["Location"]) if reply.status_code == 302 else reply).json()["slug"]


def test_a_page_takes_its_sources_new_title_and_keeps_its_address(team):
    team.upload("rates.md", RATES.format("Rates", 60))
    before = team.all("events/")[-1]["created_at"]
    team.upload("rates.md", RATES.format("Allowances", 64))
    assert pages(team) == {"rates": "Allowances"} and pages(team, as_of=before) == {"rates": "Rates"}
    assert "$64" in team.get("pages/rates/")["markdown"]
    assert team.all("feed/")[-1]["title"] == "Allowances"
    team.upload("rates.md", RATES.format("ALLOWANCES", 64))
    assert pages(team) == {"rates": "ALLOWANCES"}


@pytest.mark.parametrize("order", [(2020, 2023, 2099), (2099, 2023, 2020), (2023, 2099, 2020)])
def test_each_day_shows_the_title_of_its_edition_in_whatever_order_they_came(team, order):
    for year in order:
        team.upload("rates.md", RATES.format(f"Rates {year}", year), effective_on=f"{year}-01-01")
    slug = f"rates-{order[0]}"
    assert pages(team) == {slug: "Rates 2023"} and not team.pending()
    for year in order:
        assert pages(team, valid_on=f"{year}-06-01") == {slug: f"Rates {year}"}
        assert team.get(f"pages/{slug}/", valid_on=f"{year}-06-01")["markdown"].startswith(f"# Rates {year}\n")


def test_a_title_waits_for_the_changes_of_its_edition_and_a_refusal_sticks(team):
    team.upload("rates.md", RATES.format("Rates", 60))
    team.policy("balanced")
    team.upload("rates.md", RATES.format("Rates for 2027", 64))
    assert pages(team) == {"rates": "Rates"}
    (title,) = [each for each in team.pending() if each["summary"] == "New title: Rates for 2027"]
    assert "Rates for 2027</b>" in team.browser().get(f"/t/{team.slug}/changesets/{title['changeset']}/").text
    team.decide(title, "reject")
    team.decide_all("approve")
    team.upload("rates.md", RATES.format("Rates for 2027", 64) + "\nTips are not covered.\n")
    assert pages(team) == {"rates": "Rates"} and not team.pending()


def test_a_source_that_takes_up_an_old_title_gets_a_page_of_its_own(team):
    team.upload("rates.md", RATES.format("Design", 60), effective_on="2020-01-01")
    team.upload("rates.md", RATES.format("Studio Design", 60), effective_on="2023-01-01")
    team.upload("parking.md", PARKING.format("Design"))
    assert pages(team) == pages(team, valid_on="2021-01-01") == {"design": "Studio Design", "design-2": "Design"}


def test_a_retitled_source_leaves_the_page_that_it_shared_and_the_other_can_follow(team):
    team.upload("rates.md", RATES.format("Notes", 60))
    team.upload("parking.md", PARKING.format("Notes"))
    team.upload("rates.md", RATES.format("Site guide", 64))
    assert pages(team) == {"notes": "Notes", "site-guide": "Site guide"}
    assert [team.claim(each)["page"] for each in ("$64", "Receipts", "Bays")] == ["site-guide", "site-guide", "notes"]
    team.upload("parking.md", PARKING.format("Site guide"))
    assert pages(team) == {"site-guide": "Site guide"} and leads_to(team, "notes") == "site-guide"


def test_a_source_joins_the_page_that_has_its_new_title_and_can_leave_again(team):
    team.upload("rates.md", RATES.format("Rates", 60))
    team.upload("parking.md", PARKING.format("Parking"))
    team.upload("rates.md", RATES.format("Parking", 60))
    assert pages(team) == {"parking": "Parking"} and leads_to(team, "rates") == "parking"
    team.upload("rates.md", RATES.format("Rates", 60))
    assert team.titles() == ["Parking", "Rates"] and leads_to(team, "rates") == team.claim("$60")["page"] != "parking"


def test_an_old_edition_does_not_take_its_source_to_a_namesake(team):
    team.upload("rates.md", RATES.format("Rates", 64), effective_on="2023-01-01")
    team.upload("parking.md", PARKING.format("Parking"))
    team.upload("rates.md", RATES.format("Parking", 60), effective_on="2020-01-01")
    assert team.claim("$60", valid_on="2021-01-01")["page"] == "rates"
    assert pages(team, valid_on="2021-01-01") == {"rates": "Rates", "parking": "Parking"}


def test_a_topics_page_becomes_that_of_the_source_which_takes_its_title(team):
    for at, fact in enumerate(["Vans stop at", "Staff gather at", "Pallets are kept at", "Post is sorted at"]):
        team.upload(f"note{at}.md", f"# Note {at}\n\n{fact} Marsh Depot.\n")
    team.upload("rates.md", RATES.format("Rates", 60))
    assert "marsh-depot" in pages(team)
    team.upload("rates.md", RATES.format("Marsh Depot", 60))
    assert leads_to(team, "marsh-depot") == "rates" and "Vans stop" in team.page("Marsh Depot")["markdown"]


def test_erasing_a_source_leaves_none_of_its_titles(team):
    team.upload("a.md", RATES.format("Osprey terms", 60), effective_on="2023-01-01")
    team.upload("a.md", RATES.format("Kestrel terms", 61), effective_on="2020-01-01")
    source = team.upload("a.md", RATES.format("Merlin terms", 62), effective_on="2099-01-01")
    before = team.all("events/")[-1]["created_at"]
    team.post(f"sources/{source['id']}/erase/", confirm="a.md")
    kept = [team.all(path) for path in ("feed/", "changesets/", "candidates/")]
    kept += [team.all("pages/", as_of=before, valid_on=f"{year}-06-01") for year in (2020, 2023, 2099)]
    assert not [bird for bird in ("osprey", "kestrel", "merlin") if bird in json.dumps(kept).lower()]


PACKING = "# {}\n\n## Packing\n\n- Boots\n- Gloves\n- Torch\n- Flares\n"


def test_a_new_title_rewords_no_claim_that_reads_as_before(team):
    team.upload("kit.md", PACKING.format("Field work"))
    before = {claim["anchor"]: claim["text"] for claim in team.claims()}
    team.policy("manual")
    team.upload("kit.md", PACKING.format("Working outdoors"))
    assert [candidate["summary"] for candidate in team.pending()] == ["New title: Working outdoors"]
    assert {claim["anchor"]: claim["text"] for claim in team.claims()} == before


def test_the_report_shows_the_title_that_a_claim_has_lost(team):
    for title in ("Harbour Clinic", "Field work"):
        team.upload("kit.md", PACKING.format(title))
    (entry,) = [each for each in team.all("report/") if each["candidate"]["kind"] == "supersede"]
    assert entry["candidate"]["summary"].startswith("The same rewording") and ":”" not in entry["candidate"]["summary"]
    topics = {(change["old"]["topic"], change["new"]["topic"]) for change in entry["changes"]}
    assert topics == {("Harbour Clinic, Packing", "Packing")}
    assert "Under “Harbour Clinic, Packing”" in team.browser().get(f"/t/{team.slug}/report/").text


@pytest.mark.parametrize("title", ["Working outdoors", "Harbour Clinic"])
def test_a_removed_claim_stays_out_under_a_new_title(team, title):
    team.upload("kit.md", PACKING.format("Field work"))
    team.post(f"claims/{team.claim('Flares')['anchor']}/remove/")
    team.upload("kit.md", PACKING.format(title))
    assert team.quotes() == ["Boots", "Gloves", "Torch"]
