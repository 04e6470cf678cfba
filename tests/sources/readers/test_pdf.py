from itertools import product
from random import Random

import pytest
from reportlab.lib.pdfencrypt import StandardEncryption

from sources.document import Unreadable
from sources.limits import MAX_PAGES
from tests.sources.readers.helpers import headings, items, origin, rows, skips, texts
from tests.sources.readers.pdfs import GRID, SCANNED, TOP, line, lines, needs_tesseract, pdf, scan, typeset


def test_a_paragraph_runs_on_across_a_page_and_its_furniture():
    bodies = [["Staff who travel for work may claim the cost of"], ["meals and hotels."], ["Keep receipts."]]
    document = pdf(
        *(
            [line("Acme handbook", 800), *lines(*body), line(f"Page {number} of 3", 40)]
            for number, body in enumerate(bodies, 1)
        )
    )
    assert texts(document) == ["Staff who travel for work may claim the cost of meals and hotels.", "Keep receipts."]
    assert [origin(document, word) for word in ("Staff", "meals", "Keep")] == [1, 2, 3]
    assert skips(document).count(("page header", "Acme handbook")) == 3
    assert ("page number", "Page 2 of 3") in skips(document)


def test_similar_sentences_at_the_top_of_each_page_are_content():
    document = pdf(*([line(f"Grade {n} has leave.", 790), line("Ask first.", 600)] for n in (1, 2, 3)))
    assert skips(document) == []


def test_only_hyphens_that_break_a_word_are_removed():
    document = pdf(lines("We offer reim-", "bursement to part-", "time staff for 10-", "12 days."))
    assert texts(document) == ["We offer reimbursement to part-time staff for 10-12 days."]


def test_headings_rank_by_size():
    body = lines("Every member of staff has twenty days of leave.", y=640)
    document = pdf([line("Handbook", 720, size=20), line("Leave", 680, size=14), *body, line("Notice", 600, bold=True)])
    assert headings(document) == [(1, "Handbook"), (2, "Leave"), (3, "Notice")]


def test_lists_nest_by_indentation():
    document = pdf(
        [line("4. Book the", 700), line("Oslo train", 686, 85), line("• Early", 672, 95), line("5. Pay", 658)]
    )
    assert items(document) == [(1, 4, "Book the Oslo train"), (2, None, "Early"), (1, 5, "Pay")]


def test_aligned_cells_become_rows():
    head = [line("City", 700, bold=True), line("Rate", 700, 200, bold=True)]
    assert rows(pdf([*head, line("Oslo", 686), line("90", 686, 200)])) == [(("City", "Rate"), ("Oslo", "90"))]


def test_columns_are_read_one_after_the_other():
    document = pdf(lines("Leave is paid", "in full and may") + lines("be carried over", "once.", x=320))
    assert texts(document) == ["Leave is paid in full and may be carried over once."]


def test_a_heading_drawn_last_is_read_where_it_stands():
    assert texts(pdf([line("Leave is paid in full.", 600), line("Leave", 700, size=18)]))[0] == "Leave"


def test_links_keep_their_target():
    def link(canvas):
        canvas.linkURL("https://example.org/", (70, 695, 102, 712))

    assert pdf([line("Forms are online.", 700), link]).blocks[0].links == (("Forms", "https://example.org/"),)


def test_pages_without_text_are_named():
    (note,) = pdf(lines("Text."), [], lines("More."), [], [], []).notes
    assert "pages 2, 4–6" in note


def test_a_file_with_no_text_asks_for_ocr():
    with pytest.raises(Unreadable, match="OCR"):
        pdf([])


def test_an_encrypted_file_is_refused_for_its_password():
    with pytest.raises(Unreadable, match="password"):
        pdf(lines("Text."), encrypt="secret")


def test_a_copy_protected_file_opens():
    assert texts(pdf(lines("Text."), encrypt=StandardEncryption("", "owner", canCopy=0))) == ["Text."]


def test_a_pdf_is_a_pdf_whatever_its_name():
    document = pdf(lines("Text."), name="a.txt")
    assert (document.unit, document.title) == ("page", "")


RETENTION = [
    ("Record", "Rule", "Years"),
    ("Payroll and Pension Records of Staff", "Kept in the archive until the auditors have signed them off", "7"),
    ("Visitor logs", "Shredded", "1"),
    ("Consent forms", "Scanned on the day, and then returned to the Patient Services desk in a sealed folder", "10"),
    ("Minutes of the board and its committees", "", "30"),
]
UNDERLINED = ("LINEBELOW", (0, 0), (-1, -1), 0.5, "black")


@pytest.mark.parametrize(
    "style", [[GRID], [GRID, TOP], [TOP], [], [UNDERLINED, TOP], [UNDERLINED, ("VALIGN", (0, 0), (-1, -1), "MIDDLE")]]
)
def test_wrapped_cells_stay_whole(style):
    document = typeset(RETENTION, style)
    assert rows(document) == [(RETENTION[0], row) for row in RETENTION[1:]]
    assert texts(document)[::6] == ["Records are kept for these periods.", "Ask if unsure."]


