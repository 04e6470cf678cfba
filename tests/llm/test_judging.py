"""A model judges new statements beside their related claims. It can raise a conflict, and never clear one."""

from datetime import timedelta

import pytest
from django.utils import timezone

from curation.annotations.models import JudgedPair
from curation.llm import comparing, judging, waiting
from tenants import jobs
from tenants.llm.models import Reply
from tests.llm.fake import Fails, numbered

RULE = "Receipts for travel expenses are kept for 6 years."
OTHER = "The archive destroys travel expense receipts in their third year."
REPEAT = "We keep travel expense receipts for 6 years."
CONFLICT = {("archive", "Receipts for"): "conflict"}


@pytest.fixture(autouse=True)
def finds_a_conflict(judge):
    judge.verdicts = dict(CONFLICT)


def upload_both(team, other=OTHER, title="Memo"):
    team.upload("rule.md", f"# Retention\n\n{RULE}", effective_on="2020-01-01")
    return team.upload("memo.md", f"# {title}\n\n{other}", effective_on="2024-01-01")


def flags(team):
    return [claim["flags"] for claim in team.claims()]


def screen(team, source):
    return team.browser().get(f"/t/{team.slug}/sources/{source['id']}/").text


def test_an_addition_that_conflicts_waits_for_an_editor(new_team):
    team = new_team("balanced")
    upload_both(team)
    (candidate,) = team.pending(kind="contradiction")
    assert (team.quotes(), flags(team)) == ([RULE], [["disputed"]])
    team.decide(candidate, "approve", resolution="replace")
    assert team.quotes() == [OTHER] and team.quotes(valid_on="2022-01-01") == [RULE]
    team.decide(team.decide(candidate, "undo"), "approve")
    assert (team.quotes(), flags(team)) == ([RULE], [["disputed"]])
    team.decide_all("reject")
    assert flags(team) == [[]]


def test_without_an_editor_a_models_word_makes_a_dispute_and_puts_nothing_out_of_force(team):
    memo = upload_both(team)
    assert flags(team) == [["disputed"]] * 2 and len(team.all("candidates/", kind="contradiction")) == 1
    assert "A language model also judged 1" in screen(team, memo)
    team.retract(memo)
    assert flags(team) == [[]]


def test_sources_that_come_together_meet_each_other(new_team, judge):
    team = new_team("balanced")
    team.submit("rule.md", f"# Retention\n\n{RULE}")
    team.submit("memo.md", f"# Memo\n\n{OTHER}")
    team.work()
    assert (team.quotes(), len(team.pending(kind="contradiction")), len(judge.asked("judge"))) == ([RULE], 1, 1)


def test_a_statement_that_awaits_review_is_met_too(new_team):
    team = new_team("manual")
    upload_both(team)
    team.decide_all("approve")
    assert flags(team) == [["disputed"]] * 2


def test_a_held_addition_is_published_once_its_rival_has_gone(new_team):
    team = new_team("balanced")
    upload_both(team)
    team.retract(team.all("sources/", name="rule.md")[0])
    team.decide(team.pending(kind="retract")[0], "approve")
    assert (team.pending(), team.quotes(), flags(team)) == ([], [OTHER], [[]])


def test_a_claim_that_has_been_corrected_is_in_nobodys_way(team):
    team.upload("rule.md", f"# Retention\n\n{RULE}")
    team.post(f"claims/{team.claim('6 years')['anchor']}/correct/", text="Travel receipts are kept for 2 years.")
    team.upload("memo.md", f"# Memo\n\n{OTHER}")
    assert team.all("candidates/", kind="contradiction") == []


def test_a_source_that_contradicts_itself_is_disputed_and_a_rejection_is_not_asked_again(new_team, judge):
    team = new_team("balanced")
    team.upload("rule.md", f"# Retention\n\n{RULE}\n\n## Archive\n\n{OTHER}")
    assert flags(team) == [["disputed"]] * 2
    team.decide_all("reject")
    team.upload("rule.md", f"# Retention\n\n{RULE}\n\n## Archive\n\n{OTHER}\n\nTea is free.")
    team.post("model/recompile/")
    assert (team.pending(), flags(team)) == ([], [[], [], []])
    assert not any(OTHER in numbered(call.data["new"]).values() for call in judge.asked("judge")[1:])


def test_a_new_edition_is_not_compared_with_the_old(team):
    team.upload("rule.md", f"# Retention\n\n{RULE}")
    team.upload("rule.md", f"# Retention\n\n{OTHER}")
    assert flags(team) == [[]] and team.all("candidates/", kind="contradiction") == []


