"""The register of obligations."""

import pytest

from sources.language.duties import duty_in, force_of
from tests.web.visitor import Visitor


@pytest.mark.parametrize(
    ("text", "duty"),
    [
        ("After a fall, the nurse must call a doctor within 10 minutes.", ("the nurse", "", "within 10 minutes")),
        ("Logs are reviewed weekly by the Security Officer.", ("the Security Officer", "weekly", "")),
        ("Keys must be returned by 30 June.", ("", "", "by 30 June")),
        ("Porters are responsible for testing alarms twice a year.", ("Porters", "twice a year", "")),
        ("Faults must be logged within one day of discovery.", ("", "", "within one day of discovery")),
        ("Cooks must be trained before their first shift.", ("", "", "before their first shift")),
        ("Item: Drains; Frequency: After each use; Responsible: Night crew", ("Night crew", "After each use", "")),
        ("Actions: Task: Fix the gate; Owner: Estates; Due: 3 May", ("Estates", "", "3 May")),
        ("The plan must contain a budget.", ("", "", "")),
        ("Smoking is prohibited.", ("", "", "")),
    ],
)
def test_a_duty_is_told_in_its_own_words(text, duty):
    assert duty_in(text) == duty


@pytest.mark.parametrize(
    ("text", "who"),
    [
        ("Pallets must not leave the bay unwrapped.", ""),
        ("Freezers must sound an alarm.", ""),
        ("Forklifts must give way.", ""),
        ("CCTV must cover the gate.", ""),
        ("Your use of the lift must follow the sign.", ""),
        ("Laptops used by nurses must lock themselves.", ""),
        ("Invoices must be sent by registered post.", ""),
        ("In no event shall Acme pay more.", ""),
        ("Drivers must carry a licence.", "Drivers"),
        ("Welders must tie back their hair.", "Welders"),
        ("Members of the night crew must have a torch.", "Members of the night crew"),
        ("Contractors working at height must use a harness.", "Contractors working at height"),
        ("Finance must approve each order.", "Finance"),
        ("Estates is responsible for the roof.", "Estates"),
        ("IT must wipe each laptop.", "IT"),
        ("Orders must be approved by Finance.", "Finance"),
        ("The Chief Nurse (CN) must keep the keys.", "The Chief Nurse (CN)"),
        ("After a spill, nurses, porters and cooks must leave.", "nurses, porters and cooks"),
        ("If it rains, then the driver will also need to wait.", "the driver"),
        ("Note that you'll have to wait.", "you"),
    ],
)
def test_only_someone_who_can_act_has_a_duty(text, who):
    assert duty_in(text).who == who


def test_a_duty_that_is_lifted_binds_nobody():
    assert force_of("You don't need to book.") == force_of("Staff do not have to sign.") == ""
    assert force_of("We see the need to change.") == ""
    assert force_of("You need to book.") == "must"


def test_a_schedule_binds_and_a_table_of_facts_does_not():
    assert force_of("Item: Drains; Frequency: Daily") == "must"
    assert force_of("Motor: Pump; Frequency: 50 Hz") == force_of("Asset: Van; Owner: Estates") == ""


def test_the_register_is_filtered_read_at_any_date_and_exported(team):
    rules = '# Site\n\nThe gate is green. "Site" shall mean the yard. Alarms are tested {}. Visitors must wear a badge.'
    team.upload("site.md", rules.format("weekly"), effective_on="2020-01-01")
    team.upload("site.md", rules.format("monthly"), effective_on="2023-01-01")
    team.upload("=faq.md", "# Arriving\n\nVisitors must not wear a badge.")

    def listed(**filters):
        return sorted(
            (row["who"], row["how_often"], len(row["disputed_by"])) for row in team.all("obligations/", **filters)
        )

    assert listed() == [("", "monthly", 0), ("Visitors", "", 1), ("Visitors", "", 1)]
    assert listed(q="alarms", valid_on="2021-01-01") == [("", "weekly", 0)]
    assert listed(disputed=True, name="faq") == [("Visitors", "", 1)]
    screen = Visitor(team, "reader").open().follow("Obligations").press("Filter", name="site", disputed="true")
    assert "must not wear" in screen.text and "Alarms" not in screen.text
    sheet = team.browser().get(f"/t/{team.slug}/obligations/obligations.csv", {"q": "badge"}).content.decode()
    assert "'=faq.md" in sheet and "Alarms" not in sheet
