from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

from sources.document import Kind, place
from sources.readers import read


def parse(name, source):
    return read(name, source.encode())


def outline(document):
    return [(block.kind.value, block.text) for block in document.blocks]


def texts(document):
    return [block.text for block in document.blocks if block.kind is not Kind.SKIPPED]


def skips(document):
    return [(block.reason, block.text) for block in document.blocks if block.kind is Kind.SKIPPED]


def items(document):
    return [(block.level, block.ordinal, block.text) for block in document.blocks if block.kind is Kind.ITEM]


def headings(document):
    return [(block.level, block.text) for block in document.blocks if block.kind is Kind.HEADING]


def rows(document):
    return [(block.columns, block.cells) for block in document.blocks if block.kind is Kind.ROW]


def origin(document, words):
    """The line, page or paragraph that these words are marked as coming from."""
    block = next(block for block in document.blocks if words in block.text)
    return [mark.number for mark in block.marks if mark.offset <= block.text.index(words)][-1]


def cited(document, words):
    """Where a citation of these words says that they stand."""
    return place(origin(document, words), document.unit, document.parts)


def zipped(files):
    output = BytesIO()
    with ZipFile(output, "w", ZIP_DEFLATED) as archive:
        for path, content in files.items():
            archive.writestr(path, content)
    return output.getvalue()


def saved(office_file):
    office_file.save(output := BytesIO())
    return output.getvalue()
