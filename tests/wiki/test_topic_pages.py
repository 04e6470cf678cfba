"""With no model, a topic's page says each thing once, in the order in which a reader wants it."""

import re
from datetime import timedelta

from django.db import connection
from django.utils import timezone

from tests.curation.test_imports import import_
from tests.web.visitor import Visitor, text_of
from wiki.pages import topic_map

RULES = {
    "Gates": "A badge is a card that opens the gates. Badges must be returned within 5 days. Gates shut at dusk.",
    "Fees": "A new badge costs $12. Badges are printed in colour.",
    "Safety": "Badges are checked every month. Badges are printed in colour.",
}


def wiki(team, texts):
    import_(team, {f"{title}.md": f"# {title}\n\n{text}\n" for title, text in texts.items()})


def sections(team, title):
    """The text under each heading, without anchors and with links as their labels."""
    markdown = re.sub(r" ?\{#claim-\w+\}|\[\[[^|\]]*\||\]\]", "", team.page(title)["markdown"])
    return dict(part.partition("\n\n")[::2] for part in re.split(r"^#+ ", markdown, flags=re.M)[1:])


def test_a_concept_opens_with_its_definition_and_key_facts_and_says_each_thing_once(team):
    wiki(team, RULES)
    page = sections(team, "Badges")
    assert list(page) == ["Badges", "Key facts", "Details"]
    assert page["Badges"].startswith("A badge is a card that opens the gates.")
    assert re.findall(r"^\| (\w[\w ]*) \|", page["Key facts"], re.M) == ["Kind", "Amount", "Deadline", "How often"]
    assert page["Details"].count("printed in colour") == 1 and "dusk" not in str(page)


def test_a_page_with_no_definition_opens_with_none(team):
    wiki(team, RULES | {"Gates": "Badges are the responsibility of the porter. A badge is the key to this door."})
    assert sections(team, "Badges")["Badges"] == ""


def test_a_key_fact_names_its_heading_and_a_list_takes_its_lead_in_along(team):
    rules = "All badges must have:\n\n- a life of at most 2 years\n- a check every week"
    wiki(team, RULES | {"Yard": f"## Contractors at night\n\nBadges are washed every day.\n\n## Checks\n\n{rules}"})
    page = sections(team, "Badges")
    assert "| Yard, Contractors at night | Badges are washed every day. |" in page["Key facts"]
    assert str(page).count("All badges must have") == page["Key facts"].count("All badges must have") == 1


def test_a_name_is_not_linked_inside_a_longer_one(team):
    texts = {
        "Fuel": "It is dear.",
        "Fuel card": "It is blue.",
        "Vans": "A Fuel Card pays if the Fuel Card is valid for Fuel.",
    }
    wiki(team, texts)
    assert "if the Fuel Card is valid for [[fuel|Fuel]]" in team.page("Vans")["markdown"]


def test_disagreements_stand_together(team):
    wiki(team, RULES | {"Visitors": "Badges must be returned within 9 days."})
    page = sections(team, "Badges")
    assert re.findall(r"\d days", page["Where sources disagree"]) == ["5 days", "9 days"]
    assert "days" not in page["Key facts"]


def test_one_side_of_a_dispute_is_flagged_and_is_no_key_fact(team):
    kept = "Gate logs must be kept for {} years."
    wiki(team, RULES | {"Logs": f"{kept.format(2)} They show each use of badges.", "Audit": kept.format(5)})
    page = sections(team, "Badges")
    assert "Where sources disagree" not in page and "2 years" not in page["Key facts"]
    assert "badges. *(disputed)*" in page["Details"]


def test_what_changed_lately_is_marked_for_a_month(team, clock):
    wiki(team, RULES)
    wiki(team, {"Fees": RULES["Fees"].replace("$12", "$15")})
    assert Visitor(team).open("pages/badges/").texts("badge") == ["changed"]
    clock(timezone.now() + timedelta(days=32))
    assert Visitor(team).open("pages/badges/").texts("badge") == []


def test_a_long_page_is_divided_by_aspect_and_not_by_file(team):
    days = {"North": ("red", "sky", "porter"), "South": ("blue", "sea", "warden"), "East": ("green", "hill", "clerk")}
    text = "## Appearance\n\nSome badges are {}. Some badges show the {}.\n\n## Losing one\n\nLost badges go to a {}."
    wiki(team, {f"{site} notes": text.format(*words) for site, words in days.items()})
    page = sections(team, "Badges")
    assert [colour in page["Appearance"] for colour in ("red", "blue", "green", "porter")] == [True, True, True, False]
    assert all(role in page["Losing one"] for role in ("porter", "warden", "clerk"))