@pytest.mark.parametrize("style", [[GRID], []])
@pytest.mark.parametrize("repeat", [0, 1])
def test_a_table_keeps_its_header_across_pages(style, repeat):
    body = [(f"Form {number}", "Shredded", str(number)) for number in range(110)]
    assert rows(typeset([RETENTION[0], *body], style, repeatRows=repeat)) == [(RETENTION[0], row) for row in body]


def test_a_merged_label_belongs_to_each_of_its_rows():
    grid = [("Site", "Ward", "Beds"), ("North", "A", "4"), ("", "B", "6")]
    assert rows(typeset(grid, [GRID, ("SPAN", (0, 1), (0, 2))]))[1][1] == ("North", "B", "6")


def test_a_table_stored_line_by_line_keeps_its_wrapped_cells():
    levels = [("Item", "Rule", "Fee"), ("Parking", "Free for the", "4"), ("", "first hour", ""), ("Tea", "", "2")]
    page = [line(text, 700 - 13 * y, 72 + 120 * x) for y, row in enumerate(levels) for x, text in enumerate(row)]
    assert rows(pdf(page)) == [(levels[0], ("Parking", "Free for the first hour", "4")), (levels[0], ("Tea", "", "2"))]


@pytest.mark.parametrize("stored", ["line by line", "right column first"])
def test_columns_are_read_in_order_however_they_are_stored(stored):
    left = [
        "Staff who travel for work may claim",
        "the cost of their meals and of their",
        "hotels, as long as they have kept all",
    ]
    right = [
        "of the receipts and have sent them",
        "to the finance office by the end of",
        "the month that follows the journey.",
    ]
    columns = lines(*left), lines(*right, x=320)
    page = [draw for pair in zip(*columns, strict=True) for draw in pair]
    assert texts(pdf(page if stored == "line by line" else columns[1] + columns[0])) == [" ".join(left + right)]


def test_numbered_clauses_with_a_hanging_indent_are_no_table():
    page = [line("1.1", 700), *lines("The supplier delivers the goods to the", "buyer by noon.", x=120)]
    page += [line("1.2", 660), line("The buyer pays within thirty days.", 660, 120)]
    assert [(block.clause, block.text) for block in pdf(page).blocks] == [
        ("1.1", "The supplier delivers the goods to the buyer by noon."),
        ("1.2", "The buyer pays within thirty days."),
    ]


def set_out(grid, lefts, y=700, leading=18, head_rows=1):
    return [
        line(text, y - leading * at, left, bold=at < head_rows)
        for at, row in enumerate(grid)
        for text, left in zip(row, lefts, strict=True)
    ]


COSTS = [("Item", "Hours", "Rate", "Cost"), ("Parts", "", "", "2,100"), ("Labour", "2", "150", "300")]
COSTS += [("Tax", "", "10%", "")]


@pytest.mark.parametrize("lefts", [(72, 180, 260, 340), (72, 114, 154, 186)], ids=["wide", "tight"])
def test_empty_cells_keep_their_places(lefts):
    assert rows(pdf(set_out(COSTS, lefts))) == [(COSTS[0], row) for row in COSTS[1:]]


def test_a_forms_second_table_has_its_own_header():
    lefts, pairs = (72, 180, 260, 340), [("Name:", "Alder", "Year:", "2022"), ("Claim:", "S-1", "Make:", "Ford")]
    page = [*set_out(pairs, lefts, 754, head_rows=0), line("Totals", 718, 180), *set_out(COSTS, lefts)]
    assert rows(pdf(page))[-3:] == [(COSTS[0], row) for row in COSTS[1:]]


def test_a_label_is_paired_with_a_value_that_is_stored_apart():
    page = [line("Note", 600, bold=True), *lines(*SCANNED), line("Minor repair", 600, 130, size=13)]
    assert rows(pdf(page)) == [((), ("Note", "Minor repair"))]


def test_an_address_in_large_type_is_no_heading():
    head = [line("Alder Repairs", 780, size=22), line("Phone: (425) 555-0100", 750, size=15)]
    assert headings(pdf([*head, *lines(*SCANNED)])) == [(1, "Alder Repairs")]


def test_a_sentence_runs_on_past_footnotes():
    note = line("1 The log is kept for a year.", 90, size=8)
    document = pdf([*lines(*SCANNED[:2], y=140), note], lines(*SCANNED[2:]))
    assert texts(document) == [" ".join(SCANNED), "1 The log is kept for a year."]


def test_a_sentence_runs_on_where_its_lines_are_pushed_apart():
    assert texts(pdf([*lines(*SCANNED[:3]), line(SCANNED[3], 653)])) == [" ".join(SCANNED)]


