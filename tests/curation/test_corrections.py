"""A correction stands in the place of what it corrects."""

import re

import pytest

STEPS = "# Trips\n\n1. Get approval.\n2. Book the trip at least {} days ahead.\n3. Send the receipts.\n"
RATES = "# Rates\n\n| City | Meals |\n|---|---|\n| Boise | $40 |\n| Denver | ${} |\n| Tulsa | $51 |\n"
HOTELS = "# Travel\n\nBook early. The hotel limit is ${} a night. Keep the bill.\n"
SHAPES = {
    "step": (STEPS, "Book the trip at least 7 days ahead."),
    "row": (RATES, "Denver | $7"),
    "row as its claim reads": (RATES, "Rates: City: Denver; Meals: $7"),
    "row in other words": (RATES, "Meals in Denver cost $7."),
    "sentence": (HOTELS, "The hotel limit is $7 a night."),
    "sentence in other words": (HOTELS, "Rooms may cost $7."),
}
every_shape = pytest.mark.parametrize("template, correction", SHAPES.values(), ids=SHAPES)


def correct(team, containing, text):
    return team.post(f"claims/{team.claim(containing)['anchor']}/correct/", text=text)


def flags(team, *values):
    return [[claim["flags"] for claim in team.claims(value)] for value in values]


def body(team, title):
    """A page's text, less its anchors."""
    return re.sub(r" ?\{#claim-\w+\}", "", team.page(title)["markdown"])


@every_shape
def test_a_later_edition_is_reviewed_against_a_correction(team, template, correction):
    team.upload("rules.md", template.format(65))
    correct(team, "65", correction)
    team.policy("balanced")
    team.upload("rules.md", template.format(88))
    (waiting,) = team.pending()
    assert waiting["kind"] == "contradiction" and flags(team, "65", "7", "88") == [[], [["disputed"]], []]
    corrected = team.claim("7")["anchor"]
    team.decide(waiting, "approve", resolution="replace")
    assert flags(team, "65", "7", "88") == [[], [], [[]]]
    assert corrected in team.claim("88")["supersedes"]


@pytest.mark.parametrize(
    "resolution, left", [("keep", [[[]], []]), ("both", [[[]], [[]]]), ("dispute", [[["disputed"]], [["disputed"]]])]
)
def test_each_resolution_of_an_edition_against_a_correction_holds(team, resolution, left):
    team.upload("trips.md", STEPS.format(65))
    correct(team, "65", SHAPES["step"][1])
    team.policy("balanced")
    team.upload("trips.md", STEPS.format(88))
    team.decide_all("approve", resolution=resolution)
    team.upload("trips.md", STEPS.format(88) + "\nTravel light.\n")
    assert flags(team, "7 days", "88") == left and not team.pending()
    team.upload("trips.md", STEPS.format(99) + "\nTravel light.\n")
    assert [candidate["kind"] for candidate in team.pending()] == ["contradiction"]


def test_a_labelled_row_keeps_its_cells_and_its_card_names_the_correction(team):
    office = "<h1>Office</h1><table><tr><td>Floor</td><td>Level {}</td></tr><tr><td>Desks</td><td>40</td></tr></table>"
    team.upload("office.html", office.format(65))
    correct(team, "65", team.claim("65")["text"].replace("65", "7"))
    assert "| Floor | Level 7" in body(team, "Office")
    team.policy("balanced")
    team.upload("office.html", office.format(88))
    assert team.pending()[0]["summary"].startswith("Changes what an editor corrected")


def test_an_edition_that_adopts_a_correction_disputes_nothing(team):
    team.upload("trips.md", STEPS.format(65))
    correct(team, "65", SHAPES["step"][1])
    anchor = team.claim("7 days")["anchor"]
    team.upload("trips.md", STEPS.format(7))
    claim = team.claim("7 days")
    assert (claim["anchor"], claim["flags"], [c["source"] for c in claim["citations"]]) == (anchor, [], ["trips.md"])


@pytest.mark.parametrize("shape", ["step", "row", "row as its claim reads", "sentence"])
def test_a_correction_keeps_its_place_as_the_document_grows(new_team, shape):
    (template, correction), team, plain = SHAPES[shape], new_team(), new_team()
    team.upload("rules.md", template.format(65))
    correct(team, "65", correction)
    grown = template.replace("\n\n", "\n\nAll of this is binding on everyone who travels for work.\n\n## Detail\n\n", 1)
    team.upload("rules.md", grown.format(65))
    plain.upload("rules.md", grown.format(7))
    (title,) = plain.titles()
    assert body(team, title) == body(plain, title)


