"""PowerPoint's older format, by way of LibreOffice."""

from sources.document import Document
from sources.readers import libreoffice, read_with
from sources.readers.options import Options


def read(data: bytes, options: Options) -> Document:
    return read_with("converted.pptx", libreoffice.convert(data, "PowerPoint 97", ".ppt", to="pptx"), options)
