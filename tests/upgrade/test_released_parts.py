"""Trail 0.1 let a model split a sentence into several claims."""

from dataclasses import replace
from importlib import import_module

import pytest
from django.apps import apps

from curation.planning import parts
from sources.digests import digest

MIGRATION = import_module("curation.annotations.migrations.0003_annotations")
BEDS, SPLIT = "The ward has 42 beds and opens at 9am.", ["The ward has 42 beds.", "The ward opens at 9am."]
GUIDE = f"# Visitor guide\n\n{BEDS}\n"


@pytest.fixture(autouse=True)
def split(team, monkeypatch):
    def as_released(stated, earlier):
        return [
            parts.Arrival(
                operation,
                replace(whole, text=text, fingerprint=digest(whole.fingerprint, text)),
                {"about": {"subject": "ward"}, "sentence": whole.fingerprint, "part": at},
                None,
            )
            for operation, whole in stated.items()
            for at, text in enumerate(SPLIT)
        ]

    with monkeypatch.context() as patched:
        patched.setattr(parts, "arriving", as_released)
        team.upload("guide.md", GUIDE)


def anchors(team):
    return {claim["text"]: claim["anchor"] for claim in team.claims() if "ward" in claim["text"]}


def remove(team, words):
    team.post(f"claims/{team.claim(words)['anchor']}/remove/")


def test_they_keep_their_anchors_until_the_sentence_changes_and_then_leave_together(team):
    before = anchors(team)
    team.upload("guide.md", GUIDE + "\nDogs may enter.")
    assert anchors(team) == before and sorted(before) == SPLIT
    team.policy("balanced")
    team.upload("guide.md", GUIDE.replace("42", "48") + "\nDogs may enter.")
    assert [team.claim(words)["flags"] for words in ("42", "9am")] == [["stale"], ["stale"]]
    team.decide_all("approve")
    assert list(anchors(team)) == [BEDS.replace("42", "48")]


def test_a_removed_one_stays_out(team):
    remove(team, "9am")
    team.upload("guide.md", GUIDE + "\nDogs may enter.")
    assert list(anchors(team)) == SPLIT[:1]


def test_a_sentence_of_which_all_were_removed_stays_out(team):
    team.policy("balanced")
    for words in ("9am", "42"):
        remove(team, words)
    with team.scope():
        MIGRATION.mend(apps)
    team.upload("guide.md", GUIDE + "\nDogs may enter.")
    team.decide_all("approve")
    assert anchors(team) == {}
