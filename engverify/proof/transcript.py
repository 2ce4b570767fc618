"""One turn of a coding agent's JSONL log. Lines outside the slice are never parsed."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass
from hashlib import sha256
from itertools import islice
from pathlib import Path

from engverify.artifacts import portable_name
from engverify.model.errors import InputError
from engverify.model.pins import Pin

_CODE_BLOCK = re.compile(r"^ *(```|~~~).*?(?:^ *\1|\Z)", re.MULTILINE | re.DOTALL)
_CONTROLS = re.compile("[\0\ud800-\udfff]")


@dataclass(frozen=True, slots=True)
class Message:
    role: str
    text: str
    at: Pin


@dataclass(frozen=True, slots=True)
class Turn:
    request: tuple[Message, ...]
    closing: Message | None
    sha256: str


def read_turn(path: Path, first: int, last: int | None) -> Turn:
    try:
        with path.open("rb") as file:
            lines = list(islice(file, first - 1, last))
    except OSError as error:
        raise InputError(f"{path}: {(error.strerror or 'cannot be read').lower()}") from None
    numbered = ((line, Pin(portable_name(path), number)) for number, line in enumerate(lines, start=first))
    messages = [message for line, at in numbered if line.strip() and (message := _message(line, at))]
    request = tuple(message for message in messages if message.role == "user")
    closing = next((message for message in reversed(messages) if message.role == "assistant"), None)
    if not request and not closing:
        raise InputError(f"{path}: lines {first}:{last or ''} hold no message from the user or the assistant")
    return Turn(request, closing, sha256(b"".join(lines)).hexdigest())


def _message(line: bytes, at: Pin) -> Message | None:
    try:
        entry = json.loads(line)
    except (ValueError, RecursionError):
        # It may have been the closing message, so it cannot be passed over.
        raise InputError(f"{at.file}:{at.line}: not a line of JSON") from None
    match entry:
        case {"type": "message", "message": {"role": str(role)} as message}:
            text = _CONTROLS.sub("", _text(message.get("content", entry.get("content"))))
            return Message(role, _CODE_BLOCK.sub("", text), at) if text.strip() else None
    return None


def _text(content: object) -> str:
    match content:
        case str(text) | {"type": "text", "text": str(text)}:
            return text
        case list():
            return "\n".join(map(_text, content))
    return ""
