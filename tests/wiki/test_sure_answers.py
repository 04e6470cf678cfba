"""With no language model, an answer is the rule that was asked about, or Trail says that it is not sure."""

import pytest

pytestmark = pytest.mark.usefixtures("reranker")

TIME_OFF = """# Time off

## Annual leave

Staff get 28 days of annual leave a year. You can carry over up to 6 days.

## Military leave

Reservists get 15 days of military leave a year. You can carry over up to 12 days.

## Breaks

You get two 15-minute breaks per day.
"""
SECURITY = """# Security Policy

## Roles

The Security Officer is responsible for security training.

The Security Officer reviews the logs that the Security Officer has chosen.

The current Security Officer is Dana Whitlock.

## Accounts

Shared accounts are not allowed.

Passwords must have a minimum length of 14 characters.

## Breaches

Customers must be notified of a breach within 4 hours of its discovery.

A breach notice must contain:

- a description of the incident
- the kinds of data involved
- the steps that customers should take
- what the company is doing about it
- whom to contact

## Lost equipment

1. Call the service desk.
2. Report the loss to the police:
   - Give them the serial number of the lost laptop.
   - Ask for a case number.
3. Order a replacement.
"""
SUPPLIERS = "Alder Birch Cedar Damson Elm Fir Gorse Hazel Ivy Juniper Kauri Lime".split()
CONTRACTS = "Contract,Supplier,Region,Amount\n" + "".join(
    f"C-{n},{'Quill' if n < 10 else 'Rook'},{('North', 'South', 'East')[n % 3]},{100 + n}\n" for n in range(15)
)


def said(reply):
    """The answer's sentences, without its list of sources."""
    return reply["answer"].split("\n\n")[0]


def is_in_order(text, *pieces):
    places = [text.find(piece) for piece in pieces]
    return -1 not in places and places == sorted(places)


def test_an_answer_is_the_rule_that_was_asked_about_and_not_one_from_another_section(team):
    team.upload("leave.md", TIME_OFF)
    carried = team.ask("How much annual leave can I carry over?")["answer"]
    assert "6 days" in carried and "Annual leave" in carried and "12 days" not in carried
    assert "15-minute" not in team.ask("How many vacation days do I get?")["answer"]
    for question in ("How much sick leave do I get?", "How much parental leave do staff get?"):
        assert team.ask(question)["mode"] == "none"


def test_a_rule_that_trail_is_not_sure_of_is_shown_and_never_said_to_be_missing(team):
    team.upload("security.md", SECURITY)
    reply = team.ask("May a colleague sign in as me?")
    assert (reply["mode"], reply["answer"]) == ("none", "No sure answer. These are the closest rules.")
    assert "Shared accounts are not allowed." in [claim["text"] for claim in reply["evidence"][:3]]
    assert "not allowed" in team.ask("Is it ok to share a login with a teammate?")["evidence"][0]["text"]


def test_an_empty_wiki_promises_no_closest_rules(team):
    assert team.ask("Where do I park?")["answer"] == "No sure answer. The search found nothing close."


def test_a_list_or_a_procedure_comes_whole_and_in_order(team):
    team.upload("security.md", SECURITY)
    notice = said(team.ask("What has to be in a breach notice?"))
    assert is_in_order(notice, "description", "kinds of data", "the steps", "doing about it", "whom to contact")
    steps = said(team.ask("I lost my laptop. What do I do?"))
    assert is_in_order(steps, "1. Call", "2. Report", "serial number", "case number", "3. Order")


def test_who_holds_a_role_is_answered_with_a_name(team):
    team.upload("security.md", SECURITY)
    assert said(team.ask("Who is the Security Officer?")).startswith("The current Security Officer is Dana Whitlock.")


def test_typing_errors_are_mended_from_the_words_in_force_and_the_reader_is_told(team):
    source = team.upload("security.md", SECURITY)
    answer = team.ask("minimum pasword lenght")["answer"]
    assert "14 characters" in answer
    assert answer.endswith("Trail read “pasword” as “passwords”, and “lenght” as “length”.")
    # A real word and a name are each one slip from a word of the wiki.
    for question in ("Is there a beach notice?", "What does Dana Whitlack review?"):
        assert "Trail read" not in team.ask(question)["answer"]
    team.retract(source)
    assert "password" not in team.ask("minimum pasword lenght")["answer"]


