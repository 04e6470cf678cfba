"""PowerPoint decks. python-pptx finds the parts, and their XML gives the text, diagrams and equations included."""

from io import BytesIO

from pptx import Presentation

from sources.document import Document, Unreadable, damaged_as
from sources.limits import MAX_PAGES
from sources.readers.flow import flatten
from sources.readers.options import Options
from sources.readers.pptx.layout import Box
from sources.readers.pptx.slides import Slide
from sources.readers.symbols import doubts_about_signs
from sources.readers.tree import Element


def read(data: bytes, options: Options) -> Document:
    with damaged_as("PowerPoint"):
        deck = Presentation(BytesIO(data))
        if len(deck.slides) > MAX_PAGES:
            raise Unreadable(f"The deck has more than {MAX_PAGES:,} slides. Split it into parts.")
        page = Box(0, 0, deck.slide_width or 0, deck.slide_height or 0)
        slides = [Slide(slide, number, page, options) for number, slide in enumerate(deck.slides, 1)]
    blocks = flatten(Element("div", children=[slide.element for slide in slides]), options)
    slides_by_note = {
        "Text in pictures is not read without OCR, and these slides hold little else": [
            slide for slide in slides if slide.is_only_pictures
        ],
        "The speaker's notes on these slides were not compiled": [
            slide for slide in slides if slide.has_notes and not options.with_hidden
        ],
    }
    notes = [
        f"{note}: {', '.join(str(slide.number) for slide in found)}." for note, found in slides_by_note.items() if found
    ]
    holds = (*(hold for slide in slides for hold in slide.holds), *doubts_about_signs(blocks))
    return Document(blocks, "slide", title=slides[0].title if slides else "", notes=tuple(notes), holds=holds)
