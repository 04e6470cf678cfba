"""A source's name. This needs no database, since `trail sync --url` runs where there is none."""

import unicodedata

from sources.limits import MAX_NAME_LENGTH
from tenants.errors import Refusal


def clean_name(name: str) -> str:
    """One name for a path as Windows, macOS and Linux each spell it."""
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in name):
        raise Refusal("A source's name cannot hold control characters or broken Unicode.")
    parts = unicodedata.normalize("NFC", name).replace("\\", "/").split("/")
    cleaned = "/".join(part.strip() for part in parts if part.strip() not in ("", "."))
    if not 0 < len(cleaned) <= MAX_NAME_LENGTH:
        raise Refusal(f"A source's name must have 1 to {MAX_NAME_LENGTH} characters.")
    return cleaned
