import re
from datetime import UTC, datetime
from io import BytesIO
from zipfile import ZipFile

import pytest
from django.db import DatabaseError

from tests.llm.fake import Fails, Says, claims_of
from wiki.models import ArticleSection, Draft
from wiki.pages.markdown import to_markdown
from wiki.pages.parsing import parse_page
from wiki.writing.lines import parse, passages

FACTS = ["The pool is 25 metres long.", "The pool opens at 7am.", "Caps are sold here.", "Towels cost £1."]
POOL = "# Swimming\n\n" + "\n\n".join([*FACTS, "Lockers need a coin."])
SUMMARY = "In short: The pool is 25 metres long."
THINGS = "badge camera diary folder kettle laptop ledger mirror printer radio stamp torch".split()


@pytest.fixture(autouse=True)
def filing_under_flagpost(articles):
    articles.fields["Flagpost"] = "T: Flagpost"


def rules(title, verb, days=3):
    first = f"Staff must {verb} each visitor pass in Flagpost within {days} days."
    return f"# {title}\n\n" + "\n\n".join([first, *(f"Staff {verb} every {thing} in Flagpost." for thing in THINGS)])


def with_a_topic(team):
    team.submit("returns.md", rules("Returns", "register"))
    team.submit("repairs.md", rules("Repairs", "photograph"))
    team.submit("tea.md", "# Tea\n\nOrders for tea go through Flagpost.")
    team.work()
    team.decide_all("approve")
    team.decide_all("approve")


def markdown(team, title="Swimming", **clocks):
    return team.page(title, **clocks)["markdown"]


def article(team, title="Flagpost", **clocks):
    return markdown(team, title, **clocks).partition("behind this article")[0]


def written_for(model, page):
    """For each call that wrote some of a page, the headings."""
    calls = ([each for each in call.data["sections"] if each["page"] == page] for call in model.asked("sections"))
    return [[section.get("heading", "") for section in sections] for sections in calls if sections]


def last_written(model, page):
    sections = [each for call in model.asked("sections") for each in call.data["sections"] if each["page"] == page]
    return list(claims_of(sections[-1]).values())


def placing(heading=None):
    """A model that puts every new claim under one heading, or else aside."""

    def reply(call):
        numbers = list(range(1, 1 + sum(map(len, call.data["claims"].values()))))
        sections = [{"heading": heading, "claims": numbers}] if heading else []
        return Says({"opening": [], "sections": sections, "aside": numbers})

    return reply


def test_a_summary_is_a_candidate_and_each_sentence_cites_anchors(new_team):
    team = new_team("balanced")
    team.upload("pool.md", POOL)
    (candidate,) = team.pending(kind="article")
    (item,) = team.get(f"candidates/{candidate['id']}/")["items"]
    assert item["written"][0].startswith(SUMMARY) and SUMMARY not in markdown(team)
    card = team.browser().get(f"/t/{team.tenant.slug}/candidates/{candidate['id']}/").text
    assert SUMMARY in card and "3 claims are only listed beneath" in card
    team.decide(candidate, "approve")
    assert f"{SUMMARY} [(1)](#{team.claim('metres')['anchor']})" in markdown(team)
    assert "Written by a model" in markdown(team) and "Lockers need a coin." in markdown(team)
    assert team.all("pages/swimming/events/")[-1]["markdown"] == markdown(team)


def test_a_summary_goes_with_a_claim_under_it_on_both_clocks_and_the_next_is_not_built_on_it(team, model):
    team.upload("pool.md", POOL)
    then = datetime.now(UTC).isoformat()
    model.script["sections"] = [Fails(402)]
    team.upload("pool.md", POOL.replace("25", "50"), effective_on="2099-01-01")
    assert SUMMARY in markdown(team) and "In short" not in markdown(team, valid_on="2099-06-01")
    team.upload("pool.md", POOL.replace("25", "33"))
    assert "In short" not in markdown(team) and SUMMARY in markdown(team, as_of=then)
    team.post("model/test/")
    assert "In short: The pool is 33 metres long." in markdown(team)
    assert "25 metres" not in str(model.asked("sections")[-1].data)