def test_a_corrected_row_is_added_up_and_a_corrected_step_is_told_in_order(team):
    team.upload("rates.md", RATES.format(65))
    team.upload("trips.md", STEPS.format(88))
    correct(team, "65", "Denver | $9")
    correct(team, "88", SHAPES["step"][1])
    assert team.ask("What is the total of meals?")["value"] == 100
    told = team.ask("How many days ahead do I book the trip?")["answer"]
    assert told.index("Get approval") < told.index("7 days") < told.index("Send the receipts")


def test_a_corrected_item_keeps_its_lead_in(team):
    team.upload("lab.md", "# Lab\n\nThe following are never allowed:\n\n- Candles\n- Kettles\n")
    correct(team, "Kettles", "Toasters")
    assert "never allowed" in team.claim("Toasters")["text"]
    assert body(team, "Lab").count("never allowed") == 1


def test_a_correction_has_the_days_of_what_it_corrects(team):
    team.upload("travel.md", HOTELS.format(150), effective_on="2022-01-01")
    team.upload("travel.md", HOTELS.format(175), effective_on="2024-01-01")
    correct(team, "$175", "The hotel limit is $180 a night.")
    team.policy("balanced")
    team.upload("travel.md", HOTELS.format(200), effective_on="2099-01-01")
    team.decide_all("approve", resolution="replace")
    said = [team.claim("limit", valid_on=day) for day in ("2023-01-01", "2025-01-01", "2099-01-01")]
    assert [(re.search(r"\d+", claim["text"])[0], claim["flags"]) for claim in said] == [
        ("150", []),
        ("180", []),
        ("200", []),
    ]


def test_the_day_that_a_sentence_states_can_be_corrected(team):
    team.upload("fees.md", "# Fees\n\nFrom 1 March 2020, the fee is $5.\n")
    correct(team, "$5", "From 1 January 2020, the fee is $5.")
    assert team.claims("$5", valid_on="2020-02-01") and not team.claims("$5", valid_on="2019-12-01")
    assert "January" in team.claim("$5")["text"]


def test_the_second_of_two_corrections_meets_the_first(team):
    team.upload("trips.md", STEPS.format(65))
    team.policy("balanced")
    first = correct(team, "65", "Book the trip at least 7 days ahead.")
    correct(team, "65", "Book the trip at least 9 days ahead.")
    team.post("candidates/decide/", verdict="approve")
    (second,) = team.pending()
    (item,) = team.get(f"candidates/{second['id']}/")["items"]
    assert team.get(f"candidates/{first['id']}/")["status"] == "approved" and "7 days" in item["old"]["text"]
    team.decide(second, "approve")
    assert flags(team, "65", "7 days", "9 days") == [[], [], [[]]]


def test_a_claim_can_be_corrected_back_and_forth(team):
    team.upload("travel.md", HOTELS.format(150))
    for old, new in ((150, 160), (160, 170), (170, 150), (150, 160)):
        correct(team, f"${old}", f"The hotel limit is ${new} a night.")
        assert f"${new}" in team.claim("limit")["text"]


def test_one_sentence_of_a_longer_correction_can_be_corrected(team):
    team.upload("travel.md", HOTELS.format(150))
    correct(team, "$150", "The hotel limit is $160 a night. Hostels cost $30.")
    correct(team, "$30", "Hostels cost $35.")
    assert "early. The hotel limit is $160 a night. Hostels cost $35. Keep" in " ".join(body(team, "Travel").split())


def test_a_correction_that_changes_nothing_is_refused(team):
    team.upload("rates.md", RATES.format(65))
    claim = team.claim("65")
    for text in (claim["text"], "Denver |  $65"):
        refusal = team.send("post", f"claims/{claim['anchor']}/correct/", text=text)
        assert refusal.status_code == 400 and "says that already" in refusal.json()["detail"]


