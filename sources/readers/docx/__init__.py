"""Word documents, read from their XML, where footnotes, text boxes and tracked changes are within reach."""

from sources.document import Document
from sources.readers.docx.body import DocxConverter
from sources.readers.docx.package import Package
from sources.readers.options import Options
from sources.readers.word_processors import to_document


def read(data: bytes, options: Options) -> Document:
    converter = DocxConverter(Package(data), options)
    return to_document(converter.convert(), converter.title, converter.remarks, options)
