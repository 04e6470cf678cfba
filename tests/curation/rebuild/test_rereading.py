"""A better reader reaches the files that are stored."""

from dataclasses import replace

import pytest

from sources.document import Unreadable
from sources.models import Revision
from sources.readers import libreoffice, tesseract
from tests.curation.rebuild.helpers import LEAVE, anchors, rebuild, respelling, still_due
from tests.curation.test_corrections import table
from tests.sources.readers.helpers import zipped


def test_a_better_reader_proposes_what_differs_for_the_same_days(team, upgrade, reader):
    reader(respelling("canteen", "can teen"))
    team.upload("leave.md", LEAVE.replace("25", "20"), effective_on="2020-01-01")
    source = team.upload("leave.md", LEAVE, effective_on="2023-01-01")
    team.call("patch", f"revisions/{source['revision']}/", effective_on="2024-01-01")
    team.policy("balanced")
    before = team.claim("soup")["anchor"]
    reader(lambda document: document)
    upgrade(team)
    assert [candidate["summary"] for candidate in team.pending()] == ["1 reworded claim"] * 2
    assert "can teen" in team.claim("soup")["text"]
    team.decide_all("approve")
    for day, days in (("2023-12-31", "20 days"), ("2024-01-01", "25 days")):
        assert anchors(team, valid_on=day)["The canteen serves soup on Fridays."] == before
        assert team.claim(days, valid_on=day)
    assert not team.claims(valid_on="2019-12-31") and not team.all("findings/", kind="unchanged_date")


def test_the_latest_upload_stays_the_latest_when_only_an_older_one_is_read_differently(team, upgrade, reader):
    team.upload("leave.md", LEAVE + "\nTelexes go to the porter.", effective_on="2020-01-01")
    latest = team.upload("leave.md", LEAVE, effective_on="2023-01-01")["revision"]
    reader(respelling("Telexes", "Faxes"))
    upgrade(team)
    assert team.claim("Faxes", valid_on="2021-01-01") and not team.claims("porter")
    assert team.upload("leave.md", LEAVE, effective_on="2023-01-01")["revision"] == latest


def test_a_new_date_moves_every_reading_of_an_upload(team, upgrade, reader):
    first = team.upload("leave.md", LEAVE, effective_on="2020-01-01")["revision"]
    reader(respelling("soup", "broth"))
    upgrade(team)
    team.call("patch", f"revisions/{first}/", effective_on="2022-01-01")
    assert not team.claims(valid_on="2021-01-01") and team.claim("broth", valid_on="2022-01-01")


@pytest.mark.parametrize(
    "misreading", ["Dogs may en ter the office.", "Dogs may enter the office, Cats are welcome too."]
)
def test_a_removed_sentence_stays_out_however_it_is_read_now(team, upgrade, reader, misreading):
    sentences = "Dogs may enter the office. Cats are welcome too."
    reader(respelling(sentences if "Cats" in misreading else "Dogs may enter the office.", misreading))
    team.upload("pets.md", f"# Pets\n\n{sentences}\n\nBirds stay outside.")
    team.post(f"claims/{team.claim('Dogs')['anchor']}/remove/")
    reader(lambda document: document)
    upgrade(team)
    assert not team.claims("Dogs") and team.claim("Birds") and still_due(team) == ""


def test_a_revision_that_waits_for_review_is_read_again_once_it_is_decided(team, upgrade, reader):
    team.policy("manual")
    team.upload("leave.md", LEAVE)
    waiting = team.pending()
    reader(respelling("soup", "hot soup"))
    upgrade(team)
    assert (team.pending(), still_due(team)) == (waiting, "1 revision to read again")
    team.decide_all("approve")
    team.decide_all("approve")
    assert team.claim("hot soup") and still_due(team) == ""


def test_retracted_and_erased_sources_stay_out(team, upgrade, reader, new_fingerprints):
    team.retract(team.upload("leave.md", LEAVE))
    team.upload("site.zip", zipped({"roof.md": "The roof is locked at night.", "gate.md": "The gate shuts at six."}))
    (roof,) = [source for source in team.all("sources/") if source["name"].endswith("roof.md")]
    team.post(f"sources/{roof['id']}/erase/", confirm=roof["name"])
    new_fingerprints()
    reader(lambda document: replace(document, title="Another title") if document.members else document)
    upgrade(team)
    assert (team.quotes(), still_due(team)) == (["The gate shuts at six."], "")
    with team.scope():
        assert not Revision.objects.filter(text__contains="locked").exists()


