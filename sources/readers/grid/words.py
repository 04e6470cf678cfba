"""What the name of a column says about its values."""

import regex

_IDENTIFIERS = frozenset(
    "id ids code zip postcode plz phone telephone tel telefon mobile fax version release section clause article "
    "ref reference sku ean isbn iban ip address ssn serial account konto extension".split()
)
_NUMBERINGS = frozenset("number no nr nummer".split())
_DATES = frozenset("date dated datum fecha due deadline born dob expiry expires".split())


def _words(name: str) -> list[str]:
    return [word.lower() for word in regex.findall(r"\p{Lu}?\p{Ll}+|\p{L}+", name)]


def names_identifiers(name: str) -> bool:
    """True of "Zip code" and "Order no.", and not of "Number of beds" or "Cost per account"."""
    words = _words(name)
    if not words or not {"per", "of", "on", "in"}.isdisjoint(words):
        return False
    return words[-1] in _IDENTIFIERS or (len(words) > 1 and words[-1] in _NUMBERINGS)


def names_dates(name: str) -> bool:
    words = _words(name)
    return bool(words) and (words[0] in _DATES or words[-1] in ("date", "datum"))
