"""Pictures of pages: PNG, JPEG and TIFF. They are read as the scanned pages of a PDF are."""

import math
from io import BytesIO

from PIL import Image, ImageOps

from sources.document import Document, Unreadable, damaged_as
from sources.limits import MAX_OCR_PAGES, MAX_PICTURE_PIXELS
from sources.readers import tesseract
from sources.readers.options import Options
from sources.readers.pdf import ocr
from sources.readers.pdf.assembly import to_document
from sources.readers.pdf.scanned_watermarks import read_scan

_SCREEN_DPI = 96
_WIDEST_PAPER = 8.5  # In inches, along the shorter side.
_TOO_LARGE = f"The picture has more than {MAX_PICTURE_PIXELS // 10**6} million pixels. Save a smaller copy."


def read(data: bytes, options: Options) -> Document:
    with damaged_as("picture"):
        file = _open(data)
        count = getattr(file, "n_frames", 1) if file.format == "TIFF" else 1
    if count > MAX_OCR_PAGES:
        raise Unreadable(f"The picture has more than {MAX_OCR_PAGES} pages. Split it into parts.")
    if not tesseract.is_available():
        raise Unreadable(f"A picture can only be read by OCR. {tesseract.MISSING}")
    pages = [read_scan(*_page(file, at), at + 1, options.locale) for at in range(count)]
    if not any(page.lines for page in pages):
        raise Unreadable("OCR found no text in the picture.")
    return to_document(pages, "", options)


def _open(data: bytes) -> Image.Image:
    try:
        return Image.open(BytesIO(data), formats=("PNG", "JPEG", "TIFF"))
    except Image.DecompressionBombError as error:
        raise Unreadable(_TOO_LARGE) from error


def _page(file: Image.Image, index: int) -> tuple[Image.Image, float]:
    """A page in grey, upright and at the size that OCR reads best, with its pixels a point."""
    with damaged_as("picture"):
        file.seek(index)
        if file.width * file.height > MAX_PICTURE_PIXELS:
            raise Unreadable(_TOO_LARGE)
        width, height = _size_in_points(file)
        image = _in_grey(ImageOps.exif_transpose(file))
    if (image.width > image.height) != (file.width > file.height):
        width, height = height, width
    scale = ocr.scale_for(width, height)
    return image.resize((math.ceil(width * scale), math.ceil(height * scale)), Image.Resampling.LANCZOS), scale


def _size_in_points(file: Image.Image) -> tuple[float, float]:
    """A scanner states its resolution, and a fax's differs across and down. A camera's says nothing of the paper."""
    across, down = (float(dpi) for dpi in file.info.get("dpi", (0, 0)))
    if not (across > _SCREEN_DPI and down >= _SCREEN_DPI):
        across = down = max(_SCREEN_DPI, min(file.size) / _WIDEST_PAPER)
    return 72 * file.width / across, 72 * file.height / down


def _in_grey(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I"):  # Pillow cuts 16 bits off at 255, and does not scale them.
        return image.convert("I").point(lambda value: value / 256).convert("L")
    if not image.has_transparency_data:
        return image.convert("L")
    ink, paper = image.convert("LA"), Image.new("L", image.size, "white")
    paper.paste(ink.getchannel("L"), mask=ink.getchannel("A"))
    return paper
