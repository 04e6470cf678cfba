import re
import subprocess
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import pytest
from django.core.files.storage import default_storage
from django.db import connection, transaction

from curation.connectors.renaming import rename_source
from curation.planning import extracts
from sources.models import Source
from tenants.actors import COMMAND_LINE
from tenants.isolation import as_owner
from tenants.scope import on_another_connection
from tests.trail.lived_in import live_in
from tests.trail.test_leaving import exported, imported
from tests.web.visitor import Visitor
from trail.runtime import dumps
from trail.runtime.storage import stored_files
from wiki.verify import problems

PARKING = "# Parking\n\nStaff parking costs $4 a day."


def erase(team, source):
    return team.post(f"sources/{source['id']}/erase/", confirm=source["name"], reason="A lawful request")


def where_found(words, team, tmp_path):
    """The tables of a real dump, and the stored files, that hold any of the words."""
    with as_owner(), transaction.atomic():
        dumps.write(archive := tmp_path / "archive", without_rows_of=[])
    subprocess.run([dumps.programs_to_load(archive) / "pg_restore", "-a", "-f", tmp_path / "dump", archive], check=True)
    parts = {part.split()[0]: part for part in (tmp_path / "dump").read_text().lower().split("\ncopy public.")}
    for name in stored_files(str(team.tenant.pk)):
        with default_storage.open(name) as file:
            parts[name] = file.read().decode().lower()
    return {place for place, text in parts.items() if any(word[:7] in text for word in words)}  # stems too


def test_an_erased_sources_words_are_in_neither_a_dump_nor_the_storage(team, tmp_path):
    private = live_in(team)
    ours = [source["name"] for source in private.sources]
    others = sorted(c["quote"] for claim in team.claims() for c in claim["citations"] if c["source"] not in ours)
    chain = [event["chain_digest"] for event in team.all("events/")]
    assert len(where_found(private.words, team, tmp_path)) > 15

    for source in private.sources:
        candidate = erase(team, source)
        assert (candidate["kind"], candidate["status"]) == ("erase", "approved")
    assert where_found(private.words, team, tmp_path) == set()
    assert team.quotes() == others
    assert [event["chain_digest"] for event in team.all("events/")][: len(chain)] == chain
    assert "A lawful request" in team.all("audit/", kind="decision")[0]["details"]

    # All that spoke of it can still be opened, decided, and taken to another Trail.
    owner = Visitor(team)
    kinds = {"candidates": "id", "changesets": "id", "sources": "id", "events": "sequence"}
    paths = [
        f"{kind.replace('events', 'log')}/{row[key]}/" for kind, key in kinds.items() for row in team.all(f"{kind}/")
    ]
    paths += ["", "review/", "log/", *(f"revisions/{source['revision']}/" for source in private.sources)]
    assert [path for path in paths if owner.open(path).status != 200] == []
    team.decide_all("approve")
    imported(exported(team, tmp_path / "export.zip")).check_sound()


def test_a_past_page_no_longer_links_to_what_its_erased_text_mentioned(team):
    team.upload("depot.md", "# Harbour Depot\n\nDeliveries arrive by boat.")
    source = team.upload("case.md", "# Post\n\nParcels were lost at the Harbour Depot.")
    team.upload("post.md", "# Post\n\nLetters are sorted by noon.")
    then = team.all("feed/")[-1]["created_at"]
    assert team.page("Harbour Depot", as_of=then)["backlinks"] == ["post"]
    erase(team, source)
    assert team.page("Harbour Depot", as_of=then)["backlinks"] == team.page("Harbour Depot")["backlinks"] == []


def test_the_past_keeps_what_other_sources_said_and_shows_where_the_erased_one_stood(team):
    team.upload("parking.md", PARKING)
    private = team.upload("more.md", "# Parking\n\nThe warden is called Quentin.")
    both = team.all("events/")[-1]
    erase(team, private)
    redacted = team.get(f"events/{both['id']}/")["markdown"]
    assert "costs $4 a day" in redacted and "(erased)" in redacted and "Quentin" not in redacted
    assert team.quotes(as_of=both["created_at"]) == ["(erased)", "Staff parking costs $4 a day."]
    assert "erased" not in team.page("Parking")["markdown"]


