import pytest

from tenants.models import Role
from wiki.search import frequencies
from wiki.search.matching import TermMatcher
from wiki.search.question import Question

LEAVE = "# Leave\n\n## Allowance\n\nStaff get 25 days of annual leave. Requests are made online.\n"
HOW_MUCH = "How much annual leave do staff get?"
FLOOD = "# Archive\n\nThe 1998 flood closed the depot for eleven weeks.\n"
HOW_LONG = "How long did the flood close the depot?"


@pytest.fixture(params=["embeddings", "words_alone"])
def with_and_without_the_model(request):
    request.getfixturevalue(request.param)


def served(reply):
    return " ".join([reply["answer"], *(claim["text"] for claim in reply["evidence"])])


@pytest.mark.usefixtures("with_and_without_the_model")
def test_an_answer_cites_its_bytes_and_names_document_section_and_edition(team):
    team.upload("leave.md", LEAVE.replace("Staff", "Ærø staff"), effective_on="2024-01-01")
    reply = team.ask(HOW_MUCH)
    assert (
        reply["answer"] == "Ærø staff get 25 days of annual leave. [1]\n\n[1] Leave, Allowance, edition of 2024-01-01"
    )
    (citation,) = reply["evidence"][0]["citations"]
    text = team.send("get", f"revisions/{citation['revision']}/text/").content
    assert text[citation["start"] : citation["end"]].decode() == citation["quote"]
    assert team.get(f"revisions/{citation['revision']}/location/", offset=citation["start"]) == {"location": "line 5"}


@pytest.mark.usefixtures("with_and_without_the_model")
def test_an_uncovered_question_is_declined_with_the_nearest_claims(team):
    team.upload("leave.md", LEAVE)
    reply = team.ask("Which ethanol supplier do staff use?")
    assert (reply["mode"], reply["answer"]) == ("none", "No sure answer. These are the closest rules.")
    assert "25 days" in reply["evidence"][0]["text"]


def test_meaning_finds_a_claim_that_shares_no_word(team, embeddings):
    team.upload(
        "a.md", "# Notes\n\nPhysicians can leave their automobiles behind the building.\n\nSoup is served at noon."
    )
    assert "automobiles" in team.get("search/", q="car parking for doctors")["results"][0]["text"]


@pytest.mark.usefixtures("with_and_without_the_model")
def test_unspaced_text_is_searched(team):
    team.upload("a.md", "# 规定\n\n合同必须在三十天内归档。办公室每周五打扫。\n")
    assert team.ask("合同多久归档？")["evidence"][0]["citations"][0]["quote"] == "合同必须在三十天内归档。"


def test_a_long_sentence_of_unspaced_text_is_not_declined_for_its_length(team):
    clauses = "经过部门负责人、财务主管和法律顾问逐级审核并且签字盖章以后，再连同报价单、比价记录以及验收报告一起，"
    team.upload("a.md", f"# 规定\n\n采购合同{clauses}必须在三十天内送到档案室归档。\n")
    assert "三十天" in team.ask("采购合同需要在几天内归档？")["answer"]
    assert team.ask("食堂周末几点开门？")["mode"] == "none"


def test_another_form_of_a_word_is_found_in_a_language_with_no_stemmer(team):
    team.upload("a.md", "# Notizen\n\nDie Rechnungen liegen im Keller.\n\nWelche Farbe das Dach hat, ist offen.\n")
    assert team.ask("Wo liegt die Rechnung?")["answer"].startswith("Die Rechnungen liegen im Keller. [1]")


def test_a_link_leads_to_a_page_that_shares_no_word_and_the_trail_shows_it(team):
    team.upload("payroll.md", "# Payroll\n\nPayroll runs on Ledgerline.\n")
    team.upload("ledgerline.md", "# Ledgerline\n\nLedgerline is made by Norvik Ltd.\n")
    reply = team.ask("Who wrote what payroll runs on?")
    assert "Norvik" in reply["evidence"][1]["text"]
    assert [(step["page"], step["led_to"]) for step in reply["trail"]] == [("payroll", "ledgerline")]


