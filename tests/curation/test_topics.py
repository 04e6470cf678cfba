from curation.compiler.topics import Bar


def about(team, *sentences):
    for n, sentence in enumerate(sentences):
        team.upload(f"{n}.md", f"# Memo M{n}\n\n{sentence}\n")


def topics(team):
    return [title for title in team.titles() if not title.startswith("Memo")]


def test_a_name_that_becomes_common_gathers_the_earlier_claims(team):
    about(team, "Flights are booked in Voyagent. Trains are booked by phone.", "Receipts go to Voyagent.")
    assert topics(team) == []
    team.upload("tools.md", "# Memo M9\n\nVoyagent is our travel system.\n")
    page = team.page("Voyagent")
    assert page["markdown"].startswith("# Voyagent\n\nVoyagent is our travel system.")
    assert "Flights" in page["markdown"] and "Receipts" in page["markdown"] and "Trains" not in page["markdown"]
    assert page["backlinks"] == ["memo-m0", "memo-m1", "memo-m9"]
    assert "[[voyagent|Voyagent]]" in team.all("pages/memo-m0/events/")[-1]["markdown"]


def test_a_recurring_phrase_becomes_a_topic(team):
    about(
        team,
        "Order a fuel card early.",
        "Your fuel card needs a code. Never lend the fuel card.",
        "Lost fuel cards cost money. Return the fuel card.",
    )
    assert topics(team) == ["Fuel card"]
    assert "Lost fuel cards" in team.page("Fuel card")["markdown"]


def test_an_acronym_and_its_long_form_share_a_page(team):
    about(team, "Call the Duty Clinical Lead (DCL) first.", "Only the DCL signs orders.", "Tell the DCL of any fall.")
    assert topics(team) == ["Duty Clinical Lead"]
    assert "signs orders" in team.page("Duty Clinical Lead")["markdown"]


def test_signposts_and_common_words_get_no_page(team):
    for n in range(4):
        body = f"Please read Step 2 on Monday. Click Bookings for bookings, bookings and more bookings in W{n}."
        team.upload(f"{n}.md", f"# Memo M{n}\n\n## Overview\n\n{body}\n")
    team.upload("fleet/overview.md", "# Overview\n\nVans are washed weekly.\n")
    assert topics(team) == ["Fleet"]


def test_a_later_source_takes_over_the_page_of_its_topic(team):
    about(team, "Flights are booked in Voyagent.", "Receipts go to Voyagent.", "Staff sign in to Voyagent.")
    team.upload("voyagent.md", "# Voyagent\n\nVoyagent costs nothing.\n")
    markdown = team.page("Voyagent")["markdown"]
    assert markdown.index("costs nothing") < markdown.index("## Mentioned elsewhere") < markdown.index("Flights")


def test_a_rejected_topic_is_not_proposed_again(new_team):
    team = new_team("manual")
    about(team, "Flights are booked in Voyagent.", "Receipts go to Voyagent.", "Staff sign in to Voyagent.")
    for addition in team.pending():
        team.decide(addition, "approve")
    team.decide(*team.pending(kind="topic"), "reject")
    team.policy("automatic")
    team.upload("more.md", "# Memo M9\n\nHotels are listed in Voyagent.\n")
    assert topics(team) == []


def test_an_acronym_that_nothing_defines_joins_the_name_with_its_letters(team):
    about(
        team,
        "Ask the Fleet Safety Board first. Only the FSB signs permits.",
        "Crashes go to the FSB. Keep the PIN secret.",
        "Tell the FSB of any fault. Change the PIN yearly.",
        "Never write the PIN down.",
    )
    assert topics(team) == ["Fleet Safety Board"]
    assert "Crashes" in team.page("Fleet Safety Board")["markdown"]


def test_a_shared_heading_a_qualifier_and_a_plain_phrase_get_no_page(team):
    for n, noun in enumerate(["audit", "bonus", "census", "survey"]):
        said = f"Go early W{n}. Staff like the Late Autumn {noun}. Read the welcome email, then rest in W{n}."
        team.upload(f"{n}.md", f"# Memo M{n}\n\n## Walking\n\n{said}\n")
    assert topics(team) == []


