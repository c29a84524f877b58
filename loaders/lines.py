"""Turn a file into text, and into numbered lines."""

import codecs
import contextlib
import io
from collections.abc import Iterator
from functools import partial
from typing import TextIO

import charset_normalizer

from graphqa.errors import InputError
from graphqa.loaders.files import File, StrPath, file_at

Line = tuple[int, str]

MAX_LINE_LENGTH = 16_000_000
_SAMPLE_BYTES = 1 << 20


def detect_encoding(file: File) -> str:
    with file.open() as stream:
        sample = stream.read(_SAMPLE_BYTES)
    if len(sample) == _SAMPLE_BYTES and (end := max(map(sample.rfind, b'\n\r\t,"'))) > 0:
        sample = sample[: end + end % 2]  # a whole number of characters, in UTF-16 too
    match = charset_normalizer.from_bytes(sample, cp_isolation=["utf_8", "utf_16", "gb18030", "cp1252"]).best()
    if match is None:
        raise InputError(f"{file.name} is not text in a known encoding; name its encoding with --encoding.")
    return match.encoding.replace("_", "-")


@contextlib.contextmanager
def open_text(file: File, encoding: str) -> Iterator[TextIO]:
    with file.open() as stream:
        try:
            is_utf8 = codecs.lookup(encoding).name == "utf-8"
            text = io.TextIOWrapper(stream, "utf-8-sig" if is_utf8 else encoding, newline="")
        except LookupError as error:
            raise InputError(f"There is no encoding named {encoding}; use a name such as utf-8 or gb18030.") from error
        try:
            yield text
        except UnicodeError as error:
            raise InputError(f"{file.name} is not all {encoding} text; name its encoding with --encoding.") from error


def lines_of(file: File, encoding: str) -> Iterator[Line]:
    """Yield each line with its number and its line ending."""
    with open_text(file, encoding) as text:
        for line in enumerate(iter(partial(text.readline, MAX_LINE_LENGTH + 1), ""), 1):
            if len(line[1]) > MAX_LINE_LENGTH:
                raise bad_row(file.name, line[0], f"it is longer than {MAX_LINE_LENGTH:,} characters")
            yield line


def first_lines(file: File, encoding: str) -> list[Line]:
    """Those that are not blank, to choose a reader by. A long one, as in minified JSON, is cut short."""
    sample: list[Line] = []
    with open_text(file, encoding) as text:
        for line in enumerate(iter(partial(text.readline, _SAMPLE_BYTES), ""), 1):
            sample += [] if line[1].isspace() else [line]
            if len(sample) == 200 or (sample and len(line[1]) == _SAMPLE_BYTES):
                break
    return sample


def read_lines(path: StrPath, encoding: str | None = None) -> Iterator[Line]:
    file = file_at(path)
    return lines_of(file, encoding or detect_encoding(file))


def bad_row(file: StrPath, number: int, cause: str) -> InputError:
    return InputError(f"{file}, line {number}: {cause}; fix or remove that line.")
