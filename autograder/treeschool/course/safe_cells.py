"""Copy a student's cell so that nothing in it can run in a marker's browser."""

import re
from typing import Any
from urllib.parse import unquote

from treeschool.grading.reading import Cell, text_of
from treeschool.grading.statements import MAX_CELL

Json = dict[str, Any]

MAX_OUTPUT_TEXT = 10_000
MAX_OUTPUTS = 100
MAX_PROSE = 10_000_000  # Colab pastes pictures into the text.
PICTURE_TYPES = ("image/png", "image/jpeg", "image/gif")
BASE64 = re.compile(r"[A-Za-z0-9+/=\n]+")
# Code and formulas, where an entity would be shown as it is written.
VERBATIM = re.compile(r"(```[^`]*```|`[^`\n]*`|\$\$[^$]*\$\$|\$[^$\n]*\$)")
TAG = re.compile(r"<(?!/?(?:details|summary|br)>)(?=\S)")
# A picture may be in the notebook or beside it. A link may also lead to the web.
LOCAL = r"attachment:|data:image/(?:png|jpeg|gif);base64,|\w[\w .-]*\)"
LINK = re.compile(rf"\](?=\((?!https?://|{LOCAL}))|\](?=:)")
REMOTE_PICTURE = re.compile(rf"!(?=\[(?![^\[\]\\`$]{{0,500}}\]\((?:{LOCAL})))")
ATTACHMENT = re.compile(r"attachment:([^)\n]{0,300})")
ACTIVE_TEX = re.compile(r"\\(?=href|require|style|class|cssId|unicode|def|let|(?:re)?newcommand)")


def safe_cell(cell: Cell, kind: str = "") -> Json:
    if (kind or cell.kind) != "markdown":
        return code_cell(_capped(cell.source, MAX_CELL), _safe_outputs(cell.outputs))
    names = {name: f"picture{number}" for number, name in enumerate(cell.attachments)}
    pictures = {names[name]: _pictures(data) for name, data in cell.attachments.items()}
    attachments = {name: data for name, data in pictures.items() if data}

    def attach(reference: re.Match[str]) -> str:
        """One reference that nbconvert cannot follow would cost the whole feedback page."""
        name = names.get(unquote(reference[1]), "")
        return (
            f"attachment:{name}"
            if name in attachments
            else f"attachment {reference[1].replace(':', ' ')}"
        )

    source = safe_markdown(ATTACHMENT.sub(attach, _capped(cell.source, MAX_PROSE)))
    copy = {"cell_type": "markdown", "metadata": {}, "source": source}
    return copy | {"attachments": attachments} if attachments else copy


def code_cell(source: str, outputs: list[Json]) -> Json:
    cell: Json = {"cell_type": "code", "execution_count": None, "metadata": {}}
    return cell | {"outputs": outputs, "source": source}


def printed(text: str) -> Json:
    return {"name": "stdout", "output_type": "stream", "text": text_of(text)}


def safe_markdown(text: str) -> str:
    """Either way of breaking a tag is safe, so a wrong guess at where code ends does no harm."""
    parts = VERBATIM.split(text)
    text = "".join(TAG.sub("< " if odd % 2 else "&lt;", part) for odd, part in enumerate(parts))
    text = REMOTE_PICTURE.sub("! ", LINK.sub("] ", text))
    return ACTIVE_TEX.sub(r"\\ ", text)


def _safe_outputs(outputs: list[Any]) -> list[Json]:
    safe: list[Json] = []
    room = MAX_OUTPUT_TEXT
    for output in outputs:
        if not isinstance(output, dict) or len(safe) >= MAX_OUTPUTS:
            continue
        # Format 3 keeps pictures at the top level.
        data = output.get("data") or {f"image/{k}": output.get(k) for k in ("png", "jpeg")}
        if pictures := _pictures(data):
            safe.append({"data": pictures, "metadata": {}, "output_type": "display_data"})
        elif room > 0:
            plain = data.get("text/plain") if isinstance(data, dict) else None
            error = [output["ename"], ": ", output.get("evalue")] if "ename" in output else None
            text = text_of(output.get("text") or plain or error)
            safe += [printed(_capped(text, room))] if text else []
            room -= len(text)
    return safe


def _pictures(data: Any) -> dict[str, str]:
    found = {k: text_of(data.get(k)) for k in PICTURE_TYPES} if isinstance(data, dict) else {}
    return {kind: text for kind, text in found.items() if BASE64.fullmatch(text)}


def _capped(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[:most]}\n... (cut short by the grader)\n"