def test_a_narrow_passage_is_not_cut_before_a_name():
    narrow = ["A hotel may cost more if our acting", "Finance Director has agreed to that", "in writing."]
    document = pdf([line(" ".join(SCANNED[:2]), 750, size=11), *lines(*narrow)])
    assert texts(document)[1] == " ".join(narrow)


def test_lines_that_are_stored_upwards_are_read_downwards():
    assert texts(pdf([line("Second.", 686), line("First.", 700)])) == ["First.", "Second."]


def test_a_chapter_in_the_contents_needs_no_dots():
    def at_right(text, y):
        return lambda canvas: canvas.drawRightString(400, y, text)

    page = [line("Leave", 700), at_right("2", 700), at_right(f"Sick days {'. ' * 40}3", 686), line("Ask first.", 600)]
    assert texts(pdf(page)) == ["Ask first."]


@pytest.mark.parametrize(("side", "main"), [(430, 72), (72, 220)], ids=["right", "left"])
@pytest.mark.parametrize("size", [8, 15, 22])
def test_a_sidebar_is_neither_a_title_nor_a_part_of_the_text(side, main, size):
    page = [line("The fridge failed", 780, size=18), line("Status: Reviewed", 755)]
    for at, (label, value) in enumerate([("OWNER", "Ward team"), ("DURATION", "20m"), ("SEVERITY", "Low")]):
        page += [line(label, 715 - 61 * at, side, size), line(value, 697 - 61 * at, side)]
    for at, heading in enumerate(["Overview", "Causes"]):
        page += [line(heading, 720 - 100 * at, main, 14), *lines(*SCANNED, y=700 - 100 * at, x=main)]
    document = pdf(page)
    assert document.title == "The fridge failed"
    assert texts(document)[2:] == [
        *("OWNER: Ward team", "DURATION: 20m", "SEVERITY: Low"),
        *("Overview", " ".join(SCANNED), "Causes", " ".join(SCANNED)),
    ]


def test_a_large_picture_beside_text_is_said_to_be_unread():
    assert pdf([*lines(*SCANNED), *scan(*SCANNED)]).notes == ("Any text in the pictures on page 1 was not read.",)


def test_what_is_filled_in_a_form_is_read():
    def form(canvas):
        canvas.acroForm.textfield(name="n1", tooltip="Ward", value="North", x=72, y=600)
        canvas.acroForm.textfield(name="Remarks", x=72, y=500)
        canvas.acroForm.checkbox(name="Consent", checked=True, x=72, y=400)
        canvas.acroForm.checkbox(name="Urgent", x=72, y=300)

    document = pdf([*lines("Referral."), form], lines("Send it today."))
    assert texts(document) == ["Referral.", "Ward: North", "Consent: ticked", "Urgent: not ticked", "Send it today."]


@pytest.mark.slow
@needs_tesseract
@pytest.mark.parametrize("rotation", [0, 90])
def test_a_scanned_page_is_read_by_ocr(rotation):
    document = pdf(lines("Storage."), scan(*SCANNED, rotation=rotation), pagesize=(330, 800))
    assert texts(document) == ["Storage.", " ".join(SCANNED)]
    assert origin(document, "fridge") == 2
    assert "page 2 was read by OCR" in document.notes[0]


def test_without_tesseract_a_scanned_page_is_named(monkeypatch):
    monkeypatch.setenv("PATH", "")
    (note,) = pdf(lines("Storage."), scan(*SCANNED)).notes
    assert "page 2" in note and "Install Tesseract" in note


def test_too_many_pages_are_refused():
    with pytest.raises(Unreadable, match="3,000 pages"):
        pdf(*[[]] * (MAX_PAGES + 1))


@pytest.mark.parametrize("seed", range(25))
def test_no_word_is_lost_however_a_page_is_laid_out(seed):
    random, names = Random(seed), ("".join(letters) for letters in product("bcdfg", repeat=4))
    page, written = [lambda canvas: canvas.grid([60, 230, 410, 590], range(583, 780, 48))] * (seed % 2), []
    for y, x in random.sample(list(product(range(300, 780, 16), (72, 240, 420))), 40):
        words = [random.choice([str.lower, str.title, str.upper])(next(names)) for _ in range(random.randint(1, 3))]
        text = random.choice(["", "", "• ", "1. "]) + " ".join(words) + random.choice(["", "", ".", ":"])
        page.append(line(text, y, x, size=random.choice([8, 11, 11, 14]), bold=random.random() < 0.3))
        written += words
    read = " ".join(block.text for block in pdf(page).blocks)
    assert [word for word in written if word not in read] == []


def test_an_exception_back_at_the_margin_is_no_part_of_the_last_item():
    clause = ["The supplier of linen to any of the wards or clinics of the hospital shall not", "at any time:"]
    page = lines(*clause, "(a) subcontract; or", "(b) use bleach,", "unless the buyer has agreed.")
    assert texts(pdf(page))[-2:] == ["use bleach,", "unless the buyer has agreed."]
