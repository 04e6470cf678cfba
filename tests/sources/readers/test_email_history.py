"""What a reply quotes makes no claim, and what is passed on does."""

import pytest

from sources.readers import read
from tests.sources.readers.helpers import skips, texts
from tests.sources.readers.test_email import message

NEW, OLD = "Parking costs £6.", "Parking costs £4."
FIELDS = {"From": "Desk <desk@example.org>", "Sent": "Monday, March 9, 2026 4:10 PM", "To": "Office", "Subject": "Fees"}
HEADERS = "".join(f"{name}: {text}\n" for name, text in FIELDS.items())
HTML_HEADERS = "".join(f"<b>{name}:</b> {text.replace('<', '&lt;')}<br>" for name, text in FIELDS.items())
WROTE = "On Mon, 9 Mar 2026 at 16:10, Desk wrote:"

PLAIN = {
    "outlook": f"-----Original Message-----\n{HEADERS}\n{OLD}",
    "outlook with a rule": f"{'_' * 32}\n{HEADERS}\n{OLD}",
    "outlook, starred": f"*From:* Desk\n*Sent:* Mon\n*To:* a@example.org;\nb@example.org\n*Subject:* Fees\n\n{OLD}",
    "outlook in german": f"Von: Desk\nGesendet: Montag\nAn: Büro\nBetreff: Fees\n\n{OLD}",
    "hotmail": f"Date: Mon, 9 Mar 2026\nSubject: Fees\nFrom: desk@example.org\nTo: office@example.org\n\n{OLD}",
    "yahoo": f"    On Monday, March 9, 2026, 04:10:00 PM GMT, Desk <desk@example.org> wrote:  \n\n {OLD}",
    "old yahoo": f"--- On Mon, 3/9/26, Desk <desk@example.org> wrote:\n\n{OLD}",
    "aol": f"In a message dated 3/9/2026 4:10:00 PM Eastern Time,\ndesk@example.org writes:\n\n{OLD}",
    "gmail": f"On Mon, 9 Mar 2026 at 16:10, Desk <\ndesk@example.org> wrote:\n\n> {OLD}",
    "apple": f"> {WROTE}\n> \n> {OLD}",
}
HTML = {
    "outlook": f'<div style="border-top:solid #E1E1E1 1pt"><p>{HTML_HEADERS}</p></div><p>{OLD}</p>',
    "outlook in any language": f'<hr><div id="divRplyFwdMsg"><b>差出人:</b> Desk</div><div>{OLD}</div>',
    "hotmail": f'<br><hr id="stopSpelling">{HTML_HEADERS}<br>{OLD}',
    "yahoo": f'<div class="ydp1yahoo_quoted"><div>{WROTE}</div><div>{OLD}</div></div>',
    "aol": f"<br><br>-----Original Message-----<br>{HTML_HEADERS}<br><table><tr><th>Fee<tr><td>{OLD}</table>",
    "gmail": f'<div class="gmail_quote"><div>{WROTE}</div><blockquote class="gmail_quote">{OLD}</blockquote></div>',
    "apple": f'<blockquote type="cite"><div>{WROTE}</div><div>{OLD}</div></blockquote>',
}
STYLES = [
    pytest.param(f"{gap}{history}", subtype, id=f"{name}, {subtype}")
    for subtype, gap, histories in (("plain", "\n\n", PLAIN), ("html", "", HTML))
    for name, history in histories.items()
]


def mail(body, subject, subtype="plain"):
    return read("a.eml", message(body, subject, subtype=subtype).as_bytes())


def said(body, subject, subtype="plain"):
    return texts(mail(body, subject, subtype))[2:]


@pytest.mark.parametrize(("history", "subtype"), STYLES)
def test_the_history_under_a_reply_is_listed_as_skipped(history, subtype):
    assert said(NEW + history, "RE: Fees", subtype) == [NEW]
    reasons = {reason for reason, text in skips(mail(NEW + history, "RE: Fees", subtype)) if OLD in text}
    assert reasons == {"quoted from an earlier message"}


@pytest.mark.parametrize(("history", "subtype"), STYLES)
def test_a_forward_with_nothing_else_keeps_its_content(history, subtype):
    assert OLD in said(history, "FW: Fees", subtype)[-1]


def test_a_reply_that_outlook_saved_as_text_is_read_as_a_reply():
    saved = f"From:\tOffice\nSent:\tTuesday\nTo:\tDesk\nSubject:\tRE: Fees\n\n{NEW}\n\n{PLAIN['outlook']}"
    assert texts(read("a.txt", saved.encode())) == ["RE: Fees", "Office | Desk | Tuesday", NEW]


def test_a_forwarded_reply_keeps_its_correction_and_not_its_history():
    body = f"For you.\n\n---------- Forwarded message ---------\n{HEADERS.replace('Fees', 'Re: Fees')}\n{NEW}\n\n"
    assert said(body + PLAIN["outlook"], "Have a look") == ["For you.", NEW]


def test_a_forward_that_disowns_its_content_is_read_as_a_reply():
    assert OLD not in said(f"The figure below is out of date. {NEW}\n\n{PLAIN['outlook']}", "FW: Fees")


def test_answers_between_quoted_lines_are_read():
    assert said(f"{WROTE}\n> {OLD}\n\n{NEW}\n\n> And bikes?\n\nBikes are free.", "Re: Fees") == [NEW, "Bikes are free."]


def test_answers_inside_unmarked_history_hold_the_source():
    assert "answers inside" in mail(f"My comments are inline.\n\n{PLAIN['outlook']}", "RE: Fees").holds[0]


@pytest.mark.parametrize(
    "own",
    ["From: Leeds\nTo: York\nDate: 3 May", "On Monday the auditor wrote:", ">50 kg needs two people."],
)
def test_a_replys_own_words_are_not_taken_for_history(own):
    document = mail(f"{own}\n\n{NEW}", "Re: Fees")
    assert (texts(document)[-1], skips(document)) == (NEW, [])


def test_an_attachments_hold_holds_the_message():
    (sent := message("See this.")).add_attachment("☑ Gloves\n\n☒ Sandals", subtype="markdown", filename="kit.md")
    assert read("a.eml", sent.as_bytes()).holds[0].startswith("In kit.md: Some boxes")
