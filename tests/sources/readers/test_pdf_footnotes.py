from io import BytesIO

import pytest
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.platypus import Paragraph, SimpleDocTemplate, Spacer

from sources.readers import read
from tests.sources.readers.helpers import texts

FEE = "A lost badge costs the person who lost it £50<super>3</super> to replace."
LIMIT = "The limit for bacteria in the pool is 10<super>3</super> in each litre."
KEYS = "Keys are free for all the staff who work in the main building."


def page(text, note):
    styles = getSampleStyleSheet()
    parts = [("Badges", "Heading1"), (text, "Normal"), ("Keys", "Heading1"), (KEYS, "Normal")]
    foot = Paragraph(f"<font size=8>{note}</font>", styles["Normal"])
    SimpleDocTemplate(output := BytesIO()).build([*(Paragraph(t, styles[s]) for t, s in parts), Spacer(1, 400), foot])
    return texts(read("a.pdf", output.getvalue()))


@pytest.mark.parametrize("mark", ["<super>3</super> ", "3"])
def test_a_footnote_follows_the_text_that_refers_to_it(mark):
    fee = "A lost badge costs the person who lost it £50 to replace."
    assert page(FEE, f"{mark}Students pay half.") == ["Badges", fee, "Students pay half.", "Keys", KEYS]


@pytest.mark.parametrize(
    ("text", "note"), [(LIMIT, "3 Mill Lane, Cork"), (f"{LIMIT} {FEE}", "<super>3</super> Students pay half.")]
)
def test_an_exponent_is_never_taken_for_a_notes_mark(text, note):
    assert "10³" in page(text, note)[1]
