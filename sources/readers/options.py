"""What a reader needs to know besides the file's bytes."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Options:
    locale: str = "en-US"  # settles what 03/04/2025 and 1.234 mean, where the file does not
    depth: int = 0  # how many archives and messages the file is inside
