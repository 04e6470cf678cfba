"""Clause numbers and context, as readers meet them on pages, in search and in answers."""

from tenants.models import Role

SUPPLY = """# Supply Agreement

## 7. Payment

7.1 Invoices are payable within 30 days.

7.2 The buyer may withhold payment if:

(a) the goods are late; and

(b) the seller gave no warning.

7.3 Interest is 4% a year.

This does not apply to charities.

## 8. Ending

8.1 Sums under clause 7.1 survive termination.
"""
LEASE = "# Lease Agreement\n\n7.1 Rent is due on Fridays.\n\n7.2 The tenant may keep a cat.\n"
LEAD = "Visitors to Harbour Clinic who have not been given a permit must not bring any of the following:"


def said(reply):
    return reply["answer"].partition("\n\n")[0].split("\n")


def test_a_clause_is_asked_for_searched_for_and_cited_by_its_number(team):
    team.upload("supply.md", SUPPLY)
    team.upload("lease.md", LEASE)
    reply = team.ask("What does clause 7.2(b) say?")
    assert "may withhold payment if: the seller gave no warning. [1]" in reply["answer"]
    assert reply["answer"].endswith("[1] Supply Agreement, 7. Payment, clause 7.2(b)")
    assert reply["evidence"][0]["citations"][0]["clause"] == "7.2(b)"
    assert reply["evidence"][0]["context"] == ["The buyer may withhold payment if:"]
    assert "no warning" in team.get("search/", q="7.2(b)")["results"][0]["text"]

    whole = team.ask("What does clause 7.2 of the Supply Agreement say?")["answer"]
    assert whole.count("may withhold") == 1 and "(a) the goods are late" in whole and "cat" not in whole
    either = team.ask("What does section 7.1 say?")["answer"]
    assert "30 days" in either and "Fridays" in either
    for absent in ("clause 9.9", "clause 7.3 of the Lease Agreement", "clause 7.2(c)"):
        assert team.ask(f"What does {absent} say?")["mode"] == "none"


def test_an_answer_brings_the_other_conditions_the_exception_and_the_clause_referred_to(team):
    team.upload("supply.md", SUPPLY)
    late = team.ask("May the buyer withhold payment when goods are late?")["answer"]
    assert late.count("may withhold") == 1 and "no warning" in late
    interest = team.ask("What is the interest a year?")["answer"]
    assert interest.count("4%") == 1 and "charities" in interest
    assert "30 days" in team.ask("Which sums survive termination?")["answer"]


def test_a_page_shows_clause_numbers_and_links_a_cross_reference(team):
    team.upload("supply.md", SUPPLY)
    page, target = team.page("Supply Agreement"), team.claim("30 days")["anchor"]
    assert "- **7.2** The buyer" in page["markdown"] and "    - **(b)** the seller" in page["markdown"]
    assert f"[[#{target}|clause 7.1]]" in page["markdown"]
    html = team.browser(Role.READER).get(f"/t/{team.slug}/pages/{page['slug']}/").content.decode()
    assert f'<a href="#{target}">clause 7.1</a>' in html and "<span>(b)</span>" in html


def test_a_lead_in_is_said_once_in_an_answer_and_on_each_page(team):
    team.upload("clinic.md", "# Harbour Clinic\n\nHarbour Clinic has 42 beds.\n")
    items = "".join(f"- {thing} into Harbour Clinic\n" for thing in ("Candles", "Scented candles", "Wax candles"))
    team.upload("visits.md", f"# Visits\n\n{LEAD}\n\n{items}")
    reply = team.ask("Can visitors bring candles?")
    assert len(said(reply)) > 2 and said(reply)[0].endswith(LEAD) and reply["answer"].count("permit") == 1
    for title in ("Visits", "Harbour Clinic"):
        markdown = team.page(title)["markdown"]
        assert (markdown.count("permit"), markdown.lower().count("candles")) == (1, 3)


def test_one_rule_of_a_numbered_policy_is_answered_alone_and_meets_its_rival(team):
    rules = "".join(f"{n}. Room R{n} is cleaned weekly.\n" for n in range(1, 12))
    team.upload("a.md", f"# Security Policy\n\n## 7.2 Rules\n\n{rules}12. Passwords must be changed every 90 days.\n")
    assert said(team.ask("How often must passwords be changed?")) == ["Passwords must be changed every 90 days. [1]"]
    assert "90 days" in team.ask("What does §7.2 paragraph 12 say?")["answer"]
    team.upload("b.md", "# Desk Policy\n\n1. Desks are shared.\n2. Passwords must be changed every 60 days.\n")
    assert [claim["flags"] for claim in team.claims("Passwords")] == [["disputed"], ["disputed"]]