def test_a_procedure_comes_whole_and_in_order(team):
    steps = (
        "## Closing\n\n1. Lock the door.\n2. Set the alarm.\n3. Leave by the yard.\n\nOn Fridays:\n\n1. Empty the bins."
    )
    team.upload("site.md", f"# Site\n\n{steps}")
    lines = team.ask("When do I set the alarm?")["answer"].split("\n\n")[0].split("\n")
    assert lines == [
        "Closing:",
        "1. Lock the door. [1]",
        "2. Set the alarm. [2]",
        "3. Leave by the yard. [3]",
    ]


def test_a_rule_comes_with_its_exception(team):
    team.upload("dogs.md", "# Site\n\nDogs are banned from the wards. The only exception is for guide animals.")
    assert "guide animals" in team.ask("Are dogs banned from the wards?")["answer"]


def test_evidence_fills_a_budget(team):
    team.upload("a.md", "# Bays\n\n" + "\n\n".join(f"Bay B{n} is heated in winter." for n in range(20)))
    assert len(team.ask("Is bay B3 heated?", budget=25)["evidence"]) == 4
    assert len(team.ask("Is bay B3 heated?", limit=2)["evidence"]) == 2


def test_a_request_for_exact_words_gets_the_quote(team):
    team.upload("a.md", "# Harbour Clinic\n\nHarbour Clinic is a hospital. It has 42 beds.")
    assert team.ask("Quote what is said about beds")["answer"].startswith("“It has 42 beds.” [1]")


@pytest.mark.parametrize(
    "fields", [{"question": " "}, {"question": "a\0"}, {"question": "a" * 2001}, {"question": "a", "as_of": "soon"}]
)
def test_a_bad_question_is_refused_with_its_cause(team, fields):
    refusal = team.send("post", "ask/", **fields)
    assert refusal.status_code == 400 and refusal.json()["detail"].startswith(list(fields)[-1])


def test_a_search_only_source_answers_as_unreviewed_text(team):
    source = team.upload("archive.md", FLOOD, compile="false")
    reply = team.ask(HOW_LONG)
    assert (reply["mode"], source["status"], team.claims()) == ("raw", "search_only", [])
    assert reply["answer"].startswith("Unreviewed") and "eleven weeks" in reply["answer"]
    assert (reply["evidence"][0]["anchor"], reply["evidence"][0]["flags"]) == (None, ["unreviewed"])
    assert team.send("post", f"answers/{reply['id']}/file/").status_code == 400


def test_an_admin_can_turn_raw_answers_off(team):
    team.upload("archive.md", FLOOD, compile="false")
    assert team.client_with(Role.EDITOR).put("/api/v1/policy/", {"raw_answers": False}).status_code == 403
    policy = team.call("put", "policy/", raw_answers=False)
    assert (policy["preset"], policy["raw_answers"]) == ("automatic", False)
    assert "eleven" not in served(team.ask(HOW_LONG))


def test_replaced_and_retracted_raw_text_does_not_answer(team):
    team.upload("archive.md", FLOOD, compile="false")
    source = team.upload("archive.md", FLOOD.replace("eleven", "nine"), compile="false")
    assert "nine" in served(team.ask(HOW_LONG)) and "eleven" not in served(team.ask(HOW_LONG))
    team.retract(source)
    assert team.ask(HOW_LONG)["mode"] == "none"


@pytest.mark.parametrize("copy_comes_first", [True, False])
def test_pending_and_rejected_text_does_not_leak_as_raw(new_team, copy_comes_first):
    team = new_team("manual")
    team.upload("archive.md", FLOOD)
    assert "eleven" not in served(team.ask(HOW_LONG))
    steps = [lambda: team.upload("copy.md", FLOOD, compile="false"), lambda: team.decide_all("reject")]
    for step in steps if copy_comes_first else reversed(steps):
        step()
    assert "eleven" not in served(team.ask(HOW_LONG))


def test_a_source_is_promoted_by_hand_or_once_it_keeps_answering(team):
    team.post(f"sources/{team.upload('leave.md', LEAVE, compile='false')['id']}/promote/")
    assert team.ask(HOW_MUCH)["mode"] == "compiled"
    team.upload("archive.md", FLOOD, compile="false")
    team.call("put", "policy/", promote_after=2)
    assert [team.ask(HOW_LONG)["mode"] for _ in range(3)] == ["raw", "raw", "compiled"]


