"""Groups, and how sources and folders come to be restricted."""

import io
import zipfile

from django.test import Client
from django.urls import reverse

from tenants import groups
from tenants.models import Role

OPEN = "# Marsh Depot\n\nMarsh Depot holds 600 pallets. Marsh Depot opens at 6 am."
CLOSED = "# Project Kestrel\n\nProject Kestrel closes Marsh Depot in May. Severance is 14 weeks of pay."
RIVAL = "# Marsh Depot\n\nMarsh Depot holds 900 pallets."


def names(member):
    return sorted(source["name"] for source in member.all("sources/"))


def test_only_its_group_and_admins_read_a_restricted_source(team, board):
    team.upload("depot.md", OPEN)
    source = board.insider.upload("plan.md", CLOSED, groups=board.id)
    assert team.titles() == board.insider.titles() == ["Marsh Depot", "Project Kestrel"]
    assert board.outsider.titles() == ["Marsh Depot"]
    assert "in May" in board.insider.page("Marsh Depot")["markdown"]
    assert "in May" not in board.outsider.page("Marsh Depot")["markdown"]
    assert board.outsider.send("get", f"sources/{source['id']}/").status_code == 404


def test_a_change_applies_at_once_and_to_the_past_and_is_audited(team, board):
    source = team.upload("plan.md", CLOSED)
    then = team.all("events/")[0]["created_at"]
    assert board.outsider.claims("Severance", as_of=then)
    team.send("put", f"sources/{source['id']}/access/", groups=[board.id])  # No job runs.
    assert board.outsider.claims(as_of=then) == board.outsider.all("events/") == []
    assert any("Board" in str(entry) for entry in team.all("audit/", kind="source"))
    team.restrict(source)
    assert board.outsider.claims("Severance") and board.outsider.all("events/")


def test_leaving_or_deleting_a_group_opens_nothing(team, board):
    team.upload("plan.md", CLOSED, groups=board.id)
    team.call("put", f"groups/{board.id}/", name="Board", members=[board.outsider.email])
    assert (names(board.insider), names(board.outsider)) == ([], ["plan.md"])
    assert team.send("delete", f"groups/{board.id}/").status_code == 204
    assert (names(board.insider), names(board.outsider), names(team)) == ([], [], ["plan.md"])


def test_an_editor_restricts_only_to_their_own_groups_and_never_widens(team, board):
    source, other = team.upload("plan.md", CLOSED), team.group("Other", board.insider)
    route = f"sources/{source['id']}/access/"
    assert board.outsider.send("put", route, groups=[board.id]).status_code == 400
    board.insider.restrict(source, board.id)
    for wider in ([], [other], [board.id, other]):
        assert board.insider.send("put", route, groups=wider).status_code == 403


def test_a_folder_passes_its_groups_to_old_and_new_files_and_to_an_archives(team, board):
    team.upload("board/old.md", CLOSED)
    team.call("put", "folders/access/", name="board", groups=[board.id])
    with zipfile.ZipFile(archive := io.BytesIO(), "w") as packing:
        packing.writestr("inner.md", "# Inner\n\nThe safe holds 3 deeds.")
    board.insider.upload("board/2026/pack.zip", archive.getvalue())
    team.upload("board/old.md", CLOSED.replace("14", "16"))
    team.upload("boarding.md", OPEN)
    assert len(names(board.insider)) == 4
    assert names(board.outsider) == ["boarding.md"]
    assert board.outsider.all("folders/") == []


def test_an_outsider_cannot_revise_a_hidden_source_or_add_to_a_hidden_folder(team, board):
    team.upload("plan.md", CLOSED, groups=board.id)
    team.call("put", "folders/access/", name="board", groups=[board.id])
    assert [board.outsider.submit(name, OPEN).status_code for name in ("plan.md", "board/new.md")] == [403, 403]
    assert board.insider.claims("14 weeks")


def test_what_an_editor_types_about_a_restricted_claim_is_restricted(team, board):
    source = team.upload("plan.md", CLOSED, groups=board.id)
    anchor = board.insider.claim("Severance")["anchor"]
    board.insider.post(f"claims/{anchor}/correct/", text="Severance is 15 weeks of pay.")
    board.insider.post("pages/project-kestrel/add/", text="The union is told in April.")
    assert board.insider.claims("15 weeks") and board.insider.claims("union")
    assert board.outsider.claims() == names(board.outsider) == []
    team.restrict(source)
    assert board.outsider.claims("15 weeks") and board.outsider.claims("union")


