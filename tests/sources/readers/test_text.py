import textwrap

import pytest

from sources.readers import read
from sources.readers.decoding import decode
from tests.sources.readers.helpers import headings, items, origin, outline, parse, texts

PROSE = "Staff accrue leave every month. Managers approve each request within five days. Unused days lapse in March."


@pytest.mark.parametrize("width", [20, 30, 40, 60, 72, 80])
def test_hard_wrapped_lines_are_joined(width):
    document = parse("a.txt", textwrap.fill(PROSE, width) + "\n\nNext.")
    assert " ".join(texts(document)[:-1]) == PROSE
    assert all(text.endswith(".") for text in texts(document))
    assert origin(document, "March") == len(textwrap.wrap(PROSE, width))


def test_lists_nest_by_indentation_and_keep_their_numbers():
    document = parse("a.txt", "Steps:\n4. Book the\n   Oslo train\n   - early\n5) Pay\n• Rest")
    assert items(document) == [(1, 4, "Book the Oslo train"), (2, None, "early"), (1, 5, "Pay"), (1, None, "Rest")]


def test_evident_headings_are_found():
    document = parse("a.txt", "Guide\n=====\n\nSICK LEAVE\nIt is paid.\n\n2.1 Notice\n\nCall us.\n\n### C#\nThanks")
    assert headings(document) == [(1, "Guide"), (2, "SICK LEAVE"), (3, "2.1 Notice"), (3, "C#")]


def test_turns_of_a_dialogue_are_separate():
    assert outline(parse("a.txt", "Maria: hello\nJohn: hi")) == [
        ("paragraph", "Maria: hello"),
        ("paragraph", "John: hi"),
    ]


def test_markup_characters_are_literal():
    assert texts(parse("a.txt", "Use <b> and *.py &amp; {{x}}.")) == ["Use <b> and *.py &amp; {{x}}."]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *(("Café – 5 €", name) for name in ("utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252")),
        ("╔══╗ é ╚══╝", "utf-8"),
        ("Parking costs £4 for ½ a day, and the permit is renewed each year.", "cp1252"),
        ("é", "cp1252"),
        ("Café Zoë’s deposit is €1,250 – payable in März.", "cp1252"),
        ("El año próximo, ¿cuántos días tendrá el señor Muñoz?", "cp1252"),
        ("Größe: 5 m³, “süß”", "cp1252"),
        ("Сотрудники получают двадцать дней отпуска каждый год.", "cp1251"),
        ("従業員は毎年二十日間の有給休暇を取得できます。", "shift_jis"),
        ("员工每年可以享受二十天的带薪假期，需要提前向经理申请。", "gb18030"),
        ("Pracownicy mają prawo do urlopu, który może być wykorzystany w ciągu roku. Proszę złożyć wniosek.", "cp1250"),
    ],
)
def test_common_encodings_are_recognised(text, encoding):
    assert texts(read("A.TXT", text.encode(encoding))) == [text]


@pytest.mark.parametrize(
    ("text", "encoding", "label"),
    [
        ("It’s £4", "cp1252", "iso-8859-1"),
        ("Café", "utf-8", "iso-8859-1"),
        ("Café", "cp1252", "utf-8"),
        ("Łódź", "iso8859_2", "ISO-8859-2"),
        ("従業員", "iso2022_jp", "iso-2022-jp"),
        ("Café", "cp1252", "no such thing"),
    ],
)
def test_a_declared_encoding_is_believed_where_it_can_be_true(text, encoding, label):
    assert decode(text.encode(encoding), label) == text


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("padding", range(4))
def test_a_long_web_page_is_known_by_its_opening(encoding, padding):
    page = f"<html><body>{' ' * padding}<p>{'𝄞' * 9000}</p></body></html>"
    assert texts(read("a.txt", page.encode(encoding))) == ["𝄞" * 9000]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_any_line_end_counts_one_line(end):
    assert origin(parse("a.txt", f"One.{end}{end}Two."), "Two") == 3


@pytest.mark.parametrize(
    "form",
    [
        "2026-03-09 10:{minute:02}:07,113 INFO worker-3 finished job {n} for the billing queue in 41 ms",
        "Mar  9 10:{minute:02}:07 gate sshd[{n}]: accepted a key for deploy from the office network",
        '192.0.2.7 - - [09/Mar/2026:10:{minute:02}:07 +0000] "GET /orders/{n} HTTP/1.1" 200 512',
        "[WARN] the queue holds {n} jobs, which is more than the workers can finish in a minute",
        "09/03/2026 door {n} was opened by a badge that belongs to the cleaning contractor",
    ],
)
def test_each_line_of_a_log_stands_alone(form):
    lines = [form.format(minute=n % 60, n=n) for n in range(500)]
    assert texts(parse("a.txt", "\n".join(lines))) == [" ".join(line.split()) for line in lines]


def test_an_address_that_opens_a_line_of_a_log_is_no_clause_number():
    lines = [f'10.0.0.{n} - - [10/Oct/2025:13:55:36 +0000] "GET /a HTTP/1.1" 200 23' for n in range(1, 5)]
    assert texts(parse("a.txt", "\n".join(lines))) == lines


def test_a_trace_stays_with_its_entry_in_a_log():
    entry = "10:00:0{n} ERROR job failed\n  at run(job.py)\n  at main(app.py)"
    document = parse("a.txt", "The worker's log:\n" + "\n".join(entry.format(n=n) for n in range(4)))
    assert [(block.kind, block.text.count("\n")) for block in document.blocks] == [("paragraph", 0), *[("code", 2)] * 4]
