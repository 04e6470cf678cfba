"""Written text on its way through the verifier."""

import json

import pytest

from tenants.llm.faults import Fault
from tenants.llm.setup import answer_model
from tests.llm.fake import Fails
from wiki.writing import checking, verifying
from wiki.writing.lines import Text, parse
from wiki.writing.quotes import Quote

QUOTES = [
    Quote("Meals under $25 do not require receipts."),
    Quote("Taxis require receipts."),
    Quote("Staff may fly first class if a director agrees.", conditions=("if a director agrees",)),
    Quote("Hotels must not cost more than $200."),
]


@pytest.fixture
def check(team, model):
    def checked(*replies, question=""):
        with team.scope():
            writer = answer_model()
        texts = [Text(parse(reply, len(QUOTES)), QUOTES, question) for reply in replies]
        return [[line.text for line in each.lines] for each in checking.check(writer, texts)]

    return checked


def batches(model):
    """The sentences of each call to the verifier but its trial."""
    return [[item["sentence"] for item in call.data["items"]] for call in model.asked("check")[1:]]


def test_faithful_texts_share_a_batch_with_planted_errors_and_are_kept(check, model):
    replies = ("Small meals need no receipt. [1]", "Keep your taxi receipt. [2]")
    assert check(*replies) == [["Small meals need no receipt."], ["Keep your taxi receipt."]]
    (batch,) = batches(model)
    assert len(batch) == 4 and "Hotels must cost more than $200." in batch
    check(*replies)
    assert len(model.calls) == 2


def test_a_line_is_repaired_once_and_then_replaced_by_its_claims(check, model):
    model.unfaithful = {"always"}
    model.repairs = {"Meals under $52 need none.": "Meals under $25 need none.", "Taxis always do.": "They always do."}
    (lines,) = check("Meals under $52 need none. [1]\nTaxis always do. [2]\nHotels are capped at $200. [4]")
    assert lines == ["Meals under $25 need none.", QUOTES[1].text, "Hotels are capped at $200."]
    assert len(model.asked("repair")) == 1 and "Hotels are capped at $200." not in batches(model)[1]


def test_no_remainder_is_served(check, model):
    model.unfaithful = {"limousines"}
    assert check("Yes, bring a receipt. [2]\nNot for limousines. [1]", question="Do I need a receipt?") == [
        [QUOTES[1].text, QUOTES[0].text]
    ]
    assert check("You need no receipt for:\n- small meals [1]\n- limousines [2]") == [[QUOTES[0].text, QUOTES[1].text]]
    assert check("Bring a receipt. [2]\nBut not on Sundays.") == [[QUOTES[1].text]]


def test_a_marked_condition_must_be_seen_by_code_or_pointed_to_in_the_line(check, model):
    model.carriers = {"if a director agrees": "wenn die Leitung zustimmt"}
    kept = ["You may fly first class once a director has agreed.", "Ja, wenn die Leitung zustimmt."]
    replies = [f"{text} [3]" for text in (*kept, "You may fly first class.")]
    assert check(*replies) == [[kept[0]], [kept[1]], [QUOTES[2].text]]


def passing_everything(call):
    return json.dumps({"verdicts": [{"n": item["n"], "supported": True} for item in call.data["items"]]})


def test_a_verifier_that_misses_a_planted_error_vouches_for_nothing(check, model):
    model.script["check"] = lambda call: passing_everything(call) if len(model.calls) > 1 else None
    assert check("Keep your taxi receipt. [2]") == [[QUOTES[1].text]]
    assert len(model.calls) == 2


@pytest.mark.parametrize("reply", [passing_everything, lambda call: "They all look fine to me."])
def test_a_verifier_that_fails_its_trial_is_shown_nothing_else_and_is_not_tried_again(check, model, reply):
    model.script["check"] = reply
    assert check("Keep your taxi receipt. [2]") == check("Taxis need one. [2]") == [[QUOTES[1].text]]
    assert [len(call.data["items"]) for call in model.calls] == [len(verifying.TRIAL)]


def test_an_admin_can_choose_quotes_only(team, check, model):
    team.call("patch", "model/", quotes_only=True)
    assert check("Keep your taxi receipt. [2]") == [[QUOTES[1].text]] and not model.calls


def test_an_outage_is_no_verdict(check, model):
    model.script["check"] = lambda call: Fails(401)
    with pytest.raises(Fault):
        check("Keep your taxi receipt. [2]")
