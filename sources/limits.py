"""What Trail refuses to take in. docs/formats.md lists these."""

MAX_FILE_BYTES = 50 * 2**20
MAX_REQUEST_BYTES = 200 * 2**20
MAX_TEXT_BYTES = 20 * 2**20
MAX_UNPACKED_BYTES = 300 * 2**20
MAX_MEMBERS = 10_000  # of an archive, which Office files and books are too
MAX_NESTING = 4  # of archives and messages inside each other
MAX_JSON_DEPTH = 100
MAX_RST_LINE = 10_000  # docutils takes time quadratic in the length of a line
MAX_PAGES = 3000  # and slides
MAX_OCR_PAGES = 200
MAX_PICTURE_PIXELS = 70_000_000
MAX_ROWS = 200_000
MAX_COLUMNS = 1000
MAX_CELLS = 2_000_000
MAX_READING_BYTES = 2**30
MAX_READING_CPU_SECONDS = 180
MAX_READING_SECONDS = 20 * 60  # by the clock, which includes OCR; within a task's timeout
MAX_NAME_LENGTH = 400
MAX_TITLE_LENGTH = 200
MAX_TYPED_LENGTH = 2000  # of what an editor types at one time
LITTER = {"thumbs.db", "desktop.ini", "__macosx"}


def megabytes(size: int) -> str:
    return f"{size // 2**20} MB"


def is_litter(name: str) -> bool:
    """True of what file managers and office programs leave in folders."""
    return name.startswith((".", "~$")) or name.lower() in LITTER