def test_a_team_and_a_clipped_name_join_the_pages_that_describe_them(team):
    team.upload("payroll.md", "# Payroll\n\nSalaries are paid monthly.")
    team.upload("school.md", "# Staff Advancement Academy\n\nCourses are free.")
    about(
        team,
        "Ask the Payroll Team. Enrol at the Staff Academy (SAA).",
        "Write to the Payroll Team. Certificates come from the SAA.",
        "Thank the Payroll Team. Fees go to the SAA.",
    )
    assert topics(team) == ["Payroll", "Staff Advancement Academy"]
    assert "Write to" in team.page("Payroll")["markdown"]
    assert "Certificates" in team.page("Staff Advancement Academy")["markdown"]


def test_a_row_that_defines_a_topic_opens_its_page_as_sentences(team):
    table = "| Name | Use | Sign-in |\n|---|---|---|\n| Voyagent | To book travel. | A badge |"
    about(team, f"## Tools\n\n{table}", "Receipts go to Voyagent.", "Hotels are in Voyagent.", "Cars are in Voyagent.")
    opening = "# Voyagent\n\nVoyagent, under Tools. Use: To book travel. Sign-in: A badge. {#claim-"
    assert team.page("Voyagent")["markdown"].startswith(opening)


def test_a_name_that_only_ends_an_opening_clause_is_not_taken_for_defined(team):
    about(team, "If you booked in Voyagent, the trip is listed.", "Receipts go to Voyagent.", "Cars are in Voyagent.")
    assert team.page("Voyagent")["markdown"].startswith("# Voyagent\n\n- ")
    team.upload("tools.md", "# Memo M9\n\nIf you travel, use Voyagent, our booking system.\n")
    assert team.page("Voyagent")["markdown"].startswith("# Voyagent\n\nIf you travel, use")


def test_a_row_with_an_empty_first_cell_can_open_a_topic(team):
    table = "| Tier | Name |\n|---|---|\n| | Fleet Safety Board (FSB) |"
    about(team, table, "Crashes go to the FSB.", "Tell the FSB of any fault.")
    assert "Name: Fleet Safety Board (FSB)" in team.page("Fleet Safety Board")["markdown"]


def test_a_fragment_of_a_longer_term_gets_no_page(team):
    ends = ("is locked up", "stays on site", "is never sold", "is kept dry")
    about(
        team,
        "We hold Sealed Clinic Paperwork (SCP).",
        *(f"Sealed clinic paperwork {end}. All SCP {end}." for end in ends),
    )
    assert topics(team) == ["Sealed Clinic Paperwork"]


def test_a_numbered_document_is_the_page_for_its_name(team):
    team.upload("8.md", "# 8. Fleet Policy\n\nVans are washed weekly.")
    about(team, "Read the Fleet Policy.", "Drivers sign the Fleet Policy.", "The Fleet Policy binds all.")
    assert topics(team) == ["8. Fleet Policy"]
    assert "Drivers sign" in team.page("8. Fleet Policy")["markdown"]


def test_the_organisations_legal_name_shares_its_page(team):
    said = ("owns the vans", "pays the rent", "holds the lease", "runs the shop")
    about(
        team,
        *(
            f"Ask at Larkfield. Larkfield Foods, Inc {what}. Staff like Larkfield W{n}, and Larkfield pays."
            for n, what in enumerate(said)
        ),
    )
    assert topics(team) == ["Larkfield"]


def test_in_a_larger_wiki_an_everyday_word_needs_headings(team, monkeypatch):
    monkeypatch.setattr(Bar, "for_a_wiki_of", lambda **_: Bar(claims=4, sources=0, most_sources=99))
    ends = ("is old", "is new", "was moved", "is cold", "was painted", "is grey")
    about(team, *(f"The floor {end}. The firewall {end}." for end in ends))
    assert topics(team) == ["Firewall"]


def test_greetings_and_the_end_of_a_name_get_no_page(team):
    team.upload("clinic.md", "# Alder Road Clinic\n\nIt has a ramp.")
    about(team, *(f"Hey Tamsin! Woah, Alder Road Clinic is {state}." for state in ("full", "shut", "new", "warm")))
    assert topics(team) == ["Alder Road Clinic"]


def test_a_word_that_never_stands_without_a_qualifier_gets_no_page(team):
    about(team, *(f"The {kind} desk opens at 9." for kind in ("payroll", "welfare", "laundry")))
    assert topics(team) == []