def test_a_correction_leaves_with_its_sentence_or_source_and_comes_back_with_it(team):
    source = team.upload("trips.md", STEPS.format(65))
    correct(team, "65", SHAPES["step"][1])
    retraction = team.retract(source)
    assert not team.claims()
    team.post(f"candidates/{retraction['id']}/undo/")
    assert flags(team, "65", "7 days") == [[], [[]]]
    team.policy("balanced")
    team.upload("trips.md", "# Trips\n\n1. Get approval.\n2. Send the receipts.\n")
    assert team.claim("7 days")["flags"] == ["stale"]
    (waiting,) = team.pending()
    assert "Its correction leaves too" in team.browser().get(f"/t/{team.slug}/changesets/{waiting['changeset']}/").text
    team.decide(waiting, "approve")
    assert not team.claims("days")


def test_removing_one_side_of_a_correction_leaves_the_other_as_it_is(team):
    team.upload("trips.md", STEPS.format(65))
    correct(team, "65", SHAPES["step"][1])
    team.upload("trips.md", STEPS.format(88))
    team.post(f"claims/{team.claim('88')['anchor']}/remove/")
    assert flags(team, "7 days", "88") == [[[]], []]
    team.post(f"claims/{team.claim('7 days')['anchor']}/remove/")
    assert not team.claims("days")


def test_a_moved_correction_stays_moved(team):
    team.upload("travel.md", HOTELS.format(150))
    team.upload("trips.md", STEPS.format(65))
    correct(team, "$150", "The hotel limit is $160 a night.")
    team.post(f"claims/{team.claim('$160')['anchor']}/move/", page="trips")
    team.upload("travel.md", HOTELS.format(150) + "\nTravel light.\n")
    assert team.claim("limit")["page"] == "trips"


def test_restoring_a_page_takes_a_correction_out_and_puts_it_back(team):
    team.upload("travel.md", HOTELS.format(150))
    correct(team, "$150", "The hotel limit is $160 a night.")
    *_, before, after = team.all("pages/travel/events/")
    for event, value in ((before, "$150"), (after, "$160")):
        team.post(f"events/{event['id']}/restore/")
        assert value in team.claim("limit")["text"]


def test_a_correction_meets_other_sources_as_its_own_source_would(team):
    team.upload("old.md", HOTELS.format(100), effective_on="2020-01-01")
    team.upload("new.md", HOTELS.format(150), effective_on="2022-01-01")
    correct(team, "$150", "The hotel limit is $160 a night.")
    assert flags(team, "$100", "$150", "$160") == [[], [], [[]]]
    team.upload("newest.md", HOTELS.format(200), effective_on="2024-01-01")
    assert flags(team, "$150", "$160", "$200") == [[], [], [[]]]


@pytest.mark.parametrize("template", [STEPS, RATES, HOTELS], ids=["step", "row", "sentence"])
def test_a_claim_that_a_rejection_keeps_stays_in_its_place(new_team, template):
    team, plain = new_team(), new_team()
    team.upload("rules.md", template.format(65))
    team.policy("balanced")
    grown = template.replace("\n\n", "\n\nAll of this is binding on everyone who travels for work.\n\n", 1)
    team.upload("rules.md", grown.format(88))
    team.decide(team.pending(kind="supersede")[0], "reject")
    team.decide_all("approve")
    plain.upload("rules.md", grown.format(65))
    (title,) = plain.titles()
    assert body(team, title) == body(plain, title)


def table(*columns, miles=200):
    cells = {"Van": ("V1", "V2", "V3"), "Depot": ("Hull", "York", "Bath"), "Miles": (100, miles, 300)}
    cells |= {"Base": cells["Depot"], "Total miles": cells["Miles"], "Driver": ("Jo", "Al", "Mo")}
    rows = [columns, ["---"] * len(columns), *zip(*(cells[column] for column in columns), strict=True)]
    return "# Fleet\n\n" + "".join(f"| {' | '.join(map(str, row))} |\n" for row in rows)


@pytest.mark.parametrize(
    "columns", ["Van,Base,Miles", "Van,Depot,Total miles", "Van,Miles,Depot", "Van,Driver,Depot,Miles", "Van,Miles"]
)
def test_a_corrected_row_follows_its_table_s_columns(new_team, columns):
    team, plain = new_team(), new_team()
    team.upload("fleet.md", table("Van", "Depot", "Miles"), effective_on="2020-01-01")
    correct(team, "V2", "V2 | York | 210")
    before = team.claim("V2")
    team.policy("balanced")
    team.upload("fleet.md", table(*columns.split(",")), effective_on="2022-01-01")
    assert [candidate["kind"] for candidate in team.pending()] == ["supersede"]
    team.decide_all("approve")
    team.policy("automatic")
    plain.upload("fleet.md", table(*columns.split(","), miles=210))
    assert body(team, "Fleet") == body(plain, "Fleet")
    assert team.ask("What is the sum of miles?")["value"] == 610
    assert team.claim("V2")["anchor"] == before["anchor"]
    assert team.claim("V2", valid_on="2021-01-01")["text"] == before["text"]
    team.post(f"claims/{before['anchor']}/remove/")
    assert not team.claims("V2")


