"""An input file's bytes and text, however an editor saved it."""

import codecs
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from worlds.errors import InputError
from worlds.io.spelling import near_miss

MEGABYTE = 1_000_000

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_DOS_END_OF_FILE = "\x1a"


@contextmanager
def naming(source: object, separator: str = ": ") -> Iterator[None]:
    """Put the name of a file or field before the message of any InputError raised inside."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{source}{separator}{error}") from error.__cause__


def read_bytes(path: Path, limit: int) -> bytes:
    """The content of a plain file of at most `limit` bytes. Call it inside `naming`."""
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            kind = "a folder" if stat.S_ISDIR(status.st_mode) else "not a plain file"
            raise InputError(f"is {kind}; give the path of a file")
        if status.st_size > limit:
            raise InputError(
                f"is {status.st_size / MEGABYTE:,.1f} MB, over the limit of "
                f"{limit / MEGABYTE:,g} MB; check the path, or make the file smaller"
            )
        content = path.read_bytes()
    except FileNotFoundError as error:
        fix = f"did you mean {name!r}?" if (name := near_miss(path)) else "check the path"
        raise InputError(f"no such file; {fix}") from error
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}; check the path") from error
    except InputError:
        raise
    except ValueError as error:
        raise InputError(f"is not a valid path ({error}); check it") from error
    if not content:
        raise InputError("is empty; save or copy it again")
    if content.startswith(b"version https://git-lfs"):
        raise InputError("is a Git LFS pointer; fetch the real file with `git lfs pull`")
    return content


def decode(content: bytes) -> str:
    """Text from UTF-8, UTF-16, UTF-32 or Windows-1252, with no mark and with \\n ending lines."""
    try:
        text = content.decode(_encoding(content))
    except UnicodeDecodeError:
        narrow = _encoding(content) == "utf-8"
        content = content.removeprefix(codecs.BOM_UTF8)
        text = content.decode("cp1252" if narrow else _encoding(content), errors="replace")
    # Marks also turn up inside files that were joined end to end.
    text = text.replace("\ufeff", "").rstrip(_DOS_END_OF_FILE)
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    return text


def encode_like(text: str, content: bytes) -> bytes:
    """`text` with the encoding, the mark and the line ends of the `content` that it replaces.
    The bytes of any other code page come back too, since `decode` took them for Windows-1252."""
    encoding = _encoding(content)
    try:
        content.decode(encoding)
    except UnicodeDecodeError:
        encoding = "cp1252" if encoding == "utf-8" else encoding
    if encoding == "utf-8" and content.startswith(codecs.BOM_UTF8):
        encoding = "utf-8-sig"
    end = "\r\n" if "\r" in content.decode(encoding, errors="replace") else "\n"
    try:
        return text.replace("\n", end).encode(encoding)
    except UnicodeEncodeError:
        raise InputError("would lose letters in its old encoding; save it as UTF-8 first") from None


def _encoding(content: bytes) -> str:
    for mark, encoding in _MARKS:
        if content.startswith(mark):
            return encoding
    # Every format here opens with ASCII, which in UTF-16 has a zero for every other byte.
    zeros = [byte == 0 for byte in content[:4]]
    if zeros == [False, True, False, True]:
        return "utf-16-le"
    return "utf-16-be" if zeros == [True, False, True, False] else "utf-8"
