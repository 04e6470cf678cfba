from importlib import import_module

import httpx2
import pytest
from django.apps import apps

from curation.models import SyncedFile
from sources.digests import sha256
from tenants.errors import Refusal
from tests.trail.test_ingesting import write
from trail.cli.sync import sync_folder
from trail.cli.sync_targets import HostedTrail, LocalTrail

LAB = "# Lab\n\nThe lab opens at 9 am.\n\nCoats are worn.\n\nFood is banned.\n\nDoors stay shut."


def hosted(team):
    """Through the API alone, with an editor's key. The team's jobs run after each request."""

    def respond(request):
        reply = team.client.generic(
            request.method, request.url.path, request.read(), request.headers.get("Content-Type")
        )
        team.work()
        return httpx2.Response(reply.status_code, content=reply.content)

    return HostedTrail("http://testserver", "key", "laptop", transport=httpx2.MockTransport(respond))


@pytest.fixture(params=["here", "elsewhere"])
def target(team, request):
    return LocalTrail(team.tenant) if request.param == "here" else hosted(team.member())


def names(team):
    return {source["name"]: source["id"] for source in team.all("sources/")}


def anchors(team):
    return {claim["anchor"] for claim in team.claims()}


def test_a_rename_keeps_the_source_and_its_anchors_even_with_an_edit(team, target, tmp_path):
    write(tmp_path, "lab.md", LAB)
    write(tmp_path, "guide.md", "# Guide\n\nRead [the rules](safety.md) first.")
    assert sync_folder(target, tmp_path)
    before, kept = names(team), anchors(team)
    (tmp_path / "lab.md").rename(tmp_path / "safety.md")
    assert sync_folder(target, tmp_path)
    assert names(team)["safety.md"] == before["lab.md"] and anchors(team) == kept
    assert "lab" in team.page("Guide")["links"]
    (tmp_path / "safety.md").unlink()
    write(tmp_path, "site/rules.md", LAB + "\n\nGoggles are free.")
    assert sync_folder(target, tmp_path)
    assert names(team) == {"site/rules.md": before["lab.md"], "guide.md": before["guide.md"]} and anchors(team) > kept


def test_a_rejected_row_stays_rejected_after_a_rename(team, target, tmp_path):
    team.policy("manual")
    write(tmp_path, "fees.csv", "Item,Cost\nLock,30\nHinge,12\n")
    sync_folder(target, tmp_path)
    team.decide(team.pending()[0], "reject", only=[0])
    (tmp_path / "fees.csv").rename(tmp_path / "prices.csv")
    sync_folder(target, tmp_path)
    team.policy("automatic")
    team.decide_all("approve")
    assert team.quotes() == ["Hinge | 12"]


def test_a_removal_is_proposed_once_and_withdrawn_when_the_file_is_back(team, target, tmp_path):
    team.policy("balanced")
    write(tmp_path, "gym.txt", "The gym is free.")
    write(tmp_path, "lab.txt")
    sync_folder(target, tmp_path)
    for is_back in (True, False):
        (tmp_path / "lab.txt").unlink()
        sync_folder(target, tmp_path)
        assert [candidate["kind"] for candidate in team.pending()] == ["retract"]
        write(tmp_path, "lab.txt") if is_back else team.decide_all("reject")
        sync_folder(target, tmp_path)
        assert team.pending() == [] and len(team.quotes()) == 2


def test_a_file_comes_back_by_itself_only_if_no_person_retracted_it(team, tmp_path):
    target = LocalTrail(team.tenant)
    write(tmp_path, "gym.txt", "The gym is free.")
    write(tmp_path, "lab.txt")
    sync_folder(target, tmp_path)
    team.retract({"id": names(team)["gym.txt"]})
    (tmp_path / "lab.txt").unlink()
    sync_folder(target, tmp_path)
    assert team.quotes() == []
    write(tmp_path, "gym.txt", "The gym is free. It opens early.")
    write(tmp_path, "lab.txt")
    sync_folder(target, tmp_path)
    assert team.claims() and not team.claims("gym")
    assert ["had been retracted" in candidate["reason"] for candidate in team.pending()] == [True]


