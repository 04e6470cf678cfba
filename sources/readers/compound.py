"""Microsoft's older container, which holds .doc, .xls, .ppt and .msg files, and any Office file with a password."""

from io import BytesIO

from olefile import OleFileIO

from sources.document import damaged_as, password_protected

SIGNATURE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_WORD_FLAGS_AT, _WORD_IS_ENCRYPTED = 11, 1
_ENCRYPTED_SLIDES = b"\xdf\xc4\xd1\xf3"


def top_streams(data: bytes) -> set[str]:
    """Their names, in lower case. The streams of a file that is attached or embedded lie deeper."""
    with damaged_as("Office"), OleFileIO(BytesIO(data)) as container:
        names = {path[0].lower() for path in container.listdir() if len(path) == 1}
        is_encrypted = (
            "encryptedpackage" in names
            or (
                "worddocument" in names
                and container.openstream("WordDocument").read()[_WORD_FLAGS_AT] & _WORD_IS_ENCRYPTED
            )
            or ("current user" in names and _ENCRYPTED_SLIDES in container.openstream("Current User").read(16))
        )
    if is_encrypted:
        raise password_protected()
    return names
