"""From bytes as people save them to plain text, within the size limit."""

import codecs
import re

from ..model.text import Eternity2Error
from .document import MAX_BYTES

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_INVISIBLE = re.compile("[\ufeff\u200b\u2060\u00ad\x1a]")
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_FENCE = re.compile(r"^```[a-zA-Z]{0,10} *$", re.MULTILINE)  # Markdown's, around a paste from a chat
_COMMENT = re.compile(r"#(?![\w%]+=)|//|%\s|;\s")


def decode(data: str | bytes) -> str:
    """Text with plain line ends and no byte order mark."""
    if len(data) > MAX_BYTES:
        raise Eternity2Error("formats.too_big", most=MAX_BYTES)
    text = data if isinstance(data, str) else _from_bytes(data)
    if "\0" in text:
        raise Eternity2Error("formats.binary")
    text = _INVISIBLE.sub("", text).replace("\r\n", "\n").replace("\r", "\n")
    text = _FENCE.sub("", text)
    if not text.strip():
        raise Eternity2Error("formats.empty")
    return text.encode(errors="replace").decode()


def _from_bytes(data: bytes) -> str:
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), None)
    if encoding is None and 0 in data[:2]:
        encoding = "utf-16-be" if data[0] == 0 else "utf-16-le"
    try:
        return data.decode(encoding or "utf-8")
    except UnicodeDecodeError:
        if encoding:
            raise Eternity2Error("formats.binary") from None
        return data.removeprefix(codecs.BOM_UTF8).decode("cp1252", errors="replace")


def content_lines(text: str) -> list[tuple[int, str]]:
    """Each line with its number from 1, less mail quoting, blank lines and comments."""
    lines = ((number, line.lstrip("> \t").strip()) for number, line in enumerate(text.split("\n"), 1) if line)
    return [(number, line) for number, line in lines if line and not _COMMENT.match(line)]


def printable(text: str) -> str:
    """A name or a label without the control characters that a terminal would obey and XML forbids."""
    return _UNPRINTABLE.sub(" ", text)