def test_a_sentence_goes_when_a_claim_under_it_is_disputed_or_fails_the_checks(team, model):
    model.unfaithful.add("In short: The pool is 25")
    team.upload("pool.md", POOL)
    assert SUMMARY not in markdown(team) and "“The pool is 25 metres long.” [(1)]" in markdown(team)
    assert "In short: The pool opens at 7am." in markdown(team)
    team.upload("sign.md", "# Sign\n\nThe pool opens at 8am.")
    assert "In short: The pool opens at 7am." not in markdown(team)


def test_a_topic_is_outlined_once_for_an_import_and_keeps_every_anchor(new_team, model):
    team = new_team("balanced")
    with_a_topic(team)
    assert written_for(model, "Flagpost") == [["Repairs", "Returns", "Tea"]]
    whole = markdown(team, "Flagpost")
    assert "## Returns\n\nIn short: Staff must register each visitor pass" in whole and "torch" not in article(team)
    tree = parse_page(whole)
    assert to_markdown(tree) == whole and len(tree.anchors) == 27
    assert len({each["changeset"] for each in team.all("candidates/", kind="article")}) == 1
    screen = team.browser().get(f"/t/{team.tenant.slug}/pages/flagpost/").text
    assert ">The 27 claims behind this article, with 22 that it leaves out</h2>" in screen


def test_the_claims_are_folded_away_under_an_article_that_cites_most_of_them(team, model):
    def citing_all(call):
        marks = (", ".join(claims_of(section)) for section in call.data["sections"])
        return Says({"sections": [{"n": n, "text": f"Use Flagpost. [{each}]"} for n, each in enumerate(marks, 1)]})

    model.script["sections"] = citing_all
    with_a_topic(team)
    screen = team.browser().get(f"/t/{team.tenant.slug}/pages/flagpost/").text
    assert "<summary>The 27 claims behind this article</summary>" in screen


def test_a_changed_claim_shows_at_once_and_only_its_section_is_written_again(new_team, model):
    team = new_team("balanced")
    with_a_topic(team)
    team.upload("returns.md", rules("Returns", "register", days=9))
    (change,) = team.pending(kind="supersede")
    team.decide(change, "approve")
    lapsed = article(team).partition("## Returns")[2].partition("\n## ")[0]
    assert "within 9 days" in lapsed and "torch" in lapsed and "In short" not in lapsed
    assert "In short: Staff must photograph" in article(team)
    assert written_for(model, "Flagpost")[1:] == [["Returns"]]
    improved = team.get(f"changesets/{change['changeset']}/")["improved"]
    assert {"slug": "flagpost", "headings": ["Returns"], "waits": True} in improved
    (waiting,) = (each for each in team.pending() if each["summary"].startswith("Flagpost"))
    assert "<ins>9</ins>" in team.browser().get(f"/t/{team.tenant.slug}/candidates/{waiting['id']}/").text
    team.decide_all("approve")
    assert "in Flagpost within 9 days." in article(team) and "torch" not in article(team)


def test_a_claim_that_no_section_has_is_in_plain_sight(team, model):
    with_a_topic(team)
    team.call("patch", "model/", writes_articles=False)
    team.upload("keys.md", "# Keys\n\nNever enter a door code in Flagpost.")
    assert "## Not yet in the article\n\n- Never enter a door code" in article(team)
    team.call("patch", "model/", writes_articles=True)
    assert "## Keys\n\nIn short: Never enter" in article(team) and "Not yet" not in article(team)


