"""Clause numbers, questions and opposed columns, in every format."""

from io import BytesIO

import docx
import pytest
from reportlab.pdfgen.canvas import Canvas

from sources.document import Kind
from sources.readers import read
from sources.titles import title_of
from tests.sources.readers.helpers import headings, origin, outline, parse, rows, saved
from tests.sources.readers.test_docx import paragraph, word

AGREEMENT = [
    (0, "7.", "Payment"),
    (1, "7.1", "Invoices are payable within 30 days."),
    (1, "7.2", "The buyer may withhold payment if:"),
    (2, "(a)", "the goods are late; or"),
    (2, "(b)", "the goods are:"),
    (3, "(i)", "damaged; or"),
    (3, "(ii)", "incomplete."),
    (1, "7.3", "Interest is 4% a year."),
    (0, "8.", "Ending"),
    (1, "8.1", "Either party may end this agreement."),
]
CLAUSES = ["7.1", "7.2", "7.2(a)", "7.2(b)", "7.2(b)(i)", "7.2(b)(ii)", "7.3", "8.1"]
LEVELS = [1, 1, 2, 2, 3, 3, 1, 1]


def level(depth, number_format, pattern, more=""):
    settings = f'<w:numFmt w:val="{number_format}"/><w:lvlText w:val="{pattern}"/>{more}'
    return f'<w:lvl w:ilvl="{depth}">{settings}</w:lvl>'


def numbering(*levels, more=""):
    first = '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
    return f'<w:abstractNum w:abstractNumId="0">{"".join(levels)}</w:abstractNum>{first}{more}'


def numbered(text, depth, style="", list_id=1):
    place = f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{list_id}"/></w:numPr>'
    return paragraph(text, (f'<w:pStyle w:val="{style}"/>' if style else "") + place)


def as_word(styles=()):
    levels = numbering(
        level(0, "decimal", "%1.", '<w:start w:val="7"/>'),
        level(1, "decimal", "%1.%2"),
        level(2, "lowerLetter", "(%3)"),
        level(3, "lowerRoman", "(%4)"),
    )
    body = "".join(numbered(text, depth, dict(enumerate(styles)).get(depth)) for depth, _, text in AGREEMENT)
    return word(paragraph("Supply Agreement", '<w:pStyle w:val="Title"/>') + body, numbering=levels)


def as_pdf():
    canvas = Canvas(output := BytesIO())
    canvas.setFont("Helvetica-Bold", 18)
    canvas.drawString(72, 780, "Supply Agreement")
    for at, (depth, label, text) in enumerate(AGREEMENT):
        canvas.setFont("Helvetica" if depth else "Helvetica-Bold", 11)
        canvas.drawString(72 + 20 * depth, 740 - 14 * at, f"{label} {text}")
    canvas.save()
    return read("a.pdf", output.getvalue())


def typed(name, title, line):
    return parse(name, title + "".join(line.format(f"{label} {text}") for _, label, text in AGREEMENT))


def as_html_lists():
    page, open_lists = "<h1>Supply Agreement</h1>", 0
    openings = ['<ol start="7">', "<ol>", '<ol type="a">', '<ol style="list-style-type: lower-roman">']
    for depth, _, text in AGREEMENT:
        page += (openings[depth] if depth == open_lists else "</ol>" * (open_lists - depth - 1)) + f"<li>{text}"
        open_lists = depth + 1
    return parse("a.html", page)


def clauses(document):
    return [(block.clause, block.text) for block in document.blocks if block.kind != Kind.HEADING]


def labels(document):
    return [block.label for block in document.blocks]