def test_a_filed_answer_is_reviewed_cites_its_claims_and_goes_stale_with_them(new_team):
    team = new_team("balanced")
    team.upload("leave.md", LEAVE)
    claims = team.claims()
    assert team.post(f"answers/{team.ask(HOW_MUCH)['id']}/file/")["status"] == "pending"
    team.decide_all("approve")
    assert team.claim("25 days")["anchor"] in team.page(HOW_MUCH)["markdown"] and team.claims() == claims
    team.upload("leave.md", LEAVE.replace("25", "28"))
    team.decide_all("approve")
    stale = team.all(f"pages/{team.page(HOW_MUCH)['slug']}/events/")[-1]["markdown"]
    assert "stale" in stale and "25" not in stale
    team.post(f"answers/{team.ask(HOW_MUCH)['id']}/file/")
    team.decide_all("approve")
    assert "28 days" in team.page(HOW_MUCH)["markdown"] and "stale" not in team.page(HOW_MUCH)["markdown"]


def test_filing_can_be_undone(team):
    team.upload("leave.md", LEAVE)
    filing = team.post(f"answers/{team.ask(HOW_MUCH)['id']}/file/")
    team.post(f"candidates/{filing['id']}/undo/")
    assert team.titles() == ["Leave"]


def test_an_answer_leaves_out_the_same_fact_about_another_place(team):
    team.upload("leeds.md", "# Leeds\n\nThe Leeds office is on the sixth floor.")
    team.upload("derby.md", "# Derby\n\nOur office is on the fifth floor.")
    reply = team.ask("Which floor is the Leeds office on?")
    assert "sixth" in reply["answer"] and "fifth" not in reply["answer"]


def test_a_large_wiki_leaves_common_terms_out_of_the_search_and_still_ranks_by_them(team, monkeypatch):
    monkeypatch.setattr("wiki.search.matching.MOST_READ", 3)
    team.upload("depots.md", "# Sites\n\n" + "\n\n".join(f"Depot K{n} has a crane." for n in range(6)))
    team.upload("mill.md", "# Mill\n\nThe Quillon mill has a forklift.\n\n## Yard\n\nThe Quillon yard has a crane.")
    with team.scope():
        assert len(TermMatcher(Question.of("Quillon crane")).best_wordings(100)) == 2
    assert team.get("search/", q="Quillon crane")["results"][0]["text"].endswith("The Quillon yard has a crane.")


def test_a_common_term_is_counted_again_once_the_index_has_grown(new_team, monkeypatch):
    monkeypatch.setattr(frequencies, "COMMON", 1)
    team, other = new_team(), new_team()
    team.upload("a.md", "Depot K1 has a crane.")
    with team.scope():
        assert frequencies.counts_of(["crane", "absent"], 10_000) == {"crane": 1}
    team.upload("b.md", "Depot K2 has a crane.")
    with team.scope():
        assert [frequencies.counts_of(["crane"], total)["crane"] for total in (10_001, 11_000)] == [1, 2]
    with other.scope():
        assert frequencies.counts_of(["crane"], 11_000) == {}


def test_a_question_in_the_text_is_no_answer(team):
    team.upload("contents.md", "# Contents\n\n- How do I book travel?\n- How do I book travel abroad?")
    team.upload(
        "trips.md", "# Trips\n\nStaff book travel in Voyagent, at least two weeks before they are due to leave."
    )
    answer = team.ask("How do I book travel?")["answer"]
    assert answer.startswith("Staff book travel in Voyagent") and "?" not in answer


def test_a_question_in_the_text_does_not_vouch_for_an_unrelated_claim(team, embeddings):
    team.upload("contents.md", "# Contents\n\n- How do I book travel?")
    team.upload("parking.md", "# Parking\n\nStaff parking costs $4 a day.")
    assert "$4" not in team.ask("How do I book travel?")["answer"]


def test_a_question_is_the_answer_when_one_is_asked_for(team):
    team.upload("eggs.md", "# Screening\n\nBefore vaccinating, ask the patient:\n\n- Are you allergic to eggs?")
    team.upload("hands.md", "# Hygiene\n\nBefore vaccinating a patient, wash your hands.")
    assert "allergic to eggs?" in team.ask("What must I ask the patient before vaccinating?")["answer"]