def test_a_new_claim_has_one_section_written_again_from_it_and_from_the_claims_that_were_cited(team, model):
    with_a_topic(team)
    model.script["placing"] = placing("Returns")
    team.upload("keys.md", "# Keys\n\nNever enter a door code in Flagpost.")
    assert "In short: Staff must register" in model.asked("placing")[-1].data["article"]["Returns"]
    assert written_for(model, "Flagpost")[-1] == ["Returns"] and "In short" not in str(model.asked("sections")[-1].data)
    assert last_written(model, "Flagpost") == [
        "Never enter a door code in Flagpost.",
        "Staff must register each visitor pass in Flagpost within 3 days.",
        "Staff register every badge in Flagpost.",
    ]
    assert "## Returns\n\nIn short: Never enter" in article(team) and "Not yet" not in article(team)


def test_a_minor_claim_is_listed_and_nothing_is_written_again(team, model):
    with_a_topic(team)
    calls, model.script["placing"] = len(model.asked("sections")), placing()
    team.upload("keys.md", "# Keys\n\nSpare keys are listed in Flagpost.")
    assert len(model.asked("sections")) == calls
    assert "Spare keys" not in article(team) and "Spare keys" in markdown(team, "Flagpost")


def test_no_model_can_leave_out_the_successor_of_a_cited_claim(team, model):
    with_a_topic(team)
    model.script["placing"] = placing()
    team.upload("returns.md", rules("Returns", "register", days=9))
    assert "In short: Staff must register each visitor pass in Flagpost within 9 days." in article(team)


def test_claims_that_only_name_a_topic_are_listed_and_not_sent(team, model):
    model.fields = {"Orders for tea": "T: Tea"} | model.fields
    team.submit("returns.md", rules("Returns", "register"))
    team.submit("keys.md", "# Keys\n\nNever enter a door code in Flagpost.")
    team.upload("tea.md", "# Tea\n\nOrders for tea go through Flagpost.")
    assert "Orders for" not in str([call.data for call in (*model.asked("outline"), *model.asked("sections"))])
    assert "In short" in article(team) and "Orders for" not in article(team)
    assert "Orders for" in markdown(team, "Flagpost")


def test_a_disagreement_stands_above_the_sections_and_the_sources_below(team):
    with_a_topic(team)
    team.upload("memo.md", "# Memo\n\nStaff must register each visitor pass in Flagpost within 5 days.")
    before, _, after = article(team).partition("## Where sources disagree")
    disagreement = after.partition("\n## ")[0]
    assert "\n## " not in before and "within 3 days" in disagreement and "within 5 days" in disagreement
    assert "Sources: [[" in after and "In short: Staff must register" not in after
    assert "Not every side" not in after


def test_an_article_says_when_the_other_side_is_not_on_its_page(team):
    with_a_topic(team)
    kept = "Gate logs must be kept for {} years."
    team.upload("logs.md", f"# Logs\n\n{kept.format(2)} They show each use of Flagpost.")
    team.upload("audit.md", f"# Audit\n\n{kept.format(5)}")
    disagreement = article(team).partition("## Where sources disagree")[2].partition("\n## ")[0]
    assert "2 years" in disagreement and "5 years" not in disagreement and "Not every side" in disagreement


def test_each_reference_in_a_vault_leads_to_a_footnote(team):
    with_a_topic(team)
    with ZipFile(BytesIO(team.send("get", "vault/").getvalue())) as vault:
        note = vault.read(next(name for name in vault.namelist() if name.endswith("Flagpost.md"))).decode()
    referred = set(re.findall(r"\[\^([\w-]+)\]", note.partition("behind this article")[0]))
    assert "In short" in note and len(referred) == 5 and referred <= set(re.findall(r"^\[\^([\w-]+)\]:", note, re.M))


def test_a_waiting_article_gives_way_to_one_from_newer_claims(new_team):
    team = new_team("balanced")
    team.upload("pool.md", POOL)
    (first,) = team.pending(kind="article")
    team.upload("pool.md", POOL.replace("25", "50"))
    team.decide(team.pending(kind="supersede")[0], "approve")
    assert team.get(f"candidates/{first['id']}/")["status"] == "obsolete" and len(team.pending(kind="article")) == 1


def test_a_rejected_article_is_not_proposed_again(new_team):
    team = new_team("balanced")
    team.upload("pool.md", POOL)
    team.decide_all("reject")
    team.post("model/recompile/")
    assert team.pending() == []


