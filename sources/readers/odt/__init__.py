"""OpenDocument text, read from its XML as Word's is."""

from sources.document import Document
from sources.readers.odt.body import OdtConverter
from sources.readers.odt.package import Package
from sources.readers.options import Options
from sources.readers.word_processors import to_document


def read(data: bytes, options: Options) -> Document:
    converter = OdtConverter(Package(data))
    return to_document(converter.convert(), converter.title, converter.remarks, options)
