"""A file past a limit is told which, without being parsed."""

import pytest

from sources.document import Unreadable
from sources.limits import MAX_CELLS, MAX_ROWS, MAX_TEXT_BYTES
from sources.readers import formats
from sources.readers.sizes import check_size
from tests.sources.readers.helpers import zipped

SENTENCE = "Staff parking costs $4 a day, and visitors to the north site park free. " * 10
COUNT = MAX_TEXT_BYTES // len(SENTENCE) + 1
TOO_LONG = "20 MB of text"


def sheet(row, count):
    return zipped({"xl/worksheets/sheet1.xml": f"<row>{row}</row>" * count})


@pytest.mark.parametrize(
    ("format_", "make", "cause"),
    [
        (formats.TEXT, lambda: b"a" * (MAX_TEXT_BYTES + 1), TOO_LONG),
        (formats.MARKDOWN, lambda: (SENTENCE * COUNT).encode("utf-16"), TOO_LONG),
        (formats.HTML, lambda: (f"<p>{SENTENCE}</p>" * COUNT).encode(), TOO_LONG),
        (formats.EMAIL, lambda: ("Subject: Fees\n\n" + f"{SENTENCE}\n" * COUNT).encode(), TOO_LONG),
        (
            formats.CAPTIONS,
            lambda: "".join(f"0:1 --> 0:2\n{n} {SENTENCE}\n\n" for n in range(COUNT)).encode(),
            TOO_LONG,
        ),
        (formats.DOCX, lambda: zipped({"word/document.xml": f"<w:t>{SENTENCE}</w:t>" * COUNT}), TOO_LONG),
        (formats.ODT, lambda: zipped({"content.xml": f"<text:p>{SENTENCE}</text:p>" * COUNT}), TOO_LONG),
        (formats.RTF, lambda: (rf"{SENTENCE}\par " * COUNT).encode(), TOO_LONG),
        (formats.EPUB, lambda: zipped({f"{n}.xhtml": SENTENCE * (COUNT // 2 + 1) for n in (1, 2)}), TOO_LONG),
        (formats.XLSX, lambda: sheet("<c><v>1</v></c>", MAX_ROWS + 1), "200,000 rows"),
        (formats.XLSX, lambda: sheet("<c><v>1</v></c>" * 100, MAX_CELLS // 99), "2,000,000 cells"),
    ],
    ids=lambda value: getattr(value, "module", ""),
)
def test_a_file_past_a_limit_is_refused_by_its_size_alone(format_, make, cause):
    with pytest.raises(Unreadable, match=cause):
        check_size(format_, make())


def test_pictures_and_scripts_are_not_text():
    bulk = "A" * MAX_TEXT_BYTES
    check_size(formats.MARKDOWN, f"Fees ![chart](data:image/png;base64,{bulk})".encode())
    check_size(formats.HTML, f'<p>Fees</p><script>{bulk}</script><img src="{bulk}">'.encode())