def test_a_kept_correction_takes_the_lead_in_of_the_new_edition(team):
    lab = "# Lab\n\nThese are {}:\n\n- Candles\n- Food over 100 g\n"
    team.upload("lab.md", lab.format("not allowed"))
    correct(team, "Food", "Food over 50 g")
    team.policy("balanced")
    team.upload("lab.md", lab.format("allowed"))
    team.decide(team.pending(kind="contradiction")[0], "approve", resolution="keep")
    assert team.claim("Food")["text"].endswith("These are allowed: Food over 50 g")


def test_an_edition_may_go_back_to_a_value_whose_correction_was_adopted(team):
    team.upload("travel.md", HOTELS.format(150), effective_on="2020-01-01")
    correct(team, "$150", "The hotel limit is $160 a night.")
    for year, value in ((2022, 160), (2024, 150)):
        team.upload("travel.md", HOTELS.format(value), effective_on=f"{year}-01-01")
    said = [team.claim("limit", valid_on=f"{year}-06-01") for year in (2020, 2022, 2024)]
    assert [(re.search(r"\d+", c["text"])[0], c["flags"]) for c in said] == [("160", []), ("160", []), ("150", [])]
    team.upload("other.md", HOTELS.format(999))
    assert team.claim("$150")["flags"] == ["disputed"]


def test_an_edition_can_be_corrected_before_it_takes_effect(team):
    team.upload("travel.md", HOTELS.format(150), effective_on="2020-01-01")
    team.upload("travel.md", HOTELS.format(1750), effective_on="2099-01-01")
    anchor, browser = team.claim("$1750", valid_on="2099-01-01")["anchor"], team.browser()
    screen = browser.get(f"/t/{team.slug}/claims/{anchor}/?valid_on=2099-06-01").text
    form = browser.get(re.search(r'href="([^"]+)">Propose a correction', screen)[1]).text
    assert "takes effect on 1 Jan 2099" in form and "Propose the correction" in form
    team.post(f"claims/{anchor}/correct/", text="The hotel limit is $175 a night.")
    assert "$150" in team.claim("limit")["text"] and "$175 " in team.claim("limit", valid_on="2099-01-01")["text"]


def test_an_answer_does_not_pass_a_correction_off_as_the_document_s_words(team):
    team.upload("travel.md", HOTELS.format(150))
    assert "corrected" not in team.ask("What is the hotel limit?")["answer"]
    correct(team, "$150", "The hotel limit is $160 a night.")
    assert "[1] Travel, as an editor corrected it" in team.ask("What is the hotel limit?")["answer"]


@pytest.mark.parametrize(
    "resolution, words", [("keep", "by keeping"), ("replace", "by replacing"), ("both", "as true")]
)
def test_the_record_says_how_a_dispute_was_settled(team, resolution, words):
    team.upload("travel.md", HOTELS.format(150))
    team.upload("other.md", HOTELS.format(160))
    claim, other = (team.claim(value)["anchor"] for value in ("$150", "$160"))
    settled = team.post(f"claims/{claim}/resolve/", other=other, resolution=resolution)
    assert settled["summary"].startswith(f"Resolve {words}") and "$150" in settled["summary"]


@pytest.mark.parametrize("lead_in", ["Staff may claim up to £140 a night if", "Staff may not claim £120 a night if"])
def test_a_lead_in_is_not_changed_through_one_of_its_items(team, lead_in):
    team.upload("hotels.md", "# Hotels\n\nStaff may claim up to £120 a night if:\n\n- the trip is long\n- it is late")
    path = f"claims/{team.claim('the trip is long')['anchor']}/correct/"
    refused = team.send("post", path, text=f"{lead_in}: the trip is long")
    assert refused.status_code == 400 and "governs this claim" in refused.content.decode()
    team.post(path, text=team.claim("the trip is long")["text"].replace("long", "far"))
    assert team.claim("the trip is far")["text"].count("£120") == 1