def test_cases_make_a_table_in_the_order_of_their_days(team):
    days = {"A": "2024-09-02", "B": "2022-01-15", "C": "2023-05-30"}
    wiki(team, {f"Memo {name}7": f"On {day}, Ostrava Mutual was offline." for name, day in days.items()})
    assert re.findall(r"^\| (\d\S+) \|", sections(team, "Ostrava Mutual")["By date"], re.M) == sorted(days.values())


def test_the_cap_keeps_the_claims_that_are_about_the_topic(team, monkeypatch):
    monkeypatch.setattr("wiki.pages.gathering.MAX_GATHERED", 3)
    passing = "Staff, guests, drivers, cooks and porters from Leeds, York, Hull or Bath once saw {} Voyagent."
    texts = {f"Aside A{n}": passing.format(word) for n, word in enumerate(["a", "the", "some"])}
    wiki(team, texts | {f"Memo M{n}": f"Our Voyagent lists {what}." for n, what in enumerate(["cars", "inns", "jets"])})
    page = team.page("Voyagent")
    assert page["is_capped"] and page["markdown"].count("Our Voyagent lists") == 3


def test_a_full_page_shows_the_same_claims_whichever_came_first(new_team, monkeypatch):
    monkeypatch.setattr("wiki.pages.gathering.MAX_GATHERED", 3)
    texts = [(f"Memo M{n}", f"Trip T{n} is booked in Voyagent.") for n in range(5)]
    forwards, backwards = new_team(), new_team()
    wiki(forwards, dict(texts))
    wiki(backwards, dict(reversed(texts)))
    assert sections(forwards, "Voyagent") == sections(backwards, "Voyagent")


def test_the_front_page_maps_narrower_topics_under_broader_ones(team):
    visitors = {
        "Desk": "A visitor badge is a paper pass for one day. Visitor badges are yellow.",
        "Porch": "Visitor badges hang by the door.",
        "Yard": "Visitor badges do not open the shed.",
    }
    more = {f"Memo M{n}": f"Badges carry a {what}." for n, what in enumerate(["photo", "chip", "logo", "clip"])}
    wiki(team, RULES | visitors | more)
    (mapped,) = Visitor(team).open("pages/").find("map")
    assert [text_of(link) for link in mapped.xpath(".//h3/a")] == ["Badges"]
    assert [text_of(link) for link in mapped.xpath(".//li/a")] == ["Visitor badges"]
    assert "A visitor badge is a paper pass for one day." in text_of(mapped)


def test_the_map_reads_no_more_of_a_topic_that_has_more_claims(new_team, monkeypatch):
    monkeypatch.setattr(topic_map, "SAMPLE", 3)
    monkeypatch.setattr(topic_map, "MOST_COUNTED", 3)

    def work(claims):
        team, rows = new_team(), []
        wiki(
            team, {f"Memo M{n}": " ".join(f"Van V{n}x{m} is listed in Voyagent." for m in range(claims)) for n in "123"}
        )
        visitor = Visitor(team)

        def count_rows(execute, sql, params, many, context):
            result = execute(sql, params, many, context)
            rows.append(context["cursor"].rowcount)
            return result

        with connection.execute_wrapper(count_rows):
            assert "Voyagent" in visitor.open("pages/").texts("map")[0]
        return rows

    assert work(2) == work(8)


def test_a_rate_is_neither_how_often_nor_how_long(team):
    rates = (
        "This sheet gives the badge colours and the hourly rates. Badges are mended at 1.25 times the hourly rate for "
        "hours above 40 a week. A badge that fails twice in a month is sent to the maker. Badges are wiped daily. "
        "Lost badges are kept for a year."
    )
    wiki(team, RULES | {"Rates": rates})
    rows = re.findall(r"^\| (How \w+) \| Rates \| (.+) \|", sections(team, "Badges")["Key facts"], re.M)
    assert rows == [("How often", "Badges are wiped daily."), ("How long", "Lost badges are kept for a year.")]


def test_a_gathered_sentence_keeps_the_heading_that_says_what_it_is_about(team):
    yard = "## Theft\n\nBadges are cancelled by the porter.\n\n## Floods\n\nBadges are dried after floods."
    wiki(team, RULES | {"Yard": yard})
    details = sections(team, "Badges")["Details"]
    assert "- Theft: Badges are cancelled by the porter." in details and "- Badges are dried" in details


