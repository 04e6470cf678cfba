from email.message import EmailMessage

import pytest

from sources.readers import read
from tests.sources.readers.helpers import cited, rows, skips, texts, zipped


def message(body, subject="Café hours", **options):
    mail = EmailMessage()
    mail["Subject"], mail["From"], mail["Date"] = subject, "Zoë <z@example.org>", "Tue, 4 Mar 2025 09:30:00 +0100"
    mail.set_content(body, **options)
    return mail


@pytest.mark.parametrize("options", [{"cte": "base64"}, {"cte": "quoted-printable", "charset": "cp1252"}, {}])
def test_headers_and_body_are_decoded(options):
    document = read("a.eml", message("The café opens at 8.", **options).as_bytes())
    assert (document.title, texts(document)[-1]) == ("Café hours", "The café opens at 8.")
    assert rows(document) == [(("From", "Date"), ("Zoë <z@example.org>", "2025-03-04 09:30"))]


def test_only_one_alternative_is_read():
    mail = message("It opens at 8.")
    mail.add_alternative("<p>It opens at <b>8</b>.</p>", subtype="html")
    assert texts(read("a.eml", mail.as_bytes()))[2:] == ["It opens at 8."]


@pytest.mark.parametrize(
    ("body", "subtype"),
    [("It opens at 9.\n\n> It opens at 8.", "plain"), ("It opens at 9.<blockquote type=cite>It opens at 8.", "html")],
)
def test_what_a_reply_quotes_is_set_aside_and_what_is_forwarded_is_not(body, subtype):
    reply = read("a.eml", message(body, "Re: Hours", subtype=subtype).as_bytes())
    assert skips(reply) == [("quoted from an earlier message", "It opens at 8.")]
    assert texts(read("a.eml", message(body, "Fwd: Hours", subtype=subtype).as_bytes()))[-1] == "It opens at 8."


def test_attachments_are_read_and_cited_by_name():
    mail = message("See these.")
    mail.add_attachment("Item,Fee\nTea,2\n", subtype="csv", filename="fees.csv")
    mail.add_attachment(message("Closed on Sundays."), filename="old.eml")
    mail.add_attachment(zipped({"menu.md": "Soup is served."}), "application", "zip", filename="more.zip")
    mail.add_attachment(b"\x89PNG", "image", "png", filename="map.png")
    document = read("a.eml", mail.as_bytes())
    assert [cited(document, words) for words in ("See these", "Tea", "Sundays", "Soup")] == [
        "message, line 1",
        "fees.csv, row 2",
        "old.eml, message, line 1",
        "more.zip/menu.md, line 1",
    ]
    assert document.notes == (
        "The attachment map.png was left out: The file is damaged, or is not the picture file that its name promises.",
    )


def test_messages_nested_too_deeply_are_reported():
    mail = message("Innermost.")
    for _ in range(6):
        mail, inner = message("Attached."), mail
        mail.add_attachment(inner)
    document = read("a.eml", mail.as_bytes())
    assert "Innermost." not in texts(document)
    assert "nested more than 4 deep" in document.notes[0]
