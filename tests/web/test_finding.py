"""What the screens show of searches, citations and computed answers."""

from tenants.models import Role
from tests.web.visitor import Visitor, text_of

PARKING = "# Parking\n\nThe yard opens at 7 am. Permits cost $40 a month. Bicycles hang beside the boiler."
VANS = "Van,Region,Seats\n" + "".join(f"V-{n},North,{n % 5 + 2}\n" for n in range(1, 131))
WAITING = "waiting for review could alter"


def marked(screen):
    return [text_of(mark) for mark in screen.root.iter("mark")]


def test_search_marks_the_words_and_lists_nothing_for_nonsense(team, owner):
    team.upload("parking.md", PARKING.replace("Permits", "<i>&lt;b&gt;</i> Permits"))
    assert marked(owner.open("search/", q="permit costs")) == ["Permits", "cost"]
    assert "Nothing matches" in owner.open("search/", q="xyzzyq").text


def test_a_word_is_completed_in_any_script(team, owner):
    team.upload("stoyanka.md", "# Стоянка\n\nПропуск стоит 40 рублей в месяц.")
    assert marked(owner.open("search/", q="проп")) == ["Пропуск"]


def test_search_finds_search_only_text_for_editors_alone(team, owner):
    team.upload("notes.md", "# Notes\n\nThe boiler is serviced in May.", compile=False)
    assert "serviced in May" in owner.open("search/", q="boiler").text
    assert "serviced in May" not in Visitor(team, Role.READER).open("search/", q="boiler").text


def test_a_search_is_asked_with_one_press(team, owner):
    team.upload("parking.md", PARKING)
    assert "$40" in owner.open("search/", q="What do permits cost?").press("Ask this as a question").texts("answer")[0]


def test_a_readers_citation_leads_to_the_quote_among_what_is_published(team):
    team.upload("parking.md", PARKING)
    team.policy("manual")
    team.upload("parking.md", PARKING.replace("Permits", "The gate code is 4471. Permits"))
    asked = Visitor(team, Role.READER).open("ask/").press("Ask", question="What do permits cost?")
    screen = asked.follow("parking.md")
    assert screen.texts("in-place") == [PARKING.split("\n\n")[1]] and marked(screen) == ["Permits cost $40 a month."]


def test_the_record_of_a_declined_question_keeps_the_closest_claims(team, owner):
    team.upload("parking.md", PARKING)
    asked = owner.open("ask/").press("Ask", question="Which dentist do visitors with permits consult in Lisbon?")
    assert not asked.find("quotes") and asked.texts("rows") == owner.open(asked.url).texts("rows") != []


def test_a_computed_answer_shows_every_row_with_its_cells(team, owner):
    team.upload("vans.csv", VANS)
    asked = owner.open("ask/").press("Ask", question="How many vans are in the North?")
    assert "V-1" in owner.open(asked.find("mark")[0].get("href")).text
    last = owner.open(asked.url).follow("Next").find("scrolling")[0]
    assert [text_of(cell) for cell in last.findall(".//tr")[-1]] == ["V-130", "North", "2"]


def test_only_waiting_rows_of_its_table_put_a_count_in_doubt_and_a_filed_page_does_not_keep_that(team):
    team.upload("vans.csv", "Van,Region,Seats\nV-1,North,2\nV-2,North,3\nV-3,South,3\n")
    team.policy("manual")
    team.upload("parking.md", PARKING)
    team.upload("cars.csv", "Car,Colour\nC-1,Red\nC-2,Blue\n")
    assert WAITING not in team.ask("How many vans are in the North?")["answer"]
    team.upload("more-vans.csv", "Region,Van,Seats\nNorth,V-8,2\nNorth,V-9,7\n")
    reply = team.ask("How many vans are in the North?")
    assert WAITING in reply["answer"]
    team.decide(team.post(f"answers/{reply['id']}/file/"), "approve")
    assert WAITING not in team.page("How many vans are in the North?")["markdown"]


def test_an_answer_and_the_closest_rules_each_say_which_heading_they_stand_under(team, owner):
    team.upload("site.md", "# Site\n\n## Staff yard\n\nPermits cost $40 a month.")
    sure = owner.open("ask/").press("Ask", question="What do permits cost?")
    assert sure.texts("under") == ["Site › Staff yard"]
    unsure = sure.press("Ask", question="Which dentist do visitors with permits consult in Lisbon?")
    assert "Staff yard" in unsure.texts("facts")[0]
    assert unsure.text.index("closest rules") < unsure.text.index("$40") < unsure.text.index("This helped")
