"""Turns bytes into text, whatever the encoding and the line ends."""

import codecs
import re

import webencodings
from charset_normalizer import CharsetMatch, from_bytes
from charset_normalizer.utils import iana_name

_ENCODINGS = """utf_8 utf_16 utf_32 cp1250 cp1251 cp1252 cp1253 cp1254 cp1255 cp1256 cp1257 cp874 koi8_r cp932 euc_jp
gb18030 big5 cp949""".split()
_SAMPLE = 65536
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_WIDE_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)
_NOISE = re.compile(r"\x00|\x1b\[[0-9;]{0,20}[A-Za-z]")  # padding, and a terminal's colour codes
_LINE_END = re.compile(r"\r\r?\n|[\r\x85\u2028\u2029]")


def decode(data: bytes, label: str = "") -> str:
    """`label` is the encoding that the file claims. UTF-8 overrules it, as editors save a file anew and leave it."""
    declared = iana_name(known.codec_info.name, strict=False) if (known := webencodings.lookup(label)) else ""
    is_seven_bit = declared == "iso2022_jp" and data.isascii()  # Japanese mail, which would pass for UTF-8
    readings = from_bytes(data, cp_isolation=[declared] if is_seven_bit else [declared, *_ENCODINGS], threshold=100)

    def precedence(reading: CharsetMatch) -> tuple[bool, ...]:
        # The library's own first choice may read "£4" as "Ł4", or a short UTF-8 text with tick boxes as Arabic.
        names = reading.could_be_from_charset
        is_likely = reading.chaos < 0.5 and reading.coherence >= readings[0].coherence - 0.05
        return "utf_8" in names, declared in names, "cp1252" in names and is_likely

    return _tidied(str(max(readings, key=precedence, default="")))


def opening_of(data: bytes) -> str:
    """Enough to tell formats apart by their ASCII marks, with no guess at the encoding."""
    is_widest = data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE))
    encoding = "utf-32" if is_widest else "utf-16" if data.startswith(_WIDE_MARKS) else "utf-8-sig"
    return _tidied(data[:_SAMPLE].decode(encoding, "replace"))


def _tidied(text: str) -> str:
    return _LINE_END.sub("\n", _NOISE.sub("", text))


def is_text(data: bytes) -> bool:
    sample = data[:_SAMPLE].rstrip(b"\0")
    is_printable = len(_CONTROL.findall(sample)) <= max(2, len(sample) // 50)
    return data.startswith(_WIDE_MARKS) or (is_printable and not data.startswith((b"\x89PNG", b"PK\x03\x04")))


def unfence(text: str) -> str:
    """Data that was copied from a chat often comes with its code fence."""
    if text.lstrip().startswith("```") and text.rstrip().endswith("\n```"):
        return text.strip().partition("\n")[2].removesuffix("```")
    return text