@pytest.mark.parametrize(
    "make",
    [
        as_word,
        lambda: as_word(["Heading1"]),
        lambda: as_word(["Heading1", "Heading2"]),
        as_pdf,
        as_html_lists,
        lambda: typed("a.html", "<h1>Supply Agreement</h1>", "<p>{}</p>"),
        lambda: typed("a.txt", "Supply Agreement\n\n", "{}\n\n"),
        lambda: typed("a.txt", "Supply Agreement\n\n", "{}\n"),
        lambda: typed("a.md", "# Supply Agreement\n\n", "{}\n\n"),
    ],
)
def test_an_agreement_has_the_same_clauses_however_it_was_numbered_and_saved(make):
    document = make()
    assert [text for _, text in headings(document)] == ["Supply Agreement", "7. Payment", "8. Ending"]
    found = [(block.clause, block.level, block.text) for block in document.blocks if block.kind != Kind.HEADING]
    assert found == list(zip(CLAUSES, LEVELS, [text for depth, _, text in AGREEMENT if depth], strict=True))


def test_word_shows_articles_in_roman_numerals_and_their_sections_in_digits():
    levels = numbering(level(0, "upperRoman", "Article %1"), level(1, "decimalZero", "Section %1.%2", "<w:isLgl/>"))
    body = numbered("Name", 0, "Heading1") + numbered("Members", 0, "Heading1") + numbered("Anyone may join.", 1)
    document = word(body, numbering=levels)
    assert headings(document) == [(1, "Article I Name"), (1, "Article II Members")]
    assert clauses(document) == [("Section 2.01", "Anyone may join.")]


def test_a_word_list_restarts_where_it_is_told_to_and_nowhere_else():
    override = '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="1"/></w:lvlOverride>'
    again = f'<w:num w:numId="2"><w:abstractNumId w:val="0"/>{override}</w:num>'
    levels = level(0, "decimal", "%1."), level(1, "lowerLetter", "(%2)", '<w:lvlRestart w:val="0"/>')
    body = "".join(numbered("So.", depth) for depth in (0, 1, 0, 1)) + numbered("So.", 0, list_id=2)
    assert labels(word(body, numbering=numbering(*levels, more=again))) == ["1.", "(a)", "2.", "(b)", "1."]


def test_a_word_style_takes_the_level_that_names_it():
    levels = level(0, "decimal", "%1.", '<w:pStyle w:val="A"/>'), level(1, "decimal", "%1.%2", '<w:pStyle w:val="B"/>')
    listed = '<w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr>'
    styles = "".join(f'<w:style w:styleId="{name}">{listed}</w:style>' for name in "AB")
    body = "".join(paragraph("So.", f'<w:pStyle w:val="{name}"/>') for name in "ABBA")
    assert labels(word(body, numbering=numbering(*levels), styles=styles)) == ["1.", "1.1", "1.2", "2."]


@pytest.mark.parametrize(
    "text",
    [
        "2.5 Million people came.",
        "1.1 mg is the first dose.\n\n1.2 mg is the second.",
        "1.1 GB is the least.\n\n1.2 GB is the most.",
        "J. Smith signs.\n\nK. Patel checks.",
        "(c) 2020 Acme",
        "Section 508 Compliance is checked yearly.",
        "Section 1 applies to staff.\n\nSection 2 applies to guests.",
        "## 1 Bedroom flats\n\nSmall.\n\n## 2 Bedroom flats\n\nLarger.\n\n## 3 Bedroom flats\n\nLargest.",
        "## 1 May\n\n## 2 June\n\n## 3 July",
        "Interest is due under the terms that are set out for all of the parties in clause\n7.2 Payment.",
    ],
)
def test_a_number_that_is_no_label_stays_in_the_text(text):
    document = parse("a.md", text)
    assert not any(labels(document))
    assert " ".join(block.text for block in document.blocks).split() == text.replace("## ", "").split()


def test_the_next_label_tells_the_letter_i_from_the_numeral():
    def cited(*typed_labels):
        return [clause for clause, _ in clauses(parse("a.md", "".join(f"({each}) so;\n\n" for each in typed_labels)))]

    assert cited("g", "h", "i", "j") == ["(g)", "(h)", "(i)", "(j)"]
    assert cited("g", "h", "i", "ii", "i") == ["(g)", "(h)", "(h)(i)", "(h)(ii)", "(i)"]


