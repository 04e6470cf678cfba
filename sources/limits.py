"""What Trail refuses to take in. docs/formats.md lists these."""

MAX_FILE_BYTES = 50 * 2**20
MAX_REQUEST_BYTES = 200 * 2**20
MAX_TEXT_BYTES = 10 * 2**20
MAX_NAME_LENGTH = 400


def megabytes(size: int) -> str:
    return f"{size // 2**20} MB"
