"""Sources share a claim on the days on which they say the same, in whatever order their editions came."""

import pytest

OLD, NEW = "Signs are a dark color.", "Signs are a dark colour."


def groups(team, **clocks):
    return sorted(sorted(each["source"] for each in claim["citations"]) for claim in team.claims("Signs", **clocks))


def upload(team, name, sentence, title="Site notes", **fields):
    return team.upload(name, f"# {title}\n\n{sentence}", **fields)


@pytest.mark.parametrize("turn", [0, 2])
@pytest.mark.parametrize("edition", [{"sentence": NEW}, {"sentence": OLD, "title": "Leeds Depot"}])
def test_a_sentence_that_one_of_two_files_rewords_is_two_claims_from_that_day(team, turn, edition):
    uploads = [
        {"name": "a.md", "sentence": OLD, "effective_on": "2020-01-01"},
        {"name": "a.md", "effective_on": "2023-01-01", **edition},
    ]
    uploads.insert(turn, {"name": "b.md", "sentence": OLD, "effective_on": "2020-01-01"})
    for each in uploads:
        upload(team, **each)
    assert groups(team, valid_on="2021-01-01") == [["a.md", "b.md"]]
    assert groups(team) == [["a.md"], ["b.md"]]


def test_the_reworded_claim_keeps_its_anchor_and_the_earlier_words_keep_their_new_one(team):
    upload(team, "a.md", OLD)
    anchor = team.claim("Signs")["anchor"]
    upload(team, "a.md", NEW)
    upload(team, "b.md", OLD)
    other = team.claim("color")["anchor"]
    upload(team, "b.md", f"{OLD} Gates are shut.")
    upload(team, "c.md", OLD)
    assert (team.claim("colour")["anchor"], team.claim("color")["anchor"]) == (anchor, other)
    assert groups(team) == [["a.md"], ["b.md", "c.md"]]


def test_a_source_that_goes_back_to_its_earlier_words_leaves_the_claim(team):
    for name, sentence in (("a.md", OLD), ("a.md", NEW), ("b.md", NEW), ("a.md", OLD)):
        upload(team, name, sentence)
    assert groups(team) == [["a.md"], ["b.md"]]
    assert team.claim("color")["supersedes"] == [team.claim("colour")["anchor"]]


def test_a_source_that_returns_is_not_given_the_words_of_one_that_changed_meanwhile(team):
    upload(team, "a.md", OLD)
    retraction = team.retract(upload(team, "b.md", OLD))
    team.work()
    upload(team, "a.md", NEW)
    team.decide(retraction, "undo")
    assert groups(team) == [["a.md"], ["b.md"]]
