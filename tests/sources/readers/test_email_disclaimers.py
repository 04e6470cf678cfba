"""What a server adds to a message makes no claims."""

import pytest

from tests.sources.readers.helpers import parse, skips, texts

RULE = "The clinic closes at 17:00 on Fridays."


def said(body, kind="plain"):
    document = parse("a.eml", f"From: a@example.org\nSubject: Hours\nContent-Type: text/{kind}\n\n{body}")
    return texts(document)[2:], {reason for reason, _ in skips(document)}


@pytest.mark.parametrize(
    "notice",
    [
        "This email and any attachments are confidential and may be privileged. Any unauthorised use is prohibited.",
        "DISCLAIMER\n\nIf you are not the intended recipient, delete it.\n\nWe accept no liability for viruses.",
        "The information in this message is intended only for the addressee. Registered in England, no. 123.",
        "CAUTION: This email originated from outside the organisation. Do not click links or open attachments.",
        "Please consider the environment before printing this e-mail.",
        "Sent from my iPhone",
    ],
)
def test_a_disclaimer_is_skipped_in_text_and_in_html(notice):
    assert said(f"{RULE}\n\n{notice}") == ([RULE], {"disclaimer"})
    assert said("<p>" + f"{RULE}\n\n{notice}".replace("\n\n", "<p>"), "html") == ([RULE], {"disclaimer"})


def test_the_message_is_kept_when_it_runs_into_its_disclaimer():
    assert said(f"{RULE} If you have received this email in error, please tell us.") == ([RULE], {"disclaimer"})


@pytest.mark.parametrize(
    "rule",
    [
        "Staff who receive a letter in error must notify the sender and delete it.",
        "This email is confidential because the ward closes on 1 May.",
        "Smoking is strictly prohibited.",
    ],
)
def test_a_rule_in_the_same_words_is_kept(rule):
    assert said(rule) == ([rule], set())


def test_a_rule_under_a_servers_warning_is_kept():
    rule = "Smoking is strictly prohibited."
    assert said(f"CAUTION: This email originated from outside the organisation.\n\n{rule}")[0] == [rule]
