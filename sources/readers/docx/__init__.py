"""Word documents, read from their XML, where footnotes, text boxes and tracked changes are within reach."""

from sources.document import Document
from sources.readers.docx.body import DocxConverter
from sources.readers.docx.package import Package
from sources.readers.flow import flatten
from sources.readers.options import Options


def read(data: bytes, options: Options) -> Document:
    converter = DocxConverter(Package(data))
    blocks = flatten(converter.convert(), options)
    notes = ("Tracked changes were read as if accepted.",) if converter.has_tracked_changes else ()
    return Document(blocks, "paragraph", title=converter.title, notes=notes)
