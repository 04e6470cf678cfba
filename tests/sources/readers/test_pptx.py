from datetime import date

from lxml import etree
from pptx import Presentation
from pptx.chart.data import CategoryChartData, XyChartData
from pptx.dml.color import RGBColor
from pptx.enum.chart import XL_CHART_TYPE

from sources.readers import read
from tests.sources.readers.helpers import cited, headings, items, rows, saved, skips, texts

BOX = (0, 0, 10**6, 10**6)


def add_slide(deck, title):
    slide = deck.slides.add_slide(deck.slide_layouts[1])
    slide.shapes.title.text = title
    return slide


def add_chart(kind, categories, values, number_format="General"):
    deck, data = Presentation(), CategoryChartData(number_format=number_format)
    data.categories = categories
    data.add_series("Uptake", values)
    return deck, add_slide(deck, "Uptake").shapes.add_chart(kind, *BOX, data).chart


def drawn(deck):
    return [cells for _, cells in rows(read("a.pptx", saved(deck)))]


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
    document = read("deck", saved(deck), with_hidden=True)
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


def test_notes_hidden_shapes_and_what_is_off_the_slide_are_read_only_on_request():
    deck = Presentation()
    slide = add_slide(deck, "Prices")
    slide.shapes.add_textbox(*BOX).text = "A visit costs £20."
    group = slide.shapes.add_group_shape()
    group.shapes.add_textbox(*BOX).text = "The margin is 60%."
    group.element.xpath(".//p:cNvPr")[0].set("hidden", "1")
    slide.shapes.add_textbox(deck.slide_width + 1, *BOX[1:]).text = "A visit cost £15."
    slide.notes_slide.notes_text_frame.text = "Do not mention the rise."
    unseen = ["The margin is 60%.", "A visit cost £15.", "Do not mention the rise."]
    document = read("a.pptx", saved(deck))
    assert (texts(document), skips(document)) == (["Prices", "A visit costs £20."], [("hidden", t) for t in unseen])
    assert document.notes == ("The speaker's notes on these slides were not compiled: 1.",)
    assert texts(read("a.pptx", saved(deck), with_hidden=True))[2:] == unseen


def test_a_hidden_first_slide_gives_no_title():
    deck = Presentation()
    add_slide(deck, "Redundancies").element.set("show", "0")
    add_slide(deck, "Prices")
    assert read("a.pptx", saved(deck)).title == ""


def test_titles_symbols_and_equations_are_read_as_they_show():
    deck = Presentation()
    slide = add_slide(deck, "Limit of 10")
    raised = slide.shapes.title.text_frame.paragraphs[0].add_run()
    raised.text = "3"
    raised.font._element.set("baseline", "30000")
    paragraph = slide.placeholders[1].text_frame.paragraphs[0]
    for text, font in (("Give 50 ", None), ("m", "Symbol"), ("g per ", None)):
        run = paragraph.add_run()
        run.text, run.font.name = text, font
    power = "<m><oMath><sSup><e><r><t>10</t></r></e><sup><r><t>4</t></r></sup></sSup></oMath></m>"
    paragraph._p.append(etree.fromstring(power))
    assert texts(read("a.pptx", saved(deck))) == ["Limit of 10³", "Give 50 µg per 10⁴"]


def test_a_chart_shows_dates_and_percentages_as_it_draws_them():
    deck, chart = add_chart(XL_CHART_TYPE.LINE, [date(2025, 1, 1), date(2025, 2, 1)], [0.25, 0.3], "0%")
    assert drawn(deck) == [("2025-01-01", "25%"), ("2025-02-01", "30%")]
    chart.category_axis.tick_labels.number_format = "mmm yy"
    chart.category_axis.axis_title.text_frame.text = "Month"
    assert rows(read("a.pptx", saved(deck)))[0] == (("Month", "Uptake"), ("January 2025", "25%"))


def test_an_axis_lends_its_format_unless_it_measures_shares():
    for kind, value in ((XL_CHART_TYPE.COLUMN_STACKED, "25%"), (XL_CHART_TYPE.COLUMN_STACKED_100, "0.25")):
        deck, chart = add_chart(kind, ["North"], [0.25])
        chart.value_axis.tick_labels.number_format = "0%"
        assert drawn(deck) == [("North", value)]


def test_a_pie_gives_the_shares_that_its_labels_show():
    deck, chart = add_chart(XL_CHART_TYPE.PIE, ["North", "South"], [30, 90])
    chart.plots[0].has_data_labels = True
    labels = chart.plots[0].data_labels
    labels.show_percentage, labels.number_format = True, "0%"
    assert drawn(deck) == [("North", "30", "25%"), ("South", "90", "75%")]


def test_a_point_keeps_its_group_and_its_own_place_on_the_axis():
    deck, grouped, scattered = Presentation(), CategoryChartData(), XyChartData()
    for year in ("2024", "2025"):
        category = grouped.add_category(year)
        category.add_sub_category("H1"), category.add_sub_category("H2")
    grouped.add_series("Visits", [1, 2, 3, 4])
    scattered.add_series("Old").add_data_point(1, 10)
    scattered.add_series("New").add_data_point(2, 20)
    shapes = add_slide(deck, "Visits").shapes
    shapes.add_chart(XL_CHART_TYPE.LINE, *BOX, grouped)
    shapes.add_chart(XL_CHART_TYPE.XY_SCATTER, *BOX, scattered)
    assert drawn(deck)[1:] == [("2024 H2", "2"), ("2025 H1", "3"), ("2025 H2", "4"), ("1", "10", ""), ("2", "", "20")]


def test_a_chart_whose_values_cannot_be_found_holds_the_source():
    deck, _ = add_chart(XL_CHART_TYPE.LINE, ["North"], [None])
    assert read("a.pptx", saved(deck)).holds == ("A chart or an embedded object on slide 1 was not read.",)


def test_text_boxes_are_read_from_the_top_whatever_the_order_in_which_they_were_drawn():
    deck = Presentation()
    shapes = deck.slides.add_slide(deck.slide_layouts[6]).shapes
    boxes = [(0, 3, "Label bottles."), (4, 3, "Mix acids."), (0, 2, "Do"), (4, 2, "Never"), (0, 0, "Lab rules")]
    for left, top, text in boxes:
        shapes.add_textbox(left * 10**6, top * 10**6, *BOX[2:]).text = text
    document = read("a.pptx", saved(deck))
    assert document.title == "Lab rules"
    assert texts(document) == ["Lab rules", "Do", "Label bottles.", "Never", "Mix acids."]


def test_white_text_is_hidden_unless_something_is_painted_behind_it():
    deck = Presentation()
    slide = add_slide(deck, "Pay")
    slide.shapes.add_shape(1, *BOX)
    for top, text in ((0, "Pay is reviewed in May."), (3 * 10**6, "Ana is leaving.")):
        run = slide.shapes.add_textbox(0, top, 10**6, 10**6).text_frame.paragraphs[0].add_run()
        run.text, run.font.color.rgb = text, RGBColor(255, 255, 255)
    assert skips(read("a.pptx", saved(deck))) == [("hidden", "Ana is leaving.")]
    slide.background.fill.solid()
    slide.background.fill.fore_color.rgb = RGBColor(0, 0, 80)
    assert skips(read("a.pptx", saved(deck))) == []