def test_a_source_that_is_erased_while_it_is_read_again_leaves_no_text(team, upgrade, reader):
    source = team.upload("leave.md", LEAVE)

    def erase_meanwhile(document):
        team.send("post", f"sources/{source['id']}/erase/", confirm="leave.md")
        return respelling("soup", "broth")(document)

    reader(erase_meanwhile)
    upgrade(team)
    with team.scope():
        assert Revision.objects.get().source.is_erased


@pytest.mark.parametrize("error", [Unreadable("It is damaged."), ZeroDivisionError()])
def test_a_file_that_can_no_longer_be_read_keeps_its_claims_and_holds_up_no_other(team, upgrade, reader, error):
    source = team.upload("leave.md", LEAVE)
    team.upload("gate.md", "# Gate\n\nThe gate shuts at six.")

    def fail_on_the_first(document):
        if "soup" in str(document):
            raise error
        return respelling("gate", "side gate")(document)

    reader(fail_on_the_first)
    upgrade(team)
    assert team.claim("soup") and team.claim("side gate") and still_due(team) == ""
    with team.scope():
        assert "could not read this file again" in Revision.objects.get(pk=source["revision"]).notes[0]


def test_a_file_that_failed_is_tried_by_the_next_reader(team, upgrade, reader):
    def refuse(document):
        raise Unreadable("It is damaged.")

    reader(refuse)
    team.upload("leave.md", LEAVE)
    upgrade(team)
    assert (team.claims(), still_due(team)) == ([], "")
    reader(lambda document: document)
    upgrade(team)
    assert team.claim("soup")


@pytest.mark.parametrize("program", [tesseract, libreoffice], ids=["tesseract", "libreoffice"])
def test_what_needs_a_program_is_read_once_it_is_there_and_is_not_lost_without_it(
    team, upgrade, reader, monkeypatch, program
):
    def without_the_last_page(document):
        return replace(document, blocks=document.blocks[:-1], notes=(f"A part was not read. {program.MISSING}",))

    reader(lambda document: document if program.is_available() else without_the_last_page(document))
    monkeypatch.setattr(program, "is_available", lambda: False)
    team.upload("leave.md", LEAVE)
    assert (team.claims("Dogs"), still_due(team)) == ([], "")
    monkeypatch.setattr(program, "is_available", lambda: True)
    rebuild(team)
    assert team.claim("Dogs") and still_due(team) == ""
    monkeypatch.setattr(program, "is_available", lambda: False)
    upgrade(team)
    assert team.claim("Dogs") and still_due(team) == ""


def test_a_condition_that_is_newly_seen_reaches_a_correction_and_does_not_dispute_it(team, upgrade, reader):
    reader(respelling("If the cost rises", "Costs"))
    team.upload("sale.md", "# Sale\n\n## If the cost rises\n\nThe seller pays $5.")
    reader(lambda document: document)
    team.post(f"claims/{team.claim('seller')['anchor']}/correct/", text="The seller pays $6.")
    before = team.claim("seller")["anchor"]
    upgrade(team)
    assert anchors(team) == {"If the cost rises: The seller pays $6.": before}
    team.upload("sale.md", "# Sale\n\n## If the cost rises\n\nThe seller pays $7.")
    assert [claim["flags"] for claim in team.claims("seller")] == [["disputed"]] * 2


@pytest.mark.parametrize("day", ["2020-03-01", "2010-03-01"])
def test_a_date_that_was_missed_says_if_it_puts_another_edition_in_force(team, upgrade, reader, day):
    team.upload("leave.md", LEAVE, effective_on="2015-01-01")
    reader(respelling("Effective", "Printed"))
    team.upload("leave.md", f"# Leave\n\nEffective: {day}\n\nStaff have 30 days of leave.")
    reader(lambda document: document)
    team.policy("balanced")
    upgrade(team)
    (summary,) = [each["summary"] for each in team.pending() if f"applies from {day}, as its file" in each["summary"]]
    assert ("will then follow revision 1, and no longer revision 2" in summary) == (day < "2015")


def test_a_correction_of_a_file_that_was_read_again_follows_later_columns(team, upgrade, reader):
    reader(respelling("Vans are", "Van sare"))
    team.upload("fleet.md", table("Van", "Depot", "Miles") + "\nVans are washed weekly.")
    team.post(f"claims/{team.claim('V2')['anchor']}/correct/", text="V2 | York | 210")
    reader(lambda document: document)
    upgrade(team)
    team.upload("fleet.md", table("Van", "Driver", "Depot", "Total miles"))
    assert team.claim("V2")["text"].endswith("Van: V2; Driver: Al; Depot: York; Total miles: 210")
