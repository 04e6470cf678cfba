"""Pictures of pages, and what OCR makes of scans."""

from io import BytesIO

import pytest
from PIL import ExifTags, Image, ImageOps

from sources.document import Unreadable
from sources.limits import MAX_OCR_PAGES
from sources.readers import read, tesseract
from tests.sources.readers.helpers import origin, rows, texts, zipped
from tests.sources.readers.pdfs import SCANNED, line, lines, marked_up, needs_tesseract, photograph


def saved(image, format_="PNG", **options):
    image.save(output := BytesIO(), format_, **options)
    return output.getvalue()


def page(**options):
    return photograph(*lines(*SCANNED, y=170, x=20), **options).convert("L")


def taken_sideways():
    (exif := Image.Exif())[ExifTags.Base.Orientation] = 8
    return saved(page(rotation=90), "JPEG", exif=exif)


def on_clear_film():
    return saved(Image.merge("LA", (Image.new("L", page().size), ImageOps.invert(page()))))


def faxed():
    return saved(page().resize((935, 272)).convert("1", dither=0), "TIFF", dpi=(204, 98), compression="group4")


WAYS = {
    "screenshot": lambda: saved(page(scale=96 / 72)),
    "sideways": taken_sideways,
    "transparent": on_clear_film,
    "fax": faxed,
    "16 bits": lambda: saved(page().convert("I").point(lambda value: 200 * value + 9000).convert("I;16")),
    "crooked": lambda: saved(page().rotate(4, Image.Resampling.BICUBIC, fillcolor="white"), "JPEG"),
}


@pytest.mark.slow
@needs_tesseract
@pytest.mark.parametrize("way", WAYS)
def test_a_picture_of_a_page_is_read_however_it_was_saved(way):
    document = read("scan", WAYS[way]())
    assert texts(document) == [" ".join(SCANNED)]
    assert "read by OCR" in document.notes[0]


@pytest.mark.slow
@needs_tesseract
def test_each_page_of_a_tiff_is_read_and_cited():
    first = photograph(line("Medicines are locked away at night.", 170, 20)).convert("L")
    document = read("a.tif", saved(first, "TIFF", save_all=True, append_images=[page()]))
    assert [origin(document, word) for word in ("Medicines", "fridge")] == [1, 2]


@pytest.mark.slow
@needs_tesseract
@pytest.mark.parametrize("is_ruled", [True, False])
def test_a_scanned_table_keeps_its_empty_cells(is_ruled):
    grid = [("Item", "Hours", "Rate", "Cost"), ("Parts", "", "", "900"), ("Labour", "14", "150", "2100")]
    grid += [("Paint", "10", "", "450")]
    cells = [line(text, 160 - 22 * y, 25 + 70 * x) for y, row in enumerate(grid) for x, text in enumerate(row)]
    rules = [lambda canvas: canvas.grid(range(20, 301, 70), range(87, 176, 22))] * is_ruled
    image = photograph(*cells, *rules).rotate(1.5, Image.Resampling.BICUBIC, fillcolor="white")
    document = read("a.png", saved(image))
    assert rows(document) == [(grid[0], row) for row in grid[1:]]
    assert any("without rules" in hold for hold in document.holds) is not is_ruled


@pytest.mark.slow
@needs_tesseract
@pytest.mark.parametrize(("tag", "is_held"), [("strike", True), ("u", False)])
def test_a_line_through_scanned_words_holds_the_source(tag, is_held):
    steps = [*lines(*SCANNED, y=170, x=20), marked_up(f"Staff <{tag}>may never</{tag}> take stock home.", 100)]
    assert bool(read("a.png", saved(photograph(*steps))).holds) is is_held


@pytest.mark.slow
@needs_tesseract
def test_a_picture_without_text_is_refused():
    with pytest.raises(Unreadable, match="no text"):
        read("a.png", saved(Image.radial_gradient("L")))


def test_without_tesseract_a_picture_waits_for_it(monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(Unreadable) as refusal:
        read("a.png", saved(page()))
    assert tesseract.was_missing([str(refusal.value)])


def test_a_picture_that_is_damaged_or_past_a_limit_is_refused_for_that(monkeypatch):
    monkeypatch.setattr(tesseract, "is_available", lambda: True)
    dot = Image.new("1", (1, 1))
    for data, cause in [
        (saved(page())[:2000], "damaged"),
        (saved(Image.new("1", (9000, 8000))), "million pixels"),
        (saved(dot, "TIFF", save_all=True, append_images=[dot] * MAX_OCR_PAGES), "200 pages"),
    ]:
        with pytest.raises(Unreadable, match=cause):
            read("a.png", data)


def test_an_archives_pictures_are_illustrations_unless_it_holds_nothing_else():
    def taken(files):
        return [member.name for member in read("a.zip", zipped(files)).members if member.content]

    dot = Image.new("1", (1, 1))
    assert taken({"a.md": "Text.", "logo.PNG": saved(dot), "fax.tif": saved(dot, "TIFF")}) == ["a.md", "fax.tif"]
    assert taken({"1.png": saved(dot), "2.jpg": saved(dot, "JPEG")}) == ["1.png", "2.jpg"]


@pytest.mark.slow
@needs_tesseract
def test_the_numbers_beside_scanned_clauses_stay_with_them():
    clauses = {
        "1.1": "The supplier shall deliver clean linen each day.",
        "1.2": "Late deliveries earn a credit for the buyer.",
        "1.3": "The supplier shall not at any time:",
        "(a)": "subcontract the laundering;",
        "(b)": "store linen outdoors; or",
        "(c)": "use chlorine bleach on scrubs.",
    }
    steps = [
        line(text, 175 - 25 * at, x)
        for at, row in enumerate(clauses.items())
        for text, x in zip(row, (20, 56), strict=True)
    ]
    document = read("a.png", saved(photograph(*steps)))
    assert texts(document) == list(clauses.values())
    assert all(block.clause for block in document.blocks) and document.blocks[1].clause == "1.2"
