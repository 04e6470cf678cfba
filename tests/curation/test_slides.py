"""What governs the claims of a deck, and of one that is saved as a PDF. No database is needed."""

import pytest
from pptx import Presentation
from pptx.util import Inches

from sources.readers import read
from tests.curation.test_extraction import compile_document
from tests.sources.readers.helpers import saved
from tests.sources.readers.pdfs import drawn, line

TITLE_ONLY, COMPARISON = 5, 4


def deck_of(*slides):
    deck = Presentation()
    for layout, *texts in [(0, "Operations"), *slides]:
        slide = deck.slides.add_slide(deck.slide_layouts[layout])
        for placeholder, text in zip(slide.placeholders, texts, strict=False):
            placeholder.text = text
    return deck


def claims(name, data):
    return {each.text: each.section for each in compile_document(read(name, data))[1].statements}


def test_the_first_slide_of_a_deck_with_no_cover_governs_no_other():
    deck = Presentation()
    for title, text in (("Never", "Use water on oil."), ("In a fire", "Pull the pin.")):
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.shapes.title.text, slide.placeholders[1].text = title, text
    first, second = claims("fires.pptx", saved(deck))
    assert first == "Never: Use water on oil." and "Never" not in second


def test_the_columns_of_a_comparison_keep_their_labels():
    deck = deck_of((COMPARISON, "Fires", "Do", "Pull the pin.", "Don’t", "Use water on oil."))
    assert list(claims("a.pptx", saved(deck))) == ["Pull the pin.", "Don’t: Use water on oil."]


@pytest.mark.parametrize("is_grouped", [False, True])
def test_a_text_box_governs_those_under_it_and_no_others(is_grouped):
    deck = deck_of((TITLE_ONLY, "Doors"))
    shapes = deck.slides[1].shapes.add_group_shape().shapes if is_grouped else deck.slides[1].shapes
    for left, top, width, text in [
        (0, 2, 4, "Always"),
        (5, 2, 4, "Never"),
        (0, 3, 4, "Keep doors shut."),
        (5, 3, 4, "Wedge a door open."),
        (5, 4, 4, "Remove a closer."),
        (0, 6, 9, "Report any damage."),
    ]:
        shapes.add_textbox(Inches(left), Inches(top), Inches(width), Inches(0.8)).text = text
    assert claims("a.pptx", saved(deck)) == {
        "Keep doors shut.": ("Doors", "Always"),
        "Never: Wedge a door open.": ("Doors", "Never"),
        "Never: Remove a closer.": ("Doors", "Never"),
        "Report any damage.": ("Doors",),
    }


ALONE, OVER_A_LIST = "Call the desk as soon as you see smoke.", "Wardens must sweep their floor within 3 minutes."
SLIDES = [("Never", "Use the lift."), (ALONE,), (OVER_A_LIST, "Check the toilets.")]


def as_a_deck():
    return "a.pptx", saved(deck_of(*((1, *texts) for texts in SLIDES)))


def as_a_pdf():
    pages = [[line(title, 480, size=26), *(line(f"• {x}", 400, 40, size=20) for x in rest)] for title, *rest in SLIDES]
    return "a.pdf", drawn([line("Operations", 300, size=40)], *pages, pagesize=(720, 540))


@pytest.mark.parametrize("write", [as_a_deck, as_a_pdf])
def test_a_title_that_is_a_sentence_is_a_claim_of_its_own_slide(write):
    assert claims(*write()) == {
        "Never: Use the lift.": ("Never",),
        ALONE: (ALONE,),
        OVER_A_LIST: (OVER_A_LIST,),
        "Check the toilets.": (OVER_A_LIST,),
    }