def test_erased_claims_keep_one_order_in_the_log_and_on_the_past_page(team):
    sentences = " ".join(f"The {name} gate is painted." for name in ("west", "north", "south", "east", "garden"))
    private = team.upload("gates.md", f"# Parking\n\n{sentences}")
    team.upload("parking.md", PARKING)
    before = team.all("events/")[-1]
    anchors = re.findall(r"claim-\w+", team.get(f"events/{before['id']}/")["markdown"])
    erase(team, private)
    for text in (team.get(f"events/{before['id']}/"), team.page("Parking", as_of=before["created_at"])):
        assert re.findall(r"claim-\w+", text["markdown"]) == anchors


def test_a_redacted_event_cannot_be_changed_unnoticed(team):
    erase(team, team.upload("parking.md", PARKING))
    team.tampered = True
    with as_owner(), connection.cursor() as cursor:
        cursor.execute("ALTER TABLE wiki_event DISABLE TRIGGER USER")
        cursor.execute(
            "UPDATE wiki_event SET markdown = 'Free' WHERE tenant_id = %s AND sequence = 1", [team.tenant.pk]
        )
        cursor.execute("ALTER TABLE wiki_event ENABLE TRIGGER USER")
    with team.scope():
        assert list(problems()) == ["event 1: its page is not the one that was recorded"]


def test_a_copy_under_another_name_keeps_its_file_and_its_claims(team):
    first = team.upload("parking.md", PARKING)
    team.upload("copy.md", PARKING)
    erase(team, first)
    assert [citation["source"] for citation in team.claim("$4")["citations"]] == ["copy.md"]
    assert team.page("Parking")["slug"] == "parking"
    assert team.upload("copy.md", PARKING.replace("$4", "$5"))["status"] == "compiled"


def test_the_same_file_can_be_uploaded_again(team):
    erase(team, team.upload("parking.md", PARKING))
    team.upload("parking.md", PARKING)
    assert (team.quotes(), team.page("Parking")["slug"]) == (["Staff parking costs $4 a day."], "parking")


@pytest.mark.parametrize("state", ["retracted", "failed"])
def test_a_source_that_is_not_in_the_wiki_can_be_erased(team, state):
    source = team.upload("parking.md", PARKING) if state == "retracted" else team.upload("parking.pdf", PARKING[:3] * 9)
    if state == "retracted":
        team.retract(source)
    erase(team, source)
    assert team.send("get", f"revisions/{source['revisions'][0]['id']}/text/").text == "(erased)"
    assert len(list(stored_files(str(team.tenant.pk)))) == 1


def test_nothing_undoes_an_erasure(team):
    source = team.upload("parking.md", PARKING)
    team.retract(source)
    erase(team, source)
    refusals = [team.send("post", f"candidates/{found['id']}/undo/") for found in team.all("candidates/")]
    assert ["cannot be undone" in response.json()["detail"] for response in refusals] == [True] * 3


def test_an_erasure_needs_the_name_and_waits_for_its_own_upload_alone(team):
    source = team.upload("parking.md", PARKING)
    admin = Visitor(team, "admin")
    screen = admin.open(f"sources/{source['id']}/erase/")
    assert "Nothing was erased" in screen.press("Erase for good", confirm="parking").text
    team.submit("parking.md", PARKING.replace("$4", "$5"))
    assert "still working" in screen.press("Erase for good", confirm="parking.md").text
    team.work()
    team.submit("gym.md", "The gym opens at 6.")
    assert "has been erased" in screen.press("Erase for good", confirm="parking.md").text
    team.work()
    assert team.quotes() == ["The gym opens at 6."]
    assert "Upload a new revision" not in admin.open(f"sources/{source['id']}/").text


def test_a_compile_that_is_under_way_outlasts_the_erasure_of_another_source(team, monkeypatch):
    source, assembled = team.upload("parking.md", PARKING), extracts._assembled

    def erasing_first(compilations):
        monkeypatch.undo()
        on_another_connection(lambda: team.send("post", f"sources/{source['id']}/erase/", confirm="parking.md"))
        return assembled(compilations)

    monkeypatch.setattr(extracts, "_assembled", erasing_first)
    team.upload("gym.md", "The gym opens at 6.")
    assert team.quotes() == ["The gym opens at 6."]
    assert not team.tenant.jobs.filter(attempts__gt=1).exists()


