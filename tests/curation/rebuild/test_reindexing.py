"""Better terms, vectors, frames and names reach the claims that are published."""

from dataclasses import replace

import pytest

from curation.compiler import conflicts, extraction
from curation.planning import matching
from sources import vectors
from sources.language import frames, terms
from sources.language.names import Form, Name
from sources.models import Embedding
from tenants.models import Role
from tests.curation.rebuild.helpers import LEAVE, anchors, rebuild, still_due, traces
from tests.sources.readers.helpers import zipped
from trail.cli.verify import print_verdict
from wiki.store import reindexing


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
def test_a_better_stemmer_reaches_old_text_a_turn_at_a_time(team, words_alone, upgrade, monkeypatch, compile):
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
    monkeypatch.setattr(vectors, "EMBEDDER", replace(vectors.EMBEDDER, name="a better one"))
    upgrade(team)
    with team.scope():
        after = set(Embedding.objects.values_list("key", flat=True))
        assert (len(after), after & before, reindexing.count_missing_vectors()) == (3, set(), 0)


def test_a_rebuilt_frame_reveals_a_conflict_and_another_ends_it(team, upgrade, monkeypatch):
    tokenise = frames.tokenise
    team.upload("a.md", "# Leave\n\nStaff have 25 days of leave.")
    team.upload("b.md", "# Leave\n\nPorters have 30 days of leave.")
    before = anchors(team)
    assert [claim["flags"] for claim in team.claims()] == [[], []]
    monkeypatch.setattr(frames, "tokenise", lambda text: tokenise(text.replace("Porters", "Staff")))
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
