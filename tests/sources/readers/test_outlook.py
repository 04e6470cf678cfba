from pathlib import Path

import compressed_rtf
import docx
import pytest
from oxmsg.domain import constants as ids

from sources.document import Unreadable
from sources.readers import read
from tests.sources.readers.compound_files import compound_file, outlook_storage
from tests.sources.readers.helpers import cited, rows, saved, skips, texts

SENT = {
    ids.PID_SUBJECT: "RE: Café fees",
    ids.PID_SENDER_NAME: "Office, Front",
    ids.PID_SENDER_EMAIL_ADDRESS: "/O=EXCHANGE/CN=OFFICE",
    ids.PID_TRANSPORT_MESSAGE_HEADERS: "Date: Tue, 10 Mar 2026 09:00:00 +0100\r\n",
}
HISTORY = ["From: Desk", "Sent: Monday", "To: Office", "Subject: Fees", "Parking costs £4."]
PAGE = "<p>Parking costs <s>£5</s>£6.</p>" + "".join(f"<p>{line}</p>" for line in HISTORY)
WRAPPED = (
    rb"{\rtf1\ansi\ansicpg1252\fromhtml1{\fonttbl{\f0 Arial;}}{\*\htmltag64 <p>}\htmlrtf {\htmlrtf0 Parking costs "
    rb"{\*\htmltag84 <s>}\'a35{\*\htmltag92 </s>}{\*\htmltag84 &pound;}\htmlrtf \'a3\htmlrtf0 6.\htmlrtf\par}\htmlrtf0"
    + b"".join(rb"{\*\htmltag64 <p>}" + line.encode("cp1252") for line in HISTORY)
    + b"}"
)
RICH = rb"{\rtf1\ansi Parking costs {\strike \'a35}\'a36.\par " + r"\par ".join(HISTORY).encode("cp1252") + b"}"


def message(properties, **parts):
    return read("a.msg", compound_file(outlook_storage(SENT | properties, **parts)))


@pytest.mark.parametrize(
    "body",
    [
        {ids.PID_BODY: "\r\n".join(["Parking costs £6.", "", *HISTORY])},
        {ids.PID_HTML: PAGE.encode("cp1252"), ids.PID_INTERNET_CODEPAGE: 1252},
        {ids.PID_RTF_COMPRESSED: compressed_rtf.compress(WRAPPED)},
        {ids.PID_RTF_COMPRESSED: compressed_rtf.compress(RICH)},
    ],
    ids=["plain", "html", "html in rtf", "rtf"],
)
def test_the_richest_body_is_read_without_its_history(body):
    document = message({ids.PID_BODY: "Parking costs £5£6."} | body)
    assert (document.title, texts(document)[2:]) == ("RE: Café fees", ["Parking costs £6."])
    assert [reason for reason, text in skips(document) if "£4" in text] == ["quoted from an earlier message"]


def test_the_envelope_names_people_as_outlook_does_and_leaves_out_blind_copies():
    recipients = [
        {ids.PID_RECIPIENT_TYPE: kind, ids.PID_DISPLAY_NAME: name, ids.PID_SMTP_ADDRESS: f"{kind}@example.org"}
        for kind, name in enumerate(("Desk, Zoë", "Legal", "Audit"), 1)
    ]
    assert rows(message({}, recipients=recipients)) == [
        (
            ("From", "To", "Cc", "Date"),
            ("Office, Front", "Desk, Zoë <1@example.org>", "Legal <2@example.org>", "2026-03-10 09:00"),
        )
    ]


def test_attached_files_and_messages_are_read():
    (word := docx.Document()).add_paragraph("Lockers cost £2.")
    inner = outlook_storage(
        {ids.PID_SUBJECT: "Clés", ids.PID_SENDER_NAME: "Desk, Zoë", ids.PID_BODY: "Keys cost £9."}, 24
    )
    attachments = [
        {ids.PID_ATTACH_LONG_FILENAME: "fees.docx", ids.PID_ATTACH_DATA_BINARY: saved(word)},
        {ids.PID_DISPLAY_NAME: "Keys", ids.PID_ATTACH_DATA_BINARY: inner},
        {ids.PID_ATTACH_LONG_FILENAME: "linked.pdf"},
    ]
    document = message({ids.PID_BODY: "See these."}, attachments=attachments)
    assert cited(document, "Lockers") == "fees.docx, paragraph 1"
    assert cited(document, "Keys cost") == "Keys.eml, message, line 1"
    assert {"Clés", "Desk, Zoë"} <= set(texts(document))
    assert "linked.pdf was left out" in document.notes[0]


def test_an_encrypted_or_damaged_message_says_so():
    with pytest.raises(Unreadable, match="encrypted"):
        message({ids.PID_MESSAGE_CLASS: "IPM.Note.SMIME"})
    with pytest.raises(Unreadable, match="damaged"):
        read("a.msg", compound_file(outlook_storage(SENT))[:700])


def test_a_message_that_outlook_saved_is_read_with_the_one_inside_it():
    """`outer.msg` is a test file of msg_parser 1.2.0, under the licence beside it."""
    document = read("outer.msg", (Path(__file__).with_name("outlook") / "outer.msg").read_bytes())
    assert (document.title, document.notes) == ("outer subject", ())
    assert [cells[0] for _, cells in rows(document)] == ["outer@foo.bar", "test@foobar.com"]
    assert cited(document, "Outer body").startswith("message") and texts(document)[-1] == "body"


def test_an_attached_message_keeps_one_extension():
    inner = outlook_storage({ids.PID_BODY: "Keys cost £9."}, 24)
    document = message({}, attachments=[{ids.PID_ATTACH_LONG_FILENAME: "keys.eml", ids.PID_ATTACH_DATA_BINARY: inner}])
    assert cited(document, "Keys cost") == "keys.eml, message, line 1"


def test_text_that_a_template_sets_in_header_cells_is_read():
    column = "<th><table><tr><th><h2>{}</h2><p>{}</p></th><th></th></tr></table></th>"
    page = f"<table><tr>{column.format('Parking', 'It costs £6.')}{column.format('Keys', 'They cost £9.')}</tr></table>"
    assert texts(message({ids.PID_BODY_HTML: page}))[2:] == ["Parking", "It costs £6.", "Keys", "They cost £9."]


def test_history_under_chinese_headers_is_skipped():
    body = "Parking costs £6.\r\n\r\n------ 原始邮件 ------\r\n发件人: Desk\r\n主题: Fees\r\n\r\nParking costs £4."
    assert texts(message({ids.PID_SUBJECT: "回复：Fees", ids.PID_BODY: body}))[2:] == ["Parking costs £6."]
