"""Turns bytes into text, whatever the encoding and the line ends."""

import codecs
import re
from contextlib import suppress

from charset_normalizer import from_bytes

# UTF-32 comes first because its little-endian mark begins with that of UTF-16.
_BOMS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8-sig",
}
# Browsers read these labels as their supersets, and so authors rely on it.
_SUPERSETS = {"iso8859-1": "cp1252", "ascii": "cp1252", "gb2312": "gb18030", "shift_jis": "cp932"}
_OLDER = "cp1250 cp1251 cp1252 cp1253 cp1254 cp1255 cp1256 cp1257 cp874 koi8_r cp932 euc_jp gb18030 big5 cp949".split()
_SAMPLE = 65536
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_NOISE = re.compile(r"\x00|\x1b\[[0-9;]{0,20}[A-Za-z]")  # padding, and a terminal's colour codes
_LINE_END = re.compile(r"\r\r?\n|[\r\x85\u2028\u2029]")


def decode(data: bytes, declared: str = "") -> str:
    text = data.decode(encoding_of(data, declared), "replace")
    return _LINE_END.sub("\n", _NOISE.sub("", text))


def encoding_of(data: bytes, declared: str = "") -> str:
    """`declared` is the file's own claim. UTF-8 overrules it, as editors save a file anew and leave the claim."""
    if marked := _marked_encoding(data[:_SAMPLE]):
        return marked
    is_iso_2022 = declared.lower().startswith("iso-2022") and data.isascii()  # which is valid UTF-8 as well
    if _is_utf8(data) and not is_iso_2022:
        return "utf-8"
    with suppress(LookupError, ValueError):
        name = codecs.lookup(declared).name
        if not name.startswith("utf") and data.decode(encoding := _SUPERSETS.get(name, name)):
            return encoding
    matches = from_bytes(data, cp_isolation=_OLDER, threshold=0.5)
    best = matches.best()
    # A few accents fit many encodings about equally well, and Windows-1252 is by far the commonest of those.
    # Left to itself, the library reads "£4" as "Ł4" and "½" as "˝" in English text.
    western = [match for match in matches if "cp1252" in match.could_be_from_charset]
    return "cp1252" if not best or (western and western[0].coherence >= best.coherence - 0.05) else best.encoding


def is_text(data: bytes) -> bool:
    sample = data[:_SAMPLE].rstrip(b"\0")
    text = sample.decode(_marked_encoding(sample) or "latin-1", "replace")
    return len(_CONTROL.findall(text)) <= max(2, len(text) // 50) and not data.startswith((b"\x89PNG", b"PK\x03\x04"))


def unfence(text: str) -> str:
    """Data that was copied from a chat often comes with its code fence."""
    if text.lstrip().startswith("```") and text.rstrip().endswith("\n```"):
        return text.strip().partition("\n")[2].removesuffix("```")
    return text


def _marked_encoding(sample: bytes) -> str | None:
    """The encoding that a byte order mark gives, or UTF-16 if every other byte tends to be zero."""
    for mark, encoding in _BOMS.items():
        if sample.startswith(mark):
            return encoding
    even, odd = sample[::2].count(0), sample[1::2].count(0)
    if max(even, odd) > max(1, len(sample) // 20) and min(even, odd) * 10 < max(even, odd):
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


def _is_utf8(data: bytes) -> bool:
    """A stray byte among many sound ones does not make a file something else."""
    sound = data.decode("utf-8", "ignore")
    stray_bytes = len(data) - len(sound.encode())
    return len(sound) - len(sound.encode("ascii", "ignore")) >= 2 * stray_bytes
