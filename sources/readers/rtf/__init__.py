"""Rich Text Format. docs/formats.md says why no library parses it."""

from sources.document import Document
from sources.readers import html
from sources.readers.options import Options
from sources.readers.rtf.groups import parse
from sources.readers.rtf.story import RtfConverter
from sources.readers.rtf.wrapped import wrapped_html
from sources.readers.word_processors import to_document


def read(data: bytes, options: Options) -> Document:
    if page := wrapped_html(data):
        return html.read(page.encode(), options)
    converter = RtfConverter(parse(data))
    return to_document(converter.convert(), converter.title, converter.remarks, options)
