"""Saved files: versioned JSON that is checked on reading, and writes that are all or nothing."""

import os
import re
from pathlib import Path
from typing import TypeVar

import msgspec

from bakeoff.core.contract.errors import InputError
from bakeoff.core.results.document import FORMAT, Document

Saved = TypeVar("Saved")

HEAD_BYTES = 2**16
COMPARING_KEYS = ("metric", "results", "comparisons", "verdicts", "best", "overall", "unread")
KEYS_LEFT_OUT = {"inspect": (*COMPARING_KEYS, "submissions"), "grade": COMPARING_KEYS}


def to_json(value: object) -> str:
    """Indented, but with each list of numbers on one line."""
    text = msgspec.json.format(msgspec.json.encode(value), indent=1).decode()
    # Raw line breaks never occur within a JSON string, so this touches no text.
    text = re.sub(r"\[\n(?: *[-\w.+]+,?\n)+ *\]", lambda found: "".join(found[0].split()), text)
    # Escaped, no character can upset a terminal or an ASCII-only pipe.
    return re.sub(r"[^\n -~]", _escaped, text) + "\n"


def _escaped(found: re.Match[str]) -> str:
    units = found[0].encode("utf-16-be").hex()
    return "".join(f"\\u{units[at : at + 4]}" for at in range(0, len(units), 4))


def document_json(document: Document) -> str:
    left_out = KEYS_LEFT_OUT.get(document.kind, ("submissions",))
    return to_json({k: v for k, v in msgspec.structs.asdict(document).items() if k not in left_out})


class _Stamp(msgspec.Struct):
    format: int
    kind: str


def read_json(path: str, kind: type[Saved], noun: str) -> Saved:
    """`noun` is "result" or "model"."""
    content = Path(path).read_bytes().removeprefix(b"\xef\xbb\xbf")
    try:
        stamp = msgspec.json.decode(content, type=_Stamp)
        if stamp.format > FORMAT:
            raise InputError(
                f"{path} has format {stamp.format}, from a newer bakeoff; this one reads {FORMAT}"
            )
        if (stamp.kind == "model") != (noun == "model"):
            raise InputError(
                f"{path} is a saved {'result' if noun == 'model' else 'model'}, not a {noun}"
            )
        return msgspec.json.decode(content, type=kind)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise InputError(f"{path} is damaged, or not a bakeoff {noun}: {error}") from None


def kind_of(path: Path) -> str | None:
    """ "model" or "result", if the file begins as bakeoff's JSON does."""
    with path.open("rb") as file:
        stamp = re.match(rb'\W*"format": *\d+,\s*"kind": *"(\w+)"', file.read(HEAD_BYTES))
    return None if stamp is None else "model" if stamp[1] == b"model" else "result"


def without_home(value: Saved) -> Saved:
    """The same, with `~` for the home folder: its name is often a person's."""
    home = os.path.expanduser("~").rstrip("/\\")
    if not os.path.basename(home) or home == "~":
        return value
    spelt, content = msgspec.json.encode(home)[1:-1], msgspec.json.encode(value)
    if spelt not in content:
        return value
    hidden = re.sub(rb"(?<![\w./~-])" + re.escape(spelt) + rb"(?=/|\\\\)", b"~", content)
    return msgspec.json.decode(hidden, type=type(value))


def write_atomically(path: str | Path, content: str | bytes) -> None:
    target = Path(path)
    draft = write_draft(target, content.encode() if isinstance(content, str) else content)
    try:
        if target.exists():
            draft.chmod(target.stat().st_mode)
        draft.replace(target.resolve())
    finally:
        draft.unlink(missing_ok=True)


def write_draft(target: Path, content: bytes) -> Path:
    draft = target.resolve().with_name(f".bakeoff-{os.urandom(6).hex()}.part")
    try:
        with draft.open("xb") as file:
            file.write(content)
    except OSError as error:
        if draft.exists():
            draft.unlink()
        cause = (
            "its folder does not exist" if isinstance(error, FileNotFoundError) else error.strerror
        )
        raise InputError(f"cannot write {target}: {cause}") from None
    return draft
