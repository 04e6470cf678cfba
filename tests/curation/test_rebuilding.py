"""An upgrade reaches existing wikis. Each test raises the version, and most change the code behind it."""

from dataclasses import replace
from pathlib import Path

import pytest
from django.test import Client

from curation.compiler import conflicts, extraction, fingerprints
from curation.models import Candidate
from curation.planning import matching
from curation.rebuild import due, tasks
from sources import derivation, vectors
from sources.digests import digest
from sources.document import Unreadable
from sources.language import frames, terms
from sources.language.names import Form, Name
from sources.models import Embedding, Revision
from sources.readers import libreoffice, read, sandbox, tesseract
from tenants import actions, jobs
from tenants.models import Role
from tenants.scope import tenant_scope
from tests.sources.readers.helpers import zipped
from tests.upgrade.test_released_data import check_it_lives_on, listed
from trail.cli.verify import print_verdict
from trail.transfer.importing import import_tenant
from wiki.models import Event
from wiki.store import reindexing
from wiki.verify import problems

LEAVE = "# Leave\n\nStaff have 25 days of leave.\n\nThe canteen serves soup on Fridays.\n\nDogs may enter the office.\n"


@pytest.fixture
def upgrade(monkeypatch):
    """Raises the version. Given a team, it also lets the rebuild run to its end."""

    def run(team=None):
        monkeypatch.setattr(derivation, "VERSION", derivation.VERSION + 1)
        if team:
            rebuild(team)

    return run


@pytest.fixture
def new_fingerprints(monkeypatch):
    def change():
        current = fingerprints.digest
        monkeypatch.setattr(fingerprints, "digest", lambda *parts: current("newer", *parts))

    return change


@pytest.fixture
def reader(monkeypatch):
    """Installs a reader whose documents have passed through a function."""

    def install(change):
        monkeypatch.setattr(sandbox, "read", lambda name, content, locale, **_: change(read(name, content, locale)))

    return install


def respelling(old, new):
    def change(document):
        blocks = (replace(block, text=block.text.replace(old, new)) for block in document.blocks)
        return replace(document, blocks=tuple(blocks))

    return change


def rebuild(team):
    with team.scope():
        tasks.queue_what_is_due()
    team.work()


def still_due(team):
    with team.scope():
        return due.in_words()


def anchors(team, **clocks):
    return {claim["text"]: claim["anchor"] for claim in team.claims(**clocks)}


def traces(team):
    with team.scope():
        return [model.objects.count() for model in (Revision, Candidate, Event)]


def test_when_nothing_differs_nothing_is_written_or_proposed(team, upgrade, capsys):
    team.upload("leave.md", LEAVE)
    team.upload("rota.csv", "Name,Day\nAda,Monday\nAda,Monday\n")
    team.upload("notes.zip", zipped({"roof.md": "The roof is locked at night."}), compile=False)
    team.upload("more.md", "# Leave\n\nStaff have 30 days of leave.")
    team.post(f"claims/{team.claim('soup')['anchor']}/correct/", text="The canteen serves stew on Fridays.")
    before = traces(team)
    upgrade()
    assert print_verdict(team.tenant)
    assert "8 texts to index and 6 revisions to read again" in capsys.readouterr().out
    for role, is_shown in ((Role.ADMIN, True), (Role.EDITOR, False)):
        assert ("6 revisions to read" in team.browser(role).get(f"/t/{team.slug}/sources/").text) == is_shown
    rebuild(team)
    assert (traces(team), still_due(team)) == (before, "")


@pytest.mark.parametrize("compile", [True, False])
def test_a_better_stemmer_reaches_old_text_a_turn_at_a_time(team, upgrade, monkeypatch, compile):
    team.upload("pests.md", "# Pests\n\nReport mice to the porter.\n\nWasps nest in the roof.", compile=compile)
    assert "porter" not in team.ask("mouse")["answer"]
    stem = terms.stem
    monkeypatch.setattr(terms, "stem", lambda word: stem("mouse" if word == "mice" else word))
    monkeypatch.setattr(reindexing, "BATCH", 1)
    upgrade()
    team.check_sound()
    reindexing.take_a_turn(team.tenant.pk)
    assert still_due(team).startswith("1 text to index")
    assert "roof" in team.ask("Where do wasps nest?")["answer"]
    rebuild(team)
    assert "porter" in team.ask("To whom do I report a mouse?")["answer"]


def test_another_embedding_model_replaces_the_vectors(team, embeddings, upgrade, monkeypatch):
    team.upload("leave.md", LEAVE)
    with team.scope():
        before = set(Embedding.objects.values_list("key", flat=True))
    monkeypatch.setattr(vectors, "MODEL_NAME", "a better one")
    upgrade(team)
    with team.scope():
        after = set(Embedding.objects.values_list("key", flat=True))
        assert (len(after), after & before, reindexing.count_missing_vectors()) == (3, set(), 0)