@pytest.mark.parametrize("has_reranker", [True, False])
def test_a_fact_of_another_place_or_year_is_no_answer(team, settings, has_reranker):
    settings.RERANKER = settings.RERANKER if has_reranker else None
    offices = "## Washington office\n\nThe office is on the 6th floor.\n\n## Denver office\n\nThe office opens at 8 am."
    team.upload("offices.md", f"# Offices\n\n{offices}")
    team.upload("outage.md", "# Outage of March 2022\n\nThe outage was caused by an expired certificate.")
    assert "6th floor" in team.ask("What floor is the Washington office on?")["answer"]
    assert "certificate" in team.ask("What caused the outage in 2022?")["answer"]
    for place in ("the Chicago office", "the chicago office", "the office in Denver"):
        assert "6th" not in team.ask(f"What floor is {place} on?")["answer"]
    assert team.ask("What caused the outage in 2024?")["mode"] == "none"


def test_each_of_many_contracts_from_one_template_gives_its_own_fee(team):
    for n, supplier in enumerate(SUPPLIERS):
        opening = f"This Agreement is between Larch Hospital and {supplier} Ltd (the Supplier)."
        terms = f"## Fees\n\nThe annual fee is ${n + 1}1,000."
        team.upload(f"msa-{n}.md", f"# Master Services Agreement\n\n{opening}\n\n{terms}\n")
    answer = team.ask("What is the annual fee for Elm?")["answer"]
    assert "$51,000" in answer and answer.count("$") == 1
    assert team.ask("What is the annual fee for Willow?")["mode"] == "none"


def test_the_source_with_more_authority_leads_and_the_other_side_is_named(team):
    team.upload("faq.md", "# Staff FAQ\n\nWe tell clients about a breach within 72 hours.")
    policy = team.upload("security.md", SECURITY)
    team.call("patch", f"sources/{policy['id']}/", authority=5)
    answer = team.ask("How quickly do we tell clients about a breach?")["answer"]
    assert is_in_order(answer, "4 hours", "72 hours")
    assert "Security Policy and Staff FAQ disagree. Security Policy has more authority." in answer


def test_an_answer_says_when_the_other_side_still_waits_for_review(new_team):
    team = new_team("balanced")
    team.upload("a.md", "# Harbour Clinic\n\nHarbour Clinic has 42 beds.")
    team.upload("b.md", "# Harbour Clinic\n\nHarbour Clinic has 48 beds.")
    answer = team.ask("How many beds does Harbour Clinic have?")["answer"]
    assert is_in_order(answer, "42 beds", "(disputed)", "says otherwise is waiting for review") and "48" not in answer


def test_a_few_rows_never_pass_for_a_count_or_a_total(team):
    team.upload("contracts.csv", CONTRACTS)
    west = team.ask("How many contracts are in the West?")
    assert west["value"] == 0 or west["mode"] == "none"
    worth = team.ask("How much are the Quill contracts worth?")
    assert worth["value"] == 1045 or worth["mode"] == "none"
    assert team.ask("Which region are the Quill contracts in?")["mode"] != "compiled"
    assert "South" in team.ask("Which region is contract C-13 in?")["answer"]


def test_the_years_between_two_births_follow_a_correction(team):
    team.upload("ada.md", "# Ada Marsh\n\nAda Marsh was born on 3 May 1950.")
    team.upload("ben.md", "# Ben Okoro\n\nBen Okoro was born on 3 May 1962.")
    question = "How many years passed between the birth of Ada Marsh and the birth of Ben Okoro?"
    assert team.ask(question)["value"] == 12
    team.post(f"claims/{team.claim('1962')['anchor']}/correct/", text="Ben Okoro was born on 3 May 1965.")
    assert team.ask(question)["value"] == 15


def test_an_answer_in_a_list_of_questions_is_read_with_its_question(team):
    team.upload("faq.md", "# FAQ\n\nWhere do visitors park?\n\nBehind the old bakery.\n\nIs there a gym?\n\nNot yet.")
    assert "bakery" in said(team.ask("Where can a visitor park?"))


def test_a_minimum_is_no_answer_to_a_question_about_a_maximum(team):
    team.upload("security.md", SECURITY)
    team.upload("lifts.md", "# Lifts\n\nThe goods lift takes a load of at most 900 kg.")
    assert team.ask("What is the maximum password length?")["mode"] == "none"
    assert team.ask("What is the minimum load of the goods lift?")["mode"] == "none"
    assert "900 kg" in team.ask("What is the maximum load of the goods lift?")["answer"]