def test_a_list_is_cited_under_its_heading_but_not_under_the_title():
    text = "# 9. Access\n\n1. Ask.\n   1. Wait.\n\n## 9.2 Keys\n\nKeys are lent.\n\n1. Sign.\n   - Use ink."
    assert [clause for clause, _ in clauses(parse("a.md", text))] == ["1", "1.1", "9.2", "9.2(1)", "9.2(1)"]


def test_what_stands_between_two_clauses_is_in_the_first():
    document = parse("a.md", "2.1 Fees are due.\n\nThey include:\n\n- Rent\n\n2.2 Keys are lent.\n\nThat is all.")
    found = [(block.clause, block.level) for block in document.blocks]
    assert found == [("2.1", 1), ("2.1", 1), ("2.1", 2), ("2.2", 1), ("", 0)]


def test_clauses_that_are_laid_out_as_a_table_are_clauses():
    cells = "<tr><td>3.1<td>The tenant pays the rent monthly.<tr><td>3.2<td>The landlord repairs the whole roof."
    assert [clause for clause, _ in clauses(parse("a.html", f"<table>{cells}</table>"))] == ["3.1", "3.2"]


def test_a_heading_that_is_an_item_has_the_items_number():
    part = "<li><h2>{}</h2><ol><li>So it is.</ol>"
    document = parse("a.html", f"<h1>Terms</h1><ol>{part.format('Fees')}{part.format('Keys')}</ol><h2>Notes</h2>")
    assert [text for _, text in headings(document)] == ["Terms", "1. Fees", "2. Keys", "Notes"]
    assert [clause for clause, _ in clauses(document)] == ["1.1", "2.1"]


def test_a_long_title_with_a_stop_stays_a_heading():
    document = parse("a.md", "## 4.1. Fees\n\nNone.\n\n## 4.2. Disclaimer of Warranties; Limits of Liability.\n\nNone.")
    assert len(headings(document)) == 2


def test_a_clause_is_still_cited_by_its_own_line():
    document = parse("a.md", "4.1 Rent is due\non Fridays.\n4.2 Keys are lent.")
    assert [origin(document, words) for words in ("Rent", "on Fridays", "Keys")] == [1, 2, 3]


@pytest.mark.parametrize(
    "entry",
    [
        "{}\n\n{}\n\n",
        "Q: {}\nA: {}\n\n",
        "Q: {} A: {}\n\n",
        "**{}** {}\n\n",
        "**Q: {}**\n\nA: {}\n\n",
        "- {}\n\n  {}\n\n",
    ],
)
def test_each_question_of_a_faq_heads_its_answer(entry):
    text = entry.format("Can I park?", "Yes, in bay 2.") + entry.format("Who has keys?", "The porter has them.")
    document = parse("parking.md", text)
    assert outline(document) == [
        ("heading", "Can I park?"),
        ("paragraph", "Yes, in bay 2."),
        ("heading", "Who has keys?"),
        ("paragraph", "The porter has them."),
    ]
    assert title_of(document, "parking.md") == "Parking"


def test_one_question_among_paragraphs_is_no_heading():
    assert not headings(parse("a.md", "Lost your key?\n\nAsk the porter.\n\nThe gate shuts at six."))


def test_a_table_of_dos_and_donts_is_read_down_its_columns():
    source = docx.Document()
    values = [("Do", "Don't"), ("Label bottles", "Eat here"), ("", "Work alone")]
    for row, strings in zip(source.add_table(3, 2).rows, values, strict=True):
        for cell, text in zip(row.cells, strings, strict=True):
            cell.text = text
    assert outline(read("a.docx", saved(source))) == [
        ("paragraph", "Do"),
        ("item", "Label bottles"),
        ("paragraph", "Don't"),
        ("item", "Eat here"),
        ("item", "Work alone"),
    ]


def test_a_table_whose_rows_have_subjects_stays_a_table():
    table = "| Place | Do | Don't |\n|---|---|---|\n| Lab | Wear gloves | Eat |"
    assert rows(parse("a.md", table)) == [(("Place", "Do", "Don't"), ("Lab", "Wear gloves", "Eat"))]