def test_renumbering_is_no_change_and_the_citation_follows_it(team):
    team.upload("supply.md", SUPPLY)
    before = team.claim("no warning")["anchor"]
    team.policy("manual")
    team.upload("supply.md", SUPPLY.replace("\n7.3", "\n7.4").replace("\n7.2", "\n7.3"))
    after = team.claim("no warning")
    assert not team.pending() and (after["anchor"], after["citations"][0]["clause"]) == (before, "7.3(b)")


def test_a_correction_keeps_its_clause_and_its_condition(team):
    team.upload("supply.md", SUPPLY)
    team.post(f"claims/{team.claim('no warning')['anchor']}/correct/", text="the seller gave no notice.")
    team.decide_all("approve")
    answer = team.ask("What does clause 7.2(b) say?")["answer"]
    assert "withhold payment if: the seller gave no notice." in answer and "warning" not in answer


def test_a_change_of_what_governs_a_claim_changes_the_claim(team):
    text = (
        "# Site\n\n## {}\n\n- Wedge the door open.\n\n## Costs\n\n1. If the cost {}:\n\n   The seller pays.\n\n"
        "## {}\n\nEntry costs £5.\n\n## Bags\n\n{} are banned:\n\n- Glass bottles\n"
    )
    team.upload("site.md", text.format("Tips", "rises", "Adults", "The following"))
    before = {words: team.claim(words)["anchor"] for words in ("Wedge", "seller", "£5", "Glass")}
    team.upload("site.md", text.format("Things to avoid", "falls", "Children", "These items"))
    kept = [words for words, anchor in before.items() if team.claim(words)["anchor"] == anchor]
    assert kept == ["Glass"]
    assert all(team.claim(words)["supersedes"] == [before[words]] for words in ("Wedge", "seller", "£5"))


def test_a_corrected_rule_keeps_its_exception_and_the_old_value_is_not_said(team):
    team.upload("supply.md", SUPPLY)
    (rule,) = [claim for claim in team.claims("4%") if "charities" not in claim["text"]]
    team.post(f"claims/{rule['anchor']}/correct/", text="Interest is 5% a year.")
    team.decide_all("approve")
    for question in ("What is the interest a year?", "What applies to charities?", "What does clause 7.3 say?"):
        answer = team.ask(question)["answer"]
        assert "5%" in answer and "charities" in answer and "4%" not in answer


def test_a_quotation_keeps_its_forbidding_heading(team):
    team.upload("lab.md", "# Lab\n\n## Never\n\n- Mix bleach with acid.\n")
    assert said(team.ask("Quote the rule on mixing bleach with acid.")) == ["Lab: Never: “Mix bleach with acid.” [1]"]


def test_a_clause_comes_with_the_exception_after_its_list_and_a_case_with_all_that_it_governs(team):
    banned = "2.1 The supplier shall not:\n\n(a) subcontract; or\n\n(b) use bleach,\n\nunless the buyer has agreed."
    team.upload("linen.md", f"# Linen Agreement\n\n{banned}\n\n2.2 Linen is delivered daily.")
    assert "unless the buyer" in team.ask("What does clause 2.1(a) say?")["answer"]
    assert "unless" not in team.ask("What does clause 2.2 say?")["answer"]
    indoors = "1. If the leak is indoors:\n\n   Evacuate the room. Call the fire service."
    team.upload("gas.md", f"# Gas\n\n{indoors}\n\n2. If the leak is outdoors:\n\n   Close the valve.")
    answer = team.ask("What should I do if the leak is indoors?")["answer"]
    assert "Evacuate" in answer and "fire service" in answer and "outdoors" not in answer


def test_an_answer_brings_a_clause_that_sets_its_own_aside(team, reranker):
    clauses = (
        "4.1 Staff may claim up to £120 a night for a hotel.",
        "4.2 Taxi fares need a receipt.",
        "4.3 Clause 4.1 does not apply to interns.",
        "4.4 Notwithstanding clause 4.2, drivers keep a log.",
    )
    team.upload("travel.md", "\n\n".join(["# Travel Terms", *clauses]))
    answer = team.ask("How much can I claim for a hotel?")["answer"]
    assert "£120" in answer and "does not apply to interns" in answer and "drivers" not in answer


def test_a_quote_in_its_document_stands_under_its_lead_in(team):
    team.upload("supply.md", SUPPLY)
    shown = team.browser(Role.READER).get(f"/t/{team.slug}/claims/{team.claim('goods are late')['anchor']}/")
    assert shown.content.decode().partition('class="in-place"')[2].count("7.2 The buyer may withhold payment if:") == 1
