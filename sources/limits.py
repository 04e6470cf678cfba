"""What Trail refuses to take in. docs/formats.md lists these."""

MAX_FILE_BYTES = 50 * 2**20
MAX_REQUEST_BYTES = 200 * 2**20
MAX_TEXT_BYTES = 10 * 2**20
MAX_ROWS = 200_000
MAX_COLUMNS = 1000
MAX_CELLS = 2_000_000
MAX_NAME_LENGTH = 400
MAX_TITLE_LENGTH = 200
MAX_TYPED_LENGTH = 2000  # of what an editor types at one time


def megabytes(size: int) -> str:
    return f"{size // 2**20} MB"