def test_an_undone_article_returns_only_on_an_editors_word(team):
    team.upload("pool.md", POOL)
    team.post(f"candidates/{team.all('candidates/', kind='article')[0]['id']}/undo/")
    assert "In short" not in markdown(team)
    team.upload("pool.md", POOL + "\n\nThe sauna is shut.")
    assert "In short" not in markdown(team) and len(team.pending(kind="article")) == 1


def test_an_editors_text_is_checked_and_no_policy_replaces_it(team):
    team.upload("pool.md", POOL)
    for text, cause in (("It is nice.", "numbers of its claims"), ("It is 30 metres long. [1]", "do not state: 30")):
        assert cause in team.send("post", "pages/swimming/rewrite/", position=0, text=text).json()["detail"]
    team.post("pages/swimming/rewrite/", position=0, text="Swim 25 metres from 7am. [1][2]")
    team.upload("pool.md", POOL + "\n\nThe sauna is shut.")
    assert "Written by an editor, from the claims it cites.*\n\nSwim 25 metres from 7am." in markdown(team)
    assert team.pending() == []

    team.upload("pool.md", POOL.replace("25", "50"))
    (section,) = team.get("pages/swimming/sections/")
    assert "Swim 25" not in markdown(team) and section["is_pinned"] and section["is_lapsed"]
    assert "Swim 25 metres from 7am. [1]<" in team.browser().get(f"/t/{team.tenant.slug}/pages/swimming/article/").text
    (waiting,) = team.pending()
    assert "pinned" in waiting["reason"]
    team.decide(waiting, "approve")
    assert "In short: The pool is 50 metres long." in markdown(team)


def test_a_pin_holds_against_what_was_proposed_before_it(new_team):
    team = new_team("balanced")
    team.upload("pool.md", POOL)
    team.decide_all("approve")
    team.upload("pool.md", POOL.replace("The pool is 25", "The hall is heated.\n\nThe pool is 25"))
    (earlier,) = team.pending(kind="article")
    team.decide(team.post("pages/swimming/pin/", position=0), "approve")
    team.send("post", f"candidates/{earlier['id']}/approve/")
    assert "In short: The hall" not in markdown(team) and team.get("pages/swimming/sections/")[0]["is_pinned"]


def test_quotes_only_hides_articles(team):
    team.upload("pool.md", POOL)
    team.call("patch", "model/", quotes_only=True)
    assert "In short" not in markdown(team)


def test_an_erasure_leaves_none_of_the_prose(team, model):
    with_a_topic(team)
    team.call("patch", "model/", writes_articles=False)
    (source,) = (each for each in team.all("sources/") if each["name"] == "repairs.md")
    team.post(f"sources/{source['id']}/erase/", confirm="repairs.md")
    with team.scope():
        stored = str(list(Draft.objects.values_list("heading", "lines")))
    assert not any(word in stored + str(team.all("feed/")) for word in ("photograph", "Repairs"))


def test_programs_may_use_the_names_that_leads_had(team, model):
    rule = {"publishes": False, "kinds": ["lead"]}
    assert team.call("put", "policy/", rules=[rule])["rules"][0]["kinds"] == ["article"]
    assert team.call("patch", "model/", writes_leads=False)["writes_articles"] is False
    team.upload("pool.md", POOL)
    assert model.asked("sections") == []
    team.call("patch", "model/", writes_leads=True)
    assert len(team.pending(kind="lead")) == 1


def test_only_an_apply_writes_an_article(team):
    team.upload("pool.md", POOL)
    with pytest.raises(DatabaseError, match="Only an approved candidate"), team.scope():
        ArticleSection.objects.all().delete()


