from pptx import Presentation
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

from sources.readers import read
from tests.sources.readers.helpers import cited, headings, items, rows, saved, skips, texts

BOX = (0, 0, 10**6, 10**6)


def add_slide(deck, title):
    slide = deck.slides.add_slide(deck.slide_layouts[1])
    slide.shapes.title.text = title
    return slide


def test_slides_keep_their_titles_lists_groups_and_notes():
    deck = Presentation()
    add_slide(deck, "Induction")
    slide = add_slide(deck, "Leave")
    body = slide.placeholders[1].text_frame
    body.text = "Ask first\nIn writing"
    body.paragraphs[1].level = 1
    slide.shapes.add_group_shape().shapes.add_textbox(*BOX).text = "Forms are online."
    slide.notes_slide.notes_text_frame.text = "Staff have 25 days."
    add_slide(deck, "").shapes.add_textbox(*BOX).text = "Questions go to the office."
    document = read("deck", saved(deck))
    assert (document.title, headings(document)) == ("Induction", [(1, "Induction"), (2, "Leave"), (2, "Slide 3")])
    assert items(document) == [(1, None, "Ask first"), (2, None, "In writing")]
    assert [cited(document, words) for words in ("Forms", "25 days", "Questions")] == ["slide 2", "slide 2", "slide 3"]


def test_tables_and_charts_become_rows():
    deck = Presentation()
    shapes = add_slide(deck, "Beds").shapes
    table = shapes.add_table(2, 2, *BOX).table
    for cell, text in zip(table.iter_cells(), ["Ward", "Beds", "North", "8"], strict=True):
        cell.text = text
    chart = CategoryChartData()
    chart.categories = ["May", "June"]
    chart.add_series("Visits", [4.3, 5])
    shapes.add_chart(XL_CHART_TYPE.LINE, *BOX, chart)
    assert rows(read("a.pptx", saved(deck))) == [
        (("Ward", "Beds"), ("North", "8")),
        (("", "Visits"), ("May", "4.3")),
        (("", "Visits"), ("June", "5")),
    ]


def test_a_hidden_slide_is_set_aside():
    deck = Presentation()
    add_slide(deck, "Prices")
    add_slide(deck, "Old prices").element.set("show", "0")
    document = read("a.pptx", saved(deck))
    assert (texts(document), skips(document)) == (["Prices"], [("hidden", "Old prices")])