@pytest.mark.parametrize(("verdict", "title"), [("doubt", "Memo"), ("conflict", "Minutes of 3 May 2024")])
def test_a_doubt_or_a_meeting_against_a_rule_is_a_finding_with_both_sides(team, judge, verdict, title):
    judge.verdicts = dict.fromkeys(CONFLICT, verdict)
    memo = upload_both(team, title=title)
    (finding,) = team.all("findings/", kind="contradiction")
    assert RULE in finding["summary"] and OTHER in finding["summary"] and flags(team) == [[], []]
    assert "1 more is only suspected" in screen(team, memo)
    team.post("lint/")
    assert team.all("findings/", kind="contradiction") == [finding]


def test_two_cases_are_never_compared(team, judge):
    judge.cases = {"Retention": "incident", "Memo": "incident"}
    upload_both(team)
    assert (judge.asked("judge"), flags(team)) == ([], [[], []])


def test_what_the_rules_find_is_left_to_them(team, judge):
    judge.verdicts = {("6 years", "3 years"): "conflict"}
    upload_both(team, RULE.replace("6", "3"), title="Retention")
    assert judge.asked("judge") and (team.quotes(), flags(team)) == ([RULE.replace("6", "3")], [[]])


@pytest.mark.parametrize("verdict", ["conflict", "same", "delete"])
def test_a_model_that_says_one_thing_of_every_pair_is_not_believed(team, judge, verdict):
    def every_pair(call):
        new, known = (numbered(call.data[side]) for side in ("new", "known"))
        return "\n".join(f"{n} | {m} | all | {verdict}" for n, m in zip(new, known, strict=True))

    judge.script["judge"] = every_pair
    assert "None found, by wording only" in screen(team, upload_both(team))
    assert (flags(team), team.all("candidates/", kind="merge")) == ([[], []], [])


def test_a_repeat_is_proposed_unless_its_values_differ(new_team, judge):
    judge.verdicts = {("We keep", "Receipts for"): "same", ("archive", "Receipts for"): "same"}
    team = new_team("balanced")
    upload_both(team, f"{REPEAT}\n\n{OTHER}")
    (candidate,) = team.pending(kind="merge")
    assert len(team.get(f"candidates/{candidate['id']}/")["items"]) == 1


def test_what_a_pause_puts_off_is_published_and_judged_afterwards(team, judge):
    judge.script["judge"] = [Fails(402)]
    shown = screen(team, upload_both(team))
    assert flags(team) == [[], []] and "by wording only" in shown and "before the model could judge" in shown
    team.post("model/test/")
    assert flags(team) == [["disputed"]] * 2


def test_a_revision_waits_for_its_judgement_only_so_long(team, judge, monkeypatch):
    team.upload("rule.md", f"# Retention\n\n{RULE}")
    with monkeypatch.context() as patched:
        patched.setattr(judging, "judge", lambda *_: 1 / 0)
        team.upload("memo.md", f"# Memo\n\n{OTHER}")
    assert team.quotes() == [RULE]
    with team.scope():
        (held,) = jobs.queued(waiting.TAKING_IN_JOB)
        assert held.not_before <= timezone.now() + timedelta(minutes=10)
        jobs.queued(waiting.TAKING_IN_JOB).update(not_before=timezone.now())
    team.work()
    assert flags(team) == [["disputed"]] * 2
    team.tenant.jobs.filter(status="failed").delete()


def test_erasure_takes_the_judgements_along(team):
    memo = upload_both(team)
    team.post(f"sources/{memo['id']}/erase/", confirm="memo.md")
    with team.scope():
        assert not JudgedPair.objects.exists() and not Reply.objects.filter(text__contains="the point").exists()


def test_a_claim_is_related_through_the_question_that_it_answers(team, judge, monkeypatch):
    monkeypatch.setattr(comparing, "MOST_RELATED", 1)
    monkeypatch.setattr("curation.planning.related.BREADTH", 1)  # so that the indexes are used
    judge.fields = dict.fromkeys(("snapshot", "Friday"), "T: Backups | Q: How often are backups made?")
    team.upload("a.md", "Perform a daily snapshot.\n\nThe canteen serves fish on one day.\n\nThe files room is locked.")
    team.upload("b.md", "Files are copied each Friday.")
    assert list(numbered(judge.asked("judge")[-1].data["known"][:-1]).values()) == ["Perform a daily snapshot."]


def test_a_draft_is_judged_and_nothing_is_kept(team, judge):
    team.upload("rule.md", f"# Retention\n\n{RULE}")
    with team.scope():
        replies = Reply.objects.count()
    checked = team.post("check/", text=OTHER)
    assert [claim["text"] for claim in checked["results"][0]["conflicts"]] == [RULE]
    assert "by a language model" in checked["method"]
    assert "1 of 1 statement conflicts" in team.browser().post(f"/t/{team.slug}/sources/check/", {"text": OTHER}).text
    with team.scope():
        assert Reply.objects.count() == replies
    judge.script["judge"] = [Fails(402)]
    unjudged = team.post("check/", text=OTHER)
    assert "out of credit" in unjudged["method"] and "with no language model" in unjudged["method"]
