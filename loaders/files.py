"""Find the files behind a path, and open them: compressed or not, in folders and archives, or on stdin."""

import bz2
import contextlib
import gzip
import io
import lzma
import os
import re
import shutil
import sys
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePath
from typing import IO, Any

from graphqa.errors import InputError

StrPath = str | os.PathLike[str]

# Real dumps shrink 5 to 30 times. Past this, the file is a bomb or holds nothing but repeats.
MAX_EXPANSION = 200
FREE_EXPANSION_BYTES = 32 << 20

_DECOMPRESSORS: dict[str, Callable[[IO[bytes]], Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_NOT_DATA = re.compile(r"\.|~\$|__MACOSX|(readme|licen[cs]e|thumbs\.db|desktop\.ini)\b", re.IGNORECASE)
_READ_ERRORS = (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, RuntimeError)


@dataclass(frozen=True)
class File:
    """It can be opened more than once."""

    name: str
    size: int  # as stored
    _open_stored: Callable[[], contextlib.AbstractContextManager[IO[bytes]]]
    is_listed: bool = False  # found in a folder or archive, not named by the user

    @property
    def plain_name(self) -> PurePath:
        """In lower case, and without a suffix that only says how it is compressed."""
        path = PurePath(self.name.lower())
        return path.with_suffix("") if path.suffix in _DECOMPRESSORS else path

    @contextlib.contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        with _reading(self.name), self._open_stored() as stored:
            if decompress := _DECOMPRESSORS.get(PurePath(self.name).suffix.lower()):
                with decompress(stored) as stream:
                    yield io.BufferedReader(_Bounded(self.name, stream, stored), 1 << 20)
            else:
                yield stored


def file_at(path: StrPath, is_listed: bool = False) -> File:
    path = Path(path).expanduser()
    with _reading(str(path)):
        if path.is_fifo():
            with path.open("rb") as pipe:
                return _spooled(str(path), pipe)
        return File(str(path), path.stat().st_size, lambda: path.open("rb"), is_listed)


def files_at(path: StrPath) -> list[File]:
    if path == "-":
        return [_spooled("stdin", sys.stdin.buffer)]
    path = Path(path).expanduser()
    if path.is_dir():
        inside = [file for file in sorted(path.rglob("*")) if file.is_file() and _is_data(file.relative_to(path))]
        # A mapping says how to read the tables beside it.
        inside = [file for file in inside if file.suffix.lower() == ".toml"] or inside
        files = [file for each in inside for file in _unpacked(each, is_listed=True)]
    else:
        files = _unpacked(path, is_listed=False)
    if not files:
        raise InputError(f"{path} holds no files to load; check the path.")
    return files


def check_expansion(name: str, stored: int, expanded: int) -> None:
    if expanded > FREE_EXPANSION_BYTES + MAX_EXPANSION * stored:
        raise InputError(
            f"{name} expands to more than {MAX_EXPANSION} times its size; if you trust it, unpack it first."
        )


def _unpacked(path: Path, is_listed: bool) -> list[File]:
    file = file_at(path, is_listed)
    if path.suffix.lower() != ".zip":
        return [file]

    @contextlib.contextmanager
    def open_member(member: zipfile.ZipInfo) -> Iterator[IO[bytes]]:
        with zipfile.ZipFile(path) as archive, archive.open(member) as stream:
            yield stream

    with _reading(file.name), zipfile.ZipFile(path) as archive:
        members = [m for m in archive.infolist() if not m.is_dir() and _is_data(PurePath(m.filename))]
    check_expansion(file.name, file.size, sum(member.file_size for member in members))
    return [File(f"{path}/{m.filename}", m.file_size, partial(open_member, m), True) for m in members]


def _is_data(path: PurePath) -> bool:
    return not any(_NOT_DATA.match(part) for part in path.parts)


def _spooled(name: str, stream: IO[bytes]) -> File:
    """A pipe can be read only once, and choosing a reader takes a look at the start."""
    spool = tempfile.TemporaryFile()  # noqa: SIM115 (it lasts as long as the File)
    shutil.copyfileobj(stream, spool)
    spool.flush()

    def reopen() -> IO[bytes]:
        os.lseek(spool.fileno(), 0, os.SEEK_SET)
        return open(spool.fileno(), "rb", closefd=False)

    return File(name, spool.tell(), reopen)


@contextlib.contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError as error:
        raise InputError(f"{name} does not exist; check the path.") from error
    except _READ_ERRORS as error:
        raise InputError(f"{name} can't be read ({error}); check that the file is whole and readable.") from error


class _Bounded(io.RawIOBase):
    def __init__(self, name: str, expanded: IO[bytes], stored: IO[bytes]) -> None:
        self._name, self._expanded, self._stored = name, expanded, stored

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._expanded.read(min(len(buffer), 1 << 20))
        check_expansion(self._name, self._stored.tell(), self._expanded.tell())
        buffer[: len(data)] = data
        return len(data)