def test_an_erasure_lists_the_sources_that_may_still_hold_its_text(team):
    source = team.upload("parking.md", f"{PARKING} The warden is called Quentin.")
    team.upload("copy.md", "# Signs\n\nStaff parking costs $4 a day.")
    team.upload("gym.md", "The gym opens at 6.")
    team.post(f"claims/{team.claim('Quentin')['anchor']}/correct/", text="The warden is called Quentin Blake.")
    screen = Visitor(team, "admin").open(f"sources/{source['id']}/erase/")
    left = erase(team, source)["left"]
    assert ["correction" in each["reason"] for each in left] == [True, False] and left[1]["name"] == "copy.md"
    assert screen.texts("leftovers") == screen.visitor.open(screen.url).texts("leftovers") != []
    *others, made = team.all("audit/", kind="erasure")
    assert made["action"] == "made" and {entry["subject"] for entry in others} == {each["name"] for each in left}


@pytest.mark.parametrize("second", ["a correction", "a source with the same title"])
def test_a_name_that_two_sources_shared_goes_with_the_second_of_them(team, tmp_path, second):
    team.upload("case.md", "# Zebulon Hartwick grievance\n\nThe hearing is in room 4.")
    if second == "a correction":
        team.post(f"claims/{team.claim('room 4')['anchor']}/correct/", text="The hearing is in room 5.")
    else:
        team.upload("more.md", "# Zebulon Hartwick grievance\n\nThe panel has three members.")
    for source in team.all("sources/"):
        erase(team, source)
    assert where_found(["hartwick"], team, tmp_path) == set()


@pytest.mark.parametrize(("erased", "left"), [("box.zip", []), ("box.zip/parking.md", ["The gym opens at 6."])])
def test_an_archive_goes_with_its_files_and_with_any_one_of_them(team, erased, left):
    with ZipFile(content := BytesIO(), "w") as archive:
        archive.writestr("parking.md", PARKING)
        archive.writestr("gym.md", "The gym opens at 6.")
    team.upload("box.zip", content.getvalue())
    erase(team, next(source for source in team.all("sources/") if source["name"] == erased))
    assert team.quotes() == left
    stored = [Path(default_storage.path(name)).read_bytes() for name in stored_files(str(team.tenant.pk))]
    assert sorted(stored) == [b"(erased)", *map(str.encode, left)]


def test_a_protected_page_stays_protected_and_the_policy_loses_its_erased_name(team):
    source = team.upload("quentin.md", "# Quentin\n\nThe warden starts at 6.")
    team.call("put", "policy/", protected_pages=["quentin"], rules=[{"publishes": False, "page": "quentin"}])
    erase(team, source)
    team.call("put", "policy/", preset="balanced")
    policy = team.get("policy/")
    assert policy["protected_pages"] == [policy["rules"][0]["page"]] and policy["protected_pages"][0][:7] == "erased-"
    assert "quentin" not in str([team.all("policy/history/"), team.all("audit/", kind="policy")]).lower()
    assert Visitor(team).open("policy/").status == 200


def test_an_editor_can_type_on_after_some_of_their_text_is_erased(team):
    team.upload("parking.md", PARKING)
    for text in ("Bikes park free.", "Vans use the yard."):
        team.post("pages/parking/add/", text=text)
    erase(team, team.all("sources/")[1])
    team.post("pages/parking/add/", text="Taxis wait outside.")
    assert team.quotes() == ["Staff parking costs $4 a day.", "Taxis wait outside.", "Vans use the yard."]


def test_a_source_that_takes_over_a_name_is_not_erased_with_the_one_that_had_it(team):
    first = team.upload("parking.md", PARKING)
    with team.scope():
        rename_source(Source.objects.get(), "old.md", actor=COMMAND_LINE)
    team.upload("parking.md", PARKING)
    erase(team, first | {"name": "old.md"})
    assert team.quotes() == ["Staff parking costs $4 a day."]