def test_new_fingerprints_keep_anchors_and_decisions_and_ask_nobody(team, upgrade, new_fingerprints):
    team.upload("leave.md", LEAVE + "\nStaff have 25 days of leave.\n\nBikes stay in the yard.")
    team.upload("copy.md", "# Leave\n\nStaff have 25 days of leave.")
    team.upload("rota.csv", "Name,Day\n" + "Ada,Monday\n" * 12)
    team.post(f"claims/{team.claim('soup')['anchor']}/correct/", text="The canteen serves stew on Fridays.")
    team.post(f"claims/{team.claim('Dogs')['anchor']}/remove/")
    team.policy("manual")
    team.upload("leave.md", LEAVE + "\nStaff have 25 days of leave.\n\nSmoking is banned.")
    team.decide_all("reject")
    before, events = team.claims(), traces(team)[2]
    new_fingerprints()
    upgrade(team)
    assert [(claim["anchor"], claim["text"]) for claim in team.claims()] == [(c["anchor"], c["text"]) for c in before]
    assert (team.pending(), still_due(team)) == ([], "")
    assert traces(team)[2] == events
    team.upload("stew.md", "# Leave\n\nThe canteen serves stew on Fridays.")
    team.decide_all("approve")
    assert len(team.claim("stew")["citations"]) == 2


def test_a_claim_that_was_kept_in_a_past_edition_stays_in_it(team, upgrade, new_fingerprints):
    team.upload("leave.md", LEAVE + "\nBikes stay in the yard.", effective_on="2020-01-01")
    team.policy("manual")
    team.upload("leave.md", LEAVE, effective_on="2021-01-01")
    team.decide_all("reject")
    team.policy("automatic")
    team.upload("leave.md", LEAVE + "\nBikes stay in the yard.", effective_on="2022-01-01")
    new_fingerprints()
    upgrade(team)
    assert team.claim("Bikes", valid_on="2021-06-01")["anchor"] == team.claim("Bikes")["anchor"]


def test_a_rejection_holds_for_an_upload_that_overtakes_the_rebuild_and_can_be_undone(team, upgrade, new_fingerprints):
    team.upload("leave.md", LEAVE)
    removal = team.post(f"claims/{team.claim('Dogs')['anchor']}/remove/")
    before = anchors(team)
    new_fingerprints()
    upgrade()
    team.upload("leave.md", LEAVE + "\nBikes stay in the yard.")
    assert before.items() < anchors(team).items() and not team.claims("Dogs")
    team.post(f"candidates/{removal['id']}/undo/")
    rebuild(team)
    assert team.claim("Dogs")


