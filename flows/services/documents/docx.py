import io
import re
import zipfile
from collections.abc import Iterator
from typing import Any

import docx

from flows.definition.limits import LIMITS
from flows.services.documents.model import Document, Heading, outlined, table_text
from flows.services.tables import UnreadableError

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_OLE = b"\xd0\xcf\x11\xe0"
_MARKS = {f"{_W}tab": "\t", f"{_W}br": "\n", f"{_W}cr": "\n", f"{_W}noBreakHyphen": "-"}
# Text that tracked changes took away, and the second copy of a text box.
_UNSEEN = (f"{_W}del", f"{_W}moveFrom", "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback")


def read(content: bytes) -> Document:
    if content.startswith(_OLE):
        raise UnreadableError("It has a password, or is in the old DOC format. Save it as DOCX with no password.")
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(part.file_size for part in archive.infolist()) > (most := 4 * LIMITS.upload_bytes):
                raise UnreadableError(f"It unpacks to more than {most:,} bytes. Split it into smaller files.")
        file = docx.Document(io.BytesIO(content))
        styles = {style.style_id: style.name or "" for style in file.styles}
        return outlined("", list(_blocks(file.element.body, styles)))
    except UnreadableError:
        raise
    except Exception:  # each layer (zip, XML, document) has errors of its own
        raise UnreadableError("It is damaged, or is not a DOCX file. Open it and save it again.") from None


def _blocks(parent: Any, styles: dict[str, str]) -> Iterator[Heading | str]:
    for element in parent:
        if element.tag == f"{_W}tbl":
            yield table_text(map(_text_of, row.iterchildren(f"{_W}tc")) for row in element.iterchildren(f"{_W}tr"))
        elif element.tag != f"{_W}p":
            yield from _blocks(element, styles)  # such as a content control
        elif text := _text_of(element).strip():
            style = styles.get(element.style, "")
            if heading := re.fullmatch(r"Title|Heading (\d)", style):
                yield Heading(int(heading[1] or 0), text)
            else:
                yield f"- {text}" if style.startswith("List") else text


def _text_of(element: Any) -> str:
    # The library's own `text` leaves out tracked insertions, content controls and text boxes.
    if element.tag == f"{_W}t":
        return element.text or ""
    if element.tag in (*_UNSEEN, f"{_W}pPr"):
        return ""
    return _MARKS.get(element.tag) or "".join(map(_text_of, element)) + "\n" * (element.tag == f"{_W}p")