def test_a_key_can_be_narrowed_but_never_reads_more_than_its_holder(team, board):
    other = team.group("Other")
    team.upload("plan.md", CLOSED, groups=board.id)

    def reads(**fields):
        key = team.post("keys/", role="reader", **fields)["key"]
        return len(Client(headers={"Authorization": f"Bearer {key}"}).get("/api/v1/pages/").json()["results"])

    assert [reads(), reads(groups=[board.id]), reads(groups=[other]), reads(groups=[])] == [1, 1, 0, 0]


def test_a_hidden_claim_neither_disputes_nor_supersedes_for_those_outside(team, board):
    team.upload("depot.md", OPEN, effective_on="2020-01-01")
    team.upload("plan.md", RIVAL, groups=board.id, effective_on="2024-01-01")
    assert [claim["text"] for claim in board.insider.claims("pallets")] == ["Marsh Depot holds 900 pallets."]
    assert board.outsider.claim("pallets")["flags"] == []
    assert "600" in board.outsider.ask("How many pallets does Marsh Depot hold?")["answer"]


def test_a_conflict_waits_for_those_who_read_both_sides_and_flags_nothing_for_others(team, board):
    team.upload("depot.md", OPEN)
    team.policy("balanced")
    team.upload("plan.md", RIVAL, groups=board.id)
    assert board.outsider.pending() == [] and board.outsider.claim("600")["flags"] == []
    (waiting,) = board.insider.pending(kind="contradiction")
    screen = board.insider.screens.get(f"/t/{team.slug}/changesets/{waiting['changeset']}/").content.decode()
    assert "go on seeing" in screen


def test_a_hidden_rival_does_not_hold_up_an_open_source(team, board):
    team.upload("plan.md", RIVAL, groups=board.id)
    team.policy("balanced")
    board.outsider.upload("depot.md", OPEN)
    assert board.outsider.claim("600")["flags"] == [] and board.outsider.all("findings/", kind="across_groups") == []
    assert board.insider.claim("600")["flags"] == ["disputed"]
    assert len(board.insider.all("findings/", kind="across_groups")) == 1


def test_an_open_source_that_repeats_a_hidden_one_is_reviewed_as_if_it_were_new(team, board):
    team.upload("plan.md", OPEN, groups=board.id)
    team.policy("manual")
    board.outsider.upload("depot.md", OPEN)
    (waiting,) = board.outsider.pending()
    assert waiting["kind"] == "add"
    assert "plan.md" not in str(board.outsider.get(f"candidates/{waiting['id']}/"))
    board.outsider.decide(waiting, "approve")
    assert {citation["source"] for claim in board.outsider.claims() for citation in claim["citations"]} == {"depot.md"}


def test_a_link_that_only_hidden_text_makes_is_hidden(team, board):
    team.upload("depot.md", OPEN)
    team.upload("canteen.md", "# Hill Canteen\n\nHill Canteen serves 200 meals.")
    team.upload("plan.md", "# Plan\n\nMarsh Depot will absorb Hill Canteen.", groups=board.id)
    assert "marsh-depot" in board.insider.page("Hill Canteen")["backlinks"]
    assert board.outsider.page("Hill Canteen")["backlinks"] == []


def test_restricted_text_is_marked_and_an_admin_can_view_the_wiki_as_a_member(team, board):
    team.upload("depot.md", OPEN)
    team.upload("plan.md", CLOSED, groups=board.id)
    admin, page = team.browser(), f"/t/{team.slug}/pages/marsh-depot/"
    assert "only Board" in admin.get(page).content.decode()
    admin.post(f"/t/{team.slug}/members/{board.outsider.membership.pk}/view-as/")
    seen = admin.get(page).content.decode()
    assert "Kestrel" not in seen and board.outsider.email in seen
    admin.post(f"/t/{team.slug}/settings/view-as-oneself/")
    assert "Kestrel" in admin.get(page).content.decode()


def test_a_group_leads_to_the_list_of_its_sources(team, board):
    team.upload("depot.md", OPEN)
    team.upload("plan.md", CLOSED, groups=board.id)
    admin, listing = team.browser(), f"/t/{team.slug}/sources/?group={board.id}"
    assert listing in admin.get(reverse("groups", args=[team.slug])).content.decode()
    listed = admin.get(listing).content.decode()
    assert "plan.md" in listed and "depot.md" not in listed
    assert board.outsider.screens.get(listing).status_code == 404


def test_the_provider_sets_only_the_groups_that_mirror_its_own(team, board):
    mirrored = team.post("groups/", name="HR", provider_name="hr-staff")["id"]
    member = board.insider.membership
    for told, expected in ((["hr-staff", "Board"], [board.id, mirrored]), ([], [board.id])):
        groups.follow_provider(member.user, told)
        member.refresh_from_db()
        assert member.groups == expected
    assert member.role == Role.EDITOR
