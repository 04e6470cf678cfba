"""Bytes to text, whatever the encoding and the line ends."""

import codecs
import re
from contextlib import suppress

# UTF-32 comes first because its little-endian mark begins with that of UTF-16.
_BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_LEGACY = "cp1252 cp1250 cp1251 cp1253 cp1254 cp1255 cp1256 cp1257 cp874 koi8_r iso8859_2 iso8859_5".split()
_LEGACY += "cp932 euc_jp gb18030 big5 cp949 mac_roman".split()
_SAMPLE = 65536
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_NOISE = re.compile(r"\x00|\x1b\[[0-9;]{0,20}[A-Za-z]")  # padding, and a terminal's colour codes
_LINE_END = re.compile(r"\r\r?\n|[\r\x85\u2028\u2029]")
# What other encodings look like when read as cp1252: runs of accents, or symbols inside words.
_NOT_WESTERN = re.compile(r"[À-ÿ]{4}|[^\W\d][¡-¬¯±³¹¼-¿ƒ†‡ˆ‰˜][^\W\d]|[a-z][ŠŒŽŸ]|[\x80-\x9f]|[¡-ÿ]{5}")


def is_text(data: bytes) -> bool:
    sample = data[:_SAMPLE].rstrip(b"\0")
    text = sample.decode(_unicode_encoding(sample) or "latin-1", "replace")
    return len(_CONTROL.findall(text)) <= max(2, len(text) // 50) and not data.startswith((b"\x89PNG", b"PK\x03\x04"))


def decode(data: bytes, declared: str = "") -> str:
    """`declared` is the file's own claim. Valid UTF-8 overrules it, as editors re-encode and leave the claim."""
    return _LINE_END.sub("\n", _NOISE.sub("", _decode(data, declared)))


def unfence(text: str) -> str:
    """Data that was copied from a chat often comes with its code fence."""
    if text.lstrip().startswith("```") and text.rstrip().endswith("\n```"):
        return text.strip().partition("\n")[2].removesuffix("```")
    return text


def _decode(data: bytes, declared: str) -> str:
    if encoding := _unicode_encoding(data[:_SAMPLE]):
        return data.decode(encoding, "replace")
    text = data.decode("utf-8", "replace")
    broken = text.count("\ufffd") - data.count("\ufffd".encode())
    if not broken and not (declared.lower().startswith("iso-2022") and data.isascii()):
        return text
    with suppress(LookupError, ValueError):
        encoding = codecs.lookup(declared).name
        if not encoding.startswith("utf"):
            # Browsers read these labels as their supersets, and so authors rely on it.
            supersets = {"iso8859-1": "cp1252", "ascii": "cp1252", "gb2312": "gb18030", "shift_jis": "cp932"}
            return data.decode(supersets.get(encoding, encoding))
    if len(text) - len(text.encode("ascii", "ignore")) >= 3 * broken:
        return _repair_utf8(data)
    return _guess(data)


def _unicode_encoding(sample: bytes) -> str | None:
    for mark, encoding in _BOMS:
        if sample.startswith(mark):
            return encoding
    even, odd = sample[::2].count(0), sample[1::2].count(0)
    if max(even, odd) > max(1, len(sample) // 20) and min(even, odd) * 10 < max(even, odd):
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


def _repair_utf8(data: bytes) -> str:
    """Stray bytes in UTF-8 were nearly always pasted in from Windows."""
    text = data.decode("utf-8", "surrogateescape")
    return re.sub("[\udc80-\udcff]", lambda stray: bytes([ord(stray[0]) & 0xFF]).decode("cp1252", "replace"), text)


def _guess(data: bytes) -> str:
    from charset_normalizer import from_bytes

    western = data.decode("cp1252", "replace")
    plausible = "\ufffd" not in western and not _NOT_WESTERN.search(western)
    # Statistics need text to work on: with few accents, cp1252 is by far the likeliest.
    if plausible and len(western) - len(western.encode("ascii", "ignore")) < max(20, len(western) // 20):
        return western
    matches = from_bytes(data, cp_isolation=_LEGACY)
    best = matches.best()
    if best is None:
        return western
    rivals = (match for match in matches if "cp1252" in match.could_be_from_charset)
    if plausible and any(match.coherence >= best.coherence - 0.05 for match in rivals):
        return western
    return str(best)
