"""Word documents, read from their XML, where footnotes, text boxes and tracked changes are within reach."""

from sources.document import Document
from sources.readers import symbols
from sources.readers.docx.body import DocxConverter
from sources.readers.docx.package import Package
from sources.readers.flow import flatten
from sources.readers.options import Options


def read(data: bytes, options: Options) -> Document:
    converter = DocxConverter(Package(data), options)
    root, remarks = converter.convert(), converter.remarks
    blocks = flatten(root, options)
    holds = (*remarks.holds, *symbols.doubts_about_signs(blocks), *symbols.doubts_about_boxes(root))
    return Document(blocks, "paragraph", title=converter.title, notes=tuple(remarks.notes), holds=holds)