def test_claims_that_only_hold_the_name_are_folded_away_and_keep_their_anchors(team):
    deeds = "pays the rent,owns the vans,runs the shop,holds the lease,buys the flour,hires the cooks,sets the menu"
    texts = {f"Memo M{n}": f"Ask at Larkfield. Larkfield {deed}." for n, deed in enumerate(deeds.split(","))}
    asides = "All Larkfield aprons are washed every week. Bring your Larkfield mug. Wear the Larkfield hat."
    wiki(team, texts | {"Kit": asides})
    shown, _, folded = team.page("Larkfield")["markdown"].partition("## Mentioned in passing {.folded}")
    assert "pays the rent" in shown and "aprons" not in shown
    assert "aprons" in folded and folded.count("{#claim-") == 3


def test_a_speakers_page_says_who_they_are_and_what_happened_when(team):
    said = {"2024-05-02": "I bought a kiln last week.", "2024-01-09": "I moved to Hull yesterday."}
    said |= {"2024-03-01": "We signed the lease.", "2024-04-04": "I work as a midwife."}
    talk = "Ines: Hey Tamsin! {} How are you?\n\nTamsin: That sounds great, Ines!\n\nInes: Thanks, I am so glad!"
    wiki(team, {f"Ines and Tamsin, {day}": talk.format(news) for day, news in said.items()})
    page = sections(team, "Ines")
    assert page["Ines"] == "" and "| I work as a midwife. |" in page["In their own words"]
    rows = re.findall(r"^\| (\d\S+) \| Ines and Tamsin \| (.+) \|", page["By date"], re.M)
    assert rows == [(day, said[day]) for day in ("2024-01-09", "2024-03-01", "2024-05-02")]


def test_a_broad_topic_is_an_overview_that_leads_to_its_documents(team):
    deeds = "pays the rent,owns the vans,runs the shop,holds the lease,buys the flour,hires the cooks,sets the menu"
    deeds += ",sweeps the yard,mends the roof,keeps the keys,prints the bills"
    texts = {f"Memo M{n}": f"Ask at Larkfield. Larkfield {deed}." for n, deed in enumerate(deeds.split(","))}
    ovens = "".join(f"## {part}\n\nLarkfield cleans the {part.lower()}.\n\n" for part in ("Ovens", "Sinks", "Floors"))
    wiki(team, texts | {"Kitchen": ovens})
    page = sections(team, "Larkfield")
    assert page["Main points"].count("- ") == 6
    assert "Larkfield cleans the sinks." in page["Kitchen: Ovens · Sinks · Floors {.folded}"]
    assert team.page("Larkfield")["markdown"].count("{#claim-") >= len(texts) + 3


def test_a_section_on_the_topic_comes_whole_and_a_sentence_that_needs_its_neighbours_is_put_aside(team):
    own = "## Badge care\n\nSoak the badge in soap. Then rinse it.\n\nLeave it on a towel."
    others = {f"Memo M{n}": f"Badges carry a {what}." for n, what in enumerate(["photo", "chip", "logo", "clip"])}
    wiki(team, RULES | others | {"Yard": own, "Shed": "Bolt the shed. In order to do that, badges must be shown."})
    page = sections(team, "Badges")
    assert page["Badge care"].startswith("*From* Yard") and "towel" in page["Badge care"]
    assert "In order to do that" in page["Mentioned in passing"]


def test_rows_stay_a_table(team):
    wiki(team, RULES | {"Shop": "## Badge prices\n\n| Size | Price |\n|-|-|\n| Small | $3 |\n| Large | $5 |"})
    assert "| Size | Price |\n| --- | --- |\n| Small | $3 |\n| Large | $5 |" in "".join(
        sections(team, "Badges").values()
    )


def test_an_entry_of_a_glossary_is_a_definition(team):
    wiki(team, RULES | {"Gates": "Badges open gates.", "Glossary": "Badges: Plastic cards worn on site."})
    assert sections(team, "Badges")["Badges"].startswith("Badges: Plastic cards worn on site.")


def test_the_map_gives_no_single_rule_as_the_line_on_a_topic(team):
    wiki(team, RULES | {"Gates": "## Lost badges\n\nBadges must be reported to the porter by noon."})
    assert Visitor(team).open("pages/").texts("map")[0].startswith("Badges Lost badges · ")