def test_claims_that_were_wrongly_one_come_apart(team, upgrade, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr(extraction, "fingerprint", lambda body, *_: digest(body[:20]))
        team.upload("a.md", "# Site\n\nVisitors sign the book at the gate.")
        team.upload("b.md", "# Site\n\nVisitors sign the book.")
    assert len(team.claims()) == 1
    upgrade(team)
    assert sorted(anchors(team)) == ["Visitors sign the book at the gate.", "Visitors sign the book."]


def test_both_halves_of_a_claim_that_comes_apart_keep_its_resolution_and_its_home(team, upgrade, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr(extraction, "fingerprint", lambda body, *_: digest(body.replace("thirty", "30")))
        team.upload("pay.md", "# Pay\n\nWages are paid monthly.")
        team.upload("a.md", "# Refunds\n\nRefunds take thirty days.")
        team.upload("b.md", "# Refunds\n\nRefunds take 30 days.")
        team.upload("c.md", "# Refunds\n\nRefunds take 45 days.")
        (ours,) = [claim["anchor"] for claim in team.claims() if len(claim["citations"]) == 2]
        team.post(f"claims/{ours}/resolve/", other=team.claim("45")["anchor"], resolution="both")
        team.post(f"claims/{ours}/move/", page="pay")
    team.policy("manual")
    upgrade(team)
    assert not team.pending()
    for days in ("thirty", "30"):
        assert (team.claim(days)["flags"], team.claim(days)["page"]) == ([], "pay")


def test_sources_that_differ_in_typography_keep_their_shared_anchor(team, upgrade, new_fingerprints):
    team.upload("a.md", "# Site\n\nVisitors sign the porter's book.")
    team.upload("b.md", "# Site\n\nVisitors sign the porter’s book.")
    (before,) = team.claims()
    new_fingerprints()
    upgrade(team)
    assert [claim["anchor"] for claim in team.claims()] == [before["anchor"]]


@pytest.mark.parametrize("copied_first", [True, False])
@pytest.mark.parametrize("how", ["withdrawn", "rejected"])
def test_a_search_only_copy_stays_out_under_new_fingerprints(team, upgrade, new_fingerprints, how, copied_first):
    def copy():
        team.upload("copy.md", LEAVE + "\nBikes stay in the yard.", compile=False)

    if copied_first:
        copy()
    team.policy("manual" if how == "rejected" else "automatic")
    team.upload("leave.md", LEAVE)
    team.decide_all("reject")
    team.policy("automatic")
    team.upload("leave.md", "# Leave\n\nLeave is booked online.")
    new_fingerprints()
    upgrade(team)
    if not copied_first:
        copy()
    assert "yard" in team.ask("Where do bikes stay?")["answer"]
    assert "soup" not in str(team.ask("What does the canteen serve on Fridays?")["evidence"])


def test_an_upload_that_overtakes_the_rebuild_is_asked_only_about_what_is_new(team, upgrade, new_fingerprints):
    text = "# Pay\n\n## {}\n\nStaff don{}t pay at the desk.\n\nInvoices go to [the portal](https://{}.example.org)."
    team.policy("manual")
    team.upload("pay.md", text.format("1. Paying", "'", "old"))
    team.decide_all("reject")
    new_fingerprints()
    upgrade()
    team.upload("pay.md", text.format("1. Paying", "’", "new"))
    (item,) = team.get(f"candidates/{team.pending()[0]['id']}/")["items"]
    assert item["new"]["quote"] == "Invoices go to the portal."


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


def test_a_rebuilt_frame_reveals_a_conflict_and_another_ends_it(team, upgrade, monkeypatch):
    tokenise = frames.tokenise
    team.upload("a.md", "# Leave\n\nStaff have 25 days of leave.")
    team.upload("b.md", "# Leave\n\nEmployees have 30 days of leave.")
    before = anchors(team)
    assert [claim["flags"] for claim in team.claims()] == [[], []]
    monkeypatch.setattr(frames, "tokenise", lambda text: tokenise(text.replace("Employees", "Staff")))
    upgrade(team)
    assert [claim["flags"] for claim in team.claims()] == [["disputed"]] * 2
    monkeypatch.setattr(frames, "tokenise", tokenise)
    upgrade(team)
    assert [claim["flags"] for claim in team.claims()] == [[], []] and anchors(team) == before


def test_a_better_rule_for_conflicts_is_proposed_once(team, upgrade, monkeypatch):
    monkeypatch.setattr(matching, "conflict", lambda *frames, **setting: "")
    team.upload("a.md", "# Leave\n\nStaff have 25 days of leave.")
    team.upload("b.md", "# Leave\n\nStaff have 30 days of leave.")
    team.policy("balanced")
    monkeypatch.setattr(matching, "conflict", conflicts.conflict)
    upgrade(team)
    (candidate,) = team.pending()
    team.decide(candidate, "approve")
    assert [claim["flags"] for claim in team.claims()] == [["disputed"]] * 2


def test_a_newly_found_name_is_gathered_from_now_on_and_by_later_uploads(team, upgrade, monkeypatch):
    team.upload("catering.md", "# Catering\n\nLunch is free.")
    team.upload("leave.md", LEAVE)
    find_names = extraction.find_names
    catering = [Name("catering", "canteen", Form.NAME)]
    monkeypatch.setattr(extraction, "find_names", lambda text: find_names(text) + catering * ("canteen" in text))
    assert "soup" not in team.page("Catering")["markdown"]
    upgrade(team)
    assert "soup" in [event for event in team.all("feed/") if event["title"] == "Catering"][-1]["markdown"]
    team.upload("leave.md", LEAVE + "\nBikes stay in the yard.")
    assert "soup" in team.page("Catering")["markdown"]


def test_a_released_wiki_survives_new_fingerprints(database, upgrade, new_fingerprints):
    tenant = import_tenant(Path(__file__).parents[1] / "upgrade/8793bf8/export.zip", slug="rebuilt")
    key = actions.create_key(tenant.memberships.get(), Role.ADMIN)
    client = Client(headers={"Authorization": f"Bearer {key}"})

    def work():
        with tenant_scope(tenant.pk):
            tasks.queue_what_is_due()
        while jobs.run_next(tenant.pk):
            pass

    def state():
        claims = [(claim["anchor"], claim["text"], claim["flags"]) for claim in listed(client, "claims/")]
        waiting = [candidate["summary"] for candidate in listed(client, "candidates/?status=pending")]
        return claims, waiting, len(listed(client, "feed/"))

    while jobs.run_next(tenant.pk):
        pass
    released = state()
    work()
    before = state()
    # Reading again proposes only the conditions that headings set, which the release left out of claims.
    assert [anchor for anchor, *_ in before[0]] == [anchor for anchor, *_ in released[0]]
    proposed = [summary for summary in before[1] if summary not in released[1]]
    assert len(before[1]) == len(released[1]) + len(proposed)
    assert proposed and all(summary.startswith(("Changed context", "Changed condition")) for summary in proposed)
    new_fingerprints()
    upgrade()
    work()
    assert state() == before
    check_it_lives_on(client, work)
    with tenant_scope(tenant.pk):
        assert (list(problems()), due.in_words()) == ([], "")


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