def test_days_of_notice_are_no_answer_about_days_of_holiday(team):
    notice = "- For 1 day of holiday, give 3 days notice\n- For 2 days of holiday, ask 7 days in advance"
    team.upload("holiday.md", f"# Taking Holiday\n\n{notice}\n")
    assert team.ask("How many days holiday do I get?")["mode"] == "none"
    assert "3 days notice" in team.ask("How many days notice must I give for 1 day of holiday?")["answer"]


def test_a_later_sentence_of_an_item_comes_after_the_items_opening(team):
    items = "- Visitors get a badge at reception. A photograph is optional.\n- Couriers wait in the yard."
    team.upload("site.md", f"# Site\n\n{items}\n")
    answer = said(team.ask("Is a photograph optional?"))
    assert is_in_order(answer, "get a badge", "is optional") and "Couriers" not in answer


def test_an_answer_follows_a_link_only_when_the_question_needs_it(team):
    team.upload("payroll.md", "# Payroll\n\nPayroll runs on Ledgerline.")
    team.upload("perks.md", "# Perks\n\nStaff get a discount of 10% on Ledgerline.")
    team.upload("ledgerline.md", "# Ledgerline\n\nLedgerline is made by Norvik Ltd.")
    assert said(team.ask("What discount do staff get?")) == "Staff get a discount of 10% on Ledgerline. [1]"
    assert "Norvik" in said(team.ask("Which company makes the system that payroll runs on?"))


def test_what_one_party_pays_is_no_answer_about_another(team):
    lunch = "## Can I stay for lunch?\n\nYes. A visitor's meal costs £6.50 and must be booked by 10am on the day."
    team.upload("faq.md", f"# Visitors FAQ\n\n{lunch}\n\n## Badges\n\nAn employee badge costs £4.")
    for question in ("How much does a staff meal cost?", "How much does a meal cost for residents?"):
        assert team.ask(question)["mode"] == "none"
    for question in ("How much does a visitor meal cost?", "How much does a guest's meal cost?"):
        assert "£6.50" in team.ask(question)["answer"]
    assert "£4" in team.ask("How much does a staff badge cost?")["answer"]
    assert team.ask("How much does a contractor's badge cost?")["mode"] == "none"


@pytest.mark.parametrize("rule", ["Passwords expire after 90 days.", "Passwords must be changed every 90 days."])
def test_when_a_thing_runs_out_is_no_answer_to_how_long_it_must_be(team, rule):
    team.upload("rules.md", f"# Rules\n\n{rule}\n\nRest breaks must be at least 20 minutes long.")
    assert team.ask("How long must passwords be?")["mode"] == "none"
    assert "20 minutes" in team.ask("How long must rest breaks be?")["answer"]
    team.upload("accounts.md", "# Accounts\n\nPasswords must be at least 14 characters long.")
    answer = team.ask("How long must passwords be?")["answer"]
    assert "14 characters" in answer and "90 days" not in answer


@pytest.mark.parametrize(
    ("rule", "asked", "look_alike"),
    [
        (
            "Full time employees get 12 weeks of parental leave.",
            "How many weeks of parental leave do full-time employees get?",
            "How many weeks of parental leave do part-time employees get?",
        ),
        (
            "The allowance for meals on domestic trips is $60 a day.",
            "What is the allowance for meals on domestic trips?",
            "What is the allowance for meals on international trips?",
        ),
        (
            "The company matches pension contributions up to 4% of salary.",
            "Does the company match pension contributions?",
            "Does the company match 403b contributions?",
        ),
    ],
)
def test_a_rule_does_not_answer_for_the_opposite_kind_or_for_a_code_that_it_lacks(team, rule, asked, look_alike):
    team.upload("benefits.md", f"# Benefits\n\n{rule}\n")
    assert [team.ask(question)["mode"] for question in (asked, look_alike)] == ["compiled", "none"]


def test_two_sources_that_answer_with_different_amounts_are_both_shown(team):
    team.upload("hiring.md", "# Hiring\n\nWe offer a $5,000 referral bonus for any new hire from a friend.\n")
    team.upload("welcome.md", "# Welcome\n\nThe referral bonus is $3,000.\n")
    answer = team.ask("How much is the referral bonus?")["answer"]
    assert "$3,000" in answer and "$5,000" in answer