def test_an_empty_folder_retracts_nothing_unless_told_to(team, target, tmp_path):
    file = write(tmp_path, "lab.txt")
    sync_folder(target, tmp_path)
    file.write_text("")
    assert sync_folder(target, tmp_path)
    file.unlink()
    with pytest.raises(Refusal, match="Check that it is mounted"):
        sync_folder(target, tmp_path)
    assert "Check that it is mounted" in team.browser().get(f"/t/{team.slug}/").text
    sync_folder(target, tmp_path, allow_removals=True, dry_run=True)
    assert len(team.quotes()) == 1
    sync_folder(target, tmp_path, allow_removals=True)
    assert team.quotes() == []


def test_sources_from_elsewhere_and_editors_decisions_are_left_alone(team, target, tmp_path):
    team.upload("memo.txt", "The memo stands.")
    team.upload("gym.txt", "The gym is free.")
    for name, text in {"gym.txt": "The gym is shut.", "a.txt": "Ants bite.", "b.txt": "Bees sting."}.items():
        write(tmp_path, name, text)
    assert not sync_folder(target, tmp_path)
    team.retract({"id": names(team)["a.txt"]})
    team.post(f"sources/{names(team)['b.txt']}/erase/", confirm="b.txt")
    sync_folder(target, tmp_path)
    assert team.quotes() == ["The gym is free.", "The memo stands."]
    assert sync_folder(target, tmp_path, adopt=True)
    assert team.quotes() == ["The gym is shut.", "The memo stands."]


def test_a_vault_keeps_its_titles_aliases_and_links(team, target, tmp_path):
    notes = {
        ".obsidian/templates.json": '{"folder": "Templates"}',
        "Templates/Daily.md": "Today I will rest.",
        "map.png": "not text",
        "HR/Leave v1.2.md": "---\naliases: [Holiday rules]\n---\n## Sick days\n\nTell ==your lead==. ^tell",
        "Start.md": "## First\n\nRead [[Leave v1.2#Sick days|this]] now. ![[map.png]]\n\n> [!tip] Ask early.",
        "Memo.md": "The Holiday rules apply to interns.",
    }
    for name, text in notes.items():
        write(tmp_path, name, text)
    assert sync_folder(target, tmp_path)
    assert team.titles() == ["Leave v1.2", "Memo", "Start"]
    assert team.quotes() == ["Read this now.", "Tell your lead.", notes["Memo.md"], "Tip: Ask early."]
    assert set(team.page("Leave v1.2")["backlinks"]) == {"memo", "start"}


def test_a_sender_touches_neither_hidden_sources_nor_another_senders_folder(team, tmp_path):
    team.call("put", "folders/access/", name="board", groups=[team.group("Board")])
    team.upload("board/pay.txt", "The chair is unpaid.")
    first, second = team.member(), team.member()
    write(tmp_path, "gym.txt", "The gym is free.")
    assert sync_folder(hosted(first), tmp_path)
    assert second.send("post", "mirror/remove/", folder="laptop", name="gym.txt").status_code == 400
    write(tmp_path, "board/pay.txt", "The chair is paid.")
    (tmp_path / "gym.txt").rename(tmp_path / "board/gym.txt")
    assert not sync_folder(hosted(first), tmp_path, adopt=True)
    assert set(names(team)) == {"gym.txt", "board/pay.txt"} and team.claims("unpaid")


def test_a_folder_that_an_earlier_trail_mirrored_goes_on_unchanged(team, tmp_path, capsys):
    source = team.upload("gym.txt", write(tmp_path, "gym.txt", "The gym is free.").read_text())
    with team.scope():
        SyncedFile.objects.create(
            source_id=source["id"], key=str(tmp_path.resolve()), sha256=sha256("The gym is free.")
        )
        import_module("curation.migrations.0024_connections").mend(apps)
    assert sync_folder(LocalTrail(team.tenant), tmp_path) and capsys.readouterr().out == "1 unchanged.\n"
    assert [(each["kind"], each["file_count"]) for each in team.all("connections/")] == [("folder", 1)]
