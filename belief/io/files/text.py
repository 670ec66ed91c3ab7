"""Getting the text of a file, writing one atomically, and saying where an error is."""

from __future__ import annotations

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, TypeAlias

from belief.errors import CredalkitError, InputError, InputTypeError, brief


class FileError(InputError):
    """A file cannot be opened, is malformed, or can be read in more than one way.

    `line` is the line at fault, where there is one.
    """

    line: int | None = None


@dataclass(frozen=True)
class Text:
    """A file's text, with the name by which messages call it."""

    name: str
    content: str

    @property
    def is_json(self) -> bool:
        """Whether it opens as JSON does, and not as a table whose first cell is a set."""
        start = "".join(self.content.lstrip()[:200].split())
        return start.startswith(('{"', "[[", "[{", '["')) or (
            start.startswith(("{", "[")) and self.name.lower().endswith(".json")
        )

    def error(self, message: str, line: int | None = None) -> FileError:
        error = FileError(message)
        self.locate(error, line)
        return error

    def locate(self, error: CredalkitError, line: int | None) -> None:
        """Put the file and the line before the message, once."""
        if "file" not in vars(error):
            place = self.name if line is None else f"{self.name}, line {line}"
            error.args = (f"{place}: {error}", *error.args[1:])
            vars(error).update(file=self.name, line=line)

    @contextmanager
    def at(self, line: int | None = None, about: str = "") -> Iterator[None]:
        """Errors inside keep their type and witness, and say where they arose."""
        try:
            yield
        except CredalkitError as error:
            if about and "file" not in vars(error):
                error.args = (f"{about}: {error}", *error.args[1:])
            self.locate(error, line)
            raise
        except RecursionError:
            message = "It is nested too deeply for Python. Raise its limit: sys.setrecursionlimit."
            raise self.error(message, line) from None


Source: TypeAlias = str | os.PathLike[str] | IO[str] | Text
Target: TypeAlias = str | os.PathLike[str] | IO[str]


def read_text(source: Source) -> Text:
    """The text of a path (in UTF-8) or of an open text stream."""
    if isinstance(source, Text):
        return source
    is_path = isinstance(source, str | os.PathLike)
    if not (is_path or hasattr(source, "read")):
        raise InputTypeError(f"Give a path or an open text file, not {brief(source)}.")
    name = name_of(source)
    try:
        content = Path(name).read_text("utf-8") if is_path else source.read()  # type: ignore[union-attr]
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise Text(name, "").error(_NOT_TEXT, line) from None
    except (OSError, ValueError) as error:
        advice = " To read text that is in memory, pass io.StringIO(text)." * ("\n" in name)
        reason = getattr(error, "strerror", None) or error
        raise FileError(f"Cannot read {brief(name)}: {reason}.{advice}") from error
    if not isinstance(content, str):
        raise InputTypeError(f"{name} is open in binary mode; open it as text, or give its path.")
    text = Text(name, content.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n"))
    if "\0" in content:
        raise text.error(_NOT_TEXT)
    if not text.content or text.content.isspace():
        raise text.error("The file is empty.")
    return text


def write_text(target: Target, content: str) -> None:
    """Write to a stream, or replace a file in one step, so that a failure leaves the old one."""
    if not (isinstance(target, str | os.PathLike) or hasattr(target, "write")):
        raise InputTypeError(f"Give the path or open text file second, not {brief(target)}.")
    try:
        if isinstance(target, str | os.PathLike):
            _replace(Path(target), content.encode())
        else:
            target.write(content)
    except BrokenPipeError:
        raise  # the reader has had enough, which is for the caller to judge
    except (OSError, ValueError, TypeError) as error:
        reason = getattr(error, "strerror", None) or error
        raise FileError(f"Cannot write {brief(name_of(target))}: {reason}.") from error


def name_of(place: Source | Target) -> str:
    if isinstance(place, str | os.PathLike):
        return os.fsdecode(place)
    return str(getattr(place, "name", "<text>"))


_NOT_TEXT = "This is not UTF-8 text. In a spreadsheet, save it as 'CSV UTF-8'."


def _replace(path: Path, content: bytes) -> None:
    if path.exists() and not path.is_file():  # a pipe or a device is written to, not replaced
        path.write_bytes(content)
        return
    path = Path(os.path.realpath(path))
    draft = path.with_name(f".{secrets.token_hex(8)}.tmp")
    try:
        with draft.open("xb") as file:
            if path.exists():
                path.open("ab").close()  # a read-only file stays as it is
                shutil.copymode(path, draft)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, path)
    finally:
        draft.unlink(missing_ok=True)
