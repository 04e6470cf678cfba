"""Keys under which the spellings of one title meet, and different names never do."""

import regex

from sources.language.english.spelling import COPY_MARK, LEGAL_FORMS
from sources.language.rewording import american
from sources.language.terms import name_key, singular, words

DOTTED = regex.compile(r"(?<=\b\p{L})\.(?=\p{L}\b)")  # "U.S."
SIGNED = regex.compile(r"(?<=\w)[+−-](?!\S)|(?<!\S)[+−<>.-](?=\w)")  # "A+" is not "A-", nor ".NET" "Net"


def spelling_key(title: str) -> str:
    """Equal for "E-mail set-up" and "Email setup", and for "Licences & Colours" and "License and color"."""
    plain = regex.sub(COPY_MARK, "", DOTTED.sub("", title), flags=regex.I).replace("&", " and ")
    spelled = " ".join(american(singular(word)) for word in name_key(plain).split())
    # Between two numbers, or beside a lone letter, a space matters: "1 23" is not "12 3", nor "Plan E" "Plane".
    joined = regex.sub(r"(?<=\p{L}) (?=\d|\p{L}{2})|(?<=\d) (?=\p{L})", "", spelled)
    return joined + "".join(SIGNED.findall(title))


def without_legal_form(title: str) -> str:
    """Empty unless the title ends in one."""
    found = words(DOTTED.sub("", title))
    return " ".join(found[:-1]) if found and found[-1] in LEGAL_FORMS else ""


def numbers_in(title: str) -> list[str]:
    return regex.findall(r"\d+", title)
