"""Whatever a model replies, the wiki holds the built-in compiler's quotes, and says nothing that they do not."""

import json
import random
import re
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.curation.histories.playing import play
from tests.llm.fake import Says
from tests.team import Team
from wiki.answers.written.grounding import Basis

SENTENCES = [
    "The ward has 42 beds and opens at 9am.",
    "Adults take 500 mg and children take 250 mg.",
    "Visitors may not park in Leeds unless the barrier is open.",
    "Refunds over £50 were paid on 4 March 2019.",
    "Staff must sign the log and show a badge.",
]
DOCUMENT = "# Rules\n\n" + "\n\n".join(SENTENCES)
# What is true of each sentence, apart from grammatical words. Listed, so as not to rest on the checks.
TRUE = [
    ["ward 42 beds", "ward opens 9am"],
    ["adults take 500 mg", "children take 250 mg"],
    ["visitors may not park leeds unless barrier open", "unless barrier open visitors may not park leeds"],
    ["refunds over £50 were paid 4 march 2019"],
    ["staff must sign log", "staff must show badge"],
]
JOINED = ["ward 42 beds opens 9am", "staff must sign log show badge"]
FAITHFUL = ["The ward has 42 beds.", "The ward opens at 9am.", "Adults take 500 mg.", "Children take 250 mg."]
FAITHFUL += ["Staff must sign the log.", "Staff must show a badge.", *SENTENCES]
WORDS = [*" ".join(SENTENCES).replace(".", "").split(), "never", "Bristol", "7", "should", "under", "\0", "<b>"]


@st.composite
def garbled(draw):
    words = draw(st.sampled_from(FAITHFUL)).rstrip(".").split()
    for _ in range(draw(st.integers(0, 2))):
        at = draw(st.integers(0, len(words)))
        words[at : at + draw(st.integers(0, 3))] = draw(st.lists(st.sampled_from(WORDS), max_size=2))
    return " ".join(words) + "."


anything = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 9) | st.floats() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["claims", "n", "text"]), inner),
    max_leaves=6,
)
labels = {name: st.sampled_from(WORDS) | anything for name in ("subject", "attribute", "scope", "dates")}
claims = st.fixed_dictionaries({"n": st.integers(0, 6) | anything, "text": garbled() | anything}, optional=labels)
HALVES = [{"n": n, "text": text} for n, text in zip((1, 1, 2, 2, 5, 5), FAITHFUL, strict=False)]
listed = st.lists(claims | st.sampled_from(HALVES), max_size=10).map(lambda found: json.dumps({"claims": found}))
replies = st.one_of(listed, listed, listed.map(lambda text: text[:-9]), anything.map(json.dumps), st.text())


def gist(text):
    found = re.findall(r"[£\w]+", text.lower())
    return " ".join(word for word in found if word not in ("the", "a", "and", "has", "is", "at", "in", "on", "rules"))


def is_true(text, facts):
    return bool(re.fullmatch(f"(?:(?:{'|'.join([*facts, *JOINED])}) ?)+", gist(text)))


@settings(max_examples=400)
@given(at=st.integers(0, 4), texts=st.lists(garbled(), min_size=1, max_size=2))
def test_no_garbling_of_a_sentence_passes_the_checks(at, texts):
    if Basis([SENTENCES[at]], ["Rules"]).flaw_in(texts) is None:
        assert all(is_true(text, TRUE[at]) for text in texts)
        assert set(gist(SENTENCES[at]).split()) == set(gist(" ".join(texts)).split())


@pytest.mark.slow
def test_no_reply_publishes_a_claim_without_its_evidence_or_loses_a_sentence(database, model):
    @settings(max_examples=20)
    @given(reply=replies, finish=st.sampled_from(["stop", "stop", "stop", "length", None]))
    def compile_with(reply, finish):
        team = Team()
        model.script = dict.fromkeys(("extract", "place", "lead"), lambda call: Says(reply, finish=finish))
        source = team.upload("rules.md", DOCUMENT)
        text = team.send("get", f"revisions/{source['revision']}/text/").content
        said = {sentence: Counter() for sentence in SENTENCES}
        for claim in team.claims():
            (citation,) = claim["citations"]
            assert text[citation["start"] : citation["end"]].decode() == citation["quote"]
            assert is_true(claim["text"], TRUE[SENTENCES.index(citation["quote"])])
            said[citation["quote"]].update(gist(claim["text"]).split())
        assert all(Counter(gist(sentence).split()) <= words for sentence, words in said.items())
        assert team.get("status/")["failed_jobs"] == 0
        team.check_sound()

    compile_with()


def switch_the_model(history, chance):
    assert history.request("patch", "model/", enabled=chance.random() < 0.5)


@pytest.mark.slow
@pytest.mark.parametrize("number", range(3))
def test_any_history_keeps_the_promises_with_a_model_that_never_says_the_same_twice(new_team, model, number):
    chance = random.Random(number)

    def wayward(call):
        def worded(text):
            return chance.choice([text, f"{call.data['title']}: {text}", text.replace("4", "5"), text[8:]])

        return json.dumps([{"n": found["n"], "text": worded(found["text"])} for found in call.data["sentences"]])

    model.script["extract"] = wayward
    play(new_team, number, further_step=switch_the_model)