def test_a_broad_question_is_answered_from_the_article_with_no_call(team, model):
    with_a_topic(team)
    calls = len(model.calls)
    reply = team.ask("What do we say about Flagpost?")
    assert "In short: Staff must photograph each visitor pass in Flagpost within 3 days. [1]" in reply["answer"]
    assert "must photograph" in reply["evidence"][0]["text"] and reply["written_by"] == "fake"
    assert len(model.calls) == calls
    assert "In short" not in team.ask("What do we say about tea orders in Flagpost?")["answer"]
    team.call("patch", "model/", writes_articles=False)
    team.upload("returns.md", rules("Returns", "register", days=9))
    answer = team.ask("What do we say about Flagpost?")["answer"]
    assert "- Staff must register each visitor pass in Flagpost within 9 days." in answer


def test_steps_that_follow_a_list_are_not_checked_under_its_lead_in():
    lines = parse("Leave if: [1]\n\n- it burns [1]\n- it floods [1]\n\n1. Ring the bell. [2]\n- Twice. [2]", 2)
    assert [len(passage) for passage in passages(lines)] == [3, 2]


def test_restricted_claims_have_a_section_and_a_call_of_their_own(team, model):
    outsider, group = team.member(), team.group("Security")
    team.submit("doors.md", "# Doors\n\nThe alarm code is kept in Flagpost.", groups=[group])
    with_a_topic(team)
    assert "## From restricted sources\n\nIn short: The alarm code" in article(team)
    assert "In short: Staff must register" in article(outsider) and "Not yet" not in article(outsider)
    assert not any(word in markdown(outsider, "Flagpost") for word in ("alarm", "restricted"))
    sent = [str(call.data) for call in (*model.asked("outline"), *model.asked("sections"))]
    assert not any("alarm" in each and "Staff" in each for each in sent)


def test_an_article_is_written_again_when_one_of_its_sources_is_restricted(team, model):
    outsider, group = team.member(), team.group("Security")
    doors = team.submit("doors.md", "# Doors\n\nFlagpost keeps the alarm code.").json()
    with_a_topic(team)
    team.send("put", f"sources/{doors['id']}/access/", groups=[group])
    assert "alarm" not in markdown(outsider, "Flagpost")
    team.work()
    team.tenant.jobs.update(not_before=None)  # The writing may have been put off until lint had ended.
    team.work()
    assert "## From restricted sources\n\nIn short: Flagpost keeps the alarm code" in article(team)
    assert "In short: Staff must register" in article(outsider) and "alarm" not in markdown(outsider, "Flagpost")


def test_an_editor_outside_a_group_reviews_the_open_sections(team, model):
    outsider, group = team.member(), team.group("Security")
    team.call("put", "policy/", rules=[{"publishes": False, "kinds": ["article"]}])
    team.submit("doors.md", "# Doors\n\nThe alarm code is kept in Flagpost.", groups=[group])
    team.submit("returns.md", rules("Returns", "register"))
    team.submit("repairs.md", rules("Repairs", "photograph"))
    team.work()
    outsider.decide_all("approve")
    assert "In short: Staff must register" in article(outsider)
    (left,) = team.pending()
    assert "alarm" in team.browser().get(f"/t/{team.slug}/candidates/{left['id']}/").content.decode()


def test_some_steps_of_a_procedure_never_pass_for_all(team):
    steps = ["Open Flagpost.", "Lock the till in Flagpost.", "Do not log out of Flagpost.", "Print the Flagpost slip."]
    listed = "".join(f"{n}. {step}\n" for n, step in enumerate([*steps, "Go home."], 1))
    team.submit("closing.md", f"# Closing\n\n## To close the shop\n\n{listed}")
    with_a_topic(team)
    warned = article(team).partition("only part of a procedure")[2].replace("[[flagpost|Flagpost]]", "Flagpost")
    assert "The whole procedure is in [[closing|Closing]]" in warned
    answer = team.ask("What do we say about Flagpost?")["answer"]
    for text in (warned, answer.partition("Steps from Closing")[2]):
        places = [text.index(step) for step in steps]
        assert places == sorted(places)
    assert "All of its steps are below." in markdown(team, "Closing")
    whole = markdown(team, "Flagpost")
    assert to_markdown(parse_page(whole)) == whole
